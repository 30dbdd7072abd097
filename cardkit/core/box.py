"""A box holds everything that makes one game. The shelf of boxes is the only list of games."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cardkit.core.bot import Bot
from cardkit.core.errors import unknown
from cardkit.core.guide import Guide
from cardkit.core.metric import Metric
from cardkit.core.paper import Face, Section
from cardkit.core.rules import Rule, Rules
from cardkit.core.state import Names, State
from cardkit.core.words import points

if TYPE_CHECKING:
    from cardkit.core.puzzle import Puzzle


@dataclass(frozen=True)
class Box:
    name: str
    title: str
    blurb: str
    credit: str  # empty for a user's own game
    players: range
    rules: type[Rules]
    rulebook: Sequence[Rule]
    engine: type[State[Any, Any]]
    greedy: Bot
    # These two are given public views only, so that no sentence can name a hidden card.
    narrate: Callable[[Any, int, Any, Any, Names], str]  # before, seat, move, after
    ending: Callable[[Any, Names], str]
    how_to_play: Callable[[Any], list[str]]
    faces: Callable[[Any, int], list[Face]]  # the deck to print, from the rules and player count
    summary: Callable[[Any, int], list[Section]]  # the rules for playing with it
    metrics: Sequence[Metric]
    tally: Callable[[Any], dict[str, float]]  # the columns behind them, from a game's last state
    standing: Callable[[int], str] = points  # one of `State.standings`, in words
    search_iterations: int = 0  # the search bot's budget with two players; 0 if it cannot play
    caveat: str = ""  # what a reader of its playtests must know
    variants: Sequence[type[Rules]] = ()
    spell: Callable[[str], str] = str  # writes a sentence's cards as they look
    guide: Guide | None = None
    puzzles: Sequence[type["Puzzle"]] = ()


BOXES: dict[str, Box] = {}
# Running a notebook's cell again replaces its game, but games from before keep their box.
_BY_RULES: dict[type[Rules], Box] = {}


def register(box: Box) -> None:
    BOXES[box.name] = _BY_RULES[box.rules] = box


def box_of(rules: Rules) -> Box:
    return next(_BY_RULES[kind] for kind in type(rules).__mro__ if kind in _BY_RULES)


def find_box(name: object) -> Box:
    """The game with this name or title, in any letter case."""
    for box in BOXES.values():
        if isinstance(name, str) and name.strip().lower() in (box.name, box.title.lower()):
            return box
    raise unknown("game", name, BOXES)
