"""The Eins board: pick a card, then tap the pile."""

from collections.abc import Sequence
from typing import Any

from cardkit.core.errors import CardkitError
from cardkit.games.eins.engine import EinsView
from cardkit.games.eins.moves import DRAW, Move
from cardkit.games.eins.words import way_round
from cardkit.games.signed_deck import SUITS, Card, read_card
from cardkit.ui.boards.base import Board, Chair


class EinsBoard(Board):
    template = "eins.html"
    styles = ("signed", "eins")
    picked: Card | None = None

    def tap(self, what: str, which: str, chair: Chair) -> None:
        if what == "card":
            card, before, self.picked = read_card(which), self.picked, None
            chair.check(f"play {card}" if card.number else f"play {card} as 1")
            if card is not before:
                self.picked = card
            elif card.number:
                chair.play(f"play {card}")
        elif self.picked is None:
            raise CardkitError("Tap a card in your hand first, then tap the pile.")
        elif not self.picked.number:
            raise CardkitError("A zero needs a number. Tap the one that it should count as.")
        else:
            chair.play(f"play {self.picked}")

    def show(self, move: Move, view: EinsView) -> None:
        self.hinted, self.picked = move, move.card

    def scene(self, view: EinsView, moves: Sequence[Move]) -> dict[str, Any]:
        picked = self.picked or view.drawn
        self.picked = picked if any(move.card is picked for move in moves) else None
        naming = [move for move in moves if move.card is self.picked and move.number]
        playable = {move.card for move in moves if move.card}
        if naming:
            prompt = "Choose the number that your zero counts as."
        elif view.drawn:
            prompt = "You drew a card that matches. Tap the pile to play it, or pass."
        elif self.picked:
            prompt = "Now tap the pile to play it."
        elif not playable:
            prompt = "Nothing matches. Tap Draw to take a card."
        else:
            prompt = f"Tap a card with the number {view.top.number} or {SUITS[view.top.suit]}."
            if not any(card.number for card in playable):
                prompt = "Play a zero, or tap Draw to take a card."
        return {
            "prompt": prompt,
            "naming": naming,
            "playable": playable,
            "may_draw": DRAW in moves,
            "way": way_round(view.direction),
            "suits": SUITS,
        }
