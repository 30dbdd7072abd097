"""The C-QNS adjacency graph, drawn with networkx and matplotlib."""

from typing import Any

import networkx as nx
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from cardkit.core.game import Game
from cardkit.drawing import Drawing
from cardkit.games.cqns.moves import Cell
from cardkit.ui.boards.plan import GREY, Plan, plan_of
from cardkit.ui.graph import graph

GOLD, INK = "#e8a50c", "#39434a"
INCHES = 4.4


def draw_graph(game: Game) -> Figure:
    """The adjacency graph of a C-QNS game as a matplotlib figure."""
    found, plan = graph(game), plan_of(game.view())
    drawing = Drawing(figsize=(INCHES, INCHES), facecolor="white")
    axes = drawing.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    span = max(plan.columns, plan.rows) + 0.1
    unit = 72 * INCHES / span  # points from one cell to the next
    _draw_cards(axes, found, plan, unit)
    _draw_spaces(axes, plan, unit)
    x, y = plan.left + plan.columns / 2, plan.top - plan.rows / 2
    axes.set(xlim=(x - span / 2, x + span / 2), ylim=(y - span / 2, y + span / 2))
    return drawing


def _draw_cards(axes: Axes, found: "nx.Graph[Cell]", plan: Plan, unit: float) -> None:
    at: Any = {node.cell: node.cell for node in plan.nodes}
    nx.draw_networkx_edges(found, at, ax=axes, edge_color=INK, width=unit / 22)
    nx.draw_networkx_nodes(
        found,
        at,
        ax=axes,
        node_size=int((0.7 * unit) ** 2),
        node_color=[node.colour for node in plan.nodes],
        edgecolors=[GOLD if node.order else INK for node in plan.nodes],
        linewidths=[unit / (9 if node.order else 60) for node in plan.nodes],
    )
    for (x, y), value, owner, *_, order in plan.nodes:
        if value is None:
            axes.plot(0, 0, "*", color="white", markersize=0.42 * unit, markeredgewidth=0)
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
        xs, ys = zip(*(space.cell for space in plan.spaces), strict=True)
        axes.scatter(
            xs, ys, s=(0.76 * unit) ** 2, marker="s", facecolors="none", edgecolors=INK,
            linestyles=":", linewidths=0.8,
        )  # fmt: skip
    for cell, fitting, strength in plan.spaces:
        numbers, strong = " ".join(fitting), strength > 1
        _label(axes, cell, 0.12, numbers, unit * min(0.24, 1.1 / len(numbers)), INK)
        _label(axes, cell, -0.17, f"×{strength}", unit * (0.24 if strong else 0.18), INK,
               weight="bold" if strong else "normal")  # fmt: skip
    if plan.locked:
        axes.plot(*zip(*plan.locked, strict=True), "X", markersize=0.4 * unit, color=GREY)
    for (x, y), number in plan.mistakes.items():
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
