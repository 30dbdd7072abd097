"""House rules for Eins, each made as a user would make one."""

from collections.abc import Sequence
from typing import Any

from cardkit.games.eins.engine import EinsRules


class DrawTwo(EinsRules):
    """After a 9, the next player draws two cards and misses their turn. A zero that names 9 does
    not count. If several 9s are played in one turn, the cards to draw add up."""

    nines = 0

    def play_card(self, seat: int, move: Any) -> None:
        if move.card.number == 9:
            self.nines += 1
        super().play_card(seat, move)

    def end_turn(self) -> None:
        self.another_turn = self.another_turn and not self.nines
        super().end_turn()
        if self.nines:
            self.draw_cards(self.current, 2 * self.nines)
            self.say("{seat} misses a turn.", seat=self.current)
            self.current, self.nines = self.next_seat(), 0


class Stacking(EinsRules):
    """Play a card from your hand. Unless it is a zero, you may then play more cards of its number,
    or pass. Signs are compared card by card."""

    replaces = ("hand",)
    stacking = False

    def moves(self, seat: int) -> Sequence[Any]:
        if not self.stacking:
            return super().moves(seat)
        alike = [card for card in self.hands[seat] if card.number == self.top.number]
        return [*(f"play {card}" for card in alike), "pass"]

    def after_card(self, seat: int, move: Any) -> None:
        number, hand = move.card.number, self.hands[seat]
        self.stacking = number > 0 and bool(self.look_for(hand, lambda card: card.number == number))
        if not self.stacking:
            super().after_card(seat, move)

    def end_turn(self) -> None:
        self.stacking = False
        super().end_turn()


class JumpIn(EinsRules):
    """Out of turn, you may play a card other than a zero that has the top card's number and sign.
    Play goes on from you."""

    def reactions(self, seat: int) -> Sequence[Any]:
        alike = [card for card in self.hands[seat] if card.value == self.top.value]
        return [f"play {card}" for card in alike if card.number]

    def play(self, seat: int, move: Any) -> None:
        if seat != self.current:
            self.say("{seat} jumped in!", seat=seat)
            self.current, self.another_turn = seat, False
        super().play(seat, move)


VARIANTS = (DrawTwo, Stacking, JumpIn)
