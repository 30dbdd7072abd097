"""The C-QNS engine."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field

from cardkit.core.declarations import NOBODY, OWNER, Pile, State, option, stateless
from cardkit.core.engine import Engine, leaders
from cardkit.core.errors import CardkitError
from cardkit.core.events import Names
from cardkit.core.piles import fill_gaps, piles_of
from cardkit.core.positions import Position
from cardkit.core.rulebook import Breach
from cardkit.core.views import View
from cardkit.core.words import cards_left, quoted
from cardkit.games.cqns import rules as book
from cardkit.games.cqns.layout import CENTRE, Layout, Placed
from cardkit.games.cqns.moves import ACCEPT, DONE, PASS, CardPlaced, Cell, Move, parse, read_cell
from cardkit.games.cqns.refusals import called, why_not

MOST_CARDS = 30
REACH = 30  # how far from the centre a position may put a card
Number = Annotated[int, Field(ge=1, le=20)]
Cells = Annotated[dict[str, Number], Field(max_length=200)]
Deck = Annotated[
    tuple[Number, ...],
    Field(min_length=1, max_length=MOST_CARDS),
    BeforeValidator(lambda d: re.findall(r"[^\s,;\[\]()]+", d) if isinstance(d, str) else d),
]


class Call(NamedTuple):
    cell: Cell
    number: int
    removed: int  # how many cards left the table: none after a wrong call


class CqnsView(View):
    """A view of C-QNS. It has the piles and the state that `CqnsRules` declares."""


class CqnsRules(Engine):
    """C-QNS. Extend it for a variant."""

    _view_type, _move_type = CqnsView, Move

    # fmt: off
    deck: Deck = option(
        (1, 2, 2, 3, 3, 4, 4, 5), "Each player's deck",
        f"Up to {MOST_CARDS} numbers, each from 1 to 20.", "assumed", kind=Deck)
    hand_size: int = option(
        3, "Cards in hand", "You draw back to this many after a turn.", "printed", low=1, high=12)
    wrap: bool = option(
        False, "Highest fits lowest", "The deck's numbers wrap round, so 5 fits 1.", "printed")
    diagonals: bool = option(
        False, "Corners touch", "Cards that share only a corner touch too.", "assumed")
    turn: str = option(
        ("sequence", "any", "single"), "A turn is",
        "One sequence; any number of cards that fit, in any order; or a single card.", "assumed")
    centre_counts: bool = option(
        True, "Centre adds strength", "Touching the centre card adds 1 to strength.", "assumed")
    order: str = option(
        ("strict", "repeats", "consecutive"), "Order in a sequence",
        "It always rises or falls. Strict allows 1, 2, 4; repeats also allows 2, 2, 4; "
        "consecutive needs steps of 1.", "printed")
    must_place: bool = option(
        True, "Must place a card", "You may pass only when no card can be placed.", "assumed")
    blocked: str = option(
        ("draw", "fewest_cards"), "When everybody passes",
        "Nobody wins, or the players with the fewest cards left win.", "assumed")
    honour: bool = option(
        False, "Mistakes",
        "Cards that do not fit can be placed, and it is up to the players to call them.", "printed")
    equal_turns: bool = option(
        False, "Equal turns",
        "The last seat always gets its turn, and all who have finished share the win.")
    # fmt: on

    hands: list[list[int]] = Pile(each_seat=True, seen_by=OWNER)
    decks: list[list[int]] = Pile(each_seat=True, seen_by=NOBODY)
    table: Layout = State(None, mutable=True)  # type: ignore[assignment]
    sequence: tuple[Cell, ...] = ()  # the cards placed so far this turn
    last_sequence: tuple[Cell, ...] = ()
    anchored: frozenset[Cell] = frozenset()  # the spaces that were open when the sequence began
    strength = 0
    passes = 0
    calls: tuple[Call, ...] = ()
    claimant: int | None = None  # whose win is being checked
    checking: tuple[int, ...] = ()

    @book.DECK
    @stateless
    def cards(self) -> Sequence[int]:
        """One player's deck."""
        return self.deck

    def set_up(self) -> None:
        self.decks = [self.shuffled(self.cards(), f"deck {seat}") for seat in self.seats]
        self.table = Layout(self._stateless, self.cards(), self.honour)
        for seat in self.seats:
            self.fill_hand(seat)

    @book.FIT
    @stateless
    def fits(self, number: int, neighbour: int) -> bool:
        """Whether `number` may be placed beside `neighbour`."""
        gap = abs(number - neighbour)
        if gap > 1 and self.wrap:
            return {number, neighbour} == {min(self.cards()), max(self.cards())}
        return gap == 1

    @book.TOUCH
    @book.EDGE
    @stateless
    def neighbours(self, cell: Cell) -> Sequence[Cell]:
        """The cells that touch `cell`."""
        x, y = cell
        sides = (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)
        if self.diagonals:
            return *sides, (x + 1, y + 1), (x - 1, y + 1), (x - 1, y - 1), (x + 1, y - 1)
        return sides

    @book.EDGE
    @stateless
    def on_board(self, cell: Cell) -> bool:
        """Whether a card may lie at `cell`."""
        return True

    @stateless
    def cell_centre(self, cell: Cell) -> tuple[float, float]:
        """Where a cell is drawn. Cells that touch lie about 1 apart."""
        return cell

    @book.ORDER
    @book.STEPS
    @stateless
    def continues(self, sequence: Sequence[int], number: int) -> bool:
        """Whether `number` may follow the numbers placed so far this turn."""
        if not sequence or self.turn == "any":
            return True
        step = number - sequence[-1]
        if step * (sequence[-1] - sequence[0]) < 0:
            return False
        if self.order == "consecutive":
            return abs(step) == 1
        return step != 0 or self.order == "repeats"

    def to_move(self) -> Sequence[int]:
        return self.checking or (self.current,)

    @book.PLACE
    @book.ANCHOR
    def placements(self) -> list[Move]:
        """Where the player whose turn it is may put a card."""
        places = self.table.places
        moves: list[Move] = []
        so_far = [self.table.cards[cell].number for cell in self.sequence] if self.sequence else ()
        for number in sorted({*self.hands[self.current]}):
            if not so_far or self.continues(so_far, number):
                moves += places[number].values()
        if so_far and self.turn != "any":
            return [move for move in moves if move.cell in self.anchored]
        return moves

    def moves(self, seat: int) -> Sequence[Any]:
        moves = [ACCEPT] if self.checking else self.placements()
        if self.sequence:
            moves.append(DONE)
        elif not self.checking and not (moves and self.must_place):
            moves.append(PASS)
        return [*moves, *self._interruptions(seat)] if self.honour else moves

    def _interruptions(self, seat: int) -> Sequence[Any]:
        cards = self.table.cards if self.honour and not self.sequence else {}
        calls = [Move("call", cell) for cell, card in cards.items() if not card.called]
        return calls if seat in self.to_move() else [*calls, *self.reactions(seat)]

    def _interrupts(self, move: Any) -> bool:
        return bool(move.verb == "call")

    def play(self, seat: int, move: Any) -> None:
        if move.verb == "place":
            self.place(seat, move.number, move.cell)
        elif move.verb == "call":
            self.call(seat, move.cell)
        elif move.verb == "accept":
            self.say("{seat} accepted {seats}'s win.", seat=seat, seats=self._claimants())
            self.checking = tuple(other for other in self.checking if other != seat)
            if not self.checking:
                self._win(self._claimants())
        else:
            self.say("{seat} ended the turn." if self.sequence else "{seat} passed.", seat=seat)
            if not self.sequence:
                self.passes += 1
            self.end_turn()

    def place(self, seat: int, number: int, cell: Cell) -> None:
        """Put a card on the table, and end the turn if no other can follow it."""
        if not self.sequence:
            self.strength = 1 if self.turn == "single" else self.table.strength(cell)
            if self.strength > 1:
                self.anchored = frozenset(self.table.open)
        self.hands[seat].remove(number)
        self.table.put(cell, Placed(number, seat))
        self.sequence, self.passes = (*self.sequence, cell), 0
        count, in_sequence = len(self.sequence), self.turn == "sequence"
        self._tell(CardPlaced, seat, number, cell, count, self.strength, in_sequence)
        if not (self.hands[seat] or self.decks[seat]):
            self.say("That was their last card!")
        if (self.turn != "any" and count == self.strength) or not self.placements():
            self.end_turn()

    def fill_hand(self, seat: int) -> None:
        """Draw from the seat's deck, at the deal and after each turn."""
        hand = self.hands[seat]
        if len(hand) < self.hand_size and self.decks[seat]:
            self.deal(self.decks[seat], hand, self.hand_size - len(hand))
            self.passes = 0

    def end_turn(self) -> None:
        seat = self.current
        self.fill_hand(seat)
        self.last_sequence = self.sequence or self.last_sequence
        self.sequence, self.strength, self.anchored = (), 0, frozenset()
        super().end_turn()
        seats: Sequence[int] = (seat,)
        if self.equal_turns:  # Nobody has finished until the last seat has had its turn.
            seats = self.seats if self.current <= seat else ()
        if finished := [*filter(self.has_finished, seats)]:
            self._claim(finished)
        elif self.passes == self.players and self.blocked == "draw":
            blocked = "Everybody passed, so the game is blocked and nobody wins."
            self._end_by(book.BLOCKED, "blocked", [], blocked)
        elif self.passes == self.players:
            fewest = "Everybody passed. The win goes to {seats}, with the fewest cards left."
            self._end_by(book.BLOCKED, "blocked", leaders(self.cards_ahead()), fewest)

    @book.WIN
    def has_finished(self, seat: int) -> bool:
        """Whether a player whose turn has just ended wins."""
        return not (self.hands[seat] or self.decks[seat])

    def _claim(self, finished: Sequence[int]) -> None:
        if not self.honour:
            self._win(finished)
        elif finished:
            self.claimant = finished[0]
            self.checking = self.round_from(finished[0])
            if len(finished) == 1:  # Nobody checks a win that is theirs alone.
                self.checking = self.checking[1:]

    def _claimants(self) -> list[int]:
        seats = self.seats if self.equal_turns else [self.claimant or 0]
        return [seat for seat in seats if self.has_finished(seat)]

    def _win(self, seats: Sequence[int]) -> None:
        if len(seats) > 1:
            self._end_by(book.WIN, "tied", seats, "{seats} placed every card, and share the win.")
        else:
            self._end_by(book.WIN, "won", seats, "{seats} placed every card, and wins.")

    def call(self, caller: int, cell: Cell) -> None:
        card, claimants = self.table.cards[cell], self._claimants() if self.checking else []
        if self.listening:
            self.say(called(self.table, cell), seat=caller)
        gone = self.table.take(cell) if self.table.mistakes(cell) else {}
        self.calls += (Call(cell, card.number, len(gone)),)
        if not gone:
            self.table.cards[cell] = card._replace(called=True)
            return
        if len(gone) > 1:
            self.say("It takes along {count:card} cut off from the centre.", count=len(gone) - 1)
        self.passes = 0
        self.last_sequence = tuple(other for other in self.last_sequence if other not in gone)
        for seat in self.seats:
            if numbers := [lost.number for lost in gone.values() if lost.owner == seat]:
                self.decks[seat][:0] = self.shuffled(numbers, f"call {len(self.calls)}/{seat}")
        if undone := [seat for seat in claimants if not self.has_finished(seat)]:
            self.say("That takes the win from {seats}.", seats=undone)
            self.claimant, self.checking = None, ()
            self._claim([seat for seat in claimants if seat not in undone])

    def exchange(self, one: int, other: int) -> None:
        """Their placed cards change owners too."""
        super().exchange(one, other)
        owners: dict[int | None, int] = {one: other, other: one}
        for cell, card in self.table.cards.items():
            self.table.cards[cell] = card._replace(owner=owners.get(card.owner, card.owner))

    def cards_ahead(self) -> list[int]:
        return [-len(self.hands[seat]) - len(self.decks[seat]) for seat in self.seats]

    def standings(self) -> list[int]:
        return self.cards_ahead()

    def standing_text(self, standing: int) -> str:
        return cards_left(standing)

    @property
    def in_sequences(self) -> bool:
        return self.turn == "sequence"

    def arrange(self, position: dict[str, Any]) -> None:
        given = Position(self, position, ("hands", "decks", "table"))
        self.hands = given.pile("hands", Number, MOST_CARDS)
        self.decks = given.pile("decks", Number, MOST_CARDS)
        table = given.value("table", Cells, {})
        held = [number for pile in self.hands + self.decks for number in pile]
        self.table = Layout(self._stateless, [*self.cards(), *held, *table.values()], self.honour)
        for text, number in table.items():
            cell = read_cell(text)
            if cell is None or max(map(abs, cell)) > REACH:
                raise CardkitError(
                    f"{quoted(text)} is not a space. Write it like 1,0, within {REACH} of 0,0."
                )
            if cell == CENTRE or cell in self.table.cards:
                raise CardkitError(f"The position puts a card at {text}, where there is one.")
            self.table.put(cell, Placed(number, None))

    def last_resort(self, seat: int) -> Sequence[Any]:
        return [ACCEPT if self.checking else DONE if self.sequence else PASS]

    def _parse(self, text: str) -> Move:
        return parse(text)

    def _why_not(self, seat: int, move: Any, names: Names) -> Breach | None:
        return why_not(self, seat, move, names)

    @cached_property
    def partners(self) -> Mapping[int, int]:
        """How many cards of the deck each number fits."""
        deck = self.cards()
        return Counter(n for n in set(deck) for other in deck if self.fits(n, other))

    def laid_out(self) -> Iterable[int]:
        return [card.number for card in self.table.cards.values()]

    def _fill_gaps(self, dealt: Engine | None) -> None:
        """Each seat's hidden cards come from its own deck."""
        for seat in (*self.seats, None):
            piles = [pile for (_, owner), pile in piles_of(self).items() if owner == seat]
            seen = [card.number for card in self.table.cards.values() if card.owner == seat]
            seen += [number for pile in piles for number in pile]
            fill_gaps(self, piles, (Counter(self.cards()) - Counter(seen)).elements())
