"""The styles of the pages, and still pictures for a notebook cell."""

from dataclasses import replace
from typing import Any

from markupsafe import Markup

from cardkit.core.board import Board
from cardkit.core.box import BOXES, Box
from cardkit.core.game import Game
from cardkit.games.own.board import PlainBoard
from cardkit.markup import render, styles
from cardkit.ui.local_sitting import LocalSitting


def all_styles() -> str:
    boards: list[type[Board]] = [PlainBoard, *(box.board for box in BOXES.values())]
    theirs = dict.fromkeys(name for board in boards for name in board.styles)
    return styles("theme", "page", "felt", "lab", "room", "coach", "lesson", *theirs, "projector")


def picture(game: Game) -> str:
    """The table as the player to move sees it."""
    sitting = LocalSitting(game, "human")
    sitting.revealed, sitting.paused = game.current_player, False
    scene = replace(sitting.scene(), still=True, journeys=(), can_conceal=False, watched=False)
    felt = render(sitting.board.template, **sitting.context(scene))
    css = styles("theme", "felt", *sitting.board.styles)
    return f'<style>{css}</style><div class="ck ck-still"><div inert>{felt}</div></div>'


def emblem(box: Box) -> Markup:
    """A game's picture in the lobby."""
    return Markup(render(box.board.template, emblem=True, **box.board.emblem(box)))


def reading_styles() -> str:
    """What a lesson's pictures need."""
    return styles("theme", "signed", "absolute/board", "awesome/board", "lesson")


def still(template: str, **context: Any) -> str:
    """A part of a lesson that needs no kernel."""
    body = render(template, **context)
    return f'<style>{reading_styles()}</style><div class="ck ck-reading">{body}</div>'
