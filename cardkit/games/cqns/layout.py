"""The cards on the C-QNS table, and what the empty spaces around them will take."""

from collections.abc import Iterable
from typing import NamedTuple

from cardkit.games.cqns.rules import Cell, CqnsRules

CENTRE: Cell = (0, 0)


class Placed(NamedTuple):
    number: int
    owner: int | None  # None for a card that a position put there
    called: bool = False


class Layout:
    """`cards` is in the order of placing. `open` maps each empty space that touches a card to
    the numbers that may go there: none if it is locked, and all if mistakes are on."""

    __slots__ = ("_beside", "_numbers", "_rules", "cards", "open")

    def __init__(self, rules: CqnsRules, numbers: Iterable[int]) -> None:
        self._rules = rules
        self._numbers = frozenset(numbers)
        self._beside = {
            neighbour: frozenset(
                n for n in self._numbers if rules.honour or rules.fits(n, neighbour)
            )
            for neighbour in self._numbers
        }
        self._clear()

    def _clear(self) -> None:
        self.cards: dict[Cell, Placed] = {}
        self.open = dict.fromkeys(self._rules.neighbours(CENTRE), self._numbers)

    def put(self, cell: Cell, card: Placed) -> None:
        self.cards[cell] = card
        self.open.pop(cell, None)
        fitting = self._beside[card.number]
        for space in self._rules.neighbours(cell):
            if space not in self.cards and space != CENTRE:
                self.open[space] = self.open.get(space, fitting) & fitting

    def take(self, cell: Cell) -> dict[Cell, Placed]:
        """Remove a card, and all that it alone joined to the centre. Returns what left."""
        joined, edge = {CENTRE}, [CENTRE]
        while edge:
            for other in self._rules.neighbours(edge.pop()):
                if other in self.cards and other != cell and other not in joined:
                    joined.add(other)
                    edge.append(other)
        before = self.cards
        self._clear()
        for other, card in before.items():
            if other in joined:
                self.put(other, card)
        return {other: card for other, card in before.items() if other not in joined}

    def touching(self, cell: Cell) -> list[Cell]:
        """The numbered cards beside `cell`."""
        return [other for other in self._rules.neighbours(cell) if other in self.cards]

    def strength(self, cell: Cell) -> int:
        """How many cards a sequence that starts here may hold."""
        centre = self._rules.centre_counts and CENTRE in self._rules.neighbours(cell)
        return max(1, len(self.touching(cell)) + centre)

    def misfits(self, number: int, cells: Iterable[Cell]) -> list[Cell]:
        return [cell for cell in cells if not self._rules.fits(number, self.cards[cell].number)]

    def older_neighbours(self, cell: Cell) -> list[Cell]:
        order = list(self.cards)
        older = order[: order.index(cell)]
        return [other for other in self.touching(cell) if other in older]

    def mistakes(self, cell: Cell) -> list[Cell]:
        """The neighbours that were there first, and that the card at `cell` does not fit."""
        return self.misfits(self.cards[cell].number, self.older_neighbours(cell))

    def copy(self) -> "Layout":
        twin = object.__new__(Layout)
        twin._rules, twin._numbers, twin._beside = self._rules, self._numbers, self._beside
        twin.cards, twin.open = self.cards.copy(), self.open.copy()
        return twin

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and list(self.cards.items()) == list(other.cards.items())

    def __repr__(self) -> str:
        return f"Layout({self.cards})"
