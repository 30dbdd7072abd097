"""move_values, blunders, game_tree and draw_tree."""

from textwrap import shorten
from typing import Any

import networkx as nx
import pandas as pd

from cardkit.analysis.values import BUDGET, Blunder, Value, blunder_at, values_of
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.game import Game, checked_game
from cardkit.core.tracing import explained
from cardkit.core.words import counted
from cardkit.drawing import Drawing
from cardkit.looks import SEAT_COLOURS, spelled

MOST_NODES = 5_000
MOST_LEAVES, SHOWN = 32, 6  # A drawing with more leaves shows only some moves at each moment.
Node = tuple[str, ...]


@explained
def move_values(game: Game, open_hands: bool = False, budget: int = BUDGET) -> pd.DataFrame:
    """Each legal move's worth to its player, as a share of the win, with the best first.

    It is `exact` if best play to the end can be found within `budget` moves. If not, greedy bots
    play on, and `low` to `high` is a 95% interval. It uses only what that player knows, unless
    the hands are open.
    """
    if checked_game(game).is_over:
        raise CardkitError("The game is over. Use game.go_to(move) to choose an earlier moment.")
    found = values_of(game, bool(open_hands), whole_number(budget, "The budget", 0, 10**9))
    index = pd.Index([str(move) for move in found], name="move")
    return pd.DataFrame([*found.values()], index, [*Value._fields])


@explained
def blunders(game: Game, open_hands: bool = False) -> pd.DataFrame:
    """The moves up to here that clearly cost their player, each with a `better` one.

    `move` is its number, so `game.go_to(move - 1)` is the moment before it. `loss` is the share of
    the win that it gave away, as `move_values` would judge.
    """
    numbers = range(1, checked_game(game).tree.at + 1)
    found = filter(None, (blunder_at(game, number, bool(open_hands)) for number in numbers))
    rows = [one._replace(played=str(one.played), better=str(one.better)) for one in found]
    return pd.DataFrame(rows, columns=[*Blunder._fields])


@explained
def game_tree(game: Game, depth: int = 2) -> "nx.DiGraph[Node]":
    """Every line of so many moves from here, with all the hands open.

    A node is a tuple of moves, and has the `seat` to move and any `ending`. An edge has its `move`,
    and whether it is on the `best` line. Each edge that starts on that line has a `value` too.
    """
    tree: nx.DiGraph[Node] = nx.DiGraph(names=checked_game(game).names)
    depth = whole_number(depth, "The depth", 0, 100)
    waiting: list[tuple[Node, Game, bool]] = [((), game, True)]
    while waiting:
        path, now, best = waiting.pop()
        tree.add_node(path, seat=now.current_player, ending=now.ending())
        if now.is_over or len(path) == depth:
            continue
        if len(tree) + len(moves := now.legal_moves()) > MOST_NODES:
            raise CardkitError(f"That tree has over {MOST_NODES:,} moments. Give a smaller depth.")
        values = values_of(now, open_hands=True) if best else {}
        for place, move in enumerate(values or moves):
            child, on_line = (*path, str(move)), best and place == 0
            worth = values[move]._asdict() if values else {}
            label = spelled(game.spec, str(move))
            tree.add_edge(path, child, move=str(move), label=label, best=on_line, **worth)
            waiting.append((child, now.after(move), on_line))
    return tree


def draw_tree(tree: "nx.DiGraph[Node]") -> Drawing:
    """A `game_tree`, from left to right, with the best line in bold. A big one is cut down."""
    if not (isinstance(tree, nx.DiGraph) and () in tree and "names" in tree.graph):
        raise CardkitError("Give draw_tree what game_tree gives.")
    whole = sum(not tree.out_degree(node) for node in tree) <= MOST_LEAVES
    figure = Drawing(layout="constrained")
    axes, rows = figure.add_subplot(), 0

    def write(x: float, y: float, text: str, **style: Any) -> None:
        axes.text(x, y, text, fontsize=9, parse_math=False, **style)

    def draw(node: Node, on_line: bool) -> float:
        """Draws a moment and all that follows it. Returns its row."""
        nonlocal rows
        x, edges = len(node), list(tree[node].items())
        shown = edges if whole else edges[:SHOWN] if on_line else []
        heights = [draw(child, edge["best"]) for child, edge in shown]
        more = counted(len(edges) - len(shown), "more move" if shown else "move")
        if edges[len(shown) :] or not edges:
            write(
                x + 0.06, rows, more if edges else tree.nodes[node]["ending"], va="center", c="0.4"
            )
            heights.append(rows)
            rows += 1
        y, seat = heights[0], tree.nodes[node]["seat"]
        colour = "0.3" if seat is None else SEAT_COLOURS[seat]
        axes.plot([x, x], [y, heights[-1]], c=colour, lw=0.8)
        for (_, edge), height in zip(shown, heights, strict=False):
            axes.plot([x, x + 1], [height] * 2, c=colour, lw=3 if edge["best"] else 0.8)
            about = "" if edge.get("exact", True) else "about "
            worth = f"  ({about}{edge['value']:.0%})" if "value" in edge else ""
            weight = "bold" if edge["best"] else "normal"
            write(
                x + 0.05,
                height - 0.15,
                shorten(edge["label"], 26, placeholder="…") + worth,
                weight=weight,
            )
        axes.plot(x, y, "o", c=colour, ms=6)
        return y

    draw((), True)
    columns = max(map(len, tree)) + 0.7
    figure.set_size_inches(max(5, 2.7 * columns), 1 + 0.3 * rows)
    axes.set(xlim=(-0.05, columns), ylim=(rows - 0.5, -0.9))
    axes.set_axis_off()
    title = "The best line is bold. Each % is the mover's share of the win"
    axes.set_title(title, loc="left", fontsize=10)
    keys = [axes.plot([], "o-", c=SEAT_COLOURS[n])[0] for n in range(len(tree.graph["names"]))]
    legend = figure.legend(
        keys, tree.graph["names"], loc="outside lower left", ncols=6, frameon=False
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure
