"""What happens in C-QNS, and its sentences."""

from cardkit.core.events import Event, Names
from cardkit.games.cqns.moves import Cell, spot


class Placed(Event):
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
