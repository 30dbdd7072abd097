"""A game's views and moves as numbers, for reinforcement learning.

What can be seen and played is listed from the deck and from some games at random. Whatever those
missed still has a place, so the list decides only which numbers keep one meaning.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from enum import Enum
from functools import lru_cache
from importlib.util import find_spec
from itertools import chain
from math import ceil
from random import Random
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from cardkit.core.chance import Chance
from cardkit.core.dealing import new_game
from cardkit.core.errors import CardkitError
from cardkit.core.events import Shown, of_kind
from cardkit.core.machinery import declared_by, events_of, new_engine
from cardkit.core.moves import WAIT
from cardkit.core.referee import legal_moves, reactions
from cardkit.core.rules import Rules
from cardkit.core.views import view_of

GAMES_TRIED, MOVES_TRIED, LONGEST_GAME = 200, 6_000, 300
MOST_NUMBERED = 1_000  # moves of one verb, and features of one field
SPARE_ACTIONS, SPARE_FEATURES = 64, 64
DEEPEST, LONGEST_LISTED = 4, 12  # of nested state; and of a tuple whose places are told apart
LARGEST = 1e6
Peeks = list[tuple[Any, ...]]  # the cards of each in this round, the latest first
Feature = tuple[str, str]  # a field of the view, and a fact about it


class Encoding:
    def __init__(self, rules: Rules, players: int) -> None:
        self.plan, self.players = declared_by(rules), players
        self.deck = dict.fromkeys(new_engine(rules, players).cards())
        moves, seen = defaultdict[str, set[str]](set), defaultdict[str, Counter[str]](Counter)
        for view, offered, peeked in _tried(rules, players):
            for move in offered:
                if len(moves[move.verb]) <= MOST_NUMBERED:
                    moves[move.verb].add(str(move))
            for (field, fact), _ in self._facts(view, [tuple(self.deck)] if peeked else []):
                seen[field][fact] += 1
        numbered = [move for some in moves.values() if len(some) <= MOST_NUMBERED for move in some]
        self.actions = {move: n for n, move in enumerate(sorted({*numbered, str(WAIT)}))}
        self.action_count = len(self.actions) + SPARE_ACTIONS + 1
        common = [(f, fact) for f in seen for fact, _ in seen[f].most_common(MOST_NUMBERED)]
        self.features = {feature: n for n, feature in enumerate(sorted(common))}
        self.size = len(self.features) + SPARE_FEATURES

    def numbered(self, moves: Sequence[Any], page: int) -> dict[int, Any]:
        """These moves by action. The last action, which is None, turns to more of them."""
        known = {self.actions[str(move)]: move for move in moves if str(move) in self.actions}
        rest = sorted((move for move in moves if str(move) not in self.actions), key=str)
        if len(rest) > SPARE_ACTIONS:
            first = page % ceil(len(rest) / SPARE_ACTIONS) * SPARE_ACTIONS
            known[self.action_count - 1], rest = None, rest[first : first + SPARE_ACTIONS]
        return known | dict(enumerate(rest, len(self.actions)))

    def observed(self, view: Any, peeks: Peeks) -> NDArray[np.float32]:
        found = np.zeros(self.size, np.float32)
        for feature, amount in self._facts(view, peeks):
            place = self.features.get(feature)
            if place is None:
                place = len(self.features) + crc32(ascii(feature).encode()) % SPARE_FEATURES
            found[place] += amount
        return np.nan_to_num(found).clip(-LARGEST, LARGEST)

    def _facts(self, view: Any, peeks: Peeks) -> Iterator[tuple[Feature, float]]:
        """Made from what one seat sees. What each seat has is listed from the viewer's own."""
        for field, some in (("peeks", peeks), ("last peek", peeks[:1])):
            for card in chain(*some):
                yield (field, str(card)), 1
        piles = self.plan.piles
        by_seat = {"scores", *self.plan.each_seat}
        by_seat |= {n for p in piles.values() if p.each_seat for n in (p.name, p.size_name)}
        for field, value in vars(view).items():
            if field in ("rules", "players", "ending"):
                continue
            if field in by_seat:
                value = (*value[view.seat :], *value[: view.seat])
            is_pile = field in piles or any(field == pile.own_name for pile in piles.values())
            for fact, amount in _flat(value, "", DEEPEST, self.deck, is_pile):
                yield (field, fact), amount


def _flat(
    value: Any, path: str, depth: int, deck: Container[Any], is_pile: bool
) -> Iterator[tuple[str, float]]:
    """A number is an amount. A card or a word counts 1 for each time that it is there."""
    if value is None or not depth:
        return
    if isinstance(value, int | float) and not is_pile:
        yield path, value
    elif isinstance(value, int | str | Enum) or _is_in(value, deck):
        yield f"{path}={str(value)[:40]}", 1
    elif isinstance(value, tuple | list | set | frozenset):
        items = sorted(value, key=str) if isinstance(value, set | frozenset) else value
        cards = bool(items) and (items[0] is None or _is_in(items[0], deck))
        cards = cards and (is_pile or not isinstance(items[0], int | None))
        for place, item in enumerate(items):
            apart = not cards and len(items) <= LONGEST_LISTED
            yield from _flat(item, f"{path}/{place}" if apart else path, depth - 1, deck, is_pile)
        if cards:
            yield from _flat(items[-1], f"{path}/top", depth, deck, is_pile)
    else:
        parts = value if isinstance(value, dict) else getattr(value, "__dict__", None)
        if parts is None:
            parts = {name: getattr(value, name, None) for name in getattr(value, "__slots__", ())}
        for name, item in parts.items():
            if not str(name).startswith("_"):
                yield from _flat(item, f"{path}/{name}", depth - 1, deck, is_pile)


def _is_in(value: Any, deck: Container[Any]) -> bool:
    try:
        return value in deck
    except TypeError:  # It holds a list, and so is no card.
        return False


def _tried(rules: Rules, players: int) -> Iterator[tuple[Any, list[Any], bool]]:
    """Each moment of some games at random: its mover's view, every move that was open, and whether
    the last move had a peek."""
    rng, made = Random(0), 0
    for seed in range(GAMES_TRIED):
        engine = new_engine(rules, players, Chance(seed), listening=True)
        engine.set_up()
        for _ in range(LONGEST_GAME):
            if engine.outcome or made == MOVES_TRIED:
                break
            seat, made = engine.to_move()[0], made + 1
            moves = [(seat, move) for move in legal_moves(engine, seat)]
            moves += [(other, move) for other in engine.seats for move in reactions(engine, other)]
            peeked = bool(of_kind(Shown, events_of(engine)))
            yield view_of(engine, seat), [move for _, move in moves], peeked
            events_of(engine).clear()
            engine.play(*rng.choice(moves))


encoding_of = lru_cache(maxsize=16)(Encoding)


def pettingzoo_env(game: str, players: int | None = None, **options: Any) -> Any:
    """A PettingZoo AEC environment of a game. The keywords are as for `new_game`."""
    if not find_spec("pettingzoo"):
        raise CardkitError("This needs PettingZoo. In a notebook, run: %pip install pettingzoo")
    from cardkit.analysis.environment import Environment

    return Environment(new_game(game, players, **options))
