"""Rules as data: options with their help and standing, and variants that override methods."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from cardkit.core.errors import CardkitError, IllegalMove, unknown, validated
from cardkit.core.words import listed, quoted, shown

Standing = Literal["printed", "published", "assumed", "house"]


@dataclass(frozen=True)
class Rule:
    """One line of a rulebook. `name` is what a refusal quotes; `options` can change the rule."""

    name: str
    standing: Standing
    text: str
    options: tuple[str, ...] = ()


def option(
    default: Any, label: str, standing: Standing, help: str, seat: bool = False, **limits: Any
) -> Any:
    """A field of a `Rules` class. The standing is that of its default."""
    extra: dict[str, Any] = {"standing": standing, "seat": seat}
    return Field(default, title=label, description=help, json_schema_extra=extra, **limits)


@dataclass(frozen=True)
class Option:
    """An option as forms and docs show it."""

    name: str
    label: str
    help: str
    standing: str
    default: Any
    choices: tuple[str, ...]
    low: int | None
    high: int | None
    seat: bool  # seats count from 0 in code, and from 1 on screen

    def on_screen(self, value: Any) -> Any:
        return value + 1 if self.seat else value


class Rules(BaseModel):
    """A game's options, and the small methods that a variant may override.

    A variant is a subclass of a game's rules. Several combine as a class that inherits them all.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    standing: ClassVar[Standing] = "house"
    variants: ClassVar[tuple[type["Rules"], ...]] = ()

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: object, info: ValidationInfo) -> object:
        kind = cls.model_fields[str(info.field_name)].annotation
        if kind is int and isinstance(value, bool):
            raise ValueError("it should be a number")
        if get_origin(kind) is Literal and isinstance(value, str):
            return option_key(value)
        return value

    @classmethod
    def options(cls) -> list[Option]:
        found = []
        for name, field in cls.model_fields.items():
            assert isinstance(field.json_schema_extra, dict), "declare options with option()"
            is_choice = get_origin(field.annotation) is Literal
            found.append(
                Option(
                    name,
                    label=str(field.title),
                    help=str(field.description),
                    standing=str(field.json_schema_extra["standing"]),
                    default=field.default,
                    choices=get_args(field.annotation) if is_choice else (),
                    low=next((m.ge for m in field.metadata if hasattr(m, "ge")), None),
                    high=next((m.le for m in field.metadata if hasattr(m, "le")), None),
                    seat=bool(field.json_schema_extra["seat"]),
                )
            )
        return found

    @classmethod
    def from_keywords(cls, options: Mapping[str, Any]) -> Mapping[str, Any]:
        """Only `new_game` calls this, so it may open a file that a record or a form must not."""
        return options

    def changes(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        fields = type(self).model_fields
        return {name: value for name, value in self if name in fields
                and value != fields[name].default}  # fmt: skip

    def check(self, players: int) -> None:
        """Raise a CardkitError if these rules cannot be dealt to so many players."""

    def objection(self, players: int) -> str:
        """What `check` would say. Empty if it passes."""
        try:
            self.check(players)
        except CardkitError as error:
            return str(error)
        return ""

    def warnings(self) -> list[str]:
        """What will go wrong under these rules, though they can be dealt."""
        return []

    def refuse(self, rule: Rule, reason: str) -> IllegalMove:
        changed = not self.changes().keys().isdisjoint(rule.options)
        return IllegalMove(reason, rule.name, "changed" if changed else rule.standing)

    def changed_by(self, method: str) -> str:
        """The variants that override a method, in brackets, to go in a sentence."""
        titles = [variant_title(variant) for variant in self.variants if method in vars(variant)]
        return f" ({listed(titles)})" if titles else ""

    def __reduce__(self) -> tuple[Any, ...]:
        # A class that combines variants has no importable name.
        return _rebuilt, (self.variants or (type(self),), bool(self.variants), self.model_dump())

    def __deepcopy__(self, memo: object = None) -> Self:
        return self


def variant_name(variant: type) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", variant.__name__).lower()


def variant_title(variant: type[Rules]) -> str:
    return variant_name(variant).replace("_", " ").title()


def variant_help(variant: type[Rules]) -> str:
    """The first paragraph of its docstring."""
    return " ".join((variant.__doc__ or "").strip().split("\n\n")[0].split())


def changes_of(rules: Rules) -> str:
    """The variants and the changed options, in the form's words. Empty under the usual rules."""
    values = rules.changes()
    changed = [
        f"{option.label}: {shown(option.on_screen(values[option.name]))}"
        for option in rules.options()
        if option.name in values
    ]
    return "; ".join([*map(variant_title, rules.variants), *changed])


def make_rules(
    base: type[Rules],
    known: Iterable[type[Rules]],
    options: Mapping[str, Any],
    labels: Mapping[str, str] = {},
) -> Rules:
    """Rules from a user's keywords. `variants` holds classes, or names of the `known` ones.

    An error calls an option by its entry in `labels`, or else by its keyword.
    """
    values = dict(options)
    variants = _variants(base, list(known), values.pop("variants", None) or ())
    for name in values:
        if name not in base.model_fields:
            raise unknown("option", name, [*base.model_fields, "variants"])
    model = _combined(variants) if variants else base
    return validated(model, values, "That rule cannot be set", labels)


def option_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def _variants(
    base: type[Rules], known: list[type[Rules]], wanted: object
) -> tuple[type[Rules], ...]:
    by_name = {variant_name(variant): variant for variant in known}
    chosen: dict[str, type[Rules]] = {}
    for item in wanted if isinstance(wanted, list | tuple | set | frozenset) else [wanted]:
        if isinstance(item, str) and option_key(item) not in by_name:
            raise unknown("variant", item, by_name)
        variant = (
            by_name[option_key(item)] if isinstance(item, str) else checked_variant(base, item)
        )
        name = variant_name(variant)
        if by_name.setdefault(name, variant) is not variant:
            raise CardkitError(f"There is already a variant called '{name}'. Rename your class.")
        chosen[name] = variant
    # Known variants combine in one order, however they were listed.
    return tuple(variant for name, variant in by_name.items() if name in chosen)


def checked_variant(base: type[Rules], variant: object) -> type[Rules]:
    if not (isinstance(variant, type) and issubclass(variant, base)) or variant is base:
        raise CardkitError(
            f"A variant is a name or a subclass of {base.__name__}, not {quoted(variant)}."
        )
    if variant.__annotations__.keys() & variant.model_fields.keys():
        raise CardkitError(
            f"{variant.__name__} declares an option. A variant overrides methods; "
            "give options to new_game as keywords."
        )
    methods = [name for name in dir(base) if not hasattr(BaseModel, name) and name[0] != "_"
               and callable(getattr(base, name))]  # fmt: skip
    if all(getattr(variant, name) is getattr(base, name) or name == "options" for name in methods):
        own = [name for name, value in vars(variant).items() if callable(value) and name[0] != "_"]
        advice = f" {unknown('rule method', own[0], methods)}" if own else ""
        raise CardkitError(f"{variant.__name__} changes no rule.{advice}")
    return variant


@lru_cache(maxsize=256)
def _combined(variants: tuple[type[Rules], ...]) -> type[Rules]:
    # Later variants override earlier ones, and one that extends another overrides it.
    bases = sorted(variants, key=lambda variant: len(variant.__mro__))[::-1]
    name = "".join(variant.__name__ for variant in variants)
    return type(name, tuple(bases), {"variants": variants, "__module__": __name__})


def _rebuilt(classes: tuple[type[Rules], ...], combine: bool, values: dict[str, Any]) -> Rules:
    return (_combined(classes) if combine else classes[0])(**values)
