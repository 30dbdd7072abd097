"""What happens in Eins, and its sentences."""

from cardkit.core.events import Event, Names
from cardkit.games.eins.moves import Move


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
