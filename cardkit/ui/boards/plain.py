"""The board of a small game: its cards and counters, and a button for each move."""

from collections.abc import Sequence
from typing import Any

from cardkit.core.chance import Chance
from cardkit.core.errors import CardkitError
from cardkit.ui.boards.base import Board, Chair


class PlainBoard(Board):
    template = "plain.html"
    styles = ("plain",)

    def tap(self, what: str, which: str, chair: Chair) -> None:
        """A card makes the one move that names it."""
        named = _naming(which, chair.moves)
        if len(named) > 1:
            raise CardkitError("That card can be used in several ways. Tap one of the buttons.")
        chair.play(named[0] if named else _like(which, chair))

    def scene(self, view: Any, moves: Sequence[str]) -> dict[str, Any]:
        deck = view.rules.game(view.rules, view.players, Chance(0)).deck()
        order = {card: place for place, card in enumerate(deck)}
        return {
            "prompt": "Choose a move.",
            "hand": sorted(view.hand, key=lambda card: order.get(card, 0)),
            "playable": {card for card in view.hand if _naming(str(card), moves)},
        }


def _naming(card: str, moves: Sequence[str]) -> list[str]:
    return [move for move in moves if f" {card} " in f" {move} "]


def _like(card: str, chair: Chair) -> str:
    """A legal move with this card in place of another, so that the game can say why not."""
    for other in map(str, chair.view.hand):
        for move in _naming(other, chair.moves):
            return f" {move} ".replace(f" {other} ", f" {card} ").strip()
    raise CardkitError("No move names that card. Tap one of the buttons.")
