"""Small games of a user's own: one class, and the box that is made from it."""

import re
from inspect import cleandoc
from typing import Any, Literal, TypeVar

from pydantic import create_model

from cardkit.core.box import BOXES, Box, register
from cardkit.core.chance import Chance
from cardkit.core.errors import CardkitError
from cardkit.core.paper import Face
from cardkit.core.rules import Rule, option, variant_name
from cardkit.core.state import Names, winning
from cardkit.core.words import listed, quoted, shown
from cardkit.games.small.engine import GreedySmall, Small, SmallRules, SmallView
from cardkit.games.small.game import SmallGame

G = TypeVar("G", bound=type[SmallGame])
SEATS = range(2, 7)
LARGEST = 1_000
KEYWORDS = (
    "game", "games", "players", "seed", "position", "names", "variants", "bots", "workers",
    "progress", "metrics", "skill", "move_limit", "grid", "goal", "rule_sets", "version", "path",
    "paper", "only", "font",
)  # fmt: skip
_MADE: dict[type[SmallGame], Box] = {}


def add_game(game: G) -> G:
    """Make a `SmallGame` known by its class's name in snake case. It works as a decorator."""
    if not (isinstance(game, type) and issubclass(game, SmallGame)):
        raise CardkitError(f"add_game takes a subclass of cardkit.SmallGame, not {quoted(game)}.")
    needed = ("deck", "set_up", "moves", "play")
    if lacking := [name for name in needed if getattr(game, name) is getattr(SmallGame, name)]:
        raise CardkitError(f"{game.__name__} needs {listed(f'{name}()' for name in lacking)}.")
    register(box_for(game))
    return game


def box_for(game: type[SmallGame]) -> Box:
    if game not in _MADE:
        _MADE[game] = _box(game)
        register(_MADE[game])
    return _MADE[game]


def _box(game: type[SmallGame]) -> Box:
    name = variant_name(game)
    if name in BOXES and BOXES[name].engine is not Small:
        raise CardkitError(f"cardkit has a game called '{name}' already. Rename your class.")
    rules = create_model(f"{game.__name__}Rules", __base__=SmallRules, **_fields(game))
    rules.game = game
    title = name.replace("_", " ").title()
    lines = [line.strip() for line in cleandoc(game.__doc__ or "").splitlines() if line.strip()]
    lines = lines or ["A game of your own."]
    return Box(
        name=name,
        title=title,
        blurb=lines[0],
        credit="",
        players=_players(game),
        rules=rules,
        rulebook=[Rule(title, "house", line) for line in lines],
        engine=Small,
        greedy=GreedySmall(),
        narrate=_narrate,
        ending=lambda view, names: f"{winning(view, names)}.",
        how_to_play=lambda rules: lines,
        faces=_faces,
        summary=lambda rules, players: [
            ("The rules", [f"For {listed(_players(game), 'or')} players.", *lines]),
            ("Options", [f"{option}: {shown(value)}" for option, value in rules]),
        ],
        metrics=(),
        tally=lambda state: {},
        search_iterations=40,
    )


def _players(game: type[SmallGame]) -> range:
    given: Any = game.players
    counts = list(given) if isinstance(given, range | list | tuple) else [given]
    for first in SEATS:
        if counts == list(run := SEATS[first - SEATS[0] :][: max(1, len(counts))]):
            return run
    raise CardkitError(f"players is a number from 2 to 6, or a range of them, not {quoted(given)}.")


def _fields(game: type[SmallGame]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, default in game.options.items():
        taken = name in KEYWORDS or hasattr(SmallRules, str(name))
        if taken or not re.fullmatch(r"[a-z][a-z0-9_]*", str(name)):
            raise CardkitError(f"An option cannot be called {quoted(name)}. Choose another name.")
        label, limits, kind = name.replace("_", " ").capitalize(), {}, type(default)
        if kind is int:
            limits = {"ge": 0 if default >= 0 else -LARGEST, "le": max(LARGEST, default)}
        elif kind is tuple and default and all(re.fullmatch(r"[a-z_]+", str(w)) for w in default):
            kind, default = Literal[default], default[0]  # type: ignore[assignment]
        elif kind is not bool:
            raise CardkitError(
                f"The option {name} is {quoted(default)}. Give a whole number, True or False, or "
                "a tuple of words in small letters."
            )
        fields[name] = kind, option(default, label, "house", "", **limits)
    return fields


def _narrate(before: SmallView, seat: int, move: str, after: SmallView, names: Names) -> str:
    return f"{names[seat]}: {move}. {after.news}".strip()


def _faces(rules: SmallRules, players: int) -> list[Face]:
    cards = map(str, rules.game(rules, players, Chance(0)).deck())
    return [Face(card, corner=card if len(card) < 4 else "") for card in cards]
