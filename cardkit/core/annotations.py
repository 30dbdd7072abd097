"""Reading a user's annotations, which may name what is imported only for a type checker."""

import inspect
import sys
from collections.abc import Callable
from typing import Any

if sys.version_info >= (3, 14):
    from annotationlib import Format, get_annotations


def annotations_of(thing: Any) -> dict[str, Any]:
    """A class's or a function's own annotations. A name that is not defined raises no error."""
    if sys.version_info >= (3, 14):
        return get_annotations(thing, format=Format.FORWARDREF)
    return inspect.get_annotations(thing)


def signature_of(function: Callable[..., Any]) -> inspect.Signature:
    """A function's parameters. A name that is not defined raises no error."""
    if sys.version_info >= (3, 14):
        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)
