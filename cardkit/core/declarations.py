"""What a game's class declares: its options, its piles, and the rest of its state."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from functools import lru_cache
from types import FunctionType
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, Field, create_model

from cardkit.core.decks import Deck
from cardkit.core.errors import unknown
from cardkit.core.tracing import error_here
from cardkit.core.words import option_key, quoted, shown

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Source = Literal["printed", "published", "assumed", "house"]  # of a rule
LARGEST = 1_000
LAYOUTS = ("spread", "stack", "none")
SETTINGS = ("player_counts", "lowest_wins", "replaces")  # in a class's body, but not state


class Audience(Enum):
    """Who sees a pile, or some state."""

    EVERYBODY = "everybody"
    OWNER = "owner"  # of what each seat has. Of other state, the seat whose turn it is, that turn
    OTHERS = "others"  # every seat but the owner
    NOBODY = "nobody"

    def includes(self, seat: int | None, owner: int | None) -> bool:
        """Whether a seat sees what belongs to `owner`. A seat of None is an onlooker."""
        if self is OWNER:
            return seat is not None and seat == owner
        if self is OTHERS:
            return seat is not None and seat != owner
        return self is EVERYBODY


EVERYBODY, OWNER, OTHERS, NOBODY = Audience


def _check_audience(seen_by: object, each_seat: bool) -> None:
    if not isinstance(seen_by, Audience):
        raise error_here("seen_by is cardkit.EVERYBODY, OWNER, OTHERS or NOBODY.")
    if seen_by is OTHERS and not each_seat:
        raise error_here("What all but its owner see needs each_seat=True.")


@dataclass(frozen=True)
class Option:
    default: Any
    label: str
    help: str
    source: str
    low: int | None
    high: int | None
    seat: bool  # seats count from 0 in code, and from 1 on screen
    kind: Any
    name: str = ""

    @property
    def choices(self) -> tuple[str, ...]:
        return get_args(self.kind) if get_origin(self.kind) is Literal else ()

    def on_screen(self, value: Any) -> Any:
        return value + 1 if self.seat else value

    def in_words(self, value: Any) -> str:
        """A value as a form shows it. A deck is told by how it differs from the usual one."""
        if isinstance(value, Deck):
            return value.changes_from(self.default)
        return shown(self.on_screen(value) if isinstance(value, int) else value)


def option(
    default: Any,
    label: str = "",
    help: str = "",
    source: Source = "house",
    *,
    low: int | None = None,
    high: int | None = None,
    seat: bool = False,
    kind: Any = None,
) -> Any:
    """Declare an option: a whole number, a bool, or a tuple of words whose first is the default.

    Forms show its `label` and `help`. A number lies from `low` to `high`. The rest is for the
    built-in games: where the default comes from, whether it is a seat, and any other type.
    """
    if type(default) is int:
        if low is None:
            low = 0 if default >= 0 else min(-LARGEST, default)
        if high is None:
            high = max(LARGEST, default)
        if not low <= default <= high:
            raise error_here(
                f"This option's default, {default}, is outside its own limits of {low} to {high}. "
                "Change the default, or low= and high=."
            )
        kind = int
    elif type(default) is bool:
        kind = bool
    elif kind is None:
        words = default if type(default) is tuple else ()
        if not (words and all(re.fullmatch("[a-z_]+", str(word)) for word in words)):
            raise error_here(
                f"An option cannot be {quoted(default)}. Give a whole number, True or False, or a "
                "tuple of words in small letters."
            )
        kind, default = Literal[words], words[0]
    return Option(default, label, help, source, low, high, seat, kind)


@dataclass(frozen=True)
class PileSpec:
    each_seat: bool
    seen_by: Audience
    counted: bool
    layout: str
    name: str = ""

    @property
    def own_name(self) -> str:
        """What a view calls its seat's share: of `hands`, `hand`."""
        return self.name.removesuffix("s")

    @property
    def size_name(self) -> str:
        """What a view calls its size: `hand_sizes`, or `stock_size`."""
        return f"{self.own_name}_sizes" if self.each_seat else f"{self.name}_size"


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
        raise error_here("A pile that only its owner sees needs each_seat=True.")
    _check_audience(seen_by, each_seat)
    if layout not in LAYOUTS:
        raise error_here(str(unknown("layout", layout, LAYOUTS)))
    return PileSpec(each_seat, seen_by, counted, layout)


@dataclass(frozen=True)
class StateSpec:
    default: Any
    seen_by: Audience = EVERYBODY
    lasting: bool = False
    mutable: bool = False
    label: str = ""
    each_seat: bool = False


