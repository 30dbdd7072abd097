"""Counting the moves that are offered and chosen in a game. Worker processes import this."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

from cardkit.analysis.simulate import Trial, play
from cardkit.core.engine import Engine
from cardkit.core.game import Game
from cardkit.core.history import Step
from cardkit.core.referee import legal_moves


class Counted(NamedTuple):
    moves: int
    finished: bool
    winners: tuple[int, ...]
    counts: dict[tuple[int, str], list[int]]  # by seat and name: times offered and chosen


class MoveCounter:
    """Names moves by their kind, such as "play", or by their cards, such as "play +7S"."""

    def __init__(self, engine: Engine, by_card: bool) -> None:
        self.deck, self.by_card = {str(card) for card in engine.cards()}, by_card
        self.counts: dict[tuple[int, str], list[int]] = {}
        self._known: dict[tuple[str, tuple[Any, ...]], list[str]] = {}

    def names(self, moves: Iterable[Any]) -> set[str]:
        found: set[str] = set()
        for move in moves:
            key = move.verb, move.cards if self.by_card else ()
            if key not in self._known:
                self._known[key] = self._named(*key)
            found.update(self._known[key])
        return found

    def _named(self, verb: str, cards: tuple[Any, ...]) -> list[str]:
        # A move that is all words may have its cards and numbers among them.
        words = verb.split()
        kept = [word for word in words if word not in self.deck and not word.lstrip("+-").isdigit()]
        kind = " ".join(kept) or "a card"
        named = cards or [word for word in words if word in self.deck]
        return [f"{kind} {card}" for card in named] if self.by_card else [kind]

    def __call__(self, engine: Engine, seat: int, move: Any) -> None:
        chosen = self.names([move])
        for name in self.names(legal_moves(engine, seat)) | chosen:
            count = self.counts.setdefault((seat, name), [0, 0])
            count[0] += 1
            if name in chosen:
                count[1] += 1


def count_moves(trial: Trial, seeds: range, by_card: bool) -> list[Counted]:
    counter, games = MoveCounter(trial.line[0], by_card), []
    for seed in seeds:
        counter.counts = {}
        engine, trace = play(trial, seed, counter)
        games.append(Counted(trace.moves, bool(engine.outcome), engine.winners, counter.counts))
    return games


def by_people(game: Game, given: int) -> list[tuple[Step, Step]]:
    """The moves after the first so many that no bot's seat made, each with the step before it."""
    steps = pairwise(game.tree.line[given:])
    return [pair for pair in steps if not game.seats or game.seats[pair[1].seat] == "human"]


def count_played(game: Game, by_card: bool, given: int) -> Counted:
    counter = MoveCounter(game.engine, by_card)
    for before, step in by_people(game, given):
        counter(before.engine, step.seat, step.move)
    return Counted(len(game.history), game.is_over, game.engine.winners, counter.counts)
