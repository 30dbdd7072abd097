"""Playing one game with bots as fast as the engine goes, and measuring it.

Worker processes import this, so it needs nothing heavy.
"""

from array import array
from collections.abc import Callable, Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from math import nan
from typing import Any, NamedTuple

from cardkit.analysis.counting import Counted, MoveCounter
from cardkit.analysis.metrics import metrics_for
from cardkit.authoring.audit import check_cards, check_state
from cardkit.bots.loop import SeatedBot, Trace, luck, play_on, seated, tell
from cardkit.bots.practice import Practice, practice_of
from cardkit.bots.search import SearchBot
from cardkit.bots.simple import LEARNERS, Greedy, GreedyBot, learns
from cardkit.core.bot import Bot, bot_name, is_built_in
from cardkit.core.catalog import GameSpec, spec_of
from cardkit.core.chance import Chance
from cardkit.core.dealing import set_up
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError, RulesError
from cardkit.core.game import Game
from cardkit.core.machinery import (
    begin,
    events_of,
    going_on,
    has_reactions,
    has_usual_moves,
    new_engine,
)
from cardkit.core.referee import make_move
from cardkit.core.rules import Rules, own_classes
from cardkit.core.tracing import described

OUTCOMES = ("won", "tied", "blocked", "cut_off", "lost")
COLUMNS = ("moves", "turns", "outcome", "winners", "listed", "choices", "forced", "margin",
           "lead_changes", "comeback")  # fmt: skip
Made = list[tuple[int, Any]]


# It is told of each move before it is made, and of the legal ones if its bot had them listed.
Watch = Callable[[Engine, int, Any, list[Any]], None]
Shuffles = Sequence[Sequence[str]]


class Opening(NamedTuple):
    """Where games start: at a deal, at a position, or at a `moment` of a saved game."""

    position: Mapping[str, Any] | None = None
    moment: bool = False
    shuffles: Shuffles = ()
    moves: Sequence[tuple[int, str, Shuffles]] = ()

    @classmethod
    def of(cls, game: Game) -> "Opening":
        deal, *steps = game.tree.line[: game.tree.at + 1]
        moves = [(step.seat, str(step.move), step.script) for step in steps]
        return cls(game.position, True, deal.script, moves)


@dataclass(frozen=True)
class Trial:
    """Everything that decides a game but its seed."""

    rules: Rules
    opening: Opening
    bots: tuple[Bot, ...]
    move_limit: int
    metrics: Mapping[str, Callable[[Game], float | None]] = field(default_factory=dict)
    skill: tuple[Bot, Bot] | None = None  # the better bot, and the weaker

    @property
    def spec(self) -> GameSpec:
        return spec_of(self.rules.game)

    @property
    def players(self) -> int:
        return len(self.bots)

    def seated(self, seed: int) -> dict[int, SeatedBot]:
        """The bots for one game. Those that keep nothing from game to game are used again."""
        if bots := self._seated.get(seed % LEARNERS):
            return bots
        bots = seated([_fresh(bot) for bot in self.bots], self.rules, seed)
        if all(bot.ours and not bot.listens for bot in bots.values()):
            self._seated[seed % LEARNERS] = bots
        return bots

    @cached_property
    def _seated(self) -> dict[int, dict[int, SeatedBot]]:
        return {}

    @cached_property
    def practices(self) -> list[Practice]:
        """What its bots must have done before they play."""
        bots = [*self.bots, *(self.skill or ())]
        if not learns(self.rules):
            return []
        if any(isinstance(bot, Greedy) and not bot.policy for bot in bots):
            return [practice_of(self.rules, self.players, n) for n in range(LEARNERS)]
        if any(isinstance(bot, GreedyBot | SearchBot) for bot in bots):
            return [practice_of(self.rules, self.players, 0)]
        return []

    @cached_property
    def is_own(self) -> bool:
        """Whether a user wrote some of the rules."""
        return bool(own_classes(self.rules))

    @cached_property
    def line(self) -> list[Engine]:
        """The states up to its moment."""
        return [step.engine for step in self.game_of(0, []).tree.line]

    def __getstate__(self) -> dict[str, Any]:
        learnt = [practice.policy for practice in self.practices if practice.done]
        return {one.name: getattr(self, one.name) for one in fields(self)} | {"learnt": learnt}

    def __setstate__(self, state: dict[str, Any]) -> None:
        learnt = state.pop("learnt")
        vars(self).update(state)
        for practice, policy in zip(self.practices, learnt, strict=False):
            practice.take(policy)  # A worker need not practise again.

    def columns(self) -> list[str]:
        names = [*COLUMNS, *metrics_for(self.spec).tally(self.line[-1], []), *self.metrics]
        return [*names, "skill"] if self.skill else names

    def replay(self, seed: int) -> Game:
        """The game of this seed, with all of a `Game`'s checks."""
        made: Made = []
        play(self, seed, noting(made))
        return self.game_of(seed, made)

    def game_of(self, seed: int, made: Made) -> Game:
        position, moment, shuffles, before = self.opening
        game = set_up(self.rules, self.players, seed, position, None, shuffles if moment else None)
        for seat, text, script in before:
            game.advance(text, seat, script)
        for seat, move in made:
            game.advance(move, seat)
        game.seats = [bot_name(bot) for bot in self.bots]
        return game


def noting(made: Made) -> Watch:
    return lambda engine, seat, move, offered: made.append((seat, move))


