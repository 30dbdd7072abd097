"""The adjacency graph, laid out and coloured. The table draws it as SVG, and `draw_graph` too."""

from collections.abc import Iterable
from math import dist
from typing import NamedTuple

from cardkit.core.words import counted
from cardkit.games.cqns.engine import CqnsView
from cardkit.games.cqns.layout import CENTRE
from cardkit.games.cqns.moves import Cell
from cardkit.looks import SEAT_COLOURS

COLOURINGS = ("owner", "parity", "degree")
GREY, ODD, EVEN = "#59636e", "#1d3f7c", "#b34a00"
DEGREES = (
    GREY,
    "#1c62b5",
    "#0b7268",
    "#8a5a00",
    "#b8352c",
    "#b02a75",
    "#7a3fb0",
    "#33307a",
    "#000",
)
LEAST_SPAN = 5
Point = tuple[float, float]


class Node(NamedTuple):
    cell: Cell
    value: int | None
    owner: int | None
    neighbours: list[Cell]
    colour: str
    order: int  # its place in the latest sequence, from 1, or else 0


class Space(NamedTuple):
    cell: Cell
    numbers: list[str]  # those that fit, with a run as one: "1–5"
    strength: int


class Frame(NamedTuple):
    """The area that a picture covers: so many cells from `left` and `top`."""

    left: float
    top: float
    columns: float
    rows: float

    @classmethod
    def round(cls, places: Iterable[Point], least: int = LEAST_SPAN) -> "Frame":
        xs, ys = zip(*places, strict=True)
        columns, rows = (max(max(ns) - min(ns) + 1, least) for ns in (xs, ys))
        return cls((max(xs) + min(xs) - columns) / 2, (max(ys) + min(ys) + rows) / 2, columns, rows)


class Plan(NamedTuple):
    """`places` says where each cell is drawn."""

    nodes: list[Node]
    edges: list[tuple[Cell, Cell]]
    spaces: list[Space]
    locked: list[Cell]
    mistakes: dict[Cell, int]
    colouring: str
    key: dict[str, int | str]  # what each colour stands for: a seat, or words
    places: dict[Cell, Point]

    @property
    def frame(self) -> Frame:
        return Frame.round(self.places.values())

    @property
    def square(self) -> bool:
        """Whether the cells lie in the usual rows and columns."""
        return all(cell == place for cell, place in self.places.items())

    @property
    def described(self) -> str:
        counts = {"card": len(self.nodes) - 1, "edge": len(self.edges)}
        if self.spaces or self.locked:
            counts |= {"open space": len(self.spaces), "locked space": len(self.locked)}
        return f"The graph has {', '.join(counted(n, noun) for noun, n in counts.items())}."


def edges_of(view: CqnsView) -> list[tuple[Cell, Cell]]:
    """Each pair of cards that touch, once. The centre counts as a card."""
    cells = dict.fromkeys([CENTRE, *view.table.cards])
    edges: dict[frozenset[Cell], tuple[Cell, Cell]] = {}
    for cell in cells:
        for other in view.ask.neighbours(cell):
            if other in cells:
                edges.setdefault(frozenset((cell, other)), (cell, other))
    return list(edges.values())


def places_of(view: CqnsView, cells: Iterable[Cell]) -> dict[Cell, Point]:
    """Where the rules put each cell, scaled so that the centre's nearest neighbour is 1 away."""
    ask = view.ask
    middle = ask.cell_centre(CENTRE)
    gaps = [dist(middle, ask.cell_centre(cell)) for cell in ask.neighbours(CENTRE)]
    usual = not view.rules.overriding("cell_centre")
    gap = 1 if usual else min(filter(None, gaps), default=1)
    centres = {cell: ask.cell_centre(cell) for cell in cells}
    return {cell: (round(x / gap, 3), round(y / gap, 3)) for cell, (x, y) in centres.items()}


def plan_of(view: CqnsView, colouring: str = "owner", answers: bool = True) -> Plan:
    """Without `answers`, it leaves out what fits where, and what is locked."""
    table, edges, latest = view.table, edges_of(view), view.sequence or view.last_sequence
    touching: dict[Cell, list[Cell]] = {cell: [] for cell in (CENTRE, *table.cards)}
    for one, other in edges:
        touching[one].append(other)
        touching[other].append(one)
    nodes, key = [], dict[int, tuple[str, int | str]]()
    for cell, near in touching.items():
        card = table.cards.get(cell)
        value, owner = (card.number, card.owner) if card else (None, None)
        if colouring == "degree":
            key[len(near)] = (colour := DEGREES[min(len(near), 8)]), counted(len(near), "edge")
        elif colouring == "parity" and value is not None:
            key[value % 2] = (colour := (EVEN, ODD)[value % 2]), ("even", "odd")[value % 2]
        elif colouring == "owner" and owner is not None:
            key[owner] = (colour := SEAT_COLOURS[owner]), owner
        else:
            colour = GREY
        order = latest.index(cell) + 1 if cell in latest else 0
        nodes.append(Node(cell, value, owner, near, colour, order))
    offers = table.open.items() if answers else ()
    mistakes = {call.cell: call.number for call in view.calls if call.removed}
    return Plan(
        nodes,
        edges,
        [Space(cell, _runs(sorted(fit)), table.strength(cell)) for cell, fit in offers if fit],
        [cell for cell, fit in offers if not fit],
        mistakes,
        colouring,
        dict(key[rank] for rank in sorted(key)),
        places_of(view, [*touching, *table.open, *mistakes]),
    )


def _runs(numbers: list[int]) -> list[str]:
    if len(numbers) > 2 and numbers == list(range(numbers[0], numbers[-1] + 1)):
        return [f"{numbers[0]}–{numbers[-1]}"]
    return [*map(str, numbers)]
