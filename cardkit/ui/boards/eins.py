"""The Eins board: pick a card, then tap the pile."""

from collections.abc import Sequence
from typing import Any

from cardkit.core.errors import CardkitError
from cardkit.core.machinery import has_usual_moves
from cardkit.games.eins.engine import EinsView
from cardkit.games.eins.moves import DRAW, PASS, Move, way_round
from cardkit.games.eins.rules import MATCH
from cardkit.games.signed_deck import SUITS, Card, read_card
from cardkit.ui.boards.base import Board, SeatControls


class EinsBoard(Board):
    template = "eins/board.html"
    styles = ("signed", "eins/board")
    how = "Tap a card in your hand, and then the pile. Tap the stock to draw."
    answers = ("playable",)
    picked: Card | None = None

    def tap(self, what: str, which: str, controls: SeatControls) -> None:
        if what == "card":
            card, before, self.picked = read_card(which), self.picked, None
            usual = f"play {card}" if card.number else f"play {card} as 1"
            controls.check(next((str(move) for move in controls.moves if move.card is card), usual))
            if card is not before:
                self.picked = card
            elif card.number:
                controls.play(f"play {card}")
        elif self.picked is None:
            raise CardkitError("Tap a card in your hand first, then tap the pile.")
        elif not self.picked.number:
            raise CardkitError("A zero needs a number. Tap the one that it should count as.")
        else:
            controls.play(f"play {self.picked}")

    def show(self, move: Move, view: EinsView) -> None:
        self.hinted, self.picked = move, move.card

    def scene(self, view: EinsView, moves: Sequence[Move]) -> dict[str, Any]:
        picked = self.picked or view.drawn
        self.picked = picked if any(move.card is picked for move in moves) else None
        naming = [move for move in moves if move.card is self.picked and move.number]
        playable = {move.card for move in moves if move.card}
        usual = has_usual_moves(view.rules) and not MATCH.replaced_by(view.rules)
        if naming:
            prompt = "Choose the number that your zero counts as."
        elif view.drawn and playable:
            prompt = "You drew a card that can be played. Tap the pile to play it, or pass."
        elif self.picked:
            prompt = "Now tap the pile to play it."
        elif not playable:
            prompt = "You have no card to play, so tap a button."
            if DRAW in moves:
                prompt = "You have no card to play, so tap Draw to take a card."
        elif usual and any(card.number for card in playable):
            prompt = f"Tap a card with the number {view.top.number} or {SUITS[view.top.suit]}."
        elif DRAW in moves:
            prompt = "Tap a bright card, or tap Draw to take a card."
        else:
            prompt = "Tap a bright card, or pass." if PASS in moves else "Tap a bright card."
        return {
            "prompt": prompt,
            "naming": naming,
            "playable": playable,
            "may_draw": DRAW in moves,
            "may_pass": PASS in moves,
            "usual_match": usual,
            "usual_order": not view.rules.overriding("next_seat", "end_turn"),
            "way": way_round(view.direction),
            "suits": SUITS,
        }
