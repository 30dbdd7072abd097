"""Still pictures, for a notebook cell."""

from typing import Any

from cardkit.core.game import Game
from cardkit.markup import render, styles
from cardkit.ui.boards import board_for
from cardkit.ui.sitting import Sitting


def picture(game: Game) -> str:
    """The table as the player to move sees it."""
    sitting = Sitting(game, "human")
    sitting.revealed, sitting.paused = game.current_player, False
    felt = render(sitting.board.template, **sitting.scene(), still=True, emblem=False)
    css = styles("theme", "felt", *board_for(game.name).styles)
    return f'<style>{css}</style><div class="ck ck-still"><div inert>{felt}</div></div>'


def still(template: str, **context: Any) -> str:
    """A part of a lesson that needs no kernel."""
    body, css = (
        render(template, **context),
        styles("theme", "signed", "absolute", "awesome", "lesson"),
    )
    return f'<style>{css}</style><div class="ck ck-reading">{body}</div>'
