"""The moves of Absolute and their notation, and the events that they lead to."""

import re
from typing import NamedTuple, Self

from cardkit.core.errors import IllegalMove
from cardkit.core.events import Event, Names
from cardkit.core.moves import equal_to_its_notation
from cardkit.core.words import listed, plain, quoted
from cardkit.games.absolute.sets import Cards, tidy
from cardkit.games.signed_deck import Card, read_cards


@equal_to_its_notation
class Move(NamedTuple):
    """A move of Absolute."""

    verb: str
    cards: Cards = ()  # what leaves the hand, or is kept
    taken: Cards = ()  # what a swap takes
    target: Card | None = None  # a card that names a set on the table
    groups: tuple[Cards, ...] = ()  # the sets that a regrouping makes

    def __repr__(self) -> str:
        if self.verb == "regroup":
            return "regroup " + " | ".join(map(written, self.groups))
        text = f"{self.verb} {written(self.cards)}".strip()
        if self.verb == "swap":
            text += f" for {written(self.taken)}"
        if self.target:
            text += f" {'to' if self.verb == 'add' else 'from'} {self.target}"
        return text


DRAW_STOCK, DRAW_DISCARD, HOLD = Move("draw stock"), Move("draw discard"), Move("hold")


def written(cards: Cards) -> str:
    return " ".join(map(str, cards))


def regrouping(*groups: Cards) -> Move:
    return Move("regroup", groups=tuple(sorted(map(tidy, groups), key=written)))


# A space can belong to a card only after a sign or a digit, so that matching never backtracks.
_ONE = r"(?:[+-] ?)?\d{1,2} ?[shdcmt]"
_SOME = rf"{_ONE}(?: ?{_ONE})*"


def parse(text: str) -> Move:
    typed = plain(text.replace(",", " "))
    if typed in ("draw stock", "draw discard", "hold", "keep"):
        return Move(typed)
    if found := re.fullmatch(rf"(lay|keep) ({_SOME})|(discard) ({_ONE})", typed):
        return Move(found[1] or found[3], _cards(found[2] or found[4]))
    if found := re.fullmatch(rf"add ({_SOME}) to ({_ONE})", typed):
        return Move("add", _cards(found[1]), target=_cards(found[2])[0])
    if found := re.fullmatch(rf"swap ({_SOME}) for ({_SOME})(?: from ({_ONE}))?", typed):
        target = _cards(found[3])[0] if found[3] else None
        return Move("swap", _cards(found[1]), _cards(found[2]), target)
    if found := re.fullmatch(rf"regroup ({_SOME}(?: ?\| ?{_SOME})*)", typed):
        return regrouping(*map(_cards, found[1].split("|")))
    raise IllegalMove(
        f"{quoted(text)} is not an Absolute move. Moves look like: draw stock; draw discard; "
        "swap +3S +4H for +7D; lay +5S +2H -7D; add +3S -3H to +5S; "
        "regroup +5S +4C -9H | +2H +5D -7D; discard +9C; hold; keep +5S -9H."
    )


def _cards(typed: str) -> Cards:
    return tidy(read_cards(re.findall(_ONE, typed)))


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
