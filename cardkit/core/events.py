"""What an engine says has happened. The log, bots and metrics read these."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from cardkit.core.errors import RulesError
from cardkit.core.moves import Move
from cardkit.core.words import fill, listed, quoted

Names = Sequence[str]
Place = tuple[str, int | None]  # a pile's name, and the seat that it belongs to
Seats = tuple[int, ...] | None  # None is everybody


@dataclass_transform()
class Event:
    """A subclass lists its fields as a dataclass does. `text` is its sentence in the log."""

    text: ClassVar[str] = ""

    def __init_subclass__(cls) -> None:
        dataclass(cls)

    def seen_by(self, seat: int | None) -> Self | None:
        """As much of it as this seat may know. With no seat, as much as everybody may."""
        return self

    def sentence(self, names: Names) -> str:
        """What the log says of it, given the players' names. It may be empty."""
        return _named(self.text, vars(self), names)


def _named(text: str, values: Mapping[str, Any], names: Names) -> str:
    """The fields {seat}, {seats} and {anything:name} hold seats, and are shown as names."""
    shown = dict(values)
    for field in values.keys() & {"seat", "seats", *re.findall(r"{(\w+):name}", text)}:
        seats = [values[field]] if isinstance(values[field], int) else list(values[field])
        if not all(seat in range(len(names)) for seat in seats):
            raise RulesError(f"{{{field}}} is {quoted(values[field])}, which is not a seat.")
        shown[field] = listed(names[seat] for seat in seats)
    return fill(text, shown)


class Began(Event):
    """A bot hears this first, and again whenever the game is wound back and told anew."""

    seat: int


class Moved(Event):
    """A seat made a move. If it is secret, the others get None, unless it is `shown_to` them."""

    seat: int
    move: Any
    secret: bool
    shown_to: tuple[int, ...] = ()

    def seen_by(self, seat: int | None) -> Self:
        if not self.secret or seat == self.seat or seat in self.shown_to:
            return self
        return replace(self, move=None, shown_to=())


class Transferred(Event):
    """Cards went from one pile to another. A seat that sees neither gets None for each card."""

    cards: tuple[Any, ...]
    source: Place
    target: Place
    shown_to: Seats
    counted: bool  # whether the others may know that it happened

    def seen_by(self, seat: int | None) -> "Transferred | None":
        if self.shown_to is None or seat in self.shown_to:
            return self
        if not self.counted:
            return None
        backs = (None,) * len(self.cards)
        return Transferred(backs, self.source, self.target, self.shown_to, self.counted)


class LookedFor(Event):
    """Everybody learnt whether a pile holds any of these cards."""

    place: Place
    cards: frozenset[Any]
    found: bool


class Narrowed(Event):
    """Whether any of the cards `held` is one of `cards` is now known. No seat hears this: in an
    imagined deal, it tells which hidden cards may change places."""

    held: tuple[Any, ...]
    cards: frozenset[Any]
    found: bool

    def seen_by(self, seat: int | None) -> None:
        return None


class Shown(Event):
    """Cards were shown to some seats, where they lie. The others get None for each."""

    cards: tuple[Any, ...]
    seats: tuple[int, ...]

    def seen_by(self, seat: int | None) -> "Shown":
        return self if seat in self.seats else Shown((None,) * len(self.cards), self.seats)


class Arranged(Event):
    """The game was set up from a position, and not dealt."""


class Said(Event):
    """A sentence for the log, which no logic reads."""

    template: str
    values: Mapping[str, Any]

    def sentence(self, names: Names) -> str:
        return _named(self.template, self.values, names)


class TableCleared(Event):
    """The `engine` as it stood at the end of a round. No seat hears this."""

    engine: Any

    def seen_by(self, seat: int | None) -> None:
        return None


class RoundEnded(Event):
    """The table was cleared for another deal."""


E = TypeVar("E", bound=Event)


def of_kind(kind: type[E], events: Iterable[Event]) -> list[E]:
    """The events of one class."""
    return [event for event in events if type(event) is kind]


def narrated(events: Sequence[Event], names: Names, house_rule: bool = False) -> str:
    """What everybody may read of one move. A `house_rule` that says anything has said enough."""
    public = [seen for event in events if (seen := event.seen_by(None))]
    said = [sentence for event in public if (sentence := event.sentence(names))]
    moved, *rest = events
    assert isinstance(moved, Moved)
    added = isinstance(moved.move, Move)
    # A user's move is named, unless its `play` starts by saying what it is.
    told = any(isinstance(event, Said) for event in (rest if house_rule else rest[:1]))
    if not said or (added and not told):
        name, move = names[moved.seat], moved.move.spoken(names) if added else moved.move
        said.insert(0, f"{name} has moved." if moved.secret else f"{name}: {move}.")
    return " ".join(said)
