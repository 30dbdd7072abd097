"""Finding, copying and filling the piles and state that an engine declares."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import deepcopy
from random import Random
from typing import TYPE_CHECKING, Any

from cardkit.core.cards import Card
from cardkit.core.events import Place

if TYPE_CHECKING:
    from cardkit.core.engine import Engine


def piles_of(engine: "Engine") -> dict[Place, list[Any]]:
    """Every pile, by its name and its seat."""
    found: dict[Place, list[Any]] = {}
    for name, one in engine._declared.piles.items():
        if one.each_seat:
            for seat, pile in enumerate(getattr(engine, name)):
                found[name, seat] = pile
        else:
            found[name, None] = getattr(engine, name)
    return found


def hand_of(engine: "Engine", seat: int) -> list[Any]:
    """The seat's pile of `hands`, if the game has those."""
    hands = engine._declared.piles.get("hands")
    return getattr(engine, hands.name)[seat] if hands and hands.each_seat else []


def census(engine: "Engine") -> list[Any]:
    """Every card, wherever it is. No move may change how many there are of each."""
    return [card for pile in (*piles_of(engine).values(), engine.laid_out()) for card in pile]


def copied(value: Any) -> Any:
    """A copy of mutable state that shares nothing which can change."""
    if value is None or isinstance(value, list | dict | set):
        return _deep(value)
    return value.copy()


def _deep(value: Any) -> Any:
    """As deepcopy, which is too slow for a playtest."""
    if type(value) is list:
        return [_deep(item) for item in value]
    if type(value) is dict:
        return {key: _deep(item) for key, item in value.items()}
    return value if isinstance(value, int | str | Card) else deepcopy(value)


def fill_gaps(
    piles: Sequence[list[Any]], deck: Sequence[Any], seen: Iterable[Any], rng: Random
) -> None:
    """Deal what is left of `deck`, once the `seen` cards are out, in the place of each None."""
    unseen = list((Counter(deck) - Counter(seen)).elements())
    unseen.sort(key=lambda _: rng.random())
    for pile in piles:
        for at, card in enumerate(pile):
            if card is None:
                # A position may hold more cards than the deck has.
                pile[at] = unseen.pop() if unseen else rng.choice(deck)
