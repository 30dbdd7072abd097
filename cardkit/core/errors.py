"""The errors that a user can cause, and the checks on input that raise them."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from cardkit.core.words import listed, quoted

Model = TypeVar("Model", bound=BaseModel)
# What a value should have been, by the name of pydantic's complaint.
_WANTED = {
    **dict.fromkeys(["int_type", "int_parsing", "int_from_float"], "a whole number"),
    **dict.fromkeys(["float_type", "float_parsing"], "a number"),
    **dict.fromkeys(["bool_type", "bool_parsing"], "on or off"),
    **dict.fromkeys(["list_type", "tuple_type"], "a list"),
    **dict.fromkeys(["dict_type", "model_type"], "a group of named parts"),
    "string_type": "text",
    "greater_than_equal": "{ge:,} or more",
    "less_than_equal": "{le:,} or less",
    "string_too_long": "{max_length:,} characters long at most",
    "too_long": "a list of {max_length:,} at most",
    "too_short": "a list of {min_length:,} at least",
}


class CardkitError(Exception):
    """Something was asked that cannot be done. Nothing has changed."""


class IllegalMove(CardkitError):
    """A move was refused.

    `reason` says why. `rule` is the name of the rule that it breaks, and `rule_id` a word for that
    rule which never changes. `standing` is the rule's source, such as "printed" or "changed".
    """

    def __init__(self, reason: str, rule: str = "", standing: str = "", rule_id: str = "") -> None:
        super().__init__(reason, rule, standing, rule_id)
        self.reason, self.rule, self.standing, self.rule_id = reason, rule, standing, rule_id

    def __str__(self) -> str:
        if not self.rule:
            return self.reason
        return f"{self.reason} Rule ({self.standing}): {self.rule}."


class RulesError(CardkitError):
    """A mistake in a user's own code. `place` is their method and line, once that is known."""

    def __init__(self, message: str, place: str = "") -> None:
        super().__init__(f"In {place}: {message}" if place else message)
        self.place = place

    @classmethod
    def told(cls, message: str) -> "RulesError":
        """One whose message has the place in it already."""
        error = cls(message)
        error.place = "told"
        return error

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows, in place of cardkit's frames."""
        return [str(self)]


def unknown(what: str, name: object, known: Iterable[str]) -> CardkitError:
    """The error for a name that is not one of `known`, with the nearest that is."""
    names = list(known)
    message = f"There is no {what} called {quoted(name)}."
    for nearest in get_close_matches(str(name)[:80].lower(), names, n=1):
        message += f" Did you mean '{nearest}'?"
    return CardkitError(f"{message} Choose from {listed(names, 'or')}." if names else message)


def whole_number(value: object, what: str, low: int, high: int) -> int:
    """`value` as an int. NumPy's integers pass; True and 2.5 do not."""
    if not isinstance(value, bool) and hasattr(value, "__index__"):
        number: int = value.__index__()
        if low <= number <= high:
            return number
    raise CardkitError(
        f"{what} must be a whole number from {low:,} to {high:,}, not {_described(value)}."
    )


def short_text(value: object, what: str, longest: int) -> str:
    if not isinstance(value, str):
        raise CardkitError(f"{what} must be text, not {quoted(value)}.")
    if len(value) > longest:
        raise CardkitError(f"{what} may be {longest:,} characters long, not {len(value):,}.")
    # Half an emoji, as a cut-off paste leaves, could not be saved.
    return value.encode(errors="replace").decode().strip()


def validated(model: type[Model], data: object, what: str, labels: Mapping[str, str] = {}) -> Model:
    """`data` as a `model`, or an error that names the wrong part, by its label if it has one."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        parts = [
            f"entry {part + 1}" if isinstance(part, int) else labels.get(part, part[:40])
            for part in reversed(problem["loc"])
        ]
        raise CardkitError(f"{what}: {' of '.join(parts) or 'it'} {_fault(problem)}.") from None


def _fault(problem: Mapping[str, Any]) -> str:
    if (kind := problem["type"]) in ("missing", "extra_forbidden"):
        return "is missing" if kind == "missing" else "does not belong in it"
    wanted = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    if kind in _WANTED:
        wanted = f"it should be {_WANTED[kind].format(**problem.get('ctx', {}))}"
    return f"is {_described(problem['input'])}, but {wanted[0].lower()}{wanted[1:]}"


def _described(value: object) -> str:
    if isinstance(value, str | list | tuple) and not value:
        return "empty"
    if isinstance(value, list | tuple):
        return f"a list of {len(value):,}"
    return "a group of named parts" if isinstance(value, dict) else quoted(value)
