"""The styles of the pages, and still pictures for a notebook cell."""

from base64 import b64encode
from dataclasses import replace
from typing import Any

from markupsafe import Markup

from cardkit.core.catalog import GAMES, GameSpec
from cardkit.core.declarations import options_of
from cardkit.core.game import Game
from cardkit.looks import spelled
from cardkit.markup import offer_to_templates, render, styles
from cardkit.puzzles import PUZZLES
from cardkit.ui.boards import board_for
from cardkit.ui.boards.base import Board
from cardkit.ui.boards.plain import PlainBoard
from cardkit.ui.guides import GUIDES
from cardkit.ui.local_controller import LocalController


def all_styles() -> str:
    boards: list[type[Board]] = [PlainBoard, *(board_for(spec) for spec in GAMES.values())]
    theirs = dict.fromkeys(name for board in boards for name in board.styles)
    return styles("theme", "page", "felt", "lab", "room", "coach", "lesson", *theirs, "projector")


def picture(game: Game) -> str:
    """The table as the player to move sees it."""
    controller = LocalController(game, "human")
    controller.revealed, controller.paused, controller.live = game.current_player, False, True
    scene = replace(controller.scene(), still=True, journeys=(), can_conceal=False, watched=False)
    felt = render(controller.board.template, **controller.context(scene))
    plain = plain_picture(game, game.current_player)
    css = styles("theme", "felt", *controller.board.styles)
    # An untrusted notebook takes the styles away. Then the plain picture shows, and not the felt.
    return Markup(
        "<style>{}</style>"
        '<img class="ck-instead" alt="{}" src="data:image/png;base64,{}">'
        '<div class="ck ck-still" style="display:none"><div inert>{}</div></div>'
    ).format(Markup(css), plain["text/plain"], b64encode(plain["image/png"]).decode(), Markup(felt))


def plain_picture(game: Game, seat: int | None, open_hands: bool = False) -> dict[str, Any]:
    """The game as this seat sees it, as a PNG and as text, for a notebook."""
    from cardkit.ui.painting import as_png, paint
    from cardkit.ui.stills import still_of

    moment = still_of(game, seat, game.tree.at, open_hands)
    return {"image/png": as_png(paint(moment)), "text/plain": str(moment)}


def emblem(spec: GameSpec) -> Markup:
    """A game's picture in the lobby."""
    return Markup(render(board_for(spec).template, emblem=True, **board_for(spec).emblem(spec)))


def reading_styles() -> str:
    """What a lesson's pictures need."""
    return styles("theme", "signed", "absolute/board", "awesome/board", "lesson")


def still(template: str, **context: Any) -> str:
    """A part of a lesson that needs no kernel."""
    body = render(template, **context)
    return f'<style>{reading_styles()}</style><div class="ck ck-reading">{body}</div>'


offer_to_templates(
    board_for=board_for, spelled=spelled, options_of=options_of, GUIDES=GUIDES, PUZZLES=PUZZLES
)
