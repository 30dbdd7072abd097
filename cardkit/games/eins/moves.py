"""The moves of Eins and their notation, and the events that they lead to."""

import re
from functools import cache
from typing import NamedTuple

from cardkit.core.errors import IllegalMove
from cardkit.core.events import Event, Names
from cardkit.core.moves import equal_to_its_notation
from cardkit.core.words import plain, quoted
from cardkit.games.signed_deck import CARD_PATTERN, Card, card, read_card, signed


@equal_to_its_notation
class Move(NamedTuple):
    """A move of Eins. A zero names `number`; `sign` is 0 unless one is declared with it."""

    verb: str
    card: Card | None = None
    number: int | None = None
    sign: int = 0

    def __repr__(self) -> str:
        if self.card is None:
            return self.verb
        if self.number is None:
            return f"play {self.card}"
        return f"play {self.card} as {signed(self.sign, self.number) if self.sign else self.number}"

    @property
    def cards(self) -> tuple[Card, ...]:
        return (self.card,) if self.card else ()

    def counts_as(self) -> Card:
        """The card that the next player has to match."""
        assert self.card
        if self.number is None:
            return self.card
        return card(self.sign or self.card.sign, self.number, self.card.suit)


DRAW, PASS = Move("draw"), Move("pass")


@cache
def plays(one: Card, highest: int, declared: bool) -> tuple[Move, ...]:
    """Every way to play a card."""
    if one.number:
        return (Move("play", one),)
    signs = (1, -1) if declared else (0,)
    return tuple(Move("play", one, n, sign) for sign in signs for n in range(1, highest + 1))


def parse(text: str, declared: bool) -> Move:
    typed = plain(text)
    if typed in ("draw", "pass"):
        return Move(typed)
    found = re.fullmatch(rf"play ?({CARD_PATTERN})(?: as ?([+-]?) ?(\d{{1,3}}))?", typed)
    if not found:
        raise IllegalMove(
            f"{quoted(text)} is not an Eins move. Moves look like: play +7S, play -0H as 4, "
            "draw, pass."
        )
    one = read_card(found[1])
    if found[3] is None:
        return Move("play", one)
    sign = {"+": 1, "-": -1, "": int(declared)}[found[2]]
    return Move("play", one, int(found[3]), sign if declared or sign != one.sign else 0)


class Played(Event):
    seat: int
    move: Move

    def sentence(self, names: Names) -> str:
        return f"{names[self.seat]} played {str(self.move).removeprefix('play ')}."


class Drew(Event):
    seat: int
    count: int

    def sentence(self, names: Names) -> str:
        if self.count == 0:
            return f"{names[self.seat]} had nothing to draw."
        if self.count == 1:
            return f"{names[self.seat]} drew a card."
        return f"{names[self.seat]} drew {self.count} cards."


class Reversed(Event):
    """`direction` is 0 with two players, where it gives another turn instead."""

    direction: int

    def sentence(self, names: Names) -> str:
        return f"Play now goes {way_round(self.direction)}." if self.direction else ""


def way_round(direction: int) -> str:
    return "clockwise" if direction > 0 else "anticlockwise"
