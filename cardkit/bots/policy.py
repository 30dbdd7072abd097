"""What a bot has learnt: a weight for each feature. The more a move's weigh, the likelier it is."""

import marshal
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from itertools import repeat
from math import exp, inf
from random import Random
from typing import Any, NamedTuple

from cardkit.bots.features import Features, Heard, Moment, Part, describer_of
from cardkit.core.rules import Rules
from cardkit.core.views import memory_in

SHARPNESS = 4  # Once it has learnt, it keeps closer to its best moves than it did in practice.


class Weighed(NamedTuple):
    """Some moves, each with its score and its parts."""

    scores: list[float]
    parts: list[tuple[Part, ...]]
    features: dict[Part, Features]
    moment: Moment

    def chances(self, sharpness: float = 1) -> list[float]:
        best = max(self.scores)
        odds = [exp(sharpness * (score - best)) for score in self.scores]
        total = sum(odds)
        return [one / total for one in odds]


class Policy:
    """Chooses moves under one rule set, from a seat's view alone."""

    def __init__(self, rules: Rules, players: int, looks_ahead: bool = False) -> None:
        self.rules, self.players = rules, players
        self.weights: dict[Hashable, float] = {}
        self.listens = False  # to earlier moves, as it must if they aim at seats or show cards
        self.unseen: set[str] = set()  # verbs that seats choose at once, where habits do not pay
        self.patience = inf  # the turns after which a game has gone on far longer than usual
        self.looks_ahead = looks_ahead  # in place of using its weights

    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> int:
        """The place of its choice among these moves."""
        sharpness: float = 1 if moves[0].verb in self.unseen else SHARPNESS
        if view.turns > self.patience:  # Where it pays to wait, somebody must give way in the end.
            sharpness *= (self.patience / view.turns) ** 2
        return rng.choices(range(len(moves)), self.weigh(view, moves).chances(sharpness))[0]

    def weigh(self, view: Any, moves: Sequence[Any]) -> Weighed:
        """The score of each move."""
        describer = describer_of(self.rules, self.players)
        moment, parts = Moment(describer, view), [describer.parts(move) for move in moves]
        memory = memory_in(view) if self.listens else None
        heard = Heard(memory.sightings) if memory else None
        features: dict[Part, Features] = {}
        for part, uses in Counter(part for some in parts for part in some).items():
            verb, kind, value = part
            if uses == len(moves):  # What all the moves have cannot tell them apart.
                continue
            if kind == "verb":
                features[part] = [(verb, one) for one in moment.context]
                features[part] += heard.of_verb(verb) if heard else []
            elif kind == "card":
                features[part] = moment.of_card(verb, value)
            else:
                features[part] = moment.of_seat(verb, value[0])
                features[part] += heard.of_seat(verb, view.seat, *value) if heard else []
        weight = self.weights.get
        worth = {part: sum(map(weight, some, repeat(0.0))) for part, some in features.items()}
        scores = [sum(map(worth.get, some, repeat(0.0))) for some in parts]
        return Weighed(scores, parts, features, moment)

    @cached_property
    def _packed(self) -> bytes:
        return marshal.dumps(self.weights)

    def __getstate__(self) -> dict[str, Any]:
        # A worker is sent it with every batch of games, so it is packed and unpacked only once.
        return vars(self) | {"weights": None, "_packed": self._packed}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, weights=_unpacked(state["_packed"]))


_unpacked = lru_cache(maxsize=32)(marshal.loads)
