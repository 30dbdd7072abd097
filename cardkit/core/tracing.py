"""Telling a mistake in a user's rules by its method and line, with the cure.

This is the only module that looks into users' code, and it does so only to locate errors.
"""

import dis
import inspect
import linecache
import re
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from functools import wraps
from pathlib import Path
from traceback import walk_stack, walk_tb
from types import CodeType, FunctionType
from typing import ParamSpec, TypeVar

from cardkit.core.errors import CardkitError, RulesError
from cardkit.core.words import listed

if sys.version_info >= (3, 14):
    from annotationlib import Format

P = ParamSpec("P")
T = TypeVar("T")
_LIBRARIES = (
    str(Path(__file__).parents[1]),
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
    "<frozen",
)
# By the error and its line, as `described` gives them.
_CURES = {
    r"ValueError: list.remove": "That card is not in that pile.",
    r"item assignment\n.*scores\[": "Use self.score(seat, points).",
    r"TypeError: .*\n.*self\.deal\(": "Write self.deal(source, target, count).",
    r"between instances of .*'Card'": "Compare one of the card's fields, such as card.rank.",
    r"IndexError: pop from empty": "That pile is empty. Test it first.",
    r"'Move' object has no attribute '(split|startswith)'": "Use move.verb and move.card.",
    r"RecursionError": "It calls itself for ever. For the usual rule, call super(), not self.",
}


def is_own(cls: type) -> bool:
    """Whether a user wrote this class."""
    return cls.__module__.partition(".")[0] not in ("cardkit", "builtins")


def signature_of(function: Callable[..., object]) -> inspect.Signature:
    """A function's parameters, even if its annotations name what only a type checker imports."""
    if sys.version_info >= (3, 14):
        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def _is_users(code: CodeType) -> bool:
    # A compiled library's frames have no folder.
    return not (code.co_filename.startswith(_LIBRARIES) or code.co_filename.endswith(".pyx"))


def _methods(cls: type) -> Iterator[tuple[str, FunctionType]]:
    """Those that a user wrote, the last to override first."""
    for base in filter(is_own, cls.__mro__):
        for name, value in vars(base).items():
            function = value.fget if isinstance(value, property) else value
            if isinstance(function, FunctionType):
                yield name, inspect.unwrap(function)


def _place(code: CodeType, line: int) -> str:
    place, file = f"line {line}", Path(code.co_filename)
    if file.suffix == ".py" and not file.stem.isdigit():  # A notebook's cell has a number.
        place += f" of {file.name}"
    parts = [part for part in code.co_qualname.split(".") if part[0] != "<"]
    if parts and code.co_flags & inspect.CO_NEWLOCALS:
        return f"{'.'.join(parts[-2:])}(), {place}"
    return place


def mentions(cls: type, name: str) -> list[str]:
    """Where a user's other methods use this name. Those that set it come first."""
    setting: list[str] = []
    reading: list[str] = []
    codes = [function.__code__ for own, function in _methods(cls) if own != name]
    while codes:
        code = codes.pop(0)
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
        for step in dis.get_instructions(code):
            if step.argval == name and step.positions:
                found = setting if step.opname == "STORE_ATTR" else reading
                found.append(_place(code, step.positions.lineno or 0))
    return setting + reading


def error_in(cls: type, text: str, *methods: str) -> RulesError:
    """An error in the first of these methods that the user wrote."""
    for wanted in methods:
        for name, function in _methods(cls):
            if name == wanted:
                return RulesError(text, _place(function.__code__, function.__code__.co_firstlineno))
    return RulesError(text, f"{methods[0]}()")


def error_at(cls: type, text: str, name: str) -> RulesError:
    """An error where the user's methods set or use this name."""
    for place in mentions(cls, name):
        return RulesError(text, place)
    for part in filter(is_own, cls.__mro__):
        if name in {*vars(part), *vars(part).get("_declarations", ())}:
            return RulesError(text, f"the class {part.__name__}")
    return error_in(cls, text, "play", "set_up")


def error_here(text: str) -> RulesError:
    """An error at the user's line that is being run, such as a declaration."""
    for frame, line in walk_stack(inspect.currentframe()):
        if _is_users(frame.f_code):
            return RulesError(text, _place(frame.f_code, line))
    return RulesError(text)


def answered(engine: object, method: str, answer: T | None) -> T:
    """What a user's method gave, or an error if that was nothing."""
    if answer is None:
        raise error_in(type(engine), "It gives nothing. Is a return missing?", method)
    return answer


def _is_engine(thing: object) -> bool:
    return hasattr(type(thing), "_declarations")


def described(error: Exception, rules_only: bool = False) -> str:
    """An error, at the last line of the user's own code that it came through, and any cure.

    With `rules_only`, it is empty unless that code was a game's or a variant's.
    """
    if isinstance(error, RulesError) and error.place:
        return str(error)
    what = str(error) if isinstance(error, CardkitError) else f"{type(error).__name__}: {error}"
    last, in_rules = None, not rules_only
    for frame, number in walk_tb(error.__traceback__):
        code = frame.f_code
        own = _is_users(code)
        first_argument = code.co_varnames[0] if own and code.co_argcount else "self"
        in_rules = in_rules or _is_engine(frame.f_locals.get(first_argument))
        if in_rules and own:
            last = code, number
    if last is None:
        return _after_an_answer(error, what) or ("" if rules_only else what)
    place = _place(*last)
    if line := linecache.getline(last[0].co_filename, last[1]).strip():
        place += f", at “{line}”"
    return f"In {place}: {what.rstrip('.')}. {' '.join(_cures(error, what, line))}".strip()


def _after_an_answer(error: Exception, what: str) -> str:
    """For an error in cardkit's own lines, which a wrong answer of a user's method may cause."""
    frames = [frame for frame, _ in walk_tb(error.__traceback__)]
    if not isinstance(error, TypeError | AttributeError | ValueError):
        return ""
    if any(_is_users(frame.f_code) for frame in frames):  # such as a bot's
        return ""
    for frame in reversed(frames):
        for engine in filter(_is_engine, frame.f_locals.values()):
            if methods := listed((f"{name}()" for name, _ in _methods(type(engine))), "or"):
                return f"{what.rstrip('.')}. Check what your {methods} gives. Is a return missing?"
    return ""


def _cures(error: Exception, what: str, line: str) -> Sequence[str]:
    if isinstance(error, AttributeError) and _is_engine(error.obj) and error.name:
        near = get_close_matches(error.name, dir(error.obj), 1, 0.8)
        return [
            f"Declare it in the class's body, as {error.name} = cardkit.Pile() or with a first "
            "value.",
            *(f"Or did you mean {name}?" for name in near),
        ]
    return [cure for sign, cure in _CURES.items() if re.search(sign, f"{what}\n{line}")]


def explained(function: Callable[P, T]) -> Callable[P, T]:
    """A decorator. An error in a user's rules becomes a RulesError of one sentence."""

    @wraps(function)
    def run(*args: P.args, **keywords: P.kwargs) -> T:
        try:
            return function(*args, **keywords)
        except Exception as error:
            meant = isinstance(error, CardkitError) and not isinstance(error, RulesError)
            if meant or not (told := described(error, rules_only=True)):
                raise
        raise RulesError.told(told)  # out here, so that the long traceback is not chained to it

    return run
