"""Small pieces of English, and of the notation that people type."""

import re
import reprlib
from collections.abc import Iterable, Mapping
from typing import Any

# A suit that is copied from a page may bring U+FE0E or U+FE0F along.
_TYPED = str.maketrans("−–♠♥♦♣", "--shdc", "\ufe0e\ufe0f")
_short = reprlib.Repr()
_short.maxstring = _short.maxother = 60


def plain(text: str) -> str:
    """Typed notation in lower case, with single spaces and ASCII signs and suits."""
    return " ".join(text.lower().translate(_TYPED).split())


def quoted(value: object) -> str:
    """A user's value, short enough to repeat in a message."""
    if isinstance(value, int) and value.bit_length() > 256:
        return "a number that long"
    return _short.repr(value)


def listed(things: Iterable[object], joint: str = "and") -> str:
    words = [written(thing) for thing in things]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joint} {words[-1]}"


def written(value: object) -> str:
    """A value as text. A fraction gets two decimals at most, unless that would make it 0."""
    if not isinstance(value, float):
        return str(value)
    return f"{value:.2g}" if abs(value) < 0.1 else f"{value:.2f}".rstrip("0").rstrip(".")


def counted(number: float, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{written(number)} {noun}s"


def points(standing: float) -> str:
    return counted(standing, "point").replace("-", "−")


def cards_left(standing: int) -> str:
    return f"{counted(-standing, 'card')} left"


def shown(value: object) -> str:
    """An option's value as a form shows it."""
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple | list):
        return ", ".join(getattr(item, "__name__", str(item)) for item in value) or "none"
    return written(value).replace("_", " ")


def option_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def fill(text: str, values: Mapping[str, object]) -> str:
    """Put values in for {name}, and "3 cards" for {name:card}. Other braces stay as they are."""

    def value(found: re.Match[str]) -> str:
        if found[1] not in values:
            return found[0]
        given: Any = values[found[1]]
        if isinstance(given, int | float) and found[2]:
            return counted(given, found[2])
        return listed(given) if type(given) in (tuple, list) else written(given)

    return re.sub(r"{(\w+)(?::([\w ]+))?}", value, text)
