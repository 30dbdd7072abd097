"""What a playtest of Absolute measures beyond the usual."""

from collections.abc import Sequence

from cardkit.core.events import Event, of_kind
from cardkit.core.metric import Metric
from cardkit.games.absolute.engine import AbsoluteRules
from cardkit.games.absolute.events import Drew, Played, StillSetless
from cardkit.games.absolute.sets import Picks, tidy

# fmt: off
METRICS = (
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
MEASURED = frozenset({Drew, Played, StillSetless})


def _held_back(game: AbsoluteRules, turn: StillSetless) -> bool:
    if game.first_set_size(turn.round) <= game.min_set:
        return False
    return bool(Picks(game, tidy(turn.hand), len(turn.hand)).completing((), game.min_set))


def tally(state: AbsoluteRules, events: Sequence[Event]) -> dict[str, float]:
    sheets = [sheet for sheet in state.sheets if sheet.ending != "skipped"]
    rounds = [lines for sheet in sheets for lines in sheet.lines]
    sets = [line.cards for lines in rounds for line in lines if line.label == "Set"]
    return {
        "rounds": len(sheets),
        "player_rounds": len(rounds),
        "sets": len(sets),
        "set_cards": sum(map(len, sets)),
        "zero_sets": sum(not cards[-1].number for cards in sets),
        "swaps": sum(play.move.verb == "swap" for play in of_kind(Played, events)),
        "rounds_out": sum(sheet.ending == "out" for sheet in sheets),
        "held_back": sum(_held_back(state, turn) for turn in of_kind(StillSetless, events)),
        "squeezed": sum(
            state.hand_limit_in(drew.round) < drew.held <= state.hand_limit
            for drew in of_kind(Drew, events)
        ),
        "penalties": sum(any(line.points < 0 for line in lines) for lines in rounds),
        "carried": sum(len(cards) for sheet in sheets for cards in sheet.carried),
    }
