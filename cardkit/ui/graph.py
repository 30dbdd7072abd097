"""The C-QNS table as a graph."""

from typing import TYPE_CHECKING

from cardkit.core.errors import CardkitError
from cardkit.core.game import Game, checked_game
from cardkit.games.cqns.engine import CqnsView
from cardkit.games.cqns.layout import CENTRE
from cardkit.games.cqns.moves import Cell
from cardkit.ui.boards.plan import edges_of

if TYPE_CHECKING:
    import networkx as nx


def graph(game: Game) -> "nx.Graph[Cell]":
    """A node (x, y) for each card, with "value" and "owner", and an edge where cards touch.

    The centre's value and owner are None. `.graph` holds "sequence", "open" (each usable space's
    "numbers" and "strength"), "locked", and "mistakes" (the cards that were called and left).
    """
    import networkx as nx

    view = checked_game(game).view()
    if not isinstance(view, CqnsView):
        raise CardkitError(f"Only C-QNS has an adjacency graph, and this is {game.spec.title}.")
    table = view.table
    found: nx.Graph[Cell] = nx.Graph()
    found.add_node(CENTRE, value=None, owner=None)
    for cell, card in table.cards.items():
        found.add_node(cell, value=card.number, owner=card.owner)
    found.add_edges_from(edges_of(view))
    found.graph.update(
        sequence=list(view.sequence),
        open={
            cell: {"numbers": sorted(numbers), "strength": table.strength(cell)}
            for cell, numbers in table.open.items()
            if numbers
        },
        locked=[cell for cell, numbers in table.open.items() if not numbers],
        mistakes=[(call.cell, call.number) for call in view.calls if call.removed],
    )
    return found
