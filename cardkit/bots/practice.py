"""Learning a game by playing it against oneself (REINFORCE with a learnt baseline, and AdaGrad).

Practice is counted in choices and games, and never in seconds, so it ends alike on any computer.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from copy import copy
from functools import lru_cache
from itertools import repeat
from math import sqrt
from random import Random
from statistics import fmean, stdev
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple

from cardkit.bots import find_bot
from cardkit.bots.features import Features
from cardkit.bots.loop import play_on, seated, tell
from cardkit.bots.policy import Policy
from cardkit.bots.simple import greedy_for
from cardkit.core.bot import Bot
from cardkit.core.catalog import spec_of
from cardkit.core.chance import Chance
from cardkit.core.engine import Engine
from cardkit.core.events import Shown
from cardkit.core.machinery import events_of, new_engine
from cardkit.core.referee import make_move
from cardkit.core.rules import Rules
from cardkit.core.scoring import leads
from cardkit.core.stopping import Stop, current_stop

# Practice ends at the first of these.
CHOICES, MOVES, GAMES = 10_000, 40_000, 2_000
FIRST_GAMES = 5  # show whether moves are worth listening to
IDLE_GAMES = 30  # with no choice to make, after which there is nothing to learn
LONGEST_ROUND, MOST_ROUNDS = 1_000, 20
MATCH_GAMES, MATCH_MOVES = 60, 1_200  # against looking ahead
REPEATS = 8  # of each deal, so that good play can be told from good cards
CARELESS = 0.2  # the share of its opponents that play at random
VARIETY = 0.06  # what it is worth to be hard to foresee, where seats choose at once
STALLING = -3.0  # is worse than losing, or it might learn never to let a game end
PATIENCE = 3  # times the length of its usual game
VERB_PACE = 0.2  # A verb has many features that are always there, and all of them move at once.
CAUTION = 30  # makes the first steps small, so that it does not settle on its first idea
RATE, BASELINE_RATE = 0.12, 0.05
SPARE_SECONDS = 0.3  # of a bot's time at a table, which are kept for its move
SLIGHT = 0.02  # A part that was this likely, or this sure, teaches too little to spend time on.


class Choice(NamedTuple):
    """A decision to learn from. Each part has its features, its surprise and its variety."""

    seat: int
    lead: float
    context: Features
    parts: list[tuple[Features, float, float]]


class Explorer(Policy):
    """Picks each move by its chance, and notes what it did."""

    engine: Engine
    made: list[Choice]

    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> int:
        weighed = self.weigh(view, moves)
        chances = weighed.chances()
        (chosen,) = rng.choices(range(len(moves)), chances)
        surprise = dict.fromkeys(weighed.features, 0.0)
        variety = dict.fromkeys(weighed.features, 0.0)  # the slope of the choice's entropy
        mean, unseen = fmean(weighed.scores, chances), moves[0].verb in self.unseen
        for place, parts in enumerate(weighed.parts):
            for part in parts:
                if part in surprise:
                    surprise[part] += (place == chosen) - chances[place]
                    variety[part] += unseen * chances[place] * (mean - weighed.scores[place])
        used = []
        for part, features in weighed.features.items():
            pace = VERB_PACE if part[1] == "verb" else 1
            if abs(surprise[part]) + abs(variety[part]) > SLIGHT:
                used.append((features, pace * surprise[part], pace * variety[part]))
        lead = leads(self.engine)[view.seat]
        self.made.append(Choice(view.seat, lead, weighed.moment.context, used))
        return chosen


class Scale:
    """The size of the numbers so far, to measure the next by."""

    def __init__(self) -> None:
        self.count, self.total, self.squares = 0, 0.0, 0.0

    def standard(self, number: float) -> float:
        self.count += 1
        self.total += number
        self.squares += number * number
        mean = self.total / self.count
        spread = sqrt(max(0, self.squares / self.count - mean * mean))
        return (number - mean) / spread if spread > 1e-9 else 0.0


class Practice:
    """One learner's practice under one rule set. Learners differ only in their luck."""

    def __init__(self, rules: Rules, players: int, learner: int) -> None:
        self.rules, self.players, self.learner = rules, players, learner
        self.policy, self.done = Policy(rules, players), False
        self.games = self.moves = self.choices = self._turns = 0
        self._gains, self._wins = Scale(), Scale()
        self._expected: dict[Hashable, float] = {}
        self._squares: dict[Hashable, float] = {}
        # By round and seat, how much better than expected it did each time that it had this deal.
        self._luck = defaultdict[tuple[int, int], list[float]](list)
        self._match: list[float] = []  # in each deal, how much better looking ahead did
        self._match_moves, self._lock = 0, Lock()

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        if self.games >= IDLE_GAMES and not self.choices:
            return 1
        return min(1, max(self.choices / CHOICES, self.moves / MOVES, self.games / GAMES))

    def go_on(self) -> Policy:
        """Practise to the end, or for as long as people can wait. Gives what it has by then."""
        while not self.done and monotonic() < current_stop.get().at - SPARE_SECONDS:
            self.step()
        return self.policy

    def take(self, policy: Policy) -> None:
        """Use what the same practice has learnt in another process."""
        with self._lock:
            policy.rules = self.rules
            self.policy, self.done = policy, True

    def step(self) -> None:
        """One more game. It is never cut short, since that would change what is learnt."""
        with self._lock, Stop().applied():
            if self.done:
                return
            if self.progress < 1:
                self._practise()
                return
            lead = _in_standard_errors(self._match)
            more = len(self._match) < MATCH_GAMES and self._match_moves < MATCH_MOVES
            if self.choices and more and -2 < lead < 3:
                self._try_looking_ahead()
            else:
                self.policy.looks_ahead, self.done = lead > 1.5 or not self.choices, True
                self._expected, self._squares = {}, {}

    def _practise(self) -> None:
        explorer = Explorer(self.rules, self.players)
        explorer.weights, explorer.listens = self.policy.weights, self.policy.listens
        explorer.unseen, explorer.made = self.policy.unseen, []
        if self.games % REPEATS == 0:
            self._luck.clear()
        deal, self.games = self.games // REPEATS, self.games + 1
        # Some opponents play at random, so that it also learns to punish poor play.
        rng, policies = Random(f"{self.learner}/{self.games}"), list[Policy | None]()
        for seat in range(self.players):
            careless = seat != deal % self.players and rng.random() < CARELESS
            policies.append(None if careless else explorer)
        self._turns += self._play(policies, f"practice/{self.learner}/{deal}", rng, explorer).turns
        self.policy.patience = PATIENCE * self._turns / self.games

    def _try_looking_ahead(self) -> None:
        """Play one deal twice, with one seat looking ahead in the second game."""
        seat = len(self._match) % self.players
        policies: list[Policy | None]
        policies, seed = [self.policy] * self.players, f"match/{len(self._match)}"
        usual, before = self._play(policies, seed, Random(seed)), self.moves
        policies[seat] = Policy(self.rules, self.players, looks_ahead=True)
        other = self._play(policies, seed, Random(seed))
        self._match_moves += self.moves - before
        gain = 0.0
        with suppress(Exception):  # as in `_play`
            for way, end in ((-1, usual), (1, other)):
                gain += way * self._gains.standard(leads(end)[seat])
                gain += way * self._wins.standard(seat in end.winners)
        self._match.append(gain)

    def _play(
        self,
        policies: list[Policy | None],
        deal: str,
        rng: Random,
        explorer: Explorer | None = None,
    ) -> Engine:
        """One game, in which a None plays at random. An explorer learns after each round."""
        players: list[Bot] = []
        for policy in policies:
            greedy = copy(greedy_for(self.rules))
            greedy.policy = policy
            players.append(greedy if policy else find_bot("random", spec_of(self.rules.game)))
        bots = seated(players, self.rules)
        listening = self.games <= FIRST_GAMES or any(bot.listens for bot in bots.values())
        engine = new_engine(
            self.rules, self.players, Chance(Random(deal).getrandbits(52)), listening
        )
        events = events_of(engine)

        def step(seat: int, move: Any) -> Engine:
            self.moves += 1
            if len(engine.to_move()) > 1:
                self.policy.unseen.add(move.verb)
            events.clear()
            make_move(engine, seat, move)
            if listening:
                tell(bots, engine, events)
            if self.games <= FIRST_GAMES:
                aimed = getattr(move, "seat", None) is not None
                self.policy.listens |= aimed or any(isinstance(one, Shown) for one in events)
            return engine

        if explorer:
            explorer.engine = engine
        with suppress(Exception):  # A real game will tell of a mistake, with a seed to see it by.
            engine.set_up()
            tell(bots, engine, events, anew=True)
            for number in range(MOST_ROUNDS):
                play_on(engine, bots, rng, LONGEST_ROUND, step=step, one_round=True)
                stalled = not engine.outcome and engine.rounds_played <= number
                if explorer:
                    self._learn(engine, explorer.made, stalled)
                if engine.outcome or stalled:
                    break
        return engine

    def _learn(self, engine: Engine, made: list[Choice], stalled: bool) -> None:
        """Make likelier the moves after which their seat did better than was expected."""
        ahead, expected = leads(engine), self._expected
        wins = [STALLING if stalled else 0.0] * self.players
        if engine.outcome:
            wins = [self._wins.standard(seat in engine.winners) for seat in engine.seats]
        slopes = defaultdict[Hashable, float](float)
        earlier = [self._luck[engine.rounds_played, seat] for seat in engine.seats]
        luck = [sum(some) / (len(some) + 1) for some in earlier]
        surprises: list[list[float]] = [[] for _ in engine.seats]
        for seat, lead, context, parts in made:
            result = self._gains.standard(ahead[seat] - lead) + wins[seat]
            surprise = result - sum(map(expected.get, context, repeat(0.0)))
            nudge = BASELINE_RATE * surprise / len(context)
            for feature in context:
                expected[feature] = expected.get(feature, 0.0) + nudge
            surprises[seat].append(surprise)
            for features, used, variety in parts:
                slope = (surprise - luck[seat]) * used + VARIETY * variety
                for feature in features:
                    slopes[feature] += slope
        for some, new in zip(earlier, surprises, strict=True):
            some += [fmean(new)] if new else []
        weights, squares = self.policy.weights, self._squares
        for feature, slope in slopes.items():  # The more one has been moved, the less it moves.
            squares[feature] = total = squares.get(feature, CAUTION) + slope * slope
            weights[feature] = weights.get(feature, 0.0) + RATE * slope / sqrt(total)
        self.choices += len(made)
        made.clear()


def _in_standard_errors(gains: list[float]) -> float:
    """How far their mean is from 0. A few show nothing."""
    if len(gains) < 8:
        return 0
    return fmean(gains) / max(1e-9, stdev(gains) / sqrt(len(gains)))


practice_of = lru_cache(maxsize=128)(Practice)