def play(
    trial: Trial, seed: int, watch: Watch | None = None, careful: bool = False
) -> tuple[Engine, Trace]:
    """A game's last state, with the events that it is measured by.

    A `careful` game is slower, and finds a mistake in the rules at the move that makes it.
    """
    bots = trial.seated(seed)
    listening = careful or any(bot.listens for bot in bots.values())
    wanted = metrics_for(trial.spec).wanted
    position, moment, _, before = trial.opening
    if moment:
        engine = going_on(trial.line[-1], Chance(seed), listening, wanted)
        events_of(engine).extend(event for state in trial.line for event in events_of(state))
    else:
        engine = new_engine(trial.rules, len(bots), Chance(seed), listening, wanted)
    events, trace = events_of(engine), Trace(len(before), phase=seed)

    def step(seat: int, move: Any) -> Engine:
        told = len(events)
        if watch:
            watch(engine, seat, move, bots[seat].offered)
        if not listening:
            engine.play(seat, move)
            return engine
        make_move(engine, seat, move)
        if trial.is_own:
            check_state(engine)
        tell(bots, engine, events[told:])
        return engine

    try:
        if moment:
            for state in trial.line if listening else ():
                tell(bots, state, events_of(state), anew=state is trial.line[0])
        else:
            begin(engine, position)
            if listening:
                tell(bots, engine, events, anew=True)
        rng, each = luck(seed, len(before)), step if listening or watch else None
        play_on(engine, bots, rng, trial.move_limit, step=each, trace=trace)
        if trial.is_own:
            check_state(engine)
            check_cards(engine, trial.line[0])
        return engine, trace
    except Exception as error:
        who = f"the bot {bot_name(trial.bots[trace.seat])} in seat {trace.seat}"
        where = f"{trial.spec.title}, seed {seed}, move {trace.moves + 1}, by {who}"
        fault = RulesError.told(f"{where}. {described(error)}")
    if trial.is_own and not listening:
        play(trial, seed, careful=True)
    raise fault


def _fresh(bot: Bot) -> Bot:
    """A copy for one seat in one game, so that it remembers nothing of any other."""
    try:
        return bot if is_built_in(bot) else deepcopy(bot)
    except TypeError:  # It holds a file, a lock or the like, which its copies must share.
        return copy(bot)


def row_of(engine: Engine, trace: Trace) -> list[float]:
    """A game's values for COLUMNS."""
    outcome, counts = OUTCOMES.index(engine.outcome or "cut_off"), trace.counts
    winners = sum([1 << seat for seat in engine.winners])
    row = [trace.moves, engine.turns, outcome, winners, len(counts), sum(counts), counts.count(1)]
    return [*row, *_drama(engine, trace.looks)]


def _drama(state: Engine, looks: Sequence[list[int]]) -> tuple[float, float, float]:
    """The winning margin, the lead changes, and whether the winner came from behind."""
    leader, changes = -1, 0
    final, middle = state.standings(), (len(looks) - 1) // 2
    # Where points come only at the end, the standings before it say nothing.
    scored = [min(standings) < max(standings) for standings in looks]
    for standings in (*looks, final):
        best = max(standings)
        if (leader < 0 or standings[leader] != best) and standings.count(best) == 1:
            if leader >= 0:
                changes += 1
            leader = standings.index(best)
    margin = behind = nan
    if len(state.winners) == 1:
        (winner,) = state.winners
        if any(scored[: middle + 1]):
            behind = looks[middle][winner] < max(looks[middle])
        if min(final) < max(final) == final[winner]:
            margin = final.pop(winner) - max(final)
    return margin, changes if any(scored) else nan, behind


@dataclass
class Rows:
    """`values` has a row of `trial.columns()` for each game, end to end."""

    values: "array[float]" = field(default_factory=lambda: array("d"))
    counted: list[Counted] = field(default_factory=list)  # for those games that were studied

    def extend(self, more: "Rows") -> None:
        self.values.extend(more.values)
        self.counted += more.counted


def count_moves(trial: Trial, seeds: range) -> list[Counted]:
    """Play the games only to count their moves and cards."""
    counter, games = MoveCounter(trial.line[0]), []
    for seed in seeds:
        engine, trace = play(trial, seed, counter)
        games.append(counter.finished(engine, trace.moves))
    return games


def play_many(trial: Trial, seeds: range, studied: range = range(0)) -> Rows:
    """Where a user's rules say which moves there are, the `studied` games' moves are counted."""
    rows, tally = Rows(), metrics_for(trial.spec).tally
    usual = has_usual_moves(trial.rules) and not has_reactions(trial.rules)
    counter = None if usual else MoveCounter(trial.line[0])
    skilled = [
        replace(trial, bots=tuple(trial.skill[other != seat] for other in range(trial.players)))
        for seat in range(trial.players)
        if trial.skill
    ]
    for seed in seeds:
        made: Made = []
        watch = counter if counter and seed in studied else noting(made) if trial.metrics else None
        engine, trace = play(trial, seed, watch)
        row = [*row_of(engine, trace), *tally(engine, events_of(engine)).values()]
        if counter and seed in studied:
            made = counter.made
            rows.counted.append(counter.finished(engine, trace.moves))
        if trial.metrics:
            game = trial.game_of(seed, made)
            row += [_measured(name, metric, game) for name, metric in trial.metrics.items()]
        if skilled:
            end, _ = play(skilled[seat := seed % trial.players], seed)
            row.append((seat in end.winners) / max(1, len(end.winners)) if end.outcome else nan)
        rows.values.extend(row)
    return rows


def _measured(name: str, metric: Callable[[Game], float | None], game: Game) -> float:
    try:
        value = metric(game.copy())
        return nan if value is None else float(value)
    except Exception as error:
        raise CardkitError(
            f"{game.spec.title}, seed {game.seed}: the metric {name} raised an error. "
            f"{described(error)}"
        ) from error
