"""Games of a user's own: one class, and the box that is made from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from inspect import cleandoc, isfunction
from math import nan
from typing import Any, TypeVar

from cardkit.bots.simple import GreedyForAny
from cardkit.core.annotations import signature_of
from cardkit.core.box import BOXES, Box, register
from cardkit.core.cards import Face, checked_face
from cardkit.core.declarations import MACHINERY, OWNER, Option, StateSpec, declared, option
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError
from cardkit.core.events import Event
from cardkit.core.game import scores_of
from cardkit.core.metric import Metric
from cardkit.core.rulebook import Rule
from cardkit.core.rules import Rules, variant_name
from cardkit.core.slips import answered, explained
from cardkit.core.variants import KEYWORDS
from cardkit.core.words import listed, quoted
from cardkit.games.own.board import PlainBoard
from cardkit.games.own.engine import Small
from cardkit.games.own.small import SmallGame

G = TypeVar("G", bound=type[SmallGame] | type[Engine])
SEATS = range(1, 7)
METRICS = [
    Metric(f"seat_score_{seat}", f"Seat {seat + 1}'s score", "Its points at the end of a game.")
    for seat in range(SEATS[-1])
]
_MADE: dict[type, Box] = {}


@dataclass(frozen=True, eq=False)
class OwnBox(Box):
    source: Any = None  # the user's class

    def __reduce__(self) -> tuple[Any, ...]:
        return box_for, (self.source,)


def add_game(game: G) -> G:
    """Make an `Engine` or a `SmallGame` known by its class's name in snake case. A decorator."""
    if not (isinstance(game, type) and issubclass(game, SmallGame | Engine)):
        raise CardkitError(
            f"add_game takes a subclass of cardkit.Engine or cardkit.SmallGame, not {quoted(game)}."
        )
    if missing := lacking(game):
        raise CardkitError(f"{game.__name__} needs {listed(f'{name}()' for name in missing)}.")
    _check_arguments(game)
    register(box_for(game))
    return game


def _check_arguments(game: type) -> None:
    """A method of ours that it overrides must take what ours is given."""
    small = issubclass(game, SmallGame)
    base = SmallGame if small else Engine
    for name in ("deck", "set_up", "moves", "play") if small else vars(Engine):
        usual, own = getattr(base, name), getattr(game, name)
        if name[0] != "_" and isfunction(usual) and isfunction(own) and own is not usual:
            given = signature_of(usual).parameters.values()
            wanted = [
                one.name
                for one in given
                if one.default is one.empty and one.kind < one.KEYWORD_ONLY
            ]
            try:
                signature_of(own).bind(*wanted)
            except TypeError:
                raise CardkitError(
                    f"cardkit calls {game.__name__}.{name}(), line {own.__code__.co_firstlineno}, "
                    f"as {name}({', '.join(wanted)}). Give it those arguments, or another name."
                ) from None


def lacking(game: type) -> list[str]:
    """The methods that it has yet to write."""
    base, deck = (Engine, "cards") if issubclass(game, Engine) else (SmallGame, "deck")
    needed = (deck, "set_up", "moves", "play")
    return [name for name in needed if getattr(game, name) is getattr(base, name)]


def is_added(game: type) -> bool:
    return game in _MADE


def box_for(game: Any) -> Box:
    if game not in _MADE:
        if (name := variant_name(game)) in BOXES and BOXES[name].credit:
            raise CardkitError(f"cardkit has a game called '{name}' already. Rename your class.")
        _MADE[game] = OwnBox(**usual_parts(game), source=game)
        register(_MADE[game])
    return _MADE[game]


def usual_parts(game: Any) -> dict[str, Any]:
    """The fields of a Box, as far as they follow from a game's class."""
    name = variant_name(game)
    title = name.replace("_", " ").title()
    # A line that ends in mid-sentence goes on in the next.
    text = re.sub(r"(?<=[\w,;]) *\n(?=[a-z{])", " ", cleandoc(game.__doc__ or ""))
    lines = [line.strip() for line in text.splitlines() if line.strip()] or ["A game of your own."]
    rules = game
    if issubclass(game, SmallGame):
        body = {"game": game, "lowest_wins": game.lowest_wins, **_options(game)}
        rules = type(f"{game.__name__}Rules", (Small,), body)
    else:
        _check_names(game)
    if "rulebook" not in vars(rules):
        rules.rulebook = {"The rules": [Rule(title, "house", line, basic=True) for line in lines]}
    return {
        "name": name,
        "title": title,
        "blurb": Rule(title, "house", lines[0]).text(rules()),
        "credit": "",
        "players": _players(game.player_counts if rules is game else game.players),
        "rules": rules,
        "board": PlainBoard,
        "greedy": GreedyForAny(),
        "faces": faces,
        "metrics": METRICS,
        "tally": _tally,
        "search_iterations": 200 * declared(rules).imaginable,
    }


def _players(given: Any) -> range:
    counts = list(given) if isinstance(given, range | list | tuple) else [given]
    for first in SEATS:
        if counts == list(run := SEATS[first - SEATS[0] :][: max(1, len(counts))]):
            return run
    raise CardkitError(
        f"The number of players is from 1 to 6, or a range of those, not {quoted(given)}."
    )


def _options(game: type[SmallGame]) -> dict[str, Any]:
    for name in game.options:
        taken = name in KEYWORDS or hasattr(Rules, str(name))
        if taken or not re.fullmatch(r"[a-z][a-z0-9_]*", str(name)):
            raise CardkitError(f"An option cannot be called {quoted(name)}. Choose another name.")
    return {name: option(default) for name, default in game.options.items()}


def _check_names(game: type[Engine]) -> None:
    """No declaration may hide a member of an engine or of a view."""
    plan = declared(game)
    shown = [size for *_, size in plan.in_views]
    shown += [one for name, _, seen_by, one, _ in plan.in_views if seen_by is OWNER and one != name]
    cures = {
        "players": "Write player_counts = (2, 3).",
        "options": "Write each option as in hand_size = cardkit.option(5).",
    }
    for name, one in game.own.items():
        state = isinstance(one, StateSpec) and name in declared(Engine).state
        taken = name in (*MACHINERY, "seat", "remembered", *KEYWORDS * isinstance(one, Option))
        if not state and (taken or hasattr(Engine, name) or name in shown):
            cure = cures.get(name, "Choose another name.")
            raise CardkitError(f"{game.__name__} declares {name}, a name that cardkit uses. {cure}")


@explained
def faces(engine: Engine) -> list[Face]:
    return [checked_face(engine.face(card)) for card in answered(engine, "cards", engine.cards())]


def _tally(engine: Engine, events: Sequence[Event]) -> dict[str, float]:
    scores = scores_of(engine) if engine.outcome else [nan] * engine.players
    return {metric.name: score for metric, score in zip(METRICS, scores, strict=False)}