def State(
    default: T,
    label: str = "",
    *,
    each_seat: bool = False,
    seen_by: Audience = EVERYBODY,
    lasting: bool = False,
    mutable: bool = False,
) -> T:
    """Declare state that needs more than `name = default`, which is public and lasts one round.

    The table shows state that has a `label`. With `each_seat`, it is a list with a value for each
    seat. `lasting` state outlives its round. `mutable` state is changed in place, and has `copy()`.
    """
    _check_audience(seen_by, each_seat)
    if seen_by is OWNER and not each_seat and (mutable or isinstance(default, list | dict | set)):
        raise error_here("A turn's secret is a value such as a tuple. For cards, use a Pile.")
    return StateSpec(default, seen_by, lasting, mutable, label, each_seat)  # type: ignore[return-value]


def stateless(method: F) -> F:
    """A decorator for a rule's question that reads only its arguments and the options.

    Its answers may then be remembered, which makes playtests quicker. If it reads a pile or other
    state after all, that is an error.
    """
    method.stateless = True  # type: ignore[attr-defined]
    return method


def take_declarations(cls: type) -> dict[str, Any]:
    """Those in a class's own body. Markers are taken off it, so that instances hold the values."""
    found: dict[str, Any] = {}
    for name, value in list(vars(cls).items()):
        if isinstance(value, Deck):
            value = option(value, help="A row for each card, in CSV or Excel.", kind=Deck)
        if isinstance(value, Option):
            label = value.label or name.replace("_", " ").capitalize()
            found[name] = replace(value, name=name, label=label)
            delattr(cls, name)
        elif isinstance(value, PileSpec):
            found[name] = replace(value, name=name)
            delattr(cls, name)
        elif isinstance(value, StateSpec):
            found[name] = value
            setattr(cls, name, value.default)
        elif name == "teams" and not _is_method(value):  # They may follow from a secret role.
            found[name] = StateSpec(value, NOBODY, lasting=True, mutable=isinstance(value, list))
        elif name[0].islower() and name not in SETTINGS and not _is_method(value):
            found[name] = StateSpec(value)
    return found


def _is_method(value: object) -> bool:
    return callable(value) or hasattr(value, "__get__")


class Declared:
    """All that a class and its bases declare."""

    def __init__(self, cls: type) -> None:
        every: dict[str, Any] = {}
        for base in reversed(cls.__mro__):
            every |= vars(base).get("_declarations", {})
            if isinstance(vars(base).get("teams"), property | FunctionType):
                every.pop("teams", None)
        self.options = {name: one for name, one in every.items() if isinstance(one, Option)}
        self.decks = [name for name, one in self.options.items() if one.kind is Deck]
        self.piles = {name: one for name, one in every.items() if isinstance(one, PileSpec)}
        self.state = {name: one for name, one in every.items() if isinstance(one, StateSpec)}
        self.defaults = {name: one.default for name, one in self.state.items()}
        self.mutable = [
            name
            for name, one in self.state.items()
            if one.mutable or one.each_seat or isinstance(one.default, list | dict | set)
        ]
        self.each_seat = {name: one for name, one in self.state.items() if one.each_seat}
        single = {name: one for name, one in self.state.items() if not one.each_seat}
        self.public = [name for name, one in single.items() if one.seen_by is EVERYBODY]
        self.turn_secrets = [name for name, one in single.items() if one.seen_by is OWNER]
        self.secrets = [
            name
            for name in self.state
            if self.state[name].seen_by is not EVERYBODY
            and name not in (*self.turn_secrets, "_shuffles")
        ]


def per_class(function: Callable[[Any], T]) -> Callable[[Any], T]:
    """A decorator that remembers what a function gives for each class."""
    return lru_cache(maxsize=1024)(function)


declared = per_class(Declared)


def options_of(cls: type) -> list[Option]:
    """The options of a game, or of a variant and its game."""
    return list(declared(cls).options.values())


@per_class
def options_model(cls: type) -> type[BaseModel]:
    """A model that checks a class's options, and reads them as people type them."""
    fields: dict[str, Any] = {}
    for one in options_of(cls):
        kind = one.kind
        if one.choices or kind is int:
            kind = Annotated[kind, BeforeValidator(_word if one.choices else _number)]
        fields[one.name] = kind, Field(one.default, ge=one.low, le=one.high)
    return create_model("Options", **fields)


def _word(value: object) -> object:
    return option_key(value) if isinstance(value, str) else value


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    return value
