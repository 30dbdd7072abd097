"""A game's rules in words. Help, refusals, the printed page and the docs all come from these."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from cardkit.core.declarations import Standing
from cardkit.core.words import fill

F = TypeVar("F", bound=Callable[..., Any])
# A sentence with {options} in it; or an option, and a sentence for its values; or a function.
Part = str | tuple[str, Mapping[Any, str]] | Callable[[Any], str]


class Rule:
    """One rule. As a decorator it marks a method that carries it out.

    A variant that replaces that method replaces the rule's words, unless they are `computed`
    from the method. A rule holds only while the option `when` is on, and `basic` ones teach it.
    """

    def __init__(
        self,
        name: str,
        standing: Standing,
        *parts: Part,
        options: tuple[str, ...] = (),
        methods: tuple[str, ...] = (),  # inherited ones, which cannot be decorated
        when: str = "",
        basic: bool = False,
        computed: bool = False,
    ) -> None:
        self.name, self.standing, self.parts = name, standing, parts
        self.when, self.basic, self.computed = when, basic, computed
        self.methods = list(methods)
        named = [part[0] for part in parts if isinstance(part, tuple)]
        texts = " ".join(str(part) for part in parts if not callable(part))
        self.options = tuple(dict.fromkeys([*re.findall(r"{(\w+)", texts), *named, *options]))

    def __call__(self, method: F) -> F:
        self.methods.append(method.__name__)
        return method

    def text(self, rules: Any) -> str:
        values, said = dict(rules), []
        for part in self.parts:
            if isinstance(part, tuple):
                part = part[1].get(values[part[0]], part[1].get(..., ""))
            said.append(part(rules) if callable(part) else fill(part, values))
        return " ".join(filter(None, said))


class RuleInForce(NamedTuple):
    heading: str
    text: str
    standing: str
    basic: bool
