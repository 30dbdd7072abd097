"""What happens in Eins, and its sentences."""

from cardkit.core.events import Event, Names
from cardkit.core.words import counted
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
        drew = {0: "had nothing to draw", 1: "drew a card"}
        return f"{names[self.seat]} {drew.get(self.count, 'drew ' + counted(self.count, 'card'))}."


class Reversed(Event):
    """`direction` is 0 with two players, where it gives another turn instead."""

    direction: int
    by_sign: bool

    def sentence(self, names: Names) -> str:
        lead = "The sign changed, so play" if self.by_sign else "Play"
        return f"{lead} now goes {way_round(self.direction)}." if self.direction else ""


def way_round(direction: int) -> str:
    return "clockwise" if direction > 0 else "anticlockwise"
