"""What happens in Absolute, and its sentences."""

from typing import NamedTuple, Self

from cardkit.core.events import Event, Names
from cardkit.core.words import listed
from cardkit.games.absolute.moves import Move, written
from cardkit.games.absolute.sets import Cards

ENDINGS = {
    "out": "somebody went out",
    "stock": "the stock ran out",
    "turns": "the turn limit was reached",
    "skipped": "skipped, since nobody could have laid a set",
}


class Line(NamedTuple):
    """A line of the score sheet."""

    label: str
    points: int
    cards: Cards = ()


class Sheet(NamedTuple):
    """A finished round. `lines`, `points` and `carried` have an entry for each seat."""

    round: int
    ending: str  # one of ENDINGS, or a variant's own words
    lines: tuple[tuple[Line, ...], ...]
    points: tuple[int, ...]
    carried: tuple[Cards, ...]
    out: tuple[int, ...] = ()

    @property
    def why(self) -> str:
        return ENDINGS.get(self.ending, self.ending)


class Drew(Event):
    seat: int
    round: int
    held: int


class Played(Event):
    """A swap or a play. `owner` has the set that it changed."""

    seat: int
    move: Move
    owner: int

    def sentence(self, names: Names) -> str:
        name, move, cards = names[self.seat], self.move, listed(self.move.cards)
        whose = "their own set" if self.owner == self.seat else f"{names[self.owner]}'s set"
        return {
            "swap": f"{name} swapped {cards} for {listed(move.taken)} from {whose}.",
            "add": f"{name} added {cards} to {whose}.",
            "lay": f"{name} laid the set {written(move.cards)}.",
            "regroup": f"{name} regrouped to make {listed(map(written, move.groups))}.",
        }[move.verb]


class StillSetless(Event):
    """A turn ended with no set laid. Only its player knows the hand."""

    seat: int
    round: int
    hand: Cards

    def seen_by(self, seat: int | None) -> Self | None:
        return self if seat == self.seat else None


class Scored(Event):
    sheet: Sheet

    def sentence(self, names: Names) -> str:
        sheet = self.sheet
        if sheet.ending == "skipped":
            return f"Round {sheet.round} is {sheet.why}."
        points = listed(f"{n} for {name}" for name, n in zip(names, sheet.points, strict=True))
        if sheet.ending == "out":
            return f"Round {sheet.round} is over: {points}."
        return f"Round {sheet.round} is over ({sheet.why}): {points}."
