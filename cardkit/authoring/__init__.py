"""Users' own games, variants, bots and rule files."""

from typing import TypeVar

from cardkit.authoring.class_checks import check_class
from cardkit.core.catalog import GAMES, register, spec_of
from cardkit.core.declarations import declared
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError
from cardkit.core.rules import variant_name
from cardkit.core.words import listed, quoted

G = TypeVar("G", bound=type[Engine])


def add_game(game: G) -> G:
    """Make a subclass of `Engine` known by its name in snake case. Use it as a decorator."""
    if not (isinstance(game, type) and issubclass(game, Engine)):
        raise CardkitError(f"add_game takes a subclass of cardkit.Engine, not {quoted(game)}.")
    if missing := unwritten(game):
        raise CardkitError(f"{game.__name__} needs {listed(f'{name}()' for name in missing)}.")
    if (name := variant_name(game)) in GAMES and GAMES[name].credit:
        raise CardkitError(f"cardkit has a game called '{name}' already. Rename your class.")
    check_class(game, Engine)
    register(spec_of(game))
    return game


def unwritten(game: type[Engine]) -> list[str]:
    """The methods that every game needs, and that this one lacks."""
    needed = ["set_up", "moves", "play"]
    if not declared(game).decks:
        needed.insert(0, "cards")
    return [name for name in needed if getattr(game, name) is getattr(Engine, name)]
