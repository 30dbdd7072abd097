"""Play, teach and playtest small card games. The names here are the public interface."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardkit.bots import hint, play_out
from cardkit.core.bot import Bot
from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.game import Game, new_game
from cardkit.core.saving import load
from cardkit.games.absolute.rules import AbsoluteRules
from cardkit.games.cqns.graph import graph
from cardkit.games.cqns.rules import CqnsRules
from cardkit.games.eins.rules import EinsRules

if TYPE_CHECKING:
    from cardkit.ui.boards.cqns_graph import draw_graph
    from cardkit.ui.table import lobby, table

__all__ = [
    "AbsoluteRules",
    "Bot",
    "CardkitError",
    "CqnsRules",
    "EinsRules",
    "Game",
    "IllegalMove",
    "draw_graph",
    "graph",
    "hint",
    "load",
    "lobby",
    "new_game",
    "play_out",
    "table",
]

# Widgets and matplotlib are slow to import, and a script may never need them.
_LAZY = {"table": "ui.table", "lobby": "ui.table", "draw_graph": "ui.boards.cqns_graph"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'cardkit' has no attribute {name!r}")
    return getattr(import_module(f"cardkit.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return __all__
