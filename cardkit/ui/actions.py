"""What a browser may ask of a page: its `do_` methods, with arguments of the declared types.

A button's `data-arg` fills the positional parameters, split at colons. A form's fields fill the
keyword-only ones, and a parameter named `form` gets them all.
"""

from collections.abc import Callable, Mapping
from functools import cache
from inspect import Parameter, Signature, signature
from typing import Any, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

Form = Mapping[str, Any]
Method = TypeVar("Method", bound=Callable[..., Any])


class BadAction(Exception):
    """No button of this page sends that."""


class File(NamedTuple):
    """An action that returns one has the browser download it, or print it."""

    name: str
    data: bytes
    printed: bool = False


def perishable(method: Method) -> Method:
    """Marks an action that means something only in the position where it was tapped."""
    vars(method)["perishable"] = True
    return method


def is_perishable(page: object, action: str) -> bool:
    return hasattr(getattr(page, f"do_{action}", None), "perishable")


@cache
def _declared(method: Callable[..., Any]) -> tuple[Signature, dict[str, TypeAdapter[Any]]]:
    _, *parameters = signature(method).parameters.values()
    return Signature(parameters), {one.name: TypeAdapter(one.annotation) for one in parameters}


def bound(page: object, action: str, arg: str, form: Form) -> Callable[[], File | None]:
    """The action, ready to be called."""
    method = getattr(type(page), f"do_{action}", None)
    if method is None:
        raise BadAction(f"{type(page).__name__} has no action {action[:40]!r}.")
    declared, types = _declared(method)
    named = [one.name for one in declared.parameters.values() if one.kind is Parameter.KEYWORD_ONLY]
    fields = {**form, "form": form}
    try:
        given = declared.bind(
            *(arg.split(":", len(types) - len(named) - 1) if arg else ()),
            **{name: fields[name] for name in named if name in fields},
        )
        checked = {name: types[name].validate_python(v) for name, v in given.arguments.items()}
    except (TypeError, ValidationError) as error:
        raise BadAction(f"The action {action!r} takes {declared}.") from error
    return lambda: method(page, **checked)
