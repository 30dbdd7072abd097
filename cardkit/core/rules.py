"""A rule set: a game's options, the variants that are on, and what they say in words."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

from cardkit.core.annotations import annotations_of
from cardkit.core.declarations import (
    Option,
    Standing,
    declared,
    options_model,
    per_class,
    take_declarations,
)
from cardkit.core.errors import IllegalMove, unknown, validated
from cardkit.core.rulebook import Rule, RuleInForce
from cardkit.core.words import fill, listed, shown

Variant = type["Rules"]


class _Fields:
    def __get__(self, instance: object, cls: type) -> dict[str, Any]:
        return options_model(cls).model_fields


class Rules:
    """The part of an engine that needs no cards on the table. `game.rules` is one, frozen.

    A variant is a subclass of a game. Several combine as a class that inherits them all.
    """

    standing: ClassVar[Standing] = "house"
    rulebook: ClassVar[Mapping[str, Sequence[Rule]]] = {}  # under their headings
    replaces: ClassVar[Sequence[str]] = ()  # the names of rules that this variant overrules
    own: ClassVar[dict[str, Any]] = {}  # the declarations in this class's own body
    model_fields: ClassVar = _Fields()  # with model_dump and model_copy, as a pydantic model has
    # These are worked out when variants are combined.
    variants: ClassVar[tuple[Variant, ...]] = ()
    varies_moves: ClassVar[bool] = False
    reads_state: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.own = take_declarations(cls)

    def __init__(self, **options: Any) -> None:
        vars(self).update(checked_options(type(self), options))

    @classmethod
    def options(cls) -> list[Option]:
        return list(declared(cls).options.values())

    @classmethod
    def written_in(cls) -> list[type]:
        """The classes of a user's own among its bases."""
        return [base for base in cls.__mro__ if is_own(base)]

    @classmethod
    def code(cls) -> str:
        """The fingerprints of the files that `load_code` read it from. Empty if there are none."""
        return " ".join(sorted({vars(base).get("_code", "") for base in cls.written_in()})).strip()

    @classmethod
    def from_keywords(cls, options: Mapping[str, Any]) -> Mapping[str, Any]:
        """Only `new_game` calls this, so it may open a file that a record or a form must not."""
        return options

    def changes(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        usual = declared(type(self)).options
        return {name: value for name, value in self if value != usual[name].default}

    def check(self, players: int) -> None:
        """Raise a CardkitError if these rules cannot be dealt to so many players."""

    def warnings(self) -> list[str]:
        """What will go wrong under these rules, though they can be dealt."""
        return []

    def overriding(self, *methods: str) -> list[Variant]:
        """The variants that are on, and that override any of these methods."""
        return [v for v in self.variants if any(_own_method(v, name) for name in methods)]

    def changed_by(self, method: str) -> str:
        """The variants that override a method, in brackets, to go in a sentence."""
        titles = listed(map(variant_title, self.overriding(method)))
        return f" ({titles})" if titles else ""

    def varies_steps(self) -> bool:
        """Whether a variant changes what a move does."""
        names = {name for variant in self.variants for name in dir(variant) if name[0] != "_"}
        changed = (name for name in names - {"check", "set_up"} if self.overriding(name))
        return any(_is_step(type(self), name) for name in changed)

    def replacing(self, rule: Rule) -> list[Variant]:
        """The variants under which a rule's words may be false."""
        methods = [] if rule.computed else rule.methods
        return [
            variant
            for variant in self.variants
            if rule.name in variant.replaces or any(_replaces(variant, name) for name in methods)
        ]

    def standing_of(self, rule: Rule) -> str:
        house = [v for v in self.overriding(*rule.methods) if v.standing == "house"]
        optional = not self.changes().keys().isdisjoint(rule.options)
        changed = self.replacing(rule) or (rule.computed and house) or optional
        return "changed" if changed and rule.standing != "house" else rule.standing

    def refuse(self, rule: Rule, fact: str, why: str = "") -> IllegalMove:
        """A refusal that cites `rule`. `why` follows `fact` unless a variant has replaced it."""
        if variants := self.replacing(rule):
            return self.refuse_under(variants, fact)
        return IllegalMove(fact + why, rule.name, self.standing_of(rule))

    def refuse_under(self, variants: Sequence[Variant], fact: str) -> IllegalMove:
        said = " ".join(filter(None, (variant_help(variant, self) for variant in variants)))
        titles = listed(map(variant_title, variants))
        return IllegalMove(f"{fact.rstrip('.')}. {said}".strip(), titles, "changed")

    def in_force(self) -> list[RuleInForce]:
        """The rules as they stand: the variants, and then each rule that they have left."""
        found = [
            RuleInForce(
                "Variants, which come before any other rule",
                f"{variant_title(variant)}. {variant_help(variant, self)}".strip(),
                variant.standing,
                True,
            )
            for variant in self.variants
        ]
        for heading, rules in self.rulebook.items():
            for rule in rules:
                holds = not (self.replacing(rule) or (rule.when and not getattr(self, rule.when)))
                if holds and (text := rule.text(self)):
                    found.append(RuleInForce(heading, text, self.standing_of(rule), rule.basic))
        return found

    def __iter__(self) -> Iterator[tuple[str, Any]]:
        values = vars(getattr(self, "rules", self))
        return ((name, values[name]) for name in declared(type(self)).options)

    def model_dump(self, **settings: Any) -> dict[str, Any]:
        """The options as plain data."""
        return options_model(type(self)).model_construct(**dict(self)).model_dump(**settings)

    def model_copy(self, *, update: Mapping[str, Any] = {}) -> Self:
        """The same rules, with some options changed and not checked."""
        twin = object.__new__(type(self))
        vars(twin).update(self, **update)
        return twin

    def __eq__(self, other: object) -> bool:
        alike = isinstance(other, Rules) and game_class(self) is game_class(other)
        return alike and dict(self) == dict(other)  # type: ignore[call-overload]

    def __hash__(self) -> int:
        return hash((game_class(self), *self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in self)})"

    def __reduce__(self) -> tuple[Any, ...]:
        # A class that combines variants has no importable name.
        return _rebuilt, (self.variants or (game_class(self),), bool(self.variants), dict(self))

    def __deepcopy__(self, memo: object = None) -> Self:
        return self


