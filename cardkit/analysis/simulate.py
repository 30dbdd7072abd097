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

from cardkit.analysis.metrics import metrics_for
from cardkit.authoring.audit import check_cards, check_state
from cardkit.bots.loop import SeatedBot, Trace, luck, play_on, seated, tell
from cardkit.core.bot import Bot, bot_name
from cardkit.core.catalog import GameSpec, spec_of
from cardkit.core.chance import Chance
from cardkit.core.dealing import set_up
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError, RulesError
from cardkit.core.game import Game
from cardkit.core.machinery import begin, events_of, going_on, new_engine
from cardkit.core.referee import make_move
from cardkit.core.rules import Rules, own_classes
from cardkit.core.tracing import described

OUTCOMES = ("won", "tied", "blocked", "cut_off", "lost")
COLUMNS = ("moves", "turns", "outcome", "winners", "listed", "choices", "forced", "margin",
           "lead_changes", "comeback")  # fmt: skip
Made = list[tuple[int, Any]]


Watch = Callable[[Engine, int, Any], None]  # told of each move before it is made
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

    @cached_property
    def shared_bots(self) -> dict[int, SeatedBot] | None:
        """The bots, if they keep nothing from one game to the next, and so need no copies."""
        bots = seated(self.bots, self.rules)
        return bots if all(bot.ours and not bot.listens for bot in bots.values()) else None

    @cached_property
    def is_own(self) -> bool:
        """Whether a user wrote some of the rules."""
        return bool(own_classes(self.rules))

    @cached_property
    def line(self) -> list[Engine]:
        """The states up to its moment."""
        return [step.engine for step in self.game_of(0, []).tree.line]

    def __getstate__(self) -> dict[str, Any]:
        return {one.name: getattr(self, one.name) for one in fields(self)}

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
    return lambda engine, seat, move: made.append((seat, move))


def play(trial: Trial, seed: int, watch: Watch | None = None) -> tuple[Engine, Trace]:
    """A game's last state, with the events that it is measured by."""
    bots = trial.shared_bots or seated([_fresh(bot) for bot in trial.bots], trial.rules)
    listening, wanted = any(bot.listens for bot in bots.values()), metrics_for(trial.spec).wanted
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
            watch(engine, seat, move)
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
    raise fault


def _fresh(bot: Bot) -> Bot:
    """A copy for one seat in one game, so that it remembers nothing of any other."""
    try:
        return deepcopy(bot)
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
    final = state.standings()
    for standings in (*looks, final):
        best = max(standings)
        if (leader < 0 or standings[leader] != best) and standings.count(best) == 1:
            if leader >= 0:
                changes += 1
            leader = standings.index(best)
    if len(state.winners) != 1:
        return nan, changes, nan
    (winner,) = state.winners
    halfway = looks[(len(looks) - 1) // 2] if looks else final
    behind = halfway[winner] < max(halfway)
    margin = final.pop(winner) - max(final, default=nan)
    return (margin if margin >= 0 else nan), changes, behind


def play_many(trial: Trial, seeds: range) -> "array[float]":
    """A row of `trial.columns()` for each seed, end to end."""
    rows, tally = array("d"), metrics_for(trial.spec).tally
    skilled = [
        replace(trial, bots=tuple(trial.skill[other != seat] for other in range(trial.players)))
        for seat in range(trial.players)
        if trial.skill
    ]
    for seed in seeds:
        made: Made = []
        engine, trace = play(trial, seed, noting(made) if trial.metrics else None)
        row = [*row_of(engine, trace), *tally(engine, events_of(engine)).values()]
        if trial.metrics:
            game = trial.game_of(seed, made)
            row += [_measured(name, metric, game) for name, metric in trial.metrics.items()]
        if skilled:
            end, _ = play(skilled[seat := seed % trial.players], seed)
            row.append((seat in end.winners) / max(1, len(end.winners)) if end.outcome else nan)
        rows.extend(row)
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
