"""The Absolute engine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field

from cardkit.core.chance import Chance
from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.state import Names, State, View, leaders, read_position
from cardkit.games.absolute import plays
from cardkit.games.absolute.moves import DRAW_DISCARD, DRAW_STOCK, HOLD, Move, parse, written
from cardkit.games.absolute.plays import Table
from cardkit.games.absolute.refusals import not_a_set, refusal
from cardkit.games.absolute.rules import MOST_IN_HAND, AbsoluteRules, Line, why_skipped
from cardkit.games.absolute.sets import Cards, Picks, tidy, without
from cardkit.games.signed_deck import (
    Card,
    DeckPosition,
    Pile,
    deal_unseen,
    read_card,
    read_cards,
    rest_of_deck,
)


class Position(DeckPosition):
    sets: list[Annotated[list[Pile], Field(max_length=40)]] | None = None
    round: int = Field(1, ge=1)
    scores: list[Annotated[int, Field(ge=-(10**6), le=10**6)]] | None = None


class Sheet(NamedTuple):
    """A finished round. `lines`, `points` and `carried` have an entry for each seat."""

    round: int
    ending: str  # "out", "stock", "turns" or "skipped"
    lines: tuple[tuple[Line, ...], ...]
    points: tuple[int, ...]
    carried: tuple[Cards, ...]
    out: tuple[int, ...] = ()


@dataclass(slots=True)
class AbsoluteView(View[AbsoluteRules]):
    round: int
    step: str  # "draw", "swap", "play", "discard", or "keep" between rounds
    must_discard: bool  # because of a play this turn
    sets: Table
    hand_sizes: tuple[int, ...]
    stock_size: int
    discards: Cards  # the top one last
    drawn: Card | None  # this turn's card, if the turn is yours
    out: tuple[int, ...]
    scores: tuple[int, ...]
    sheets: tuple[Sheet, ...]
    just_scored: bool
    changed: tuple[Cards, ...]  # the sets that the latest swap or play made
    round_turns: int
    reshuffles: int
    keepers: tuple[int, ...]  # who has yet to choose cards to keep


class Absolute(State[AbsoluteRules, Move]):
    hands: list[Cards]
    stock: list[Card]  # the top one last, as in the discards
    discards: list[Card]
    sets: Table
    totals: tuple[int, ...]
    sheets: tuple[Sheet, ...] = ()
    keepers: tuple[int, ...] = ()
    drawn: Card | None = None
    just_scored = False
    # For playtests: swaps made, and the turns on which a variant's limits were felt.
    swaps = held_back = squeezed = 0

    def deal(self) -> None:
        self.totals = (0,) * self.players
        self._clear(0)
        self._next_round()

    def _clear(self, round: int) -> None:
        self.round, self.step, self.must_discard = round, "draw", False
        self.round_turns = self.reshuffles = 0
        self.out: tuple[int, ...] = ()
        self.changed: tuple[Cards, ...] = ()
        self.sets, self.hands = ((),) * self.players, [()] * self.players
        self.stock, self.discards = [], []

    def _next_round(self) -> None:
        """Deal the next round that can be played, or end the game."""
        rules, seats = self.rules, range(self.players)
        nothing: tuple[tuple[()], ...] = ((),) * self.players
        carried = self.sheets[-1].carried if self.sheets else nothing
        for round in range(self.round + 1, rules.rounds + 1):
            if why_skipped(rules, round):
                self.sheets += (Sheet(round, "skipped", nothing, (0,) * self.players, nothing),)
                continue
            self._clear(round)
            shuffled = self.chance.shuffled(rules.cards(), f"round {round}")
            top, *pile = without(shuffled, (card for cards in carried for card in cards))
            self.discards, self.stock = [top], pile[::-1]
            for size in range(rules.hand_size):
                for seat in seats:
                    kept = carried[seat][size : size + 1]
                    self.hands[seat] = tidy(self.hands[seat] + (kept or (self.stock.pop(),)))
            lowest = min(seats, key=lambda seat: self.totals[seat])
            starters = {"rotate": (round - 1) % self.players, "first": 0, "lowest": lowest}
            self.turn = starters[rules.starter]
            return
        best = leaders(self.totals)
        if self.round:
            self.finish("won" if len(best) == 1 else "tied", best)
        else:
            self.finish("blocked")

    def arrange(self, position: dict[str, Any]) -> None:
        given = read_position(Position, position)
        if given.round > self.rules.rounds:
            raise CardkitError(f"There is no round {given.round} in {self.rules.rounds} rounds.")
        for part, entries in (("sets", given.sets), ("scores", given.scores)):
            if entries is not None and len(entries) != self.players:
                raise CardkitError(f"'{part}' needs {self.players} entries, one for each hand.")
        if max(map(len, given.hands)) > MOST_IN_HAND:
            raise CardkitError(f"A hand in a position holds {MOST_IN_HAND} cards at most.")
        self._clear(given.round)
        self.totals = tuple(given.scores or [0] * self.players)
        self.hands = [tidy(read_cards(hand)) for hand in given.hands]
        if given.sets:
            self.sets = tuple(tuple(tidy(read_cards(s)) for s in sets) for sets in given.sets)
        self.discards, stock = [read_card(given.top)], read_cards(given.stock or [])
        laid = [held for sets in self.sets for held in sets]
        named = [card for pile in (self.discards, stock, *self.hands, *laid) for card in pile]
        rest = rest_of_deck(self.rules, named)
        for held in laid:
            if why := not_a_set(self.rules, held):
                raise CardkitError(f"In this position, [{written(held)}] is no set. {why.reason}")
        self.stock = (self.chance.shuffled(rest, "deal") if given.stock is None else stock)[::-1]

    def parse(self, text: str) -> Move:
        move = parse(text)
        # Any card names its set, so equal moves are given one spelling.
        if move.verb in ("add", "swap") and (place := plays.place_of(self.sets, move)):
            held = self.sets[place[0]][place[1]]
            if move.verb == "add":
                return move._replace(target=held[0])
            if place in plays.places_of(self.sets, move.taken):
                return move._replace(target=plays.name_for_swap(self.sets, held, move.taken))
        return move

    @property
    def limit(self) -> int:
        return self.rules.hand_limit_in(self.round)

    def legal_moves(self, seat: int) -> list[Move]:
        if seat != self.turn:
            return []
        rules, hand = self.rules, self.hands[seat]
        if self.step == "draw":
            return [DRAW_STOCK] * bool(self.stock) + [DRAW_DISCARD] * bool(self.discards)
        if self.step == "keep":
            return plays.keeps(self.sets[seat], rules.keep_limit())
        moves = []
        if self.step == "swap" and rules.swaps:
            moves += plays.swaps(rules, hand, self.sets, self.out)
        if self.step != "discard":
            moves += plays.plays(rules, self.round, seat, hand, self.sets)
        moves += [Move("discard", (card,)) for card in dict.fromkeys(hand)]
        if not self.must_discard and len(hand) <= self.limit:
            moves.append(HOLD)
        return moves

    def refusal(self, move: Move, seat: int, names: Names) -> IllegalMove | None:
        return refusal(self, move, seat, names)

    def apply(self, move: Move, seat: int) -> None:
        self.just_scored = False
        if self.step == "draw":
            self.drawn = (self.stock if move == DRAW_STOCK else self.discards).pop()
            self.hands[seat] = tidy((*self.hands[seat], self.drawn))
            self.step = "swap"
            self.squeezed += self.limit < len(self.hands[seat]) <= self.rules.hand_limit
        elif move.verb == "keep":
            *earlier, sheet = self.sheets
            carried = (*sheet.carried[:seat], move.cards, *sheet.carried[seat + 1 :])
            self.sheets = (*earlier, sheet._replace(carried=carried))
            self._ask_keepers(self.keepers[1:])
        elif move.verb == "discard":
            self._discard(move.cards[0])
        elif move.verb == "hold":
            self._end_turn()
        else:
            before = self.sets
            self.hands[seat], self.sets = plays.after(move, seat, self.hands[seat], self.sets)
            self.changed = tuple(
                held
                for old, new in zip(before, self.sets, strict=True)
                if new is not old
                for held in new
                if held not in old
            )
            self.swaps += move.verb == "swap"
            self.step, self.must_discard = "play", move.verb != "swap"

    def _discard(self, card: Card) -> None:
        hand = self.hands[self.turn] = without(self.hands[self.turn], [card])
        self.discards.append(card)
        if not hand and len(self.sets[self.turn]) >= self.rules.sets_to_go_out:
            self.out += (self.turn,)
        if len(hand) > self.limit:
            self.step = "discard"
        else:
            self._end_turn()

    def _end_turn(self) -> None:
        rules, hand = self.rules, self.hands[self.turn]
        if not self.sets[self.turn] and rules.first_set_size(self.round) > rules.min_set:
            self.held_back += bool(Picks(rules, hand, len(hand)).completing((), rules.min_set))
        self.turns += 1
        self.round_turns += 1
        self.turn = (self.turn + 1) % self.players
        self.step, self.must_discard, self.drawn = "draw", False, None
        if self.turn in self.out:
            self._end_round("out")
        elif self.round_turns >= self.rules.turn_limit * self.players:
            self._end_round("turns")
        elif not self.stock:
            if self.reshuffles == self.rules.reshuffles or len(self.discards) < 2:
                self._end_round("stock")
                return
            self.reshuffles += 1
            occasion = f"round {self.round} stock {self.reshuffles}"
            self.stock = self.chance.shuffled(self.discards[:-1], occasion)[::-1]
            del self.discards[:-1]

    def _end_round(self, ending: str) -> None:
        rules, seats = self.rules, range(self.players)
        lines = tuple(self._score(seat) for seat in seats)
        points = tuple(sum(line.points for line in own) for own in lines)
        self.totals = tuple(map(sum, zip(self.totals, points, strict=True)))
        carried: list[Cards] = [()] * self.players
        keepers = []
        if any(not why_skipped(rules, later + 1) for later in range(self.round, rules.rounds)):
            for seat in seats:
                cards = rules.carried(self.sets[seat], points[seat] == max(points))
                carried[seat] = tuple(cards or ())[: rules.hand_size]
                if cards is None and self.sets[seat] and rules.keep_limit():
                    keepers.append(seat)
        ending = "out" if self.out else ending
        self.sheets += (Sheet(self.round, ending, lines, points, tuple(carried), self.out),)
        self.just_scored, self.stage = True, self.stage + 1
        self._ask_keepers(tuple(keepers))

    def _score(self, seat: int) -> tuple[Line, ...]:
        given = self.rules.score_lines(self.sets[seat], self.hands[seat], seat in self.out)
        lines = [Line(*line) for line in given]
        points, floor = sum(line.points for line in lines), self.rules.lowest_score()
        if floor is not None and points < floor:
            lines.append(Line(f"A round never scores below {floor}", floor - points))
        return tuple(lines)

    def _ask_keepers(self, keepers: tuple[int, ...]) -> None:
        self.keepers = keepers
        if keepers:
            self.step, self.turn = "keep", keepers[0]
        else:
            self._next_round()

    def scores(self) -> list[int]:
        return list(self.totals)

    def standings(self) -> list[int]:
        """The totals, with the sets on the table as if the round ended now."""
        if self.outcome or self.step == "keep":
            return list(self.totals)
        score = self.rules.set_score
        return [t + sum(map(score, sets)) for t, sets in zip(self.totals, self.sets, strict=True)]

    def census(self) -> list[str]:
        laid = [held for sets in self.sets for held in sets]
        return [str(c) for pile in (*self.hands, self.stock, self.discards, *laid) for c in pile]

    @classmethod
    def imagine(cls, view: AbsoluteView, hands: Mapping[int, Sequence[Card]], rng: Random) -> Self:
        state = cls(view.rules, view.players, Chance(rng.getrandbits(32)))
        state._clear(view.round)
        seen = [*view.discards, *(card for sets in view.sets for held in sets for card in held)]
        dealt, unseen = deal_unseen(view.rules, seen, hands, view.hand_sizes, rng)
        state.hands, state.stock = list(map(tidy, dealt)), unseen[: view.stock_size]
        state.discards, state.sets, state.out = list(view.discards), view.sets, view.out
        state.turn, state.step, state.must_discard = view.to_move[0], view.step, view.must_discard
        state.totals, state.sheets, state.drawn = view.scores, view.sheets, view.drawn
        state.round_turns, state.reshuffles = view.round_turns, view.reshuffles
        state.keepers = view.keepers
        return state

    def view(self, seat: int | None) -> AbsoluteView:
        return AbsoluteView(
            *self.seen_by(seat),
            round=self.round,
            step=self.step,
            must_discard=self.must_discard,
            sets=self.sets,
            hand_sizes=tuple(map(len, self.hands)),
            stock_size=len(self.stock),
            discards=tuple(self.discards),
            drawn=self.drawn if seat == self.turn else None,
            out=self.out,
            scores=self.totals,
            sheets=self.sheets,
            just_scored=self.just_scored,
            changed=self.changed,
            round_turns=self.round_turns,
            reshuffles=self.reshuffles,
            keepers=self.keepers,
        )

    def copy(self) -> Self:
        twin = super().copy()
        twin.stock, twin.discards = self.stock[:], self.discards[:]
        return twin
