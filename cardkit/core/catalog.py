"""The games that are known, and what is known of each beside its rules."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import cleandoc
from typing import Any

from cardkit.core.bot import Bot
from cardkit.core.declarations import options_of
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError, unknown
from cardkit.core.rulebook import Rule, RuleInForce, in_force
from cardkit.core.rules import Rules, Variant, variant_name, variant_title
from cardkit.core.tracing import explained
from cardkit.core.words import fill, quoted

MOST_PLAYERS = 6


@dataclass(frozen=True, eq=False)
class GameSpec:
    """One game: its engine, its rules in words, its variants, and the bots that know it."""

    name: str
    title: str
    blurb: str
    credit: str  # empty for a user's own game
    players: range
    engine: type[Engine]
    rulebook: Mapping[str, Sequence[Rule]]  # under their headings
    variants: list[Variant] = field(default_factory=list)  # `load_code` adds to them
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # options, by a label
    greedy: Bot | None = None  # if there are rules of thumb
    casual: Bot | None = None  # if people overlook things in a way of this game's own
    random: Bot | None = None  # if chance alone cannot make a whole move
    search_iterations: int = 0  # the search bot's budget with two players; 0 if it cannot play
    caveat: str = ""  # what a reader of its playtests must know

    def option_names(self) -> set[str]:
        """Those of the game, and of all of its variants."""
        return {one.name for cls in (self.engine, *self.variants) for one in options_of(cls)}


GAMES: dict[str, GameSpec] = {}
# Running a notebook's cell again replaces its game, but games from before keep their spec.
_BY_ENGINE: dict[type[Engine], GameSpec] = {}


def register(spec: GameSpec) -> None:
    """Make a game known by its name."""
    GAMES[spec.name] = _BY_ENGINE[spec.engine] = spec


def find_game(name: object) -> GameSpec:
    """The game with this name or title, in any letter case."""
    for spec in GAMES.values():
        if isinstance(name, str) and name.strip().lower() in (spec.name, spec.title.lower()):
            return spec
    raise unknown("game", name, GAMES)


def spec_behind(cls: type) -> GameSpec | None:
    """That of the game which this class is, or extends."""
    return next((_BY_ENGINE[kind] for kind in cls.__mro__ if kind in _BY_ENGINE), None)


def spec_of(game: type[Engine]) -> GameSpec:
    """That of a game's class. For a user's game, it follows from the class."""
    if game not in _BY_ENGINE:
        _BY_ENGINE[game] = _own_spec(game)
    return _BY_ENGINE[game]


@explained
def rules_in_words(engine: Engine) -> list[RuleInForce]:
    """The rules that hold in this game, under its options and variants."""
    return in_force(engine, spec_of(engine.rules.game).rulebook)


def _own_spec(game: type[Engine]) -> GameSpec:
    title = variant_title(game)
    # A line that ends in mid-sentence goes on in the next.
    text = re.sub(r"(?<=[\w,;]) *\n(?=[a-z{])", " ", cleandoc(game.__doc__ or ""))
    lines = [line.strip() for line in text.splitlines() if line.strip()] or ["A game of your own."]
    rules = [Rule(f"line_{n}", title, "house", line, basic=True) for n, line in enumerate(lines, 1)]
    return GameSpec(
        name=variant_name(game),
        title=title,
        blurb=fill(lines[0], dict(Rules(game))),
        credit="",
        players=_players(game.player_counts),
        engine=game,
        rulebook={"The rules": rules},
        search_iterations=200,
    )


def _players(given: Any) -> range:
    counts = list(given) if isinstance(given, range | list | tuple) else [given]
    for first in range(1, MOST_PLAYERS + 1):
        run = range(first, min(first + len(counts), MOST_PLAYERS + 1))
        if run and counts == list(run):
            return run
    raise CardkitError(
        f"The number of players is from 1 to {MOST_PLAYERS}, or a range of those, not "
        f"{quoted(given)}."
    )


class Checks:
    """What is checked of a user's own rules. `cardkit.authoring` fills these in."""

    of_class: Callable[[type[Engine], type[Engine]], None]  # a class, and the one that it extends
    of_step: Callable[..., None]  # a deal or a move
    likely_mistakes: Callable[[Rules, int], list[str]]
