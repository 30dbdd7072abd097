"""What a game's class declares: its options, its piles, and the rest of its state."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from operator import attrgetter
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, Field, create_model

from cardkit.core.annotations import annotations_of
from cardkit.core.errors import CardkitError, unknown
from cardkit.core.words import option_key, quoted

T = TypeVar("T")
Standing = Literal["printed", "published", "assumed", "house"]
LARGEST = 1_000
LAYOUTS = ("spread", "stack", "none")
MACHINERY = ("rules", "players", "seats", "chance", "plan", "events", "listening", "wanted")


class Audience(Enum):
    EVERYBODY = "everybody"
    OWNER = "owner"  # of a seat's pile. Of other state, the seat whose turn it is, for that turn
    NOBODY = "nobody"


EVERYBODY, OWNER, NOBODY = Audience


@dataclass(frozen=True)
class Option:
    default: Any
    label: str
    help: str
    standing: str
    low: int | None
    high: int | None
    seat: bool  # seats count from 0 in code, and from 1 on screen
    kind: Any = None
    name: str = ""

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.kind) if get_origin(self.kind) is Literal else ()

    def on_screen(self, value: Any) -> Any:
        return value + 1 if self.seat else value


def option(
    default: Any,
    label: str = "",
    help: str = "",
    standing: Standing = "house",
    *,
    low: int | None = None,
    high: int | None = None,
    seat: bool = False,
) -> Any:
    """Declare an option: a whole number, a bool, or a tuple of words whose first is the default.

    `label` and `help` are what forms show, and `standing` is that of the default.
    """
    kind: Any = type(default)
    if kind is int:
        low = (0 if default >= 0 else -LARGEST) if low is None else low
        high = max(LARGEST, default) if high is None else high
    elif kind is tuple and default and all(re.fullmatch("[a-z_]+", str(w)) for w in default):
        kind, default = Literal[default], default[0]
    return Option(default, label, help, standing, low, high, seat, kind)


@dataclass(frozen=True)
class PileSpec:
    each_seat: bool
    seen_by: Audience
    counted: bool
    layout: str


def Pile(
    *,
    each_seat: bool = False,
    seen_by: Audience = EVERYBODY,
    counted: bool = True,
    layout: Literal["spread", "stack", "none"] = "spread",
) -> Any:
    """Declare a list of cards, top last, or one for each seat. If `counted`, its size is public.

    The table shows a "spread" card by card, the top of a "stack", and nothing of "none".
    """
    if seen_by is OWNER and not each_seat:
        raise CardkitError("A pile that only its owner sees needs each_seat=True.")
    if not isinstance(seen_by, Audience):
        raise CardkitError("seen_by is cardkit.EVERYBODY, cardkit.OWNER or cardkit.NOBODY.")
    if layout not in LAYOUTS:
        raise unknown("layout", layout, LAYOUTS)
    return PileSpec(each_seat, seen_by, counted, layout)


@dataclass(frozen=True)
class StateSpec:
    default: Any
    seen_by: Audience = EVERYBODY
    lasting: bool = False
    mutable: bool = False
    label: str = ""


def State(
    default: T,
    label: str = "",
    *,
    seen_by: Audience = EVERYBODY,
    lasting: bool = False,
    mutable: bool = False,
) -> T:
    """Declare state that needs more than `name = default`, which is public and lasts one round.

    The table shows state that has a `label`. `lasting` state outlives its round. `mutable` state
    is changed in place, and has a `copy()`.
    """
    if seen_by is OWNER and (mutable or isinstance(default, list | dict | set)):
        raise CardkitError("A turn's secret is a value such as a tuple. For cards, use a Pile.")
    return StateSpec(default, seen_by, lasting, mutable, label)  # type: ignore[return-value]


def take_declarations(cls: type) -> dict[str, Any]:
    """Those in a class's own body. Markers are taken off it, so that instances hold the values."""
    notes = annotations_of(cls)
    settings = {
        name
        for base in cls.__mro__
        for name, note in annotations_of(base).items()
        if "ClassVar" in str(note)
    }
    found: dict[str, Any] = {}
    for name, value in list(vars(cls).items()):
        if isinstance(value, Option):
            kind = notes.get(name) if value.kind is tuple else value.kind
            if kind in (None, str, float, list, dict, type(None)):
                raise CardkitError(
                    f"The option {name} is {quoted(value.default)}. Give a whole number, True or "
                    "False, or a tuple of words in small letters."
                )
            label = value.label or name.replace("_", " ").capitalize()
            found[name] = replace(value, name=name, label=label, kind=kind)
            delattr(cls, name)
        elif isinstance(value, PileSpec):
            found[name] = value
            delattr(cls, name)
        elif isinstance(value, StateSpec):
            found[name] = value
            setattr(cls, name, value.default)
        elif name[0].islower() and not (name in settings or _is_method(value)):
            found[name] = StateSpec(value)
    return found


def _is_method(value: object) -> bool:
    return callable(value) or hasattr(value, "__get__")


class Declared:
    """All that a class and its bases declare."""

    def __init__(self, cls: type) -> None:
        every = [pair for base in cls.__mro__[::-1] for pair in vars(base).get("own", {}).items()]
        self.options = {name: one for name, one in every if isinstance(one, Option)}
        self.piles = {name: one for name, one in every if isinstance(one, PileSpec)}
        self.state = {name: one for name, one in every if isinstance(one, StateSpec)}
        self.defaults = {name: one.default for name, one in self.state.items()}
        self.mutable = [
            name
            for name, one in self.state.items()
            if one.mutable or isinstance(one.default, list | dict | set)
        ]
        self.public = [name for name, one in self.state.items() if one.seen_by is EVERYBODY]
        self.movers = [name for name, one in self.state.items() if one.seen_by is OWNER]
        self.get_public = attrgetter(*self.public, "rules", "players")
        self.public_names = [*self.public, "rules", "players"]
        # A small game may call an option anything. One that would hide a member stays on `rules`.
        taken = {*dir(cls), *MACHINERY, *self.piles}
        self.copied_options = [name for name in self.options if name not in taken]
        self.imaginable = all(
            one.counted or one.seen_by is EVERYBODY for one in self.piles.values()
        )
        # A view calls one of `hands` its `hand`, and their sizes `hand_sizes`.
        self.in_views = [
            (name, pile.each_seat, pile.seen_by, one, pile.counted and size)
            for name, pile in self.piles.items()
            for one in [name.removesuffix("s")]
            for size in [f"{one}_sizes" if pile.each_seat else f"{name}_size"]
        ]


def per_class(function: Callable[[Any], T]) -> Callable[[Any], T]:
    return lru_cache(maxsize=1024)(function)


declared = per_class(Declared)


@per_class
def options_model(cls: type) -> type[BaseModel]:
    """A model that checks a class's options, and reads them as people type them."""
    fields: dict[str, Any] = {}
    for name, one in declared(cls).options.items():
        kind = one.kind
        if one.choices or kind is int:
            kind = Annotated[kind, BeforeValidator(_word if one.choices else _number)]
        fields[name] = kind, Field(one.default, ge=one.low, le=one.high)
    return create_model("Options", **fields)


def _word(value: object) -> object:
    return option_key(value) if isinstance(value, str) else value


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value
