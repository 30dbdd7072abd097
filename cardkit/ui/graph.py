"""The C-QNS table as a graph."""

from typing import TYPE_CHECKING, Any

from cardkit.core.errors import CardkitError
from cardkit.core.game import Game, checked_game
from cardkit.games.cqns.engine import CqnsView
from cardkit.games.cqns.layout import CENTRE
from cardkit.games.cqns.moves import Cell, spot
from cardkit.ui.boards.plan import edges_of, places_of

if TYPE_CHECKING:
    import networkx as nx


def cqns_view(game: Game) -> CqnsView:
    """What everybody sees of a game, which must be of C-QNS."""
    view = checked_game(game).view()
    if not isinstance(view, CqnsView):
        raise CardkitError(f"Only C-QNS has an adjacency graph, and this is {game.spec.title}.")
    return view


def graph(game: Game, plain: bool = False) -> "nx.Graph[Any]":
    """A node (x, y) for each card, with "value" and "owner", and an edge where cards touch.

    The centre's value and owner are None. `.graph` holds "sequence", "open" (each usable space's
    "numbers" and "strength"), "locked", and "mistakes" (the cards that were called and left).
    A `plain` one can be written as GraphML, GEXF, GML or JSON. Its nodes are named as "1,0", have
    an "x" and a "y", and leave out what is None.
    """
    import networkx as nx

    view = cqns_view(game)
    table = view.table
    found: nx.Graph[Cell] = nx.Graph()
    found.add_node(CENTRE, value=None, owner=None)
    for cell, card in table.cards.items():
        found.add_node(cell, value=card.number, owner=card.owner)
    found.add_edges_from(edges_of(view))
    if plain:
        for cell, (x, y) in places_of(view, found).items():
            known = {name: value for name, value in found.nodes[cell].items() if value is not None}
            found.nodes[cell].clear()
            found.nodes[cell].update(known, x=float(x), y=float(y))
        return nx.relabel_nodes(found, spot)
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
