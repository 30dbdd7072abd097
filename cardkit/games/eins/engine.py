"""The Eins engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any, Self

from cardkit.core.chance import Chance
from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.state import Names, State, View, read_position
from cardkit.core.words import listed
from cardkit.games.eins import rules as book
from cardkit.games.eins.moves import DRAW, PASS, Move, parse, plays
from cardkit.games.eins.rules import EinsRules
from cardkit.games.signed_deck import (
    SUITS,
    Card,
    DeckPosition,
    deal_unseen,
    read_card,
    read_cards,
    rest_of_deck,
)


@dataclass(slots=True)
class EinsView(View[EinsRules]):
    hand_sizes: tuple[int, ...]
    stock_size: int
    discards: tuple[Card, ...]  # the top one last
    top: Card  # what to match: the top discard, or the card that a zero there names
    direction: int  # 1 is clockwise
    deciding: bool  # the player to move has drawn a card that they may play
    drawn: Card | None  # that card, if the player is you


@lru_cache(maxsize=32)
def _answers(rules: EinsRules) -> dict[Card, dict[Card, tuple[Move, ...]]]:
    """For each top card, the cards that go on it and the ways to play them."""
    cards, declared = dict.fromkeys(rules.cards()), rules.zero_sign == "declared"
    return {
        top: {
            card: plays(card, rules.highest, declared)
            for card in cards
            if not card.number or rules.matches(card, top)
        }
        for top in cards
    }


class Eins(State[EinsRules, Move]):
    hands: list[list[Card]]
    stock: list[Card]  # the top one last, as in the discards
    discards: list[Card]
    top: Card

    def __init__(self, rules: EinsRules, players: int, chance: Chance) -> None:
        super().__init__(rules, players, chance)
        self.answers = _answers(rules)
        self.reverses, self.must_play, self.twins = rules.reverses, rules.must_play, rules.zeros > 2
        self.direction = 1
        self.drawn: Card | None = None
        self.empty_draws = self.reshuffles = self.reversals = self.cards_drawn = 0

    def deal(self) -> None:
        pile = self.chance.shuffled(self.rules.cards(), "deal")
        # Turning up first and dealing in rounds keeps a deal alike under another hand size.
        turned = 1 + next(index for index, card in enumerate(pile) if card.number)
        dealt = turned + self.players * self.rules.hand_size
        self.discards = pile[:turned]
        self.hands = [pile[turned + seat : dealt : self.players] for seat in range(self.players)]
        self.stock = pile[dealt:][::-1]
        self.top = self.discards[-1]

    def arrange(self, position: dict[str, Any]) -> None:
        given = read_position(DeckPosition, position)
        self.hands = [read_cards(hand) for hand in given.hands]
        self.top = read_card(given.top)
        self.discards = [self.top]
        stock = read_cards(given.stock or [])
        rest = rest_of_deck(self.rules, [self.top, *stock, *(c for h in self.hands for c in h)])
        if not self.top.number:
            raise CardkitError(f"A game cannot start on a zero, so 'top' cannot be {self.top}.")
        if not all(self.hands):
            raise CardkitError("Every hand needs a card: an empty hand has won already.")
        self.stock = (self.chance.shuffled(rest, "deal") if given.stock is None else stock)[::-1]

    def parse(self, text: str) -> Move:
        return parse(text, self.rules.zero_sign == "declared")

    def legal_moves(self, seat: int) -> list[Move]:
        if seat != self.turn:
            return []
        answers = self.answers[self.top]
        if self.drawn:
            return [*answers[self.drawn], PASS]
        moves: list[Move] = []
        must_play = False
        for card in self.hands[seat]:
            if card in answers:
                moves += answers[card]
                if card.number:
                    must_play = self.must_play
        if not must_play:
            moves.append(DRAW)
        return list(dict.fromkeys(moves)) if self.twins else moves

    def apply(self, move: Move, seat: int) -> None:
        card, hand, step = move.card, self.hands[seat], self.direction
        self.drawn = None
        if card:
            hand.remove(card)
            self.discards.append(card)
            before, self.top = self.top, card if card.number else move.counts_as()
            self.empty_draws = 0
            if not hand:
                self.finish("won", [seat])
            elif self.reverses(self.top, before):
                self.reversals += 1
                # With two players, the direction stays and the turn does too.
                self.direction, step = (step, 0) if self.players == 2 else (-step, -step)
        elif move.verb == "draw" and self._draw(hand):
            return
        self.turns += 1
        self.turn = (seat + step) % self.players

    def _draw(self, hand: list[Card]) -> bool:
        """True if the card can be played, so that the turn goes on."""
        self.empty_draws += 1
        while self.stock or self._refill():
            hand.append(card := self.stock.pop())
            self.cards_drawn += 1
            self.empty_draws = 0
            if card in self.answers[self.top]:
                self.drawn = card
                return True
            if self.rules.draw == "one":
                return False
        if self.empty_draws == self.players:
            self.finish("blocked")
        return False

    def _refill(self) -> bool:
        if len(self.discards) > 1:
            self.reshuffles += 1
            self.stock = self.chance.shuffled(self.discards[:-1], f"stock {self.reshuffles}")[::-1]
            del self.discards[:-1]
        return bool(self.stock)

    def standings(self) -> list[int]:
        return [-len(hand) for hand in self.hands]

    def census(self) -> list[str]:
        return [str(card) for pile in (*self.hands, self.stock, self.discards) for card in pile]

    @classmethod
    def imagine(cls, view: EinsView, hands: Mapping[int, Sequence[Card]], rng: Random) -> Self:
        state = cls(view.rules, view.players, Chance(rng.getrandbits(32)))
        state.hands, unseen = deal_unseen(view.rules, view.discards, hands, view.hand_sizes, rng)
        state.stock, state.discards = unseen[: view.stock_size], list(view.discards)
        state.top, state.direction = view.top, view.direction
        state.turn, state.drawn = view.to_move[0], view.drawn
        return state

    def refusal(self, move: Move, seat: int, names: Names) -> IllegalMove | None:
        refuse, hand, card = self.rules.refuse, self.hands[seat], move.card
        if card and card not in hand:
            return refuse(book.HAND, f"You do not have {card} in your hand.")
        if self.drawn and move != PASS and card is not self.drawn:
            instead = f"play {card}" if card else "draw again"
            return refuse(
                book.DRAW, f"You drew {self.drawn}, so you cannot {instead}. Play it or pass."
            )
        if card:
            return self._card_refusal(move, card)
        matching = [c for c in hand if c.number and self.rules.matches(c, self.top)]
        if move == PASS and not self.drawn:
            advice = f"Play {listed(matching, 'or')}." if matching else "Draw a card."
            return refuse(book.DRAW, f"You can pass only after drawing a card. {advice}")
        if move == DRAW and matching and self.rules.must_play:
            return refuse(
                book.MUST_PLAY,
                f"You cannot draw, because {listed(matching, 'or')} can go on {self._top_name()}.",
            )
        return None

    def _card_refusal(self, move: Move, card: Card) -> IllegalMove | None:
        refuse, top, highest = self.rules.refuse, self.top, self.rules.highest
        if card.number and move.number is not None:
            return refuse(book.ZERO, f"Only a zero names a number, and {card} is not a zero.")
        if card.number:
            if self.rules.matches(card, top):
                return None
            reason = f"{card} cannot go on {self._top_name()}"
            if EinsRules.matches(self.rules, card, top):
                return IllegalMove(f"{reason} in this variant.", book.MATCH.name, "changed")
            wanted = f"the number {top.number} or the suit {SUITS[top.suit]}"
            return refuse(book.MATCH, f"{reason}: you need {wanted}.")
        if move.number is None:
            return refuse(book.ZERO, f"Name a number for {card}, like this: play {card} as 1.")
        if not 1 <= move.number <= highest:
            return refuse(
                book.ZERO_RANGE, f"{card} can name a number from 1 to {highest}, not {move.number}."
            )
        if move.sign and self.rules.zero_sign == "printed":
            return refuse(
                book.ZERO_SIGN,
                f"{card} keeps its own sign. Name only a number: play {card} as {move.number}.",
            )
        return None

    def _top_name(self) -> str:
        shown = self.discards[-1]
        return str(shown) if shown.number else f"{shown}, which stands for {self.top.number}"

    def view(self, seat: int | None) -> EinsView:
        return EinsView(
            *self.seen_by(seat),
            hand_sizes=tuple(map(len, self.hands)),
            stock_size=len(self.stock),
            discards=tuple(self.discards),
            top=self.top,
            direction=self.direction,
            deciding=self.drawn is not None,
            drawn=self.drawn if seat == self.turn else None,
        )

    def copy(self) -> Self:
        twin = super().copy()
        twin.stock, twin.discards = self.stock[:], self.discards[:]
        return twin
