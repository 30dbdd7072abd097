"""A board for each game: how its table looks, and what tapping on it means."""

from cardkit.core.catalog import GameSpec
from cardkit.ui.boards.absolute import AbsoluteBoard
from cardkit.ui.boards.awesome import AwesomeBoard
from cardkit.ui.boards.base import Board
from cardkit.ui.boards.cqns import CqnsBoard
from cardkit.ui.boards.eins import EinsBoard
from cardkit.ui.boards.plain import PlainBoard

BOARDS: dict[str, type[Board]] = {
    "cqns": CqnsBoard,
    "eins": EinsBoard,
    "absolute": AbsoluteBoard,
    "awesome": AwesomeBoard,
}


def board_for(spec: GameSpec) -> type[Board]:
    """A game with no board of its own is drawn from its declarations."""
    return BOARDS.get(spec.name, PlainBoard)
