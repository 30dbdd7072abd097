"""Checks on a user's class, before a game is dealt from it. A mistake is an error."""

from collections.abc import Iterable
from difflib import get_close_matches
from inspect import isfunction

from cardkit.core.declarations import OWNER, SETTINGS, Option, StateSpec, declared
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError, RulesError
from cardkit.core.machinery import GIVEN, HIDDEN, methods_of
from cardkit.core.rules import Rules
from cardkit.core.tracing import error_in, is_own, mentions, signature_of
from cardkit.core.words import quoted

# The keywords of new_game, playtest and the rest, and of a rule file.
KEYWORDS = (
    "game", "games", "players", "seed", "position", "names", "variants", "bots", "workers",
    "progress", "metrics", "skill", "move_limit", "grid", "goal", "rule_sets", "version", "path",
    "paper", "only", "font",
)  # fmt: skip
_CURES = {
    "players": "Write player_counts = (2, 3).",
    "options": "Write each option as in hand_size = cardkit.option(5).",
}


def check_class(cls: type[Engine], base: type[Engine]) -> None:
    """Check what a game adds to `Engine`, or what a variant adds to its game."""
    for part in cls.__mro__:
        if is_own(part) and part not in base.__mro__:
            _check_names(cls, part, base)
            _check_spelling(cls, part, base)
    for name in methods_of(base):
        _check_arguments(cls, name, base)


def _check_names(cls: type[Engine], part: type, base: type[Engine]) -> None:
    """No declaration may hide a member of an engine, of its rules or of a view."""
    usual, taken = declared(base), {*GIVEN, *dir(base), *_CURES, "seat"}
    for pile in declared(cls).piles.values():
        taken.add(pile.size_name)
        if pile.seen_by is OWNER and pile.own_name != pile.name:
            taken.add(pile.own_name)
    ours = next(one for one in base.__mro__ if not is_own(one))
    for name in vars(part).keys() - {"_declarations"}:
        if name[0] == "_" and name[1] != "_" and name in {*dir(ours), *HIDDEN}:
            raise CardkitError(f"{cls.__name__} has {name}, a name that cardkit uses. Rename it.")
    for name, one in vars(part).get("_declarations", {}).items():
        if name in usual.options:
            text = f"{cls.__name__} sets the option {name}. Give it to new_game as a keyword."
            raise CardkitError(text)
        if isinstance(one, Option) and name in (*KEYWORDS, *dir(Rules), *usual.piles, *taken):
            raise CardkitError(f"An option cannot be called {quoted(name)}. Choose another name.")
        if name in taken and not (isinstance(one, StateSpec) and name in usual.state):
            cure = _CURES.get(name, "Choose another name.")
            raise CardkitError(f"{cls.__name__} declares {name}, a name that cardkit uses. {cure}")


def _check_spelling(cls: type[Engine], part: type, base: type[Engine]) -> None:
    """A name that just misses one of cardkit's, and that nothing uses, was meant to be that one."""
    for name, value in vars(part).items():
        if name[0] == "_" or hasattr(base, name) or name in declared(cls).piles:
            continue
        known = methods_of(base) if callable(value) else [*SETTINGS, "keeps_score", "teams"]
        meant = _nearest(name, (one for one in known if one not in vars(part)))
        if meant and not mentions(cls, name):
            text = (
                f"cardkit never uses {name}. Did you mean {meant}? If not, start its name with _."
            )
            if callable(value):
                raise error_in(cls, text, name)
            raise RulesError(text, f"the class {part.__name__}")


def _nearest(name: str, known: Iterable[str]) -> str | None:
    names = list(known)
    jumbled = [one for one in names if sorted(one) == sorted(name)]
    return next(iter(jumbled or get_close_matches(name.lower(), names, 1, cutoff=0.8)), None)


def _check_arguments(cls: type[Engine], name: str, base: type[Engine]) -> None:
    """A method that is overridden must take what the usual one is given."""
    usual, own = getattr(base, name), getattr(cls, name)
    if own is usual or not (isfunction(usual) and isfunction(own)):
        return
    parameters = signature_of(usual).parameters.values()
    positional = [one for one in parameters if one.kind < one.VAR_POSITIONAL]
    wanted = [one.name for one in positional if one.default is one.empty]
    try:
        signature_of(own).bind(*wanted)
    except TypeError:
        text = (
            f"cardkit calls it as {name}({', '.join(wanted)}). Give it those arguments, or "
            "another name."
        )
        raise error_in(cls, text, name) from None
