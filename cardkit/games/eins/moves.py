"""The moves of Eins, and their notation."""

import re
from functools import cache
from typing import NamedTuple

from cardkit.core.errors import IllegalMove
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
