"""What a seat may know, worked out from an engine's declarations, and a game that fits it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, TypeVar

from cardkit.core.declarations import EVERYBODY, OWNER, Declared
from cardkit.core.errors import CardkitError

R = TypeVar("R")


@dataclass(eq=False)
class View(Generic[R]):
    """What one seat may know. With `seat=None`, what everybody knows.

    It also has the engine's public state and piles, and the sizes of its other piles.
    """

    rules: R
    players: int
    seat: int | None
    to_move: tuple[int, ...]
    winners: tuple[int, ...]
    hand: tuple[Any, ...]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and vars(self) == vars(other)


def copied(value: Any) -> Any:
    if isinstance(value, list | dict | set):
        return deepcopy(value)
    return None if value is None else value.copy()


def seen_by(seat: int | None, plan: Declared, engine: Any) -> dict[str, Any]:
    """Built up from what may be seen, and sharing nothing that can change."""
    seen = dict(zip(plan.public_names, plan.get_public(engine)))  # noqa: B905
    seen["seat"], seen["hand"] = seat, ()
    for name in plan.movers:
        seen[name] = getattr(engine, name) if seat == engine.current else plan.defaults[name]
    for name in plan.mutable:
        if name in seen:
            seen[name] = copied(seen[name])
    for name, each_seat, audience, one, size in plan.in_views:
        pile = getattr(engine, name)
        if audience is EVERYBODY:
            seen[name] = tuple(map(tuple, pile) if each_seat else pile)
            continue
        if audience is OWNER:
            seen[one] = () if seat is None else tuple(pile[seat])
        if size:
            seen[size] = tuple(map(len, pile)) if each_seat else len(pile)
    return seen


def with_gaps(view: View[Any], plan: Declared) -> dict[str, Any]:
    """The state that a view shows, with None for each card that it does not."""
    seen = vars(view)
    state = {name: seen[name] for name in (*plan.public, *plan.movers)}
    state |= {name: copied(state[name]) for name in plan.mutable if name in state}
    for name, each_seat, audience, one, size in plan.in_views:
        if audience is EVERYBODY:
            state[name] = list(map(list, seen[name]) if each_seat else seen[name])
        elif not size:
            raise CardkitError(f"The size of {name} is secret, so it cannot be imagined.")
        elif each_seat:
            state[name] = [[None] * count for count in seen[size]]
            if audience is OWNER and view.seat is not None:
                state[name][view.seat] = list(seen[one])
        else:
            state[name] = [None] * seen[size]
    return state


def fill_gaps(
    piles: Sequence[list[Any]], deck: Sequence[Any], seen: Iterable[Any], rng: Random
) -> None:
    """Deal what is left of `deck`, once the `seen` cards are out, to the piles of unknown cards."""
    unseen = list((Counter(deck) - Counter(seen)).elements())
    unseen.sort(key=lambda _: rng.random())
    for pile in piles:
        if pile and pile[0] is None:
            # A position may hold more cards than the deck has.
            pile[:] = [unseen.pop() if unseen else rng.choice(deck) for _ in pile]
