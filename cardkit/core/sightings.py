"""What one seat sees of one move, as a value that can be compared and hashed."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from cardkit.core.engine import Engine
from cardkit.core.events import Event, Moved
from cardkit.core.views import view_of


class Sighting(NamedTuple):
    """A move, or the deal, as one seat saw it."""

    mover: int | None  # None for the deal
    move: Any  # None if it was another seat's secret
    view: tuple[Any, ...]  # the values of the seat's view afterwards
    events: tuple[tuple[Any, ...], ...]  # each is its class, and then its fields

    def told(self, kind: type[Event]) -> list[Any]:
        """Its events of one class."""
        return [kind(*event[1:]) for event in self.events if event[0] is kind]


def sighting(engine: Engine, seat: int | None, events: Sequence[Event]) -> Sighting:
    """What a seat saw of the move that has just been made, with these events."""
    mover, move, heard = None, None, []
    for event in events:
        seen = event.seen_by(seat)
        if isinstance(seen, Moved):
            mover, move = seen.seat, seen.move
        elif seen:
            heard.append((type(seen), *map(frozen, vars(seen).values())))
    fields = vars(view_of(engine, seat))
    del fields["rules"]
    for name in engine._declared.mutable:
        if name in fields:
            fields[name] = frozen(fields[name], whole_objects=True)
    return Sighting(mover, move, tuple(fields.values()), tuple(heard))


def frozen(value: Any, whole_objects: bool = False) -> Any:
    """A hashable value that stays as this one is now. Cards stay the very objects that they are."""
    kind: Any = type(value)
    if kind is list or kind is tuple:
        return tuple([frozen(item) for item in value])
    if isinstance(value, dict):
        return tuple([(key, frozen(item)) for key, item in value.items()])
    if kind is set:
        return frozenset(value)
    if kind.__hash__ is None:
        return repr(value)
    if whole_objects and kind.__eq__ is object.__eq__ and hasattr(value, "__dict__"):
        return frozen(vars(value))
    return value


def parts_of(value: Any) -> Iterator[Any]:
    """All that is in a move or other nested tuple, however deep."""
    if type(value) is tuple or hasattr(type(value), "verb"):
        for item in value:
            yield from parts_of(item)
    else:
        yield value


def differences(got: Any, wanted: Any, cards: Container[int]) -> Iterator[tuple[Any, Any]]:
    """Pairs of what one sighting has, and what the other has in its place.

    `cards` has the id of each card, since one that is a tuple must not be taken apart.
    """
    if got == wanted:
        return
    if id(got) in cards or not (isinstance(got, tuple) and isinstance(wanted, tuple)):
        yield got, wanted
        return
    pairs = zip(got, wanted, strict=False)
    if len(got) != len(wanted):
        yield None, None
    elif _is_a_row(got, wanted) and (extra := _without(got, wanted)):
        # In a sorted hand, one wrong card shifts the others.
        pairs = zip(extra, _without(wanted, got), strict=True)
    for one, other in pairs:
        yield from differences(one, other, cards)


def _is_a_row(got: tuple[Any, ...], wanted: tuple[Any, ...]) -> bool:
    """Whether they are plain tuples of one kind of thing, as piles are."""
    return type(got) is tuple and len(set(map(type, wanted))) == 1 and type(got[0]) is not tuple


def _without(items: Sequence[Any], others: Sequence[Any]) -> list[Any]:
    """Those items that have no equal among the others. An equal in the same place goes first."""
    moved = [at for at, item in enumerate(items) if others[at : at + 1] != (item,)]
    left = Counter(other for at, other in enumerate(others) if items[at : at + 1] != (other,))
    extra = []
    for at in moved:
        if left[items[at]]:
            left[items[at]] -= 1
        else:
            extra.append(items[at])
    return extra
