"""What a playtest measures in each game, beyond the usual. Worker processes import this."""

from collections.abc import Callable, Container, Sequence
from math import nan
from typing import Any, NamedTuple

from cardkit.core.catalog import MOST_PLAYERS, GameSpec
from cardkit.core.engine import Engine
from cardkit.core.events import Event, of_kind
from cardkit.core.machinery import scores_of
from cardkit.games.absolute import moves as absolute
from cardkit.games.absolute.engine import AbsoluteRules
from cardkit.games.absolute.sets import Picks
from cardkit.games.awesome.engine import AwesomeRules
from cardkit.games.cqns import moves as cqns
from cardkit.games.cqns.engine import CqnsRules
from cardkit.games.eins import moves as eins
from cardkit.games.eins.engine import EinsRules


class Metric(NamedTuple):
    """The total of the column `of` over all games, divided by that of `per` or by their number."""

    name: str
    label: str
    definition: str
    of: str = ""  # the column of its own name, unless given
    per: str = ""
    share: bool = False  # lies between 0 and 1, and is shown as a percentage
    scale: tuple[float, float] | None = None  # the least and the most, of a rating


class GameMetrics(NamedTuple):
    metrics: Sequence[Metric]
    # The columns behind them, from a game's last state and its events of the `wanted` kinds.
    tally: Callable[[Any, Sequence[Event]], dict[str, float]]
    wanted: Container[type[Event]] = ()


EINS = (
    Metric("reversals", "Reversals", "Plays in a game that turn play round or give another turn."),
    Metric("draws", "Cards drawn", "Cards drawn from the stock in a game."),
)


def _eins(game: EinsRules, events: Sequence[Event]) -> dict[str, float]:
    draws = sum([event.count for event in events if type(event) is eins.Drew])
    return {"reversals": list(map(type, events)).count(eins.Reversed), "draws": draws}


# fmt: off
CQNS = (
    Metric("strength", "Sequence strength",
           "The strength at a turn's first card, over all turns in which a card was placed.",
           "strengths", "sequences"),
    Metric("strong_sequences", "Sequences of strength 2 or more",
           "Their share of the turns in which a card was placed.", per="sequences", share=True),
    Metric("locked_cells", "Locked spaces", "Spaces that no number fits when the game ends."),
)
# fmt: on


def _cqns(state: CqnsRules, events: Sequence[Event]) -> dict[str, float]:
    strengths = [e.strength for e in events if type(e) is cqns.CardPlaced and e.place == 1]
    return {
        "sequences": len(strengths),
        "strengths": sum(strengths),
        "strong_sequences": len(strengths) - strengths.count(1),
        "locked_cells": list(state.table.open.values()).count(frozenset()),
    }


# fmt: off
ABSOLUTE = (
    Metric("set_size", "Cards in a set", "Over all sets that were scored.", "set_cards", "sets"),
    Metric("zero_sets", "Sets with a zero", "Their share of all sets that were scored.",
           per="sets", share=True),
    Metric("swaps", "Turns with a swap", "Their share of all turns.", per="turns", share=True),
    Metric("rounds_out", "Rounds that end with somebody out",
           "Their share of the rounds played.", per="rounds", share=True),
    Metric("held_back", "Turns held back by a bigger first set",
           "Turns that end with no set laid yet, though the hand holds one that is too small to "
           "be the first. This is Rising Tides biting.", per="turns", share=True),
    Metric("squeezed", "Turns squeezed by a lower hand limit",
           "Turns with more cards after the draw than this round's limit, but not more than the "
           "usual one. This is Not Enough Fishies biting.", per="turns", share=True),
    Metric("penalties", "Rounds with a penalty",
           "The share of players' rounds with a line that costs points, such as Poison Pill.",
           per="player_rounds", share=True),
    Metric("carried", "Cards carried over",
           "Cards taken into a next round in a game, by Blue Shell or Starter Pack."),
)
# fmt: on


def _held_back(game: AbsoluteRules, turn: absolute.StillSetless) -> bool:
    if game.first_set_size(turn.round) <= game.min_set:
        return False
    return bool(Picks(game, turn.hand, len(turn.hand)).completing((), game.min_set))


def _absolute(state: AbsoluteRules, events: Sequence[Event]) -> dict[str, float]:
    sheets = [sheet for sheet in state.sheets if sheet.ending != "skipped"]
    rounds = [lines for sheet in sheets for lines in sheet.lines]
    sets = [line.cards for lines in rounds for line in lines if line.label == "Set"]
    return {
        "rounds": len(sheets),
        "player_rounds": len(rounds),
        "sets": len(sets),
        "set_cards": sum(map(len, sets)),
        "zero_sets": sum(not cards[-1].number for cards in sets),
        "swaps": sum(play.move.verb == "swap" for play in of_kind(absolute.Played, events)),
        "rounds_out": sum(sheet.ending == "out" for sheet in sheets),
        "held_back": sum(
            _held_back(state, turn) for turn in of_kind(absolute.StillSetless, events)
        ),
        "squeezed": sum(
            state.hand_limit_in(drew.round) < drew.held <= state.hand_limit
            for drew in of_kind(absolute.Drew, events)
        ),
        "penalties": sum(any(line.points < 0 for line in lines) for lines in rounds),
        "carried": sum(len(cards) for sheet in sheets for cards in sheet.carried),
    }


# fmt: off
AWESOME = (
    Metric("tie_breaks", "Games with a tie-break", "Their share of all games.", share=True),
    Metric("unanswered", "Unanswered Awesome cards",
           "The share of the cards presented for which everybody sat out.", per="rounds",
           share=True),
)
# fmt: on


def _awesome(state: AwesomeRules, events: object) -> dict[str, float]:
    return {
        "rounds": len(state.rounds),
        "tie_breaks": any(one.tie_break for one in state.rounds),
        "unanswered": sum(not one.ideas for one in state.rounds),
    }


OWN = [
    Metric(f"seat_score_{seat}", f"Seat {seat + 1}'s score", "Its points at the end of a game.")
    for seat in range(MOST_PLAYERS)
]


def _own(state: Engine, events: object) -> dict[str, float]:
    scores = scores_of(state) if state.outcome else [nan] * state.players
    return {metric.name: score for metric, score in zip(OWN, scores, strict=False)}


_BY_GAME = {
    "eins": GameMetrics(EINS, _eins, {eins.Drew, eins.Reversed}),
    "cqns": GameMetrics(CQNS, _cqns, {cqns.CardPlaced}),
    "absolute": GameMetrics(
        ABSOLUTE, _absolute, {absolute.Drew, absolute.Played, absolute.StillSetless}
    ),
    "awesome": GameMetrics(AWESOME, _awesome),
}


def metrics_for(spec: GameSpec) -> GameMetrics:
    """Any other game has each seat's score."""
    return _BY_GAME.get(spec.name, GameMetrics(OWN, _own))
