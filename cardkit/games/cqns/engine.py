"""The C-QNS engine."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field

from cardkit.core.chance import Chance
from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.state import Names, State, View, leaders, read_position
from cardkit.core.words import quoted
from cardkit.games.cqns.layout import CENTRE, Layout, Placed
from cardkit.games.cqns.moves import ACCEPT, DONE, PASS, Move, parse, places_for, read_cell
from cardkit.games.cqns.refusals import refusal
from cardkit.games.cqns.rules import MOST_CARDS, Cell, CqnsRules, Number

REACH = 30  # how far from the centre a position may put a card
Pile = Annotated[list[Number], Field(max_length=MOST_CARDS)]


class Position(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    table: dict[str, Number] = Field({}, max_length=200)
    hands: list[Pile]
    decks: list[Pile]


class Call(NamedTuple):
    cell: Cell
    number: int
    removed: int  # how many cards left the table: none after a wrong call


@dataclass(slots=True)
class CqnsView(View[CqnsRules]):
    table: Layout
    hand_sizes: tuple[int, ...]
    deck_sizes: tuple[int, ...]
    sequence: tuple[Cell, ...]  # the cards placed so far this turn
    strength: int
    last_sequence: tuple[Cell, ...]
    calls: tuple[Call, ...]
    claimant: int | None  # whose win is being checked


class Cqns(State[CqnsRules, Move]):
    hands: list[list[int]]
    decks: list[list[int]]  # top first
    table: Layout
    sequence: tuple[Cell, ...] = ()
    last_sequence: tuple[Cell, ...] = ()
    anchored: frozenset[Cell] = frozenset()  # the spaces that were open when the sequence began
    strength = 0
    strengths: tuple[int, ...] = ()  # of every sequence so far
    passes = 0
    calls: tuple[Call, ...] = ()
    claimant: int | None = None
    checking: tuple[int, ...] = ()

    def deal(self) -> None:
        deck, size = self.rules.deck, self.rules.hand_size
        piles = [self.chance.shuffled(deck, f"deck {seat}") for seat in range(self.players)]
        self.hands = [pile[:size] for pile in piles]
        self.decks = [pile[size:] for pile in piles]
        self.table = Layout(self.rules, deck)

    def arrange(self, position: dict[str, Any]) -> None:
        given = read_position(Position, position)
        if len(given.decks) != self.players:
            raise CardkitError(f"The position needs {self.players} decks, one for each hand.")
        self.hands, self.decks = given.hands, given.decks
        held = [number for pile in self.hands + self.decks for number in pile]
        self.table = Layout(self.rules, [*self.rules.deck, *held, *given.table.values()])
        for text, number in given.table.items():
            cell = read_cell(text)
            if cell is None or max(map(abs, cell)) > REACH:
                raise CardkitError(
                    f"{quoted(text)} is not a space. Write it like 1,0, within {REACH} of 0,0."
                )
            if cell == CENTRE or cell in self.table.cards:
                raise CardkitError(f"The position puts a card at {text}, where there is one.")
            self.table.put(cell, Placed(number, None))

    def parse(self, text: str) -> Move:
        return parse(text)

    def to_move(self) -> tuple[int, ...]:
        return self.checking or super().to_move()

    def interrupts(self, move: Move) -> bool:
        return move.verb == "call"

    def placements(self) -> list[Move]:
        """Where the player whose turn it is may put a card."""
        numbers = sorted(set(self.hands[self.turn]))
        spaces = self.table.open
        if self.sequence and self.rules.turn != "any":
            spaces = {cell: fits for cell, fits in spaces.items() if cell in self.anchored}
        if self.sequence:
            so_far = [self.table.cards[cell].number for cell in self.sequence]
            numbers = [number for number in numbers if self.rules.continues(so_far, number)]
        moves = []
        for number in numbers:
            place = places_for(number)
            moves += [place[cell] for cell, fits in spaces.items() if number in fits]
        return moves

    def legal_moves(self, seat: int) -> list[Move]:
        moves = []
        if seat in self.checking:
            moves = [ACCEPT]
        elif seat == self.turn and self.claimant is None:
            moves = self.placements()
            if self.sequence:
                moves.append(DONE)
            elif not (moves and self.rules.must_place):
                moves.append(PASS)
        if self.rules.honour and not self.sequence:
            moves += [Move("call", at) for at, card in self.table.cards.items() if not card.called]
        return moves

    def refusal(self, move: Move, seat: int, names: Names) -> IllegalMove | None:
        return refusal(self, move, seat, names)

    def apply(self, move: Move, seat: int) -> None:
        if move.verb == "place":
            self._place(move.number, move.cell)
        elif move.verb == "call":
            self._call(move.cell)
        elif move.verb == "accept":
            self.checking = tuple(other for other in self.checking if other != seat)
            self.turn = self.checking[0] if self.checking else self.turn
            if not self.checking and self.claimant is not None:
                self.finish("won", [self.claimant])
        else:
            self._end_turn()

    def _place(self, number: int, cell: Cell) -> None:
        if not self.sequence:
            self.strength = 1 if self.rules.turn == "single" else self.table.strength(cell)
            self.strengths += (self.strength,)
            if self.strength > 1:
                self.anchored = frozenset(self.table.open)
        self.hands[self.turn].remove(number)
        self.table.put(cell, Placed(number, self.turn))
        self.sequence += (cell,)
        full = self.rules.turn != "any" and len(self.sequence) == self.strength
        if full or not self.placements():
            self._end_turn()

    def _end_turn(self) -> None:
        seat, hand, deck = self.turn, self.hands[self.turn], self.decks[self.turn]
        drawn = False
        while deck and len(hand) < self.rules.hand_size:
            hand.append(deck.pop(0))
            drawn = True
        self.passes = 0 if self.sequence or drawn else self.passes + 1
        self.last_sequence = self.sequence or self.last_sequence
        self.sequence, self.strength, self.anchored = (), 0, frozenset()
        self.turns += 1
        self.turn = (seat + 1) % self.players
        if not hand and self.rules.honour:
            self.claimant = seat
            self.checking = self.round_from(seat)[1:]
        elif not hand:
            self.finish("won", [seat])
        elif self.passes == self.players:
            fewest = leaders(self.standings())
            self.finish("blocked", fewest if self.rules.blocked == "fewest_cards" else ())

    def _call(self, cell: Cell) -> None:
        card = self.table.cards[cell]
        gone = self.table.take(cell) if self.table.mistakes(cell) else {}
        self.calls += (Call(cell, card.number, len(gone)),)
        if not gone:
            self.table.cards[cell] = card._replace(called=True)
            return
        self.passes = 0
        self.last_sequence = tuple(other for other in self.last_sequence if other not in gone)
        for seat in range(self.players):
            if numbers := [lost.number for lost in gone.values() if lost.owner == seat]:
                self.decks[seat] += self.chance.shuffled(numbers, f"call {len(self.calls)}/{seat}")
                if seat == self.claimant:
                    self.claimant, self.checking, self.turn = None, (), (seat + 1) % self.players

    def standings(self) -> list[int]:
        return [-len(hand) - len(deck) for hand, deck in zip(self.hands, self.decks, strict=True)]

    def census(self) -> list[tuple[int | None, int]]:
        held = [(s, n) for s in range(self.players) for n in self.hands[s] + self.decks[s]]
        return [*held, *((card.owner, card.number) for card in self.table.cards.values())]

    @classmethod
    def imagine(cls, view: CqnsView, hands: Mapping[int, Sequence[int]], rng: Random) -> Self:
        rules, table = view.rules, view.table.copy()
        state = cls(rules, view.players, Chance(rng.getrandbits(32)))
        state.hands, state.decks = [], []
        for seat, size in enumerate(view.hand_sizes):
            known = list(hands.get(seat, ()))
            placed = [card.number for card in table.cards.values() if card.owner == seat]
            unseen = list((Counter(rules.deck) - Counter(known + placed)).elements())
            rng.shuffle(unseen)
            # A position may give a seat more cards than a deck has.
            held = size + view.deck_sizes[seat]
            cards = known + unseen + rng.choices(rules.deck, k=held)
            state.hands.append(cards[:size])
            state.decks.append(cards[size:held])
        state.table, state.calls, state.claimant = table, view.calls, view.claimant
        state.sequence, state.last_sequence = view.sequence, view.last_sequence
        state.turn, state.strength = view.to_move[0], view.strength
        if view.claimant is not None:
            state.checking = view.to_move
        older = {CENTRE, *table.cards} - set(view.sequence)
        state.anchored = frozenset(near for cell in older for near in rules.neighbours(cell))
        return state

    def view(self, seat: int | None) -> CqnsView:
        return CqnsView(
            *self.seen_by(seat),
            table=self.table.copy(),
            hand_sizes=tuple(map(len, self.hands)),
            deck_sizes=tuple(map(len, self.decks)),
            sequence=self.sequence,
            strength=self.strength,
            last_sequence=self.last_sequence,
            calls=self.calls,
            claimant=self.claimant,
        )

    def copy(self) -> Self:
        twin = super().copy()
        twin.decks = [deck[:] for deck in self.decks]
        twin.table = self.table.copy()
        return twin
