"""The Eins engine."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from cardkit.core.declarations import OWNER, State, option, stateless
from cardkit.core.errors import CardkitError
from cardkit.core.events import Names, Narrowed
from cardkit.core.positions import Position
from cardkit.core.rulebook import Breach
from cardkit.core.tracing import is_own
from cardkit.core.views import View
from cardkit.core.words import cards_left
from cardkit.games.cqns.engine import MOST_CARDS
from cardkit.games.eins import rules as book
from cardkit.games.eins.moves import DRAW, PASS, Drew, Move, Played, Reversed, parse, plays
from cardkit.games.eins.refusals import why_not
from cardkit.games.signed_deck import Card, DeckRules, read_card, read_cards

Ways = Mapping[Card, tuple[Move, ...]]  # the cards that can be played, and the moves for each


class EinsView(View):
    """A view of Eins. It has the piles and the state that `EinsRules` declares."""


class EinsRules(DeckRules):
    """Eins. Extend it for a variant."""

    _view_type, _move_type = EinsView, Move

    # fmt: off
    hand_size: int = option(
        7, "Cards dealt", "How many cards each player starts with.", "printed", low=1, high=40)
    draw: str = option(
        ("one", "until_playable"), "Drawing",
        "Draw one card, or keep drawing until one can be played.", "printed")
    must_play: bool = option(
        True, "Must play a match",
        "You may not draw while you hold a match. A zero never has to be played.", "assumed")
    reverse: str = option(
        ("any", "same_number", "never"), "What turns play around",
        "Any change of sign, only a change of sign on the same number, or nothing.", "printed")
    zero_sign: str = option(
        ("printed", "declared"), "A zero's sign",
        "The sign printed on the zero, or one that you declare with its number.", "assumed")
    play_to: int = option(
        0, "Play to", "Above 0, hands are played and scored until a total reaches this.")
    # fmt: on

    top: Card = State(None)  # type: ignore[assignment]  # the top discard, or what a zero names
    direction = 1  # clockwise
    another_turn = False
    deciding = False  # whether to play the card just drawn
    drawn: Card | None = State(None, seen_by=OWNER)
    empty_draws = 0
    refills = 0

    def set_up(self) -> None:
        pile = self.shuffled(self.cards(), "deal" + self._hand_name())[::-1]
        # Turning up first and dealing in rounds keeps a deal alike under another hand size.
        turned = 1
        while not pile[turned - 1].number:
            turned += 1
        dealt = turned + self.players * self.hand_size
        self.discards, self.top = pile[:turned], pile[turned - 1]
        self.hands = [pile[turned + seat : dealt : self.players] for seat in self.seats]
        self.stock = pile[dealt:][::-1]
        self.current = self.rounds_played % self.players

    @book.MATCH
    @stateless
    def matches(self, card: Card, top: Card) -> bool:
        """Whether a card other than a zero goes on `top`. A zero on top is the card it names."""
        return card.number == top.number or card.suit == top.suit

    @book.REVERSE
    @stateless
    def reverses(self, card: Card, top: Card) -> bool:
        """Whether playing `card` on `top` turns play around. Zeros are the cards they name."""
        if card.sign == top.sign or self.reverse == "never":
            return False
        return self.reverse == "any" or card.number == top.number

    def ways_to_play(self, cards: Iterable[Card], top: Card) -> Ways:
        """Those of these cards that go on `top`, and perhaps others that do."""
        if ways := self._stateless.known_ways.get(top):
            return ways
        if self._reads_state:
            return self.find_ways(cards, top)
        self._stateless.known_ways[top] = ways = self._stateless.find_ways(self.cards(), top)
        return ways

    @cached_property
    def known_ways(self) -> dict[Card, Ways]:
        """For each top card so far, how the whole deck goes on it."""
        return {}

    def find_ways(self, cards: Iterable[Card], top: Card) -> Ways:
        playable = [card for card in cards if not card.number or self.matches(card, top)]
        return {card: plays(card, self.highest, self.zero_sign == "declared") for card in playable}

    def moves(self, seat: int) -> Sequence[Any]:
        ways = self.ways_to_play(self.hands[seat], self.top)
        if self.drawn:
            return [*ways.get(self.drawn, ()), PASS]
        moves: list[Move] = []
        must_play = False
        for card in self.hands[seat]:
            if card in ways:
                moves += ways[card]
                if card.number:
                    must_play = self.must_play
        if not must_play:
            moves.append(DRAW)
        return list(dict.fromkeys(moves)) if self.zeros > 2 else moves

    def play(self, seat: int, move: Any) -> None:
        if kept := self.deciding:
            self.deciding, self.drawn = False, None
        if move.verb == "play":
            self.play_card(seat, move)
        elif move.verb == "draw":
            self.take_card(seat)
        else:
            self.say("{seat} kept the card and passed." if kept else "{seat} passed.", seat=seat)
            self.end_turn()

    def play_card(self, seat: int, move: Any) -> None:
        """Put a card on the pile, and then win the hand or go on."""
        card, hand, before = move.card, self.hands[seat], self.top
        self.transfer(card, hand, self.discards)
        self.top, self.empty_draws = card if card.number else move.counts_as(), 0
        if self.listening:
            self._tell(Played, seat, move)
        if self.is_out(seat):
            if not hand:
                self.say("That was their last card!")
            self.end_hand(seat)
            return
        if self.reverses(self.top, before):
            if self.listening and not self.rules.overriding("reverses"):
                self.say("The sign changed.")
            self.turn_around()
        self.after_card(seat, move)
        if self.listening and len(hand) == 1:
            self.say("{seat} has one card left!", seat=seat)

    def after_card(self, seat: int, move: Any) -> None:
        """What follows a card that does not end the hand."""
        self.end_turn()

    def turn_around(self) -> None:
        """Reverse the order of play. With two players, give another turn instead."""
        if self.players == 2:
            self.another_turn = True
        else:
            self.direction = -self.direction
        self._tell(Reversed, self.direction if self.players > 2 else 0)

    def take_card(self, seat: int) -> None:
        """Draw for want of a match. The turn goes on if the card can be played."""
        count, playable = 0, False
        if self.listening and self.must_play and not self._may_hold_back():
            self.look_for(
                self.hands[seat], lambda card: card.number and self.matches(card, self.top)
            )
        while not playable and (self.draw == "until_playable" or not count):
            if not (cards := self.from_stock(seat)):
                break
            count, playable = count + 1, not cards[0].number or self.matches(cards[0], self.top)
            if self.listening:
                ways = self.ways_to_play(self.cards(), self.top)
                self._tell(Narrowed, tuple(cards), frozenset(ways), playable)
        self._tell(Drew, seat, count)
        self.empty_draws = 0 if count else self.empty_draws + 1
        if playable:
            self.deciding, self.drawn = True, self.hands[seat][-1]
        elif self.empty_draws == self.players:
            self.end_hand(None)
        else:
            self.end_turn()

    def _may_hold_back(self) -> bool:
        """Whether a user's variant may let a player draw who holds a match."""
        return any(map(is_own, self.rules.overriding("moves", "forbids", "play")))

    @book.EMPTY_STOCK
    def from_stock(self, seat: int) -> list[Card]:
        """Give a seat the top card of the stock, if there is one to be had."""
        if not self.stock and len(self.discards) > 1:
            self.refills += 1
            self.refill_stock(f"stock {self.refills}{self._hand_name()}")
        return self.deal(self.stock, self.hands[seat])

    def draw_cards(self, seat: int, count: int) -> None:
        """Make a seat draw so many cards, as a penalty."""
        self._tell(Drew, seat, sum(len(self.from_stock(seat)) for _ in range(count)))

    def end_turn(self) -> None:
        seat = self.current
        super().end_turn()
        if self.another_turn:
            self.another_turn = False
            if self.current == seat:
                self.say("That gives another turn.")

    @book.ORDER
    def next_seat(self) -> int:
        return self.current if self.another_turn else (self.current + self.direction) % self.players

    @book.WIN
    @book.LAST_ZERO
    def is_out(self, seat: int) -> bool:
        """Whether the player who has just played wins the hand."""
        return not self.hands[seat]

    @book.HAND_POINTS
    def hand_points(self, winner: int) -> int:
        """What the winner of a hand scores, when playing to a total."""
        others = (card for seat in self.round_from(winner)[1:] for card in self.hands[seat])
        return sum(card.number or 20 for card in others)

    def end_hand(self, winner: int | None) -> None:
        """With no winner, the hand is blocked."""
        self.turns += 1
        blocked = "Nobody can play or draw, so the game is blocked and nobody wins."
        if not self.play_to and winner is None:
            self._end_by(book.EMPTY_STOCK, "blocked", [], blocked)
        elif winner is None:
            self.say("Nobody can play or draw, so nobody scores.")
            self.next_round()
        elif not self.play_to:
            self._end_by(book.WIN, "won", [winner], "{seats} played every card, and wins.")
        else:
            self.score(winner, points := self.hand_points(winner))
            self.say("{seat} scores {points:point}.", seat=winner, points=points)
            if (total := self.scores[winner]) >= self.play_to:
                self._end_by(book.PLAY_TO, "won", [winner], f"{{seats}} wins with {total} points.")
            else:
                self.next_round()

    def next_round(self) -> None:
        super().next_round()
        self.say("Hand {number} is dealt.", number=self.rounds_played + 1)

    def standings(self) -> list[int]:
        return list(self.scores) if self.play_to else [-len(hand) for hand in self.hands]

    def standing_text(self, standing: int) -> str:
        return super().standing_text(standing) if self.play_to else cards_left(standing)

    def check(self, players: int) -> None:
        spare = sum(1 for card in self.cards() if card.number) - 1
        if players * self.hand_size > spare:
            raise CardkitError(
                f"{players} hands of {self.hand_size} need {players * self.hand_size} cards, but "
                f"this deck can spare only {spare} and be sure of a card to turn up. "
                "Deal fewer cards, or make the deck bigger."
            )

    def arrange(self, position: dict[str, Any]) -> None:
        given = Position(self, position, ("hands", "top", "stock"))
        self.hands = [read_cards(hand) for hand in given.pile("hands", str, MOST_CARDS)]
        self.top = read_card(given.value("top", str))
        self.discards = [self.top]
        self.arrange_stock(given)
        if not self.top.number:
            raise CardkitError(f"A game cannot start on a zero, so 'top' cannot be {self.top}.")
        if not all(self.hands):
            raise CardkitError("Every hand needs a card: an empty hand has won already.")

    def last_resort(self, seat: int) -> Sequence[Any]:
        return [PASS if self.deciding else DRAW]

    def _parse(self, text: str) -> Move:
        return parse(text, self.zero_sign == "declared")

    def _why_not(self, seat: int, move: Any, names: Names) -> Breach | None:
        return why_not(self, seat, move)

    def _hand_name(self) -> str:
        return f" of hand {self.rounds_played + 1}" if self.rounds_played else ""
