"""Play, teach and playtest small card games. The names here are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardkit import wiring
from cardkit.authoring import add_game
from cardkit.authoring.loading import load_code
from cardkit.authoring.rule_files import load_rules, save_rules
from cardkit.bots import hint, play_out
from cardkit.bots.search import SearchBot
from cardkit.bots.simple import GreedyBot
from cardkit.core.bot import Bot
from cardkit.core.cards import Card, Face, standard_deck
from cardkit.core.dealing import new_game
from cardkit.core.decks import Deck
from cardkit.core.declarations import (
    EVERYBODY,
    NOBODY,
    OTHERS,
    OWNER,
    Pile,
    State,
    option,
    stateless,
)
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.events import Began, Event, LookedFor, Moved, Shown, Transferred
from cardkit.core.game import Game
from cardkit.core.moves import Move
from cardkit.core.replaying import load
from cardkit.core.rules import Rules
from cardkit.core.views import View
from cardkit.games.absolute.engine import AbsoluteRules, AbsoluteView
from cardkit.games.absolute.moves import Move as AbsoluteMove
from cardkit.games.awesome.engine import AwesomeRules, AwesomeView
from cardkit.games.awesome.moves import Move as AwesomeMove
from cardkit.games.cqns.engine import CqnsRules, CqnsView
from cardkit.games.cqns.moves import Move as CqnsMove
from cardkit.games.eins.engine import EinsRules, EinsView
from cardkit.games.eins.moves import Move as EinsMove
from cardkit.puzzles import puzzle

if TYPE_CHECKING:
    from cardkit.analysis.charts import draw_chances
    from cardkit.analysis.checks import CheckFailed, check
    from cardkit.analysis.encoding import pettingzoo_env
    from cardkit.analysis.exact import blunders, draw_tree, game_tree, move_values
    from cardkit.analysis.files import load_report
    from cardkit.analysis.people import review
    from cardkit.analysis.playtests import compare, playtest, sweep, tournament
    from cardkit.lessons import lesson, lobby
    from cardkit.printing import print_and_play
    from cardkit.ui.animation import animate
    from cardkit.ui.figure import draw_graph
    from cardkit.ui.graph import graph
    from cardkit.ui.rules_form import rules_form
    from cardkit.ui.table import lab, table

__all__ = [
    "EVERYBODY",
    "NOBODY",
    "OTHERS",
    "OWNER",
    "AbsoluteMove",
    "AbsoluteRules",
    "AbsoluteView",
    "AwesomeMove",
    "AwesomeRules",
    "AwesomeView",
    "Began",
    "Bot",
    "Card",
    "CardkitError",
    "CheckFailed",
    "CqnsMove",
    "CqnsRules",
    "CqnsView",
    "Deck",
    "EinsMove",
    "EinsRules",
    "EinsView",
    "Engine",
    "Event",
    "Face",
    "Game",
    "GreedyBot",
    "IllegalMove",
    "LookedFor",
    "Move",
    "Moved",
    "Pile",
    "Rules",
    "SearchBot",
    "Shown",
    "State",
    "Transferred",
    "View",
    "add_game",
    "animate",
    "blunders",
    "check",
    "compare",
    "draw_chances",
    "draw_graph",
    "draw_tree",
    "game_tree",
    "graph",
    "hint",
    "lab",
    "lesson",
    "load",
    "load_code",
    "load_report",
    "load_rules",
    "lobby",
    "move_values",
    "new_game",
    "option",
    "pettingzoo_env",
    "play_out",
    "playtest",
    "print_and_play",
    "puzzle",
    "review",
    "rules_form",
    "save_rules",
    "standard_deck",
    "stateless",
    "sweep",
    "table",
    "tournament",
]

# Widgets and matplotlib are slow to import, and a script may never need them.
_LAZY = {
    **dict.fromkeys(["table", "lab"], "ui.table"),
    **dict.fromkeys(["playtest", "compare", "sweep", "tournament"], "analysis.playtests"),
    **dict.fromkeys(["move_values", "blunders", "game_tree", "draw_tree"], "analysis.exact"),
    "pettingzoo_env": "analysis.encoding",
    "load_report": "analysis.files",
    **dict.fromkeys(["check", "CheckFailed"], "analysis.checks"),
    **dict.fromkeys(["lesson", "lobby"], "lessons"),
    "print_and_play": "printing",
    "review": "analysis.people",
    "animate": "ui.animation",
    "rules_form": "ui.rules_form",
    "graph": "ui.graph",
    "draw_graph": "ui.figure",
    "draw_chances": "analysis.charts",
}
wiring.register()


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'cardkit' has no attribute {name!r}")
    return getattr(import_module(f"cardkit.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
