"""A game's rules in words. Help, refusals, the printed page and the docs all come from these."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from cardkit.core.declarations import F, Source
from cardkit.core.errors import IllegalMove
from cardkit.core.rules import (
    Rules,
    Variant,
    variant_help,
    variant_name,
    variant_source,
    variant_title,
)
from cardkit.core.words import fill, listed

if TYPE_CHECKING:
    from cardkit.core.engine import Engine

# A sentence with {options} in it; or an option, and a sentence for each of its values; or a
# function that is given an engine.
Sentence = str | tuple[str, Mapping[Any, str]] | Callable[[Any], str]


class Rule:
    """One rule: an `id` for programs, a `name` and some sentences for people, and its source.

    As a decorator it marks a question that decides it. A variant that overrides that question
    replaces the rule, unless its sentences are `computed` from the answers. A rule holds only
    while the option `when` is on. The `basic` ones are those that teach the game.
    """

    def __init__(
        self,
        id: str,
        name: str,
        source: Source,
        *sentences: Sentence,
        options: tuple[str, ...] = (),  # those that it depends on, but that no sentence names
        methods: tuple[str, ...] = (),  # inherited ones, which cannot be decorated
        when: str = "",
        basic: bool = False,
        computed: bool = False,
    ) -> None:
        self.id, self.name, self.source, self.sentences = id, name, source, sentences
        self.when, self.basic, self.computed = when, basic, computed
        self.methods = list(methods)
        named = [one[0] for one in sentences if isinstance(one, tuple)]
        texts = " ".join(str(one) for one in sentences if not callable(one))
        self.options = tuple(dict.fromkeys([*re.findall(r"{(\w+)", texts), *named, *options]))

    def __call__(self, method: F) -> F:
        self.methods.append(method.__name__)
        return method

    def text(self, engine: "Engine") -> str:
        """Its sentences under this engine's options."""
        values, said = dict(engine.rules), []
        for one in self.sentences:
            if isinstance(one, tuple):
                option, by_value = one
                one = by_value.get(values[option], by_value.get(..., ""))
            said.append(one(engine) if callable(one) else fill(one, values))
        return " ".join(filter(None, said))

    def replaced_by(self, rules: Rules) -> list[Variant]:
        """The variants under which its words may be false."""
        deciding = [] if self.computed else rules.overriding(*self.methods)
        return [
            variant
            for variant in rules.variants
            if variant in deciding or {self.id, self.name} & overruled_by(variant)
        ]

    def source_under(self, rules: Rules) -> str:
        """Its source, or "changed" if an option or a house rule has altered it."""
        deciding = rules.overriding(*self.methods)
        by_house_rule = any(variant_source(variant) == "house" for variant in deciding)
        by_option = not rules.changes().keys().isdisjoint(self.options)
        if self.source != "house" and (by_house_rule or by_option or self.replaced_by(rules)):
            return "changed"
        return self.source

    def broken(self, fact: str, advice: str = "") -> "Breach":
        """A move breaks it. The `fact` holds under any variant, and the `advice` may not."""
        return Breach(self, fact, advice)


def overruled_by(variant: Variant) -> set[str]:
    """The ids or names in its `replaces`. One alone need not be in a tuple."""
    return {variant.replaces} if isinstance(variant.replaces, str) else set(variant.replaces)


class Breach(NamedTuple):
    """How a move breaks a rule."""

    rule: Rule
    fact: str
    advice: str

    def refusal(self, rules: Rules) -> IllegalMove:
        """The error that tells a player of it."""
        rule = self.rule
        if variants := rule.replaced_by(rules):
            return refusal_under(rules, variants, self.fact)
        reason = f"{self.fact} {self.advice}".strip()
        return IllegalMove(reason, rule.name, rule.source_under(rules), rule.id)


def refusal_under(rules: Rules, variants: Sequence[Variant], fact: str) -> IllegalMove:
    """A refusal that quotes these variants, in place of a rule of the game's."""
    said = [fact, *(variant_help(variant, rules) for variant in variants)]
    titles, ids = listed(map(variant_title, variants)), " ".join(map(variant_name, variants))
    return IllegalMove(" ".join(filter(None, said)), titles, "changed", ids)


class RuleInForce(NamedTuple):
    heading: str
    text: str
    source: str
    basic: bool


def in_force(engine: "Engine", rulebook: Mapping[str, Sequence[Rule]]) -> list[RuleInForce]:
    """The rules as they stand: the variants, and then each rule that they have left."""
    rules, found = engine.rules, []
    for variant in rules.variants:
        text = f"{variant_title(variant)}. {variant_help(variant, rules)}".strip()
        heading = "Variants, which come before any other rule"
        found.append(RuleInForce(heading, text, variant_source(variant), True))
    for heading, section in rulebook.items():
        for rule in section:
            applies = not rule.when or getattr(engine, rule.when)
            if applies and not rule.replaced_by(rules) and (text := rule.text(engine)):
                found.append(RuleInForce(heading, text, rule.source_under(rules), rule.basic))
    return found
