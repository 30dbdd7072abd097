"""A guess at a game's secrets: how each shuffle fell, and which secret moves were made.

Everything else follows from those by the rules. So a guess is judged by playing it out: it fits if
the seat would have seen just what it did see.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache
from random import Random
from typing import Any

from cardkit.core.cards import Card
from cardkit.core.chance import Chance
from cardkit.core.engine import Engine
from cardkit.core.events import Arranged
from cardkit.core.history import Step
from cardkit.core.machinery import going_on, new_engine
from cardkit.core.referee import is_legal, legal_moves, make_move
from cardkit.core.sightings import Sighting, parts_of, sighting
from cardkit.core.stopping import check_stop
from cardkit.core.views import View, carry_over, filled_in

Shuffle = tuple[int, int]  # a move's number, and which of its shuffles
Slot = tuple[Shuffle, int]  # a place in a shuffled pile


class Work:
    """How many moves a guess and all of its copies have played out. Limits count these, and not
    seconds, so that a seed gives the same sample on any computer."""

    moves = 0


class Guess:
    """`steps` are the first moves of the game as this guess has it, each of which fits."""

    def __init__(self, first: View, sightings: Sequence[Sighting]) -> None:
        self.first, self.sightings = first, sightings  # `first` is the view of the deal
        self.orders: dict[Shuffle, list[Any]] = {}
        self.loose: frozenset[Shuffle] = frozenset()  # a position's, which may hold any cards
        # By its number, each secret move, and the slots of the cards that it names.
        self.secrets: dict[int, tuple[Any, dict[Any, Slot]]] = {}
        self.twins: frozenset[int] = frozenset()  # the ids of equal cards that cannot be marked
        self.clues: dict[int, dict[Slot, frozenset[Any]]] = {}  # what each move lets a slot hold
        self.steps: list[Step] = []
        self.work = Work()

    def copy(self) -> "Guess":
        twin = copy(self)
        twin.orders = {shuffle: order[:] for shuffle, order in self.orders.items()}
        twin.secrets, twin.steps = dict(self.secrets), self.steps[:]
        twin.clues = dict(self.clues)
        return twin

    def card_in(self, slot: Slot) -> Any:
        return self.orders[slot[0]][slot[1]]

    def swap(self, one: Slot, other: Slot) -> None:
        """Let two cards of one shuffle change places."""
        order = self.orders[one[0]]
        order[one[1]], order[other[1]] = order[other[1]], order[one[1]]
        self.changed(one[0][0])

    def changed(self, number: int) -> None:
        """This move and those after it must be judged again."""
        del self.steps[number:]

    def fits(self, rng: Random) -> bool:
        """Play out the moves that have not been judged, up to the first that does not fit."""
        while (number := len(self.steps)) < len(self.sightings):
            before = self.steps[-1].engine if self.steps else None
            step = self.played(number, before, Planned(self, number, rng), rng)
            wanted = self.sightings[number]
            if not step or sighting(step.engine, self.first.seat, step.events) != wanted:
                return False
            step.sightings[self.first.seat] = wanted
            self.steps.append(step)
        return True

    def played(
        self, number: int, before: Engine | None, chance: Chance, rng: Random
    ) -> Step | None:
        """One move, or the deal, as this guess has it. None if the rules do not allow it."""
        check_stop()
        self.work.moves += 1
        try:
            if before is None:
                return Step(self._dealt(chance))
            seat, move = self.sightings[number].mover or 0, self.sightings[number].move
            if move is None:
                move = self._secret_move(number, before, seat, rng)
            elif not is_legal(before, seat, move):
                return None
            if move is None:
                return None
            engine = going_on(before, chance, listening=True)
            make_move(engine, seat, move)
        except Exception:  # The real game raised nothing, so this cannot be how it went.
            return None
        return Step(engine, seat, move)

    def _dealt(self, chance: Chance) -> Engine:
        if self.sightings[0].told(Arranged):
            engine = filled_in(self.first, chance)
            engine._events.append(Arranged())
        else:
            engine = new_engine(self.first.rules, self.first.players, chance, listening=True)
            if self.first.rounds_played:
                carry_over(engine, self.first)
            engine.set_up()
        return engine

    def _secret_move(self, number: int, before: Engine, seat: int, rng: Random) -> Any:
        """The move that was guessed, with the cards that are in its slots now, or else any."""
        legal = legal_moves(before, seat)
        if number in self.secrets:
            move, slots = self.secrets[number]
            parts = [self.card_in(slots[p]) if p in slots else p for p in parts_of(move)]
            if parts == list(parts_of(move)) and move in legal:
                return legal[legal.index(move)]
            wanted = set(parts)
            alike = [one for one in legal if wanted.issuperset(one.cards) and one.verb in wanted]
            alike = [one for one in alike if Counter(parts_of(one)) == Counter(parts)]
            if alike:
                return next((one for one in alike if list(parts_of(one)) == parts), alike[0])
        if not legal:
            return None
        move = rng.choice(legal)
        self.secrets[number] = move, {}
        return move


class Planned(Chance):
    """Shuffles that fall as a guess has them. With `traced`, equal cards can be told apart."""

    def __init__(self, guess: Guess, number: int, rng: Random, traced: bool = False) -> None:
        super().__init__(0)
        self.guess, self.number, self.rng, self.traced = guess, number, rng, traced

    def shuffled(self, cards: Iterable[Any], occasion: str) -> list[Any]:
        shuffle, orders = (self.number, len(self.outcomes)), self.guess.orders
        if shuffle not in self.guess.loose:
            orders[shuffle] = _fitted(orders.get(shuffle, []), list(cards), self.rng)
            ids = [*map(id, orders[shuffle])]
            if len(set(ids)) < len(ids):
                self.guess.twins |= {one for one in ids if ids.count(one) > 1}
        pile = orders[shuffle][:] if self.traced else [*map(unmarked, orders[shuffle])]
        self.outcomes.append(tuple(pile))
        return pile

    def __reduce__(self) -> tuple[Any, ...]:
        return Chance, (self.seed,), {"outcomes": self.outcomes}


def _fitted(order: list[Any], cards: list[Any], rng: Random) -> list[Any]:
    """These cards, each where `order` has it. Those that it lacks take the other places."""
    if len(order) == len(cards) and Counter(order) == Counter(cards):
        return order
    left, counts = Counter(cards), Counter(cards)
    kept: list[Any] = []
    for card in order[: len(cards)]:
        kept.append(card if left[card] > 0 else None)
        left[card] -= 1
    others = [marked(card, counts[card] > 1) for card in left.elements()]
    rng.shuffle(others)
    kept = [others.pop() if card is None else card for card in kept]
    return kept + others


def marked(card: Any, has_equal: bool = True) -> Any:
    """A card that is equal to this one, but another object, so that it can be followed."""
    card = unmarked(card)
    kind: Any = type(card)
    if kind is int or kind is str:
        twin: Any = _marked_kind(kind)(card)
    elif has_equal and isinstance(card, Card):
        twin = object.__new__(_marked_kind(kind))
        vars(twin).update(vars(card))
    elif has_equal and kind is tuple:
        return (*card,)
    elif has_equal and copy(card) == card:  # such as a named tuple
        return copy(card)
    else:
        return card
    vars(twin)["_unmarked"] = card
    return twin


def unmarked(card: Any) -> Any:
    return card._unmarked if isinstance(card, Marked) else card


class Marked:
    _unmarked: Any


@cache
def _marked_kind(kind: type) -> type:
    body: dict[str, Any] = {"__deepcopy__": lambda card, memo: card}
    if issubclass(kind, Card):  # Those are equal only if they are one object.
        body["__eq__"] = lambda card, other: card._unmarked is unmarked(other)
        body["__hash__"] = lambda card: hash(card._unmarked)
    return type(kind.__name__, (kind, Marked), body)
