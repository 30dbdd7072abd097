"""The C-QNS adjacency graph, drawn with networkx and matplotlib."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

import networkx as nx
from matplotlib.axes import Axes
from PIL import Image

from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.words import quoted
from cardkit.drawing import Drawing
from cardkit.games.cqns.moves import Cell, read_cell
from cardkit.ui.boards.plan import GREY, Frame, Plan, plan_of
from cardkit.ui.graph import cqns_view

GOLD, INK, PICKED = "#e8a50c", "#39434a", "#e6007e"
INCHES = 4.4


def draw_graph(
    game: Game,
    ax: Axes | None = None,
    *,
    nodes: Iterable[Any] = (),
    edges: Iterable[Any] = (),
    spaces: bool = True,
) -> Any:
    """The adjacency graph of a C-QNS game, as a new matplotlib figure or on the axes `ax`.

    It highlights any `nodes` and `edges`. Without `spaces`, it leaves out the empty ones.
    """
    plan = plan_of(cqns_view(game), answers=spaces)
    if ax is not None and not isinstance(ax, Axes):
        raise CardkitError(f"ax is one matplotlib Axes, not {quoted(ax)}.")
    picked = [_node(plan, node) for node in nodes]
    pairs = [(_node(plan, one), _node(plan, other)) for one, other, *_ in edges]
    for pair in pairs:
        if pair not in plan.edges and pair[::-1] not in plan.edges:
            raise CardkitError(f"There is no edge between {pair[0]} and {pair[1]}.")
    cards = [plan.places[node.cell] for node in plan.nodes]
    axes = ax or _new_axes(plan)
    _draw(axes, plan, plan.frame if spaces else Frame.round(cards, 3), picked, pairs)
    return ax or axes.figure


def graph_image(plan: Plan, frame: Frame) -> Image.Image:
    """One frame of an animation."""
    axes = _new_axes(plan)
    _draw(axes, plan, frame, [], [])
    return Image.open(BytesIO(axes.figure._repr_png_())).convert("RGB")  # type: ignore[union-attr]


def _node(plan: Plan, given: Any) -> Cell:
    cell = read_cell(given) if isinstance(given, str) else given
    for node in plan.nodes:
        if node.cell == cell:
            return node.cell
    raise CardkitError(f"{quoted(given)} is not a node. A node is a card's cell, such as (1, 0).")


def _new_axes(plan: Plan) -> Axes:
    drawing = Drawing(figsize=(INCHES, INCHES), facecolor="white")
    drawing.set_label(plan.described)
    return drawing.add_axes((0, 0, 1, 1))


def _draw(
    axes: Axes, plan: Plan, frame: Frame, picked: list[Cell], pairs: list[tuple[Cell, Cell]]
) -> None:
    axes.set_axis_off()
    box = axes.get_window_extent()
    pixels = min(box.width / (frame.columns + 0.1), box.height / (frame.rows + 0.1))
    unit = 72 * pixels / axes.figure.dpi  # points from one cell to the next
    found: nx.Graph[Cell] = nx.Graph()
    found.add_nodes_from(node.cell for node in plan.nodes)
    found.add_edges_from(plan.edges)
    nx.draw_networkx_edges(found, plan.places, ax=axes, edge_color=INK, width=unit / 22)
    nx.draw_networkx_edges(found, plan.places, pairs, ax=axes, edge_color=PICKED, width=unit / 7)
    if picked:
        size = int((0.92 * unit) ** 2)
        nx.draw_networkx_nodes(found, plan.places, picked, size, PICKED, ax=axes)
    _draw_cards(axes, found, plan, unit)
    _draw_spaces(axes, plan, unit)
    x, y = frame.left + frame.columns / 2, frame.top - frame.rows / 2
    across, up = box.width / pixels / 2, box.height / pixels / 2
    axes.set(xlim=(x - across, x + across), ylim=(y - up, y + up), aspect="equal")


def _draw_cards(axes: Axes, found: "nx.Graph[Cell]", plan: Plan, unit: float) -> None:
    nx.draw_networkx_nodes(
        found,
        plan.places,
        ax=axes,
        node_size=int((0.7 * unit) ** 2),
        node_color=[node.colour for node in plan.nodes],
        edgecolors=[GOLD if node.order else INK for node in plan.nodes],
        linewidths=[unit / (9 if node.order else 60) for node in plan.nodes],
    )
    for cell, value, owner, *_, order in plan.nodes:
        x, y = plan.places[cell]
        if value is None:
            axes.plot(x, y, "*", color="white", markersize=0.42 * unit, markeredgewidth=0)
            continue
        _label(
            axes, (x, y), 0 if owner is None else 0.07, value, 0.36 * unit, "white", weight="bold"
        )
        if owner is not None:
            _label(axes, (x, y), -0.19, f"P{owner + 1}", 0.17 * unit, "white")
        if order:
            badge = {"boxstyle": "circle,pad=0.2", "facecolor": GOLD, "linewidth": 0}
            _label(axes, (x + 0.32, y), 0.32, order, 0.2 * unit, "black", bbox=badge)


def _draw_spaces(axes: Axes, plan: Plan, unit: float) -> None:
    if plan.spaces:
        xs, ys = zip(*(plan.places[space.cell] for space in plan.spaces), strict=True)
        axes.scatter(
            xs, ys, s=(0.76 * unit) ** 2, marker="s" if plan.square else "o", facecolors="none",
            edgecolors=INK, linestyles=":", linewidths=0.8,
        )  # fmt: skip
    for cell, fitting, strength in plan.spaces:
        at, numbers, strong = plan.places[cell], " ".join(fitting), strength > 1
        _label(axes, at, 0.12, numbers, unit * min(0.24, 1.1 / len(numbers)), INK)
        _label(axes, at, -0.17, f"×{strength}", unit * (0.24 if strong else 0.18), INK,
               weight="bold" if strong else "normal")  # fmt: skip
    for cell in plan.locked:
        axes.plot(*plan.places[cell], "X", markersize=0.4 * unit, color=GREY)
    for cell, number in plan.mistakes.items():
        x, y = plan.places[cell]
        badge = {"boxstyle": "round,pad=0.2", "facecolor": "#c4271b", "linewidth": 0}
        _label(axes, (x - 0.3, y), 0.36, f"{number}!", 0.2 * unit, "white", bbox=badge)


def _label(
    axes: Axes, at: tuple[float, float], lift: float, text: object, size: float, colour: str,
    **style: Any,
) -> None:  # fmt: skip
    axes.text(
        at[0], at[1] + lift, str(text), size=max(size, 1), color=colour, ha="center",
        va="center_baseline", zorder=4, **style,
    )  # fmt: skip
