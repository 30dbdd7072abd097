"""Players' names: each can be seen, and no two at a table look alike."""

import re
import unicodedata
from collections.abc import Sequence

from cardkit.core.errors import CardkitError, short_text
from cardkit.core.words import quoted

MAX_NAME = 24
# Joiners, variation selectors and tags have no shape, but emoji and some scripts need them.
_SHAPERS = re.compile(
    "[\u034f\u17b4\u17b5\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0020-\U000e01ef]"
)
# Hangul's fillers and Braille's blank look like a space, but do not count as one.
_BLANKS = re.compile("[\u115f\u1160\u2800\u3164\uffa0]")


def appearance(name: str) -> str:
    """The same text for names that look the same."""
    return " ".join(unicodedata.normalize("NFKC", _SHAPERS.sub("", _tidy(name))).split())


def _tidy(name: str) -> str:
    seen = (c for c in name if unicodedata.category(c) != "Cf" or _SHAPERS.match(c))
    return unicodedata.normalize("NFC", " ".join(_BLANKS.sub(" ", "".join(seen)).split()))


def checked_name(typed: str) -> str:
    """A name without its invisible characters. Empty if it has no others."""
    name = _tidy(short_text(typed, "A name", MAX_NAME))
    if any(unicodedata.category(letter) == "Cc" for letter in name):
        raise CardkitError(f"The name {quoted(name)} holds a control character.")
    return name[:MAX_NAME].strip() if appearance(name) else ""


def checked_names(names: Sequence[str], players: int) -> tuple[str, ...]:
    if not isinstance(names, list | tuple) or len(names) != players:
        raise CardkitError(f"Give a list of {players} names, one for each seat.")
    tidy = [checked_name(name) for name in names]
    for seat, name in enumerate(tidy):
        if name and appearance(name) in map(appearance, tidy[:seat]):
            raise CardkitError(f"Two players are called {quoted(name)}. Add an initial to one.")
    return distinct(tidy)


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """A name for every seat. A blank becomes "Player 2", and a second Sam "Sam (2)"."""
    tidy = [checked_name(name) for name in names]
    given, chosen = set(map(appearance, tidy)), {}
    for seat, own in enumerate(tidy):
        name = wanted = own or f"Player {seat + 1}"
        count = 1
        while appearance(name) in chosen or (name != own and appearance(name) in given):
            count += 1
            name = f"{wanted[: MAX_NAME - 4].strip()} ({count})"
        chosen[appearance(name)] = name
    return tuple(chosen.values())