def is_own(cls: type) -> bool:
    return cls.__module__.partition(".")[0] not in ("cardkit", "builtins")


def checked_options(
    cls: type[Rules], options: Mapping[str, Any], labels: Mapping[str, str] = {}
) -> dict[str, Any]:
    """Every option's value. An error calls one by its entry in `labels`, or else by its name."""
    for name in options.keys() - declared(cls).options.keys():
        raise unknown("option", name, [*declared(cls).options, "variants"])
    return dict(validated(options_model(cls), dict(options), "That rule cannot be set", labels))


def _own_method(variant: Variant, name: str) -> Callable[..., Any] | None:
    """The method, if the variant has it from elsewhere than its game."""
    for base in variant.__mro__:
        if "rulebook" in vars(base):
            break
        if name in vars(base):
            return getattr(base, name)  # type: ignore[no-any-return]
    return None


def names_used(variant: Variant, *methods: str) -> set[str]:
    """The attributes and globals that a variant's own methods name. With none given, all do."""
    found = [_own_method(variant, name) for name in methods or dir(variant)]
    codes = [m.__code__ for m in found if m is not None and hasattr(m, "__code__")]
    for code in codes:
        codes += [inner for inner in code.co_consts if hasattr(inner, "co_names")]
    return {name for code in codes for name in code.co_names}


def state_names(cls: type) -> set[str]:
    return {*declared(cls).state, *declared(cls).piles, "players", "seats"}


def _replaces(variant: Variant, name: str) -> bool:
    """Overriding a question or the ending replaces its rule. A step that calls super() adds."""
    if not _own_method(variant, name):
        return False
    adds = name in ("moves", "score_lines") or (_is_step(variant, name) and name != "finish")
    return not (adds and "super" in names_used(variant, name))


def _is_step(cls: type, name: str) -> bool:
    """Whether the game's own method of this name does something, and answers nothing."""
    usual = next(vars(base)[name] for base in cls.__mro__[::-1] if name in vars(base))
    return callable(usual) and str(annotations_of(usual).get("return", "")) == "None"


def variant_name(variant: type) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", variant.__name__).lower()


def variant_title(variant: Variant) -> str:
    return variant_name(variant).replace("_", " ").title()


def variant_help(variant: Variant, rules: Rules | None = None) -> str:
    """The first paragraph of its docstring, with the values of any {options} that it names."""
    values = {option.name: option.default for option in variant.options()} | dict(rules or {})
    return fill(" ".join((variant.__doc__ or "").strip().split("\n\n")[0].split()), values)


def changes_of(rules: Rules) -> str:
    """The variants and the changed options, in the form's words. Empty under the usual rules."""
    values = rules.changes()
    changed = [
        f"{option.label}: {shown(option.on_screen(values[option.name]))}"
        for option in rules.options()
        if option.name in values
    ]
    return "; ".join([*map(variant_title, rules.variants), *changed])


def game_class(rules: Rules) -> Any:
    """The class that the user wrote or combined, which frozen rules and engines extend."""
    return getattr(rules, "_game_class", type(rules))


@per_class
def combined(variants: tuple[Variant, ...]) -> type[Rules]:
    # Later variants override earlier ones, and one that extends another overrides it.
    bases = sorted(variants, key=lambda variant: len(variant.__mro__))[::-1]
    name = "".join(variant.__name__ for variant in variants)
    cls: type[Rules] = type(name, tuple(bases), {"variants": variants, "__module__": __name__})
    cls.reads_state = any(names_used(variant) & state_names(cls) for variant in variants)
    cls.varies_moves = any(_own_method(v, name) for v in variants for name in ("moves", "forbids"))
    return cls


@per_class
def _frozen_class(cls: type[Rules]) -> type[Rules]:
    def refuse(self: Rules, name: str, value: object) -> None:
        raise ValueError(f"A game's rules cannot be changed, so {name} cannot be set.")

    return type(cls.__name__, (cls,), {"__setattr__": refuse, "_game_class": cls})


def frozen(cls: type[Rules], values: Mapping[str, Any]) -> Rules:
    rules = object.__new__(_frozen_class(cls))
    vars(rules).update(values)
    return rules


def _rebuilt(classes: tuple[Variant, ...], combine: bool, values: dict[str, Any]) -> Rules:
    return frozen(combined(classes) if combine else classes[0], values)
