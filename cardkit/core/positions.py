"""Setting a game up from a position: a dict that names some of its piles and state."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, Field, create_model

from cardkit.core.declarations import NOBODY
from cardkit.core.errors import CardkitError, unknown, validated
from cardkit.core.events import Place
from cardkit.core.piles import piles_of, shuffled_with
from cardkit.core.words import plain, quoted

if TYPE_CHECKING:
    from cardkit.core.engine import Engine

MOST_CARDS = 2_000  # in one pile
# State that every game has, and that no position sets.
FIXED = ("turns", "past_scores", "keeps_score", "winners", "outcome", "ending", "_shuffles")


class Position:
    """Reads a position's parts, in the shapes that the engine declares. Any other is refused."""

    def __init__(self, engine: "Engine", given: Mapping[str, Any], parts: Sequence[str]) -> None:
        self.engine, self.given = engine, given
        for name in given:
            if name not in parts:
                raise unknown("pile or state", name, parts)

    def value(self, name: str, kind: Any, default: Any = ...) -> Any:
        """One part, checked as a `kind`. Without a default, it must be there."""
        if default is not ... and self.given.get(name) is None:
            return default
        what = "That position cannot be set up"
        return validated(_model(name, kind), self.given, what).part  # type: ignore[attr-defined]

    def each_seat(self, name: str, kind: Any, default: Any = ...) -> Any:
        """One part that is a list, with a `kind` for each seat."""
        entries, players = self.value(name, list[kind], default), self.engine.players
        if len(entries) != players:
            raise CardkitError(f"In this position, '{name}' needs {players} entries, one a seat.")
        return entries

    def pile(self, name: str, card: Any = Any, most: int = MOST_CARDS) -> Any:
        """A declared pile, or one for each seat, top last. A face-down pile is given top first."""
        declaration = self.engine._declared.piles[name]
        step = -1 if declaration.seen_by is NOBODY else 1
        cards = at_most(most, card)
        if declaration.each_seat:
            return [pile[::step] for pile in self.each_seat(name, cards)]
        return self.value(name, cards)[::step]


@cache
def at_most(most: int, kind: Any) -> Any:
    """The type of a list that is no longer than this."""
    return Annotated[list[kind], Field(max_length=most)]


@cache
def _model(name: str, kind: Any) -> type[BaseModel]:
    return create_model("Position", part=(kind, Field(alias=name)))


def arrange(engine: "Engine", given: Mapping[str, Any]) -> None:
    """Deal, and then change the piles and state that are named.

    Cards that are left over make up the other piles, and then go under an unnamed `stock`.
    """
    engine.set_up()
    engine._events.clear()
    plan, piles = engine._declared, piles_of(engine)
    state = [name for name in plan.state if name not in FIXED]
    position = Position(engine, given, [*plan.piles, *state])
    named: dict[Place, list[Any]] = {}
    for name, value in given.items():
        if name in state:
            setattr(engine, name, _like(getattr(engine, name), value, name))
        elif plan.piles[name].each_seat:
            named |= {(name, seat): cards for seat, cards in enumerate(position.pile(name))}
        else:
            named[name, None] = position.pile(name)
    in_play = [card for pile in piles.values() for card in pile]
    left = Counter(engine.cards())
    left.subtract(engine.laid_out())
    usual = {place: shuffled_with(engine, pile) for place, pile in piles.items()}
    for place, names in named.items():
        piles[place][:] = [_take(left, name, usual[place]) for name in names]
    others = {place: len(pile) for place, pile in piles.items() if place not in named}
    for place in others:
        piles[place][:] = _drawn(left, piles[place], others[place])
    stock = piles["stock", None] if others.pop(("stock", None), None) is not None else []
    for place, size in others.items():
        fitting = [card for card in in_play if card in usual[place]]
        piles[place][:0] = _drawn(left, fitting, size - len(piles[place]))
        while stock and len(piles[place]) < size:
            piles[place].append(stock.pop())
    stock[:0] = _drawn(left, in_play, len(in_play))


def _like(usual: Any, value: Any, name: str) -> Any:
    if type(usual) is tuple and isinstance(value, list):
        value = tuple(value)
    fits = usual is None or isinstance(value, type(usual))
    if name == "scores":
        fits = fits and len(value) == len(usual) and {*map(type, value)} <= {int, float}
    if not fits:
        raise CardkitError(f"In a position, {name} is like {quoted(usual)}, not {quoted(value)}.")
    return value.copy() if isinstance(value, list | dict) else value


def _take(left: Counter[Any], name: object, usual: set[Any]) -> Any:
    """Of several cards with this name, one that the deal could have put in the pile."""
    alike = [card for card in left if plain(str(card)) == plain(str(name))]
    if not alike:
        raise CardkitError(f"The position holds {quoted(name)}, which is not in this deck.")
    if not (taken := _drawn(left, sorted(alike, key=lambda card: card not in usual), 1)):
        raise CardkitError(f"The position holds {quoted(name)} more often than the deck does.")
    return taken[0]


def _drawn(left: Counter[Any], cards: list[Any], most: int) -> list[Any]:
    drawn: list[Any] = []
    for card in cards:
        if left[card] > 0 and len(drawn) < most:
            left[card] -= 1
            drawn.append(card)
    return drawn


def as_saved(value: Any, depth: int = 0) -> Any:
    """A position in JSON's terms, so that cards from a view and (x, y) cells may stand in it."""
    if depth > 5:
        raise CardkitError("That position is nested too deeply.")
    if isinstance(value, Mapping):
        keys = [",".join(map(str, key)) if isinstance(key, tuple) else str(key) for key in value]
        return {k: as_saved(v, depth + 1) for k, v in zip(keys, value.values(), strict=True)}
    if isinstance(value, list | tuple):
        return [as_saved(item, depth + 1) for item in value]
    return value if isinstance(value, int | float | None) else str(value)
