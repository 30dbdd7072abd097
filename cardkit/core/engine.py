"""The class that every game extends."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from typing import Any, ClassVar, Self, TypeVar

from cardkit.core import positions
from cardkit.core.cards import Face, plain_face
from cardkit.core.chance import Chance
from cardkit.core.declarations import EVERYBODY, NOBODY, Declared, State, take_declarations
from cardkit.core.errors import RulesError
from cardkit.core.events import (
    Event,
    LookedFor,
    Names,
    Narrowed,
    Place,
    RoundEnded,
    Said,
    Shown,
    TableCleared,
    Transferred,
)
from cardkit.core.moves import Move
from cardkit.core.piles import copied, fill_usual_gaps
from cardkit.core.rulebook import Breach, Rule
from cardkit.core.rules import Rules
from cardkit.core.scoring import exact, team_of, team_totals, teams_of
from cardkit.core.words import points, quoted

Card = TypeVar("Card")


class Engine:
    """One moment of a game, and the rules that move it on.

    Declare the piles, options and other state in the class's body, and write `cards`, `set_up`,
    `moves` and `play`. Views, copies, undo, records and imagined deals follow from those.
    """

    player_counts: ClassVar[Sequence[int]] = (2, 3, 4)  # of a game of your own
    lowest_wins: ClassVar[bool] = False
    replaces: ClassVar[Sequence[str]] = ()  # the rules that this variant overrules

    rules: Rules
    players: int
    seats: range
    listening: bool  # False in a playtest, where nobody reads the log

    current = 0  # the seat whose turn it is
    turns = State(0, lasting=True)
    rounds_played = State(0, lasting=True)
    scores: tuple[int, ...] = State((), lasting=True)
    past_scores: tuple[tuple[int, ...], ...] = State((), lasting=True)  # after each round
    keeps_score = State(False, lasting=True)  # Until it does, a winner's score is 1.
    winners: tuple[int, ...] = ()
    teams: Sequence[Sequence[int]] = ()  # seats that win together
    outcome: str | None = None  # then "won", "tied", "blocked" or "lost"
    ending = ""  # a sentence, in which {seats} are the winners

    # What a game says, and a variant may say otherwise.

    def cards(self) -> Sequence[Any]:
        """Every card of the game. If the class has a `Deck`, or several, those are its cards."""
        return [card for name in self._declared.decks for card in getattr(self, name)]

    def set_up(self) -> None:
        """Shuffle and deal, at the start of the game and of each later round."""
        raise NotImplementedError

    def arrange(self, position: dict[str, Any]) -> None:
        """Set the game up from a position instead, or raise a CardkitError."""
        positions.arrange(self, position)

    def check(self, players: int) -> None:
        """Raise a CardkitError if these rules cannot be dealt to so many players."""

    def warnings(self) -> list[str]:
        """A sentence for each thing that will go wrong under these rules, though they deal."""
        return []

    def face(self, card: Any) -> Face:
        """How a card of a game of your own looks."""
        face = getattr(card, "face", None)
        return face if isinstance(face, Face) else plain_face(card)

    def to_move(self) -> Sequence[int]:
        """The seats that are waited for, while the game is on."""
        return (self.current,)

    def moves(self, seat: int) -> Sequence[Any]:
        """What a seat that is waited for may do: each a `Move`, or its notation."""
        raise NotImplementedError

    def reactions(self, seat: int) -> Sequence[Any]:
        """What a seat that is not waited for may do before the next move. Nobody else is told."""
        return ()

    def forbids(self, seat: int, move: Any) -> str | None:
        """A reason to take one of the `moves` away, or None to leave it."""
        return None

    def last_resort(self, seat: int) -> Sequence[Any]:
        """The moves of a seat that has been left with none."""
        return ()

    def play(self, seat: int, move: Any) -> None:
        """Make one of this seat's legal moves."""
        raise NotImplementedError

    def is_secret(self, seat: int, move: Any) -> bool:
        """Whether only its player may know the move. One that passes a card unseen always is."""
        return isinstance(move, Move) and (len(self.to_move()) > 1 or seat in self._choosing)

    def end_turn(self) -> None:
        """Pass the turn to `next_seat()`."""
        self.turns += 1
        self.current = self.next_seat()
        for name in self._declared.turn_secrets:  # The next seat may not see them.
            setattr(self, name, self._declared.defaults[name])

    def next_seat(self) -> int:
        """Whose turn follows the `current` one."""
        return (self.current + 1) % self.players

    def standings(self) -> list[int]:
        """A number for how well each seat is doing, as everybody can see. Higher is better."""
        return [-score for score in self.scores] if self.lowest_wins else list(self.scores)

    def standing_text(self, standing: int) -> str:
        """One of the `standings` in words, such as "3 points"."""
        return points(-standing if self.lowest_wins else standing)

    def outlook(self, seat: int) -> float:
        """What a seat's bot tries to raise. It may read hidden cards, which the bot imagines."""
        if not self.teams:
            standings = self.standings()
            return standings.pop(seat) - max(standings, default=0)
        totals, ours = team_totals(self), team_of(self, seat)
        return totals[seat] - max((totals[s] for s in self.seats if s not in ours), default=0)

    def finish(self, winners: Iterable[int] | int | None = None) -> None:
        """End the game. Unless winners are given, they have the best standing. Partners win too."""
        if winners is None:
            winners = leaders(team_totals(self))
        self.winners = (winners,) if isinstance(winners, int) else tuple(winners)
        teams = teams_of(self)
        winning = [team for team in teams if set(team) & set(self.winners)]
        if self.teams:
            self.winners = tuple(sorted({*self.winners}.union(*winning)))
        if not self.winners and self.teams and len(teams) == 1:
            self.outcome, self.ending = "lost", "The game is lost."
        elif not self.winners:
            self.outcome, self.ending = "blocked", "Nobody wins."
        elif len(self.winners) == 1:
            self.outcome, self.ending = "won", "{seats} wins."
        elif len(winning) == 1:
            self.outcome, self.ending = "won", "{seats} win together."
        else:
            self.outcome, self.ending = "tied", "{seats} share the win."

    def laid_out(self) -> Iterable[Any]:
        """The cards that lie face up in other state, and so are in no pile."""
        return ()

    # What they can call.

    def shuffled(self, cards: Iterable[Card], occasion: str = "") -> list[Card]:
        """These cards as a new pile, in a random order. Use no other randomness.

        A named `occasion` gives the same shuffle however play went before it.
        """
        self._shuffles += 1
        return self._chance.shuffled(cards, occasion or f"shuffle {self._shuffles}")[::-1]

    def transfer(
        self,
        card: Any,
        source: list[Any],
        target: list[Any],
        face_up: bool = False,
        bottom: bool = False,
    ) -> None:
        """Move a card to the top of a pile, or its `bottom`. With `face_up`, all see it go."""
        try:
            card = source.pop(source.index(card))
        except ValueError:
            raise RulesError(
                f"{quoted(card)} is not in that pile, {self._place(source)[0]}. Give moves as "
                "cardkit.Move(verb, card), and move the card that is move.card."
            ) from None
        if bottom:
            target.insert(0, card)
        else:
            target.append(card)
        if self.listening:
            self._tell_of((card,), source, target, face_up)

    def deal(self, source: list[Card], target: list[Card], count: int = 1) -> list[Card]:
        """Move cards from the top of one pile to another, while there are any. Returns them."""
        cards = source[: -count - 1 : -1]
        del source[len(source) - len(cards) :]
        target += cards
        if self.listening and cards:
            self._tell_of(tuple(cards), source, target)
        return cards

    def look_for(self, pile: list[Card], test: Callable[[Card], object]) -> list[Card]:
        """The cards of a pile that pass a test. Everybody learns whether there are any."""
        found = [card for card in pile if test(card)]
        if self.listening:
            wanted = frozenset(filter(test, self.cards()))
            self._tell(LookedFor, self._place(pile), wanted, bool(found))
            self._tell(Narrowed, tuple(pile), wanted, bool(found))
        return found

    def show(self, cards: Any, to: int | Iterable[int]) -> None:
        """Let a seat, or several, see a card or a list of cards. They stay where they lie."""
        seats = (to,) if isinstance(to, int) else tuple(to)
        if not all(seat in self.seats for seat in seats):
            raise RulesError(f"Cards are shown to a seat or a list of seats, not {quoted(to)}.")
        if self.listening:
            deck = self.cards()  # A card may itself be a tuple.
            shown = tuple(cards) if type(cards) in (list, tuple) and cards not in deck else (cards,)
            for card in shown:
                if card not in deck:
                    raise RulesError(f"{quoted(card)} is not one of this game's cards.")
            self._tell(Shown, shown, seats)

    def exchange(self, one: int, other: int) -> None:
        """Two seats trade all of their piles."""
        if not (one in self.seats and other in self.seats):
            raise RulesError(
                "exchange() takes two seats, and trades all their piles. For one, use deal()."
            )
        for name, pile in self._declared.piles.items():
            if pile.each_seat:
                ours, theirs = getattr(self, name)[one], getattr(self, name)[other]
                ours[:], theirs[:] = theirs[:], ours[:]
                for source, target in ((ours, theirs), (theirs, ours)):
                    if self.listening and target:
                        self._tell_of(tuple(target), source, target)

    def score(self, seat: int, points: float) -> None:
        """Add points to a seat's score. They may be a fraction."""
        scores = list(self.scores)
        scores[seat] = exact(scores[seat] + points)
        self.scores, self.keeps_score = tuple(scores), True

    def say(self, sentence: str, /, **values: Any) -> None:
        """Write in the log, which everybody reads: `say("{seat} shows {card}.", seat=0, card=7)`.

        `{seat}` and `{seats}` become names, and so does any other field that is written as
        `{other:name}`. `{count:card}` becomes "1 card" or "2 cards".
        """
        if self.listening:
            for name in set(re.findall(r"{(\w+)[:}]", sentence)) - values.keys():
                raise RulesError(f"The sentence has {{{name}}}, so give say() a {name}=... too.")
            said = Said(sentence, values)
            said.sentence([""] * self.players)  # A seat that is none fails now, at its line.
            self._events.append(said)

    def next_round(self) -> None:
        """Clear the piles and all state that is not lasting, and `set_up` again."""
        self._tell(RoundEnded)
        if self.listening:
            self._tell(TableCleared, self.copy())
        self.rounds_played += 1
        self.past_scores += (self.scores,)
        self._clear([name for name, one in self._declared.state.items() if not one.lasting])
        self.set_up()

    def round_from(self, first: int) -> tuple[int, ...]:
        """Every seat, clockwise from this one."""
        first %= self.players
        return (*self.seats[first:], *self.seats[:first])

    def copy(self) -> Self:
        """The same moment, which can be changed without changing this one."""
        twin = object.__new__(type(self))
        for name in self.__slots__:  # type: ignore[attr-defined]
            setattr(twin, name, getattr(self, name))
        for name, one in self._declared.piles.items():
            held = getattr(self, name)
            setattr(twin, name, [pile[:] for pile in held] if one.each_seat else held[:])
        for name in self._declared.mutable:
            setattr(twin, name, copied(getattr(self, name)))
        twin._events = []
        return twin

    # The rest is for the built-in games, which have a notation and a rulebook of their own.

    _move_type: ClassVar[type] = Move
    _view_type: ClassVar[type | None] = None
    _shuffles = State(0, lasting=True, seen_by=NOBODY)
    _chance: Chance
    _events: list[Event]
    _choosing: tuple[int, ...]  # who has yet to move, of seats that were waited for together
    _stateless: Any  # the same rules with no state, to answer the questions that are remembered
    _wanted: Container[type[Event]]  # the kinds of event to keep even if nobody is listening
    # These are set when a game and its variants are combined.
    _declarations: ClassVar[dict[str, Any]] = {}  # those in one class's own body
    _declared: ClassVar[Declared]
    _reads_state: ClassVar[bool]  # whether the answer to some question may change in play
    _has_reactions: ClassVar[bool]
    _own_moves: ClassVar[bool]  # whether a variant or a user's game says which moves there are

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._declarations = take_declarations(cls)

    def _parse(self, text: str) -> Any:
        """The move that `text` spells, legal or not, or raise an IllegalMove."""
        return Move(text)

    def _why_not(self, seat: int, move: Any, names: Names) -> Breach | None:
        """The rule that one of the game's own kinds of move breaks, if it breaks one."""
        return None

    def _interruptions(self, seat: int) -> Sequence[Any]:
        """What a seat that is not waited for may do, whether or not bots are asked."""
        return self.reactions(seat)

    def _interrupts(self, move: Any) -> bool:
        """Whether this kind of move may come from a seat that is not waited for."""
        return False

    def _fill_gaps(self, dealt: "Engine | None") -> None:
        """Put a card in the place of each None in the piles, of the kind that `dealt` has there."""
        fill_usual_gaps(self, dealt)

    def _tell(self, kind: type[Event], *fields: Any) -> None:
        """Record an event, if anybody is listening for its kind."""
        if self.listening or kind in self._wanted:
            self._events.append(kind(*fields))

    def _end_by(self, rule: Rule, outcome: str, winners: Sequence[int], sentence: str) -> None:
        """Finish by one of the game's own rules. Its words hold unless a variant has stepped in."""
        self.finish(winners)
        if self.outcome and self.winners == tuple(winners):
            self.outcome = outcome
            if not rule.replaced_by(self.rules):
                self.ending = sentence

    def _reset(self, names: Iterable[str]) -> None:
        """Give this state its first values."""
        defaults, mutable = self._declared.defaults, self._declared.mutable
        for name in names:
            if name in self._declared.each_seat:
                setattr(self, name, copied([defaults[name]] * self.players))
            else:
                setattr(self, name, copied(defaults[name]) if name in mutable else defaults[name])

    def _clear(self, names: Iterable[str]) -> None:
        """Reset this state, and empty every pile."""
        self._reset(names)
        for name, one in self._declared.piles.items():
            setattr(self, name, [[] for _ in self.seats] if one.each_seat else [])

    def _place(self, cards: list[Any]) -> Place:
        for name, one in self._declared.piles.items():
            held = getattr(self, name)
            if held is cards and not one.each_seat:
                return name, None
            for seat, pile in enumerate(held if one.each_seat else ()):
                if pile is cards:
                    return name, seat
        raise RulesError(
            "That is not a pile. Declare each with cardkit.Pile(), and name one seat's as in "
            "self.hands[seat]."
        )

    def _tell_of(
        self, cards: tuple[Any, ...], source: list[Any], target: list[Any], face_up: bool = False
    ) -> None:
        (first, giver), (second, taker) = ends = self._place(source), self._place(target)
        one, other = self._declared.piles[first], self._declared.piles[second]
        shown_to = None
        if not (face_up or EVERYBODY in (one.seen_by, other.seen_by)):
            shown_to = tuple(
                seat
                for seat in self.seats
                if one.seen_by.includes(seat, giver) or other.seen_by.includes(seat, taker)
            )
        self._tell(Transferred, cards, *ends, shown_to, one.counted and other.counted)


Engine._declarations = take_declarations(Engine)


def leaders(scores: Sequence[float]) -> list[int]:
    """The seats that have the highest of these numbers."""
    best = exact(max(scores))
    return [seat for seat, score in enumerate(scores) if exact(score) == best]
