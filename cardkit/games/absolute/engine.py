"""The Absolute engine."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any

from pydantic import Field

from cardkit.core.declarations import OWNER, State
from cardkit.core.engine import leaders
from cardkit.core.errors import CardkitError
from cardkit.core.events import Names, Narrowed
from cardkit.core.positions import Position, at_most
from cardkit.core.rulebook import Breach
from cardkit.core.views import View
from cardkit.core.words import counted
from cardkit.games.absolute import plays
from cardkit.games.absolute import rules as book
from cardkit.games.absolute.moves import (
    DRAW_DISCARD,
    DRAW_STOCK,
    HOLD,
    Drew,
    Move,
    Played,
    Scored,
    Sheet,
    StillSetless,
    parse,
    written,
)
from cardkit.games.absolute.options import MOST_IN_HAND, AbsoluteOptions
from cardkit.games.absolute.plays import Table
from cardkit.games.absolute.refusals import not_a_set, why_not
from cardkit.games.absolute.sets import Cards, tidy, without
from cardkit.games.cqns.engine import MOST_CARDS
from cardkit.games.signed_deck import Card, read_card, read_cards

Points = Annotated[int, Field(ge=-(10**6), le=10**6)]
Sets = at_most(40, at_most(MOST_CARDS, str))


class AbsoluteView(View):
    """A view of Absolute. Its `hand` is in order: low to high, and then zeros."""

    def __init__(self, seen: dict[str, Any]) -> None:
        seen["hand"] = tidy(seen["hand"])
        super().__init__(seen)


class AbsoluteRules(AbsoluteOptions):
    """Absolute. Extend it for a variant."""

    _view_type, _move_type = AbsoluteView, Move

    keeps_score = True
    round = State(0, lasting=True)
    sheets: tuple[Sheet, ...] = State((), lasting=True)
    just_scored = State(False, lasting=True)
    step = "draw"  # then "swap", "play" or "discard"; and "keep" between rounds
    must_discard = False  # because of a play this turn
    drawn: Card | None = State(None, seen_by=OWNER)
    sets: Table = ()
    changed: tuple[Cards, ...] = ()  # the sets that the latest swap or play made
    out: tuple[int, ...] = ()
    round_turns = 0
    refills = 0
    keepers: tuple[int, ...] = ()  # who has yet to choose cards to keep

    def set_up(self) -> None:
        self.sets = nothing = ((),) * self.players
        carried = self.sheets[-1].carried if self.sheets else nothing
        round = self._next_playable()
        self._skip_to(round)
        if round > self.rounds:
            self._end_by(book.ROUNDS, "blocked", [], "No round can be played under these rules.")
            return
        self.round = round
        pile = self.shuffled(self.cards(), f"round {round}")[::-1]
        top, *rest = without(pile, (card for cards in carried for card in cards))
        self.discards, self.stock = [top], rest[::-1]
        for size in range(self.hand_size):
            for seat in self.seats:
                self.hands[seat] += carried[seat][size : size + 1] or (self.stock.pop(),)
        for card in (card for cards in carried for card in cards):
            self._tell(Narrowed, (card,), frozenset([card]), True)  # All know where it is.
        self.current = self.first_seat()

    def _next_playable(self) -> int:
        later = range(self.round + 1, self.rounds + 1)
        return next((round for round in later if not self.why_skipped(round)), self.rounds + 1)

    def _skip_to(self, round: int) -> None:
        nothing: tuple[tuple[()], ...] = ((),) * self.players
        for skipped in range(self.round + 1, round):
            self.sheets += (Sheet(skipped, "skipped", nothing, (0,) * self.players, nothing),)
            self._tell(Scored, self.sheets[-1])

    @book.STARTER
    def first_seat(self) -> int:
        """Who starts this round."""
        lowest = min(self.seats, key=lambda seat: self.scores[seat])
        return {"rotate": (self.round - 1) % self.players, "first": 0}.get(self.starter, lowest)

    @property
    def limit(self) -> int:
        return self.hand_limit_in(self.round)

    def moves(self, seat: int) -> Sequence[Any]:
        if self.step == "draw":
            piles = {DRAW_STOCK.verb: self.stock, DRAW_DISCARD.verb: self.discards}
            return [Move(verb) for verb, pile in piles.items() if pile]
        if self.step == "keep":
            return plays.keeps(self.sets[seat], self.keep_limit())
        hand, moves = tidy(self.hands[seat]), []
        if self.step == "swap" and self.swaps:
            moves += plays.swaps(self, hand, self.sets, self.out)
        if self.step != "discard":
            moves += plays.plays(self, self.round, seat, hand, self.sets)
        moves += [Move("discard", (card,)) for card in dict.fromkeys(hand)]
        if not self.must_discard and len(hand) <= self.limit:
            moves.append(HOLD)
        return moves

    def play(self, seat: int, move: Any) -> None:
        self.just_scored = False
        if move.verb in ("draw stock", "draw discard"):
            self.draw_from(seat, self.stock if move.verb == "draw stock" else self.discards)
        elif move.verb == "keep":
            self.keep(seat, move.cards)
        elif move.verb == "discard":
            self.discard(seat, move.cards[0])
        elif move.verb == "hold":
            self.say("{seat} held their cards.", seat=seat)
            self.end_turn()
        else:
            self.change_sets(seat, move)

    def draw_from(self, seat: int, pile: list[Card]) -> None:
        """Start a turn with the top card of the stock or of the discards."""
        (self.drawn,), self.step = self.deal(pile, self.hands[seat]), "swap"
        self._tell(Drew, seat, self.round, len(self.hands[seat]))
        if pile is self.stock:
            self.say("{seat} drew from the stock.", seat=seat)
        else:
            self.say("{seat} took {card} from the discards.", seat=seat, card=self.drawn)

    def change_sets(self, seat: int, move: Any) -> None:
        """Make a swap or a play."""
        before = self.sets
        hand, self.sets = plays.after(move, seat, tuple(self.hands[seat]), before)
        self.hands[seat] = list(hand)
        owner = next(other for other in self.seats if self.sets[other] is not before[other])
        self.changed = tuple(held for held in self.sets[owner] if held not in before[owner])
        self.step, self.must_discard = "play", move.verb != "swap"
        self._tell(Played, seat, move, owner)

    def discard(self, seat: int, card: Card) -> None:
        """Discard a card, and end the turn unless the hand is still over its limit."""
        self.transfer(card, self.hands[seat], self.discards)
        self.say("{seat} discarded {card}.", seat=seat, card=card)
        if self.goes_out(seat):
            self.say("{seat} is out!", seat=seat)
            if not self.out:
                self.say("Everyone else gets one more turn.")
            self.out += (seat,)
        if len(self.hands[seat]) > self.limit:
            self.step = "discard"
        else:
            self.end_turn()

    @book.OUT
    @book.LATE_OUT
    def goes_out(self, seat: int) -> bool:
        """Whether the player who has just discarded is out."""
        return not self.hands[seat] and len(self.sets[seat]) >= self.sets_to_go_out

    def end_turn(self) -> None:
        if not self.sets[self.current]:
            self._tell(StillSetless, self.current, self.round, tidy(self.hands[self.current]))
        super().end_turn()
        self.round_turns += 1
        self.step, self.must_discard = "draw", False
        if self.current in self.out:
            self.end_round("out")
        elif self.round_turns >= self.turn_limit * self.players:
            self.end_round("turns")
        elif not self.stock and (self.refills == self.reshuffles or len(self.discards) < 2):
            self.end_round("stock")
        elif not self.stock:
            self.refills += 1
            self.refill_stock(f"round {self.round} stock {self.refills}")

    def end_round(self, why: str) -> None:
        """Score the round, and go on to the next. `why` finishes "The round ended because"."""
        lines = [self.sheet_lines(self.sets[s], self.hands[s], s in self.out) for s in self.seats]
        points = tuple(sum(line.points for line in own) for own in lines)
        carried: list[Cards] = [()] * self.players
        for seat in self.seats:
            self.score(seat, points[seat])
            if self._next_playable() <= self.rounds:
                cards = self.carried(self.sets[seat], points[seat] == max(points))
                carried[seat] = tuple(cards or ())[: self.hand_size]
                if cards is None and self.sets[seat] and self.keep_limit():
                    self.keepers += (seat,)
        why = "out" if self.out else why
        self.sheets += (Sheet(self.round, why, tuple(lines), points, tuple(carried), self.out),)
        self.just_scored = True
        self._tell(Scored, self.sheets[-1])
        self._go_on()

    def keep(self, seat: int, cards: Cards) -> None:
        *earlier, sheet = self.sheets
        carried = (*sheet.carried[:seat], cards, *sheet.carried[seat + 1 :])
        self.sheets, self.keepers = (*earlier, sheet._replace(carried=carried)), self.keepers[1:]
        self.say("{seat} kept {cards} for the next round.", seat=seat, cards=cards or "nothing")
        self._go_on()

    def _go_on(self) -> None:
        if self.keepers:
            self.step, self.current = "keep", self.keepers[0]
        elif self._next_playable() <= self.rounds and not self.is_decided():
            self.next_round()
            self.say("Round {round} is dealt.", round=self.round)
        else:
            self._skip_to(self._next_playable())
            best, total = leaders(self.standings()), counted(max(self.scores), "point")
            if len(best) > 1:
                self._end_by(book.ROUNDS, "tied", best, f"{{seats}} share the win with {total}.")
            else:
                self._end_by(book.ROUNDS, "won", best, f"{{seats}} wins with {total}.")

    @book.ROUNDS
    def is_decided(self) -> bool:
        """Whether the game ends after the round just scored, though there are rounds to come."""
        return False

    def standings(self) -> list[int]:
        """The totals, with what the sets on the table would score if the round ended now."""
        if self.outcome or (self.sheets and self.sheets[-1].round >= self.round):
            return list(self.scores)
        return [total + self.laid(sets) for total, sets in zip(self.scores, self.sets, strict=True)]

    def arrange(self, position: dict[str, Any]) -> None:
        given = Position(self, position, ("hands", "top", "stock", "sets", "round", "scores"))
        self.round = given.value("round", int, 1)
        if not 1 <= self.round <= self.rounds:
            raise CardkitError(f"There is no round {self.round} in {self.rounds} rounds.")
        self.scores = tuple(given.each_seat("scores", Points, self.scores))
        self.hands = [read_cards(hand) for hand in given.pile("hands", str, MOST_IN_HAND)]
        sets = given.each_seat("sets", Sets, [[]] * self.players)
        self.sets = tuple(tuple(tidy(read_cards(held)) for held in own) for own in sets)
        self.discards = [read_card(given.value("top", str))]
        self.arrange_stock(given)
        for held in (held for own in self.sets for held in own):
            if why := not_a_set(self, held):
                reason = why.refusal(self.rules).reason
                raise CardkitError(f"In this position, [{written(held)}] is no set. {reason}")

    def last_resort(self, seat: int) -> Sequence[Any]:
        return [Move("keep") if self.step == "keep" else HOLD]

    def _parse(self, text: str) -> Move:
        move = parse(text)
        # Any card names its set, so equal moves are given one spelling.
        if move.verb in ("add", "swap") and (place := plays.place_of(self.sets, move)):
            held = self.sets[place[0]][place[1]]
            if move.verb == "add":
                return move._replace(target=held[0])
            if place in plays.places_of(self.sets, move.taken):
                return move._replace(target=plays.name_for_swap(self.sets, held, move.taken))
        return move

    def _why_not(self, seat: int, move: Any, names: Names) -> Breach | None:
        return why_not(self, move, seat, names)

    def laid_out(self) -> Iterable[Card]:
        return [card for sets in self.sets for held in sets for card in held]
