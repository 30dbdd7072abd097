"""Playing one game with bots as fast as the engine goes, and measuring it.

Worker processes import this, so it needs nothing heavy.
"""

from array import array
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import nan
from pathlib import Path
from random import Random
from time import monotonic
from traceback import extract_tb
from typing import Any

from cardkit.bots import RandomBot
from cardkit.core.bot import Bot
from cardkit.core.box import Box, box_of
from cardkit.core.chance import Chance
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game, set_up
from cardkit.core.rules import Rules
from cardkit.core.state import State
from cardkit.core.stopping import Stopped, current_stop

OUTCOMES = ("won", "tied", "blocked", "cut_off")
# Where a bot finds its own move, the legal ones are listed at one decision in so many.
LISTED_EVERY = 61
COLUMNS = ("moves", "turns", "outcome", "winners", "listed", "choices", "forced", "margin",
           "lead_changes", "comeback")  # fmt: skip
Made = list[tuple[int, Any]]


@dataclass(frozen=True)
class Trial:
    """Everything that decides a game but its seed."""

    rules: Rules
    bots: tuple[Bot, ...]
    move_limit: int
    metrics: Mapping[str, Callable[[Game], float | None]] = field(default_factory=dict)
    skill: tuple[Bot, Bot] | None = None  # the better bot, and the weaker

    @property
    def box(self) -> Box:
        return box_of(self.rules)

    @property
    def players(self) -> int:
        return len(self.bots)

    def columns(self) -> list[str]:
        state = self.box.engine(self.rules, self.players, Chance(0))
        state.deal()
        return [*COLUMNS, *self.box.tally(state), *self.metrics, *["skill"] * bool(self.skill)]

    def replay(self, seed: int) -> Game:
        made: Made = []
        play(self, self.box, seed, made)
        return self.game_of(seed, made)

    def game_of(self, seed: int, made: Made) -> Game:
        game = set_up(self.box, self.rules, self.players, seed, None, None)
        for seat, move in made:
            game.advance(move, seat)
        game.seats = [bot._name for bot in self.bots]
        return game


def play(
    trial: Trial, box: Box, seed: int, made: Made | None = None
) -> tuple[State[Any, Any], list[float]]:
    """The last state of a game, and its values for COLUMNS. `made` collects the moves."""
    bots, players = trial.bots, trial.players
    state = box.engine(trial.rules, players, Chance(seed))
    rng = Random(seed)
    at_random = [type(bot) is RandomBot for bot in bots]
    random, legal_moves, apply, standings = (
        rng.random,
        state.legal_moves,
        state.apply,
        state.standings,
    )
    counts: list[int] = []
    looks: list[list[int]] = []
    next_look, moves, stop = players, 0, current_stop.get()
    try:
        state.deal()
        for moves in range(trial.move_limit + 1):
            if state.outcome or moves == trial.move_limit:
                break
            seat = state.turn
            if at_random[seat]:
                legal = legal_moves(seat)
                counts.append(count := len(legal))
                move = legal[int(random() * count)]
            else:
                move = _ask(bots[seat], state, rng, counts, (moves + seed) % LISTED_EVERY == 0)
            # After the choice, so that a search that was cut short is never counted.
            if monotonic() >= stop.at:
                raise Stopped
            if made is not None:
                made.append((seat, move))
            apply(move, seat)
            if state.turns >= next_look:
                next_look += players
                looks.append(standings())
    except Exception as error:
        raise CardkitError(
            f"{box.title}, seed {seed}, move {moves + 1}: the bot {bots[state.turn]._name} in seat "
            f"{state.turn}, or a rule, raised {_described(error)}"
        ) from error
    return state, row_of(state, moves, counts, looks)


def _described(error: Exception) -> str:
    """An error, with the last line of the user's own code that it came through."""
    package = str(Path(__file__).parents[1])
    own = [at for at in extract_tb(error.__traceback__) if not at.filename.startswith(package)]
    where = f" (in {own[-1].name}, line {own[-1].lineno}: {own[-1].line})" if own else ""
    return f"{type(error).__name__}: {error}{where}"


def row_of(
    state: State[Any, Any], moves: int, counts: list[int], looks: Sequence[list[int]]
) -> list[float]:
    """COLUMNS, from the numbers of legal moves that were listed and each circle's standings."""
    outcome = OUTCOMES.index(state.outcome or "cut_off")
    winners = sum([1 << seat for seat in state.winners])
    row = [moves, state.turns, outcome, winners, len(counts), sum(counts), counts.count(1)]
    return [*row, *_drama(state, looks)]


def _ask(bot: Bot, state: State[Any, Any], rng: Random, counts: list[int], sample: bool) -> Any:
    seat = state.turn
    view = state.view(seat)
    if bot._finds_own_moves:
        if sample:
            counts.append(len(state.legal_moves(seat)))
        return bot.choose(view, state.legal_moves(seat) if bot._needs_moves(view) else (), rng)
    legal = state.legal_moves(seat)
    counts.append(len(legal))
    move = bot.choose(view, tuple(legal), rng)
    if isinstance(move, tuple) and move in legal:
        return legal[legal.index(move)]
    if move is None:
        raise CardkitError("Its choose() gave no move. Is a return missing?")
    move = state.parse(str(move))
    if refusal := state.refusal(move, seat, [f"Player {n + 1}" for n in range(state.players)]):
        raise refusal
    return move


def _drama(state: State[Any, Any], looks: Sequence[list[int]]) -> tuple[float, float, float]:
    """The winning margin, the lead changes, and whether the winner came from behind."""
    leader, changes = -1, 0
    final = state.standings()
    for standings in (*looks, final):
        best = max(standings)
        if standings[leader] != best or leader < 0:  # noqa: SIM102
            if standings.count(best) == 1:
                changes += leader >= 0
                leader = standings.index(best)
    if len(state.winners) != 1:
        return nan, changes, nan
    (winner,) = state.winners
    halfway = looks[(len(looks) - 1) // 2] if looks else final
    behind = halfway[winner] < max(halfway)
    return final.pop(winner) - max(final), changes, behind


def play_many(trial: Trial, seeds: range) -> "array[float]":
    """A row of `trial.columns()` for each seed, end to end."""
    rows, box = array("d"), trial.box
    for seed in seeds:
        made: Made | None = [] if trial.metrics else None
        state, row = play(trial, box, seed, made)
        row += box.tally(state).values()
        if made is not None:
            game = trial.game_of(seed, made)
            row += [_measured(name, metric, game) for name, metric in trial.metrics.items()]
        if trial.skill:
            (better, weaker), seat = trial.skill, seed % trial.players
            bots = tuple(better if other == seat else weaker for other in range(trial.players))
            end, _ = play(replace(trial, bots=bots), box, seed)
            row.append((seat in end.winners) / max(1, len(end.winners)) if end.outcome else nan)
        rows.extend(row)
    return rows


def _measured(name: str, metric: Callable[[Game], float | None], game: Game) -> float:
    try:
        value = metric(game.copy())
        return nan if value is None else float(value)
    except Exception as error:
        raise CardkitError(
            f"{game.box.title}, seed {game.seed}: the metric {name} raised {_described(error)}"
        ) from error
