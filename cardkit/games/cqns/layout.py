"""The cards on the C-QNS table, and what the empty spaces around them will take."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from cardkit.games.cqns.moves import Cell, Move, places_for

if TYPE_CHECKING:
    from cardkit.games.cqns.engine import CqnsRules

CENTRE: Cell = (0, 0)


class Placed(NamedTuple):
    number: int
    owner: int | None  # None for a card that a position put there
    called: bool = False


@lru_cache(maxsize=32)
def _worked_out(
    rules: "CqnsRules", numbers: frozenset[int], lenient: bool
) -> tuple[dict[int, frozenset[int]], Callable[[Cell], Sequence[Cell]]]:
    """The numbers that may go beside each number, and the spaces beside each cell."""
    beside = {
        neighbour: frozenset(n for n in numbers if lenient or rules.fits(n, neighbour))
        for neighbour in numbers
    }
    return beside, cache(lambda cell: [*filter(rules.on_board, rules.neighbours(cell))])


class Layout:
    """`cards` is in the order of placing. `open` maps each empty space that touches a card to
    the numbers that may go there: none if it is locked, and all if it is `lenient`.
    `places` has the same by number, with the move to each space."""

    def __init__(self, rules: "CqnsRules", numbers: Iterable[int], lenient: bool = False) -> None:
        self._rules, self._numbers, self._lenient = rules, frozenset(numbers), lenient
        self._beside, self._around = _worked_out(rules, self._numbers, lenient)
        self._clear()

    def __reduce__(self) -> tuple[Any, ...]:
        return Layout, (self._rules, self._numbers, self._lenient), self.cards

    def __setstate__(self, cards: dict[Cell, Placed]) -> None:
        for cell, card in cards.items():
            self.put(cell, card)

    def _clear(self) -> None:
        self.cards: dict[Cell, Placed] = {}
        self.open = dict.fromkeys(self._around(CENTRE), self._numbers)
        self.places: dict[int, dict[Cell, Move]] = {
            number: {cell: places_for(number)[cell] for cell in self.open}
            for number in self._numbers
        }
        self._touched = dict.fromkeys(self.open, int(self._rules.centre_counts))

    def put(self, cell: Cell, card: Placed) -> None:
        cards, spaces, fitting = self.cards, self.open, self._beside[card.number]
        places, touched = self.places, self._touched
        cards[cell] = card
        touched.pop(cell, None)
        for number in spaces.pop(cell, ()):
            del places[number][cell]
        for space in self._around(cell):
            if space in spaces:
                for number in spaces[space] - fitting:
                    del places[number][space]
                spaces[space] &= fitting
                touched[space] += 1
            elif space not in cards and space != CENTRE:
                spaces[space], touched[space] = fitting, 1
                for number in fitting:
                    places[number][space] = places_for(number)[space]

    def spoils(self, first: Move, second: Move) -> bool:
        """Whether one placing would rule another out."""
        clash = second.number not in self._beside[first.number]
        return second.cell == first.cell or (clash and second.cell in self._around(first.cell))

    def fitting_corners_after(self, move: Move, corners: Iterable[Cell]) -> frozenset[int]:
        """The numbers that would fit a space of strength 2 or more, after this placing."""
        spaces, around, beside = self.open, self._around(move.cell), self._beside[move.number]
        fitting: frozenset[int] = frozenset()
        for space in around:
            if space in spaces:
                fitting |= spaces[space] & beside
        for space in corners:
            if space != move.cell and space not in around:
                fitting |= spaces[space]
        return fitting

    def corners(self) -> dict[Cell, int]:
        """The strength of each space that touches several cards, and is not locked."""
        spaces = self.open
        return {cell: n for cell, n in self._touched.items() if n > 1 and spaces[cell]}

    def take(self, cell: Cell) -> dict[Cell, Placed]:
        """Remove a card, and all that it alone joined to the centre. Returns what left."""
        joined, edge = {CENTRE}, [CENTRE]
        while edge:
            for other in self._around(edge.pop()):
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
        return [other for other in self._around(cell) if other in self.cards]

    def strength(self, cell: Cell) -> int:
        """How many cards a sequence that starts here may hold."""
        if cell in self.open:
            return self._touched[cell] or 1
        around = self._around(cell)
        touched = len(self.cards.keys() & around)
        return touched + (CENTRE in around and self._rules.centre_counts) or 1

    def misfits(self, number: int, cells: Iterable[Cell]) -> list[Cell]:
        return [cell for cell in cells if not self._rules.fits(number, self.cards[cell].number)]

    def older_neighbours(self, cell: Cell) -> list[Cell]:
        order = list(self.cards)
        older = order[: order.index(cell)]
        return [other for other in self.touching(cell) if other in older]

    def mistakes(self, cell: Cell) -> list[Cell]:
        """The neighbours that were there first, and that the card at `cell` does not fit."""
        return self.misfits(self.cards[cell].number, self.older_neighbours(cell))

    def honest(self) -> "Layout":
        """The same cards, with `open` giving only the numbers that really fit."""
        if not self._lenient:
            return self
        twin = Layout(self._rules, self._numbers)
        for cell, card in self.cards.items():
            twin.put(cell, card)
        return twin

    def copy(self) -> "Layout":
        twin = object.__new__(Layout)
        twin._rules, twin._numbers, twin._beside = self._rules, self._numbers, self._beside
        twin._around, twin._lenient = self._around, self._lenient
        twin._touched = self._touched.copy()
        twin.places = {number: moves.copy() for number, moves in self.places.items()}
        twin.cards, twin.open = self.cards.copy(), self.open.copy()
        return twin

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Layout) and list(self.cards.items()) == list(other.cards.items())

    def __hash__(self) -> int:
        return hash(tuple(self.cards.items()))

    def __repr__(self) -> str:
        return f"Layout({self.cards})"
