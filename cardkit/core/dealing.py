"""Starting a game, from a deal or from a position."""

import secrets
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from cardkit.core.catalog import Checks, find_game, spec_of
from cardkit.core.chance import Chance, Script
from cardkit.core.declarations import declared
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.game import Game
from cardkit.core.history import Step
from cardkit.core.machinery import begin, new_engine
from cardkit.core.positions import as_saved
from cardkit.core.rules import Rules
from cardkit.core.tracing import answered, explained
from cardkit.core.variants import rules_from_keywords
from cardkit.core.words import counted, quoted

MAX_SEED = 2**128


def new_game(
    game: str,
    players: int | None = None,
    *,
    seed: int | None = None,
    position: Mapping[str, Any] | None = None,
    names: Sequence[str] | None = None,
    **options: Any,
) -> Game:
    """Deal the game of this name, or set it up from a `position`. Returns a `Game`.

    `players` defaults to the fewest allowed. The same `seed` gives the same deal. Further keywords
    are the game's options, and `variants`: a list of names or classes.
    """
    made = set_up(rules_from_keywords(find_game(game), options), players, seed, position, names)
    for warning in made.warnings:
        warnings.warn(warning, stacklevel=2)
    return made


@explained
def set_up(
    rules: Rules,
    players: int | None,
    seed: int | None,
    position: Mapping[str, Any] | None = None,
    names: Sequence[str] | None = None,
    script: Script | None = None,
) -> Game:
    """As `new_game`, under a rule set. A deal from a record comes with its shuffles."""
    spec = spec_of(rules.game)
    if position is not None:
        players = _players_in(position, players, rules)
    low, high = spec.players[0], spec.players[-1]
    what = f"The number of players for {spec.title}"
    count = whole_number(low if players is None else players, what, low, high)
    # 53 bits are too many to guess a deal from, and survive any JSON reader.
    seed = secrets.randbits(53) if seed is None else seed
    seed = whole_number(seed, "The seed", -MAX_SEED, MAX_SEED)
    saved = as_saved(position) if position else None

    def dealt(chance: Chance) -> Engine:
        engine = new_engine(rules, count, chance, listening=True)
        answered(engine, "cards", engine.cards())
        engine.check(count)
        begin(engine, saved)
        return engine

    game = Game([Step(dealt(Chance(seed, script or ())))], saved)
    Checks.of_step(game.engine, dealt if script is None else None, "arrange" if saved else "set_up")
    if names is not None:
        game.names = names
    return game


def _players_in(position: object, players: int | None, rules: Rules) -> int | None:
    if isinstance(position, Mapping) and "hands" not in declared(rules.game).piles:
        return players
    hands = position.get("hands") if isinstance(position, Mapping) else None
    if not isinstance(hands, list | tuple):
        raise CardkitError('A position is a dict whose "hands" is a list with a hand per seat.')
    if players is not None and players != len(hands):
        raise CardkitError(
            f"The position has {counted(len(hands), 'hand')}, but players={quoted(players)}."
        )
    return len(hands)


def moves_only(game: Game, moves: int | None = None) -> Game:
    """The game as it stands, or after so many moves, without later ones, names or notes."""
    deal, *steps = game.tree.line[: (game.tree.at if moves is None else moves) + 1]
    fresh = set_up(game.rules, game.players, game.seed, game.position, script=deal.script)
    for step in steps:
        fresh.advance(step.move, step.seat, step.script)
    return fresh
