"""The moves of C-QNS and their notation, and the events that they lead to."""

import re
from functools import cache
from typing import NamedTuple

from cardkit.core.errors import IllegalMove
from cardkit.core.events import Event, Names
from cardkit.core.moves import equal_to_its_notation
from cardkit.core.words import plain, quoted

Cell = tuple[int, int]
_CELL = r"\(? ?([+-]? ?\d{1,3}) ?, ?([+-]? ?\d{1,3}) ?\)?"


@equal_to_its_notation
class Move(NamedTuple):
    """A move of C-QNS. To place, it has a `number` and a `cell`, which is (x, y)."""

    verb: str
    cell: Cell = (0, 0)
    number: int = 0

    @property
    def cards(self) -> tuple[int, ...]:
        return (self.number,) if self.number else ()

    def __repr__(self) -> str:
        if self.verb == "place":
            return f"place {self.number} at {spot(self.cell)}"
        return f"call {spot(self.cell)}" if self.verb == "call" else self.verb


DONE, PASS, ACCEPT = Move("done"), Move("pass"), Move("accept")


class _Places(dict[Cell, Move]):
    """One number's moves by cell, each made once: making them was half of a simulation's time."""

    def __init__(self, number: int) -> None:
        self.number = number

    def __missing__(self, cell: Cell) -> Move:
        return self.setdefault(cell, Move("place", cell, self.number))


places_for = cache(_Places)


def spot(cell: Cell) -> str:
    return f"{cell[0]},{cell[1]}"


def read_cell(text: str) -> Cell | None:
    found = re.fullmatch(_CELL, plain(text))
    return (int(found[1].replace(" ", "")), int(found[2].replace(" ", ""))) if found else None


def parse(text: str) -> Move:
    typed = plain(text)
    if typed in ("done", "pass", "accept"):
        return Move(typed)
    found = re.fullmatch(r"(?:place \+?(\d{1,3}) at|call)(.+)", typed)
    if found and (cell := read_cell(found[2])):
        return Move("place", cell, int(found[1])) if found[1] else Move("call", cell)
    raise IllegalMove(
        f"{quoted(text)} is not a C-QNS move. Moves look like: place 3 at 1,0; done; pass; "
        "call 1,0; accept."
    )


class CardPlaced(Event):
    """`place` counts this turn's cards from 1."""

    seat: int
    number: int
    cell: Cell
    place: int
    strength: int
    in_sequence: bool

    def sentence(self, names: Names) -> str:
        text = f"{names[self.seat]} placed {self.number} at {spot(self.cell)}"
        if self.in_sequence and self.place > 1:
            return f"{text}, card {self.place} of the sequence."
        if self.in_sequence and self.strength > 1:
            return f"{text}, starting a sequence of strength {self.strength}."
        return f"{text}."
