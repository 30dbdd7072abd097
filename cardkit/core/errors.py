"""The errors that a user can cause, and the checks on input that raise them."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from cardkit.core.words import listed, quoted

Model = TypeVar("Model", bound=BaseModel)


class CardkitError(Exception):
    """Something was asked that cannot be done. Nothing has changed."""


class IllegalMove(CardkitError):
    """A move was refused: `reason` says why, `rule` names the rule, `standing` its source."""

    def __init__(self, reason: str, rule: str = "", standing: str = "") -> None:
        super().__init__(reason, rule, standing)
        self.reason, self.rule, self.standing = reason, rule, standing

    def __str__(self) -> str:
        if not self.rule:
            return self.reason
        return f"{self.reason} Rule ({self.standing}): {self.rule}."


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
    raise CardkitError(f"{what} must be a whole number from {low} to {high}, not {quoted(value)}.")


def short_text(value: object, what: str, longest: int) -> str:
    if not isinstance(value, str):
        raise CardkitError(f"{what} must be text, not {quoted(value)}.")
    if len(value) > longest:
        raise CardkitError(f"{what} may be {longest:,} characters long, not {len(value):,}.")
    # Half an emoji, as a cut-off paste leaves, could not be saved.
    return value.encode(errors="replace").decode().strip()


def validated(model: type[Model], data: object, what: str) -> Model:
    """`data` as a `model`, or an error that says in plain words which part is wrong."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        problem = error.errors()[0]
        where = " > ".join(str(part)[:40] for part in problem["loc"])
        if problem["type"] == "missing":
            cause = f"'{where}' is missing"
        elif problem["type"] == "extra_forbidden":
            cause = f"'{where}' does not belong in it"
        elif problem["type"] == "model_type":
            cause = f"{where or 'it'} should have named parts, not be {quoted(problem['input'])}"
        else:
            text = problem["msg"].removeprefix("Value error, ").replace("Input should", "it should")
            text = text.replace("Tuple", "the list").replace("tuple", "list")
            text = text.replace(" after validation", "").partition(", unable to")[0]
            cause = f"{where} is {quoted(problem['input'])}, but {text[0].lower()}{text[1:]}"
        raise CardkitError(f"{what}: {cause}.") from None
