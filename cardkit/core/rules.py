"""A rule set: a game, the variants that are on, and the value of each option. It never changes."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from cardkit.core.declarations import Option, declared, options_of
from cardkit.core.tracing import is_own
from cardkit.core.words import fill, listed

if TYPE_CHECKING:
    from cardkit.core.engine import Engine

Variant = type["Engine"]


class Rules:
    """The rules of one game, as `game.rules` and `view.rules` give them.

    Each option is an attribute, and `dict(rules)` has them all. `game` is the game's class, and
    `variants` holds the class of each variant that is on.
    """

    game: type["Engine"]
    variants: tuple[Variant, ...]
    _values: dict[str, Any]
    _stateless: dict[int, "Engine"]  # by the number of players

    def __init__(
        self,
        game: type["Engine"],
        variants: tuple[Variant, ...] = (),
        values: Mapping[str, Any] = {},
    ) -> None:
        options = [one for cls in (game, *variants) for one in options_of(cls)]
        values = {one.name: values.get(one.name, one.default) for one in options}
        vars(self).update(values, game=game, variants=variants, _values=values, _stateless={})

    def options(self) -> list[Option]:
        """The declaration of each option: the game's, and then the variants'."""
        found: dict[str, Option] = {}
        for cls in (self.game, *self.variants):
            found |= declared(cls).options
        return list(found.values())

    def changes(self) -> dict[str, Any]:
        """The options that differ from their defaults, with their values."""
        return {
            one.name: self._values[one.name]
            for one in self.options()
            if self._values[one.name] != one.default
        }

    def with_options(self, values: Mapping[str, Any]) -> "Rules":
        """The same rules with these options changed. The new values are not checked."""
        return Rules(self.game, self.variants, {**self._values, **values})

    def overriding(self, *methods: str) -> list[Variant]:
        """The variants that are on, and that override any of these methods."""
        return [
            variant
            for variant in self.variants
            if any(getattr(variant, name) is not getattr(self.game, name) for name in methods)
        ]

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        return iter(self._values.items())

    def __setattr__(self, name: str, value: object) -> None:
        raise ValueError(f"A game's rules cannot be changed, so {name} cannot be set.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rules) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((self.game, self.variants, *self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Rules, (self.game, self.variants, self._values)

    def __repr__(self) -> str:
        names = [cls.__name__ for cls in (self.game, *self.variants)]
        return f"Rules({', '.join([*names, *(f'{name}={value!r}' for name, value in self)])})"

    if TYPE_CHECKING:

        def __getattr__(self, option: str) -> Any: ...


def own_classes(rules: Rules) -> list[type]:
    """The classes behind these rules that a user wrote."""
    bases = [base for cls in (rules.game, *rules.variants) for base in cls.__mro__]
    return [base for base in dict.fromkeys(bases) if is_own(base)]


def fingerprint(rules: Rules) -> str:
    """That of each file which `load_code` read these rules from. Empty if there are none."""
    return " ".join(sorted({vars(cls).get("_code", "") for cls in own_classes(rules)})).strip()


def variant_name(variant: type) -> str:
    """A class's name in snake case, by which files and commands know it."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", variant.__name__).lower()


def variant_title(variant: type) -> str:
    """A class's name in words, as a page shows it."""
    return variant_name(variant).replace("_", " ").title()


def variant_help(variant: Variant, rules: Rules | None = None) -> str:
    """The first paragraph of its docstring, with the values of any {options} that it names."""
    values = {one.name: one.default for one in options_of(variant)} | dict(rules or {})
    return fill(" ".join((variant.__doc__ or "").strip().split("\n\n")[0].split()), values)


def variant_source(variant: Variant) -> str:
    """Whether it is "printed" on a rule sheet, or a "house" rule."""
    return str(vars(variant).get("_source", "house"))


def changed_by(rules: Rules, method: str) -> str:
    """The variants that override a method, in brackets, to follow a number that they changed."""
    titles = listed(map(variant_title, rules.overriding(method)))
    return f" ({titles})" if titles else ""


def changes_of(rules: Rules) -> str:
    """The variants and the changed options, in the form's words. Empty under the usual rules."""
    values = rules.changes()
    changed = [
        f"{option.label}: {option.in_words(values[option.name])}"
        for option in rules.options()
        if option.name in values
    ]
    return "; ".join([*map(variant_title, rules.variants), *changed])
