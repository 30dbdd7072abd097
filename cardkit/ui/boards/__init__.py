"""One board for each game."""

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


def board_for(game: str) -> type[Board]:
    return BOARDS.get(game, PlainBoard)
