"""The games of one table of students' bots. Worker processes import this."""

from collections.abc import Sequence
from math import nan
from pathlib import Path
from typing import Any, NamedTuple

from cardkit.analysis.remote import Fault, Remote
from cardkit.analysis.simulate import Trial
from cardkit.analysis.values import shares
from cardkit.bots.loop import Trace, luck, play_on, seated, tell
from cardkit.core.chance import Chance
from cardkit.core.engine import Engine
from cardkit.core.errors import IllegalMove
from cardkit.core.machinery import begin, events_of, new_engine
from cardkit.core.referee import make_move
from cardkit.core.scoring import team_of


class Failure(NamedTuple):
    """`move` is the number of the move that it failed to make, and `line` is in its file."""

    bot: str
    seed: int | None
    move: int | None
    line: int | None
    message: str


class Played(NamedTuple):
    """One game. Its shares are NaN if it hit the move limit."""

    seed: int
    names: tuple[str, ...]
    shares: tuple[float, ...]
    failure: Failure | None


def try_loading(trial: Trial, file: Path) -> Failure | None:
    remote = Remote(file, trial.rules, trial.players, 0)
    try:
        remote.start()
    except Fault as fault:
        return Failure(file.stem, None, None, fault.line, fault.message)
    finally:
        remote.stop()
    return None


def play_table(trial: Trial, seconds: float, table: tuple[Sequence[Path], range]) -> list[Played]:
    """Each deal, once for each way round that these files' bots can sit."""
    files, seeds = table
    bots = [Remote(file, trial.rules, trial.players, seconds) for file in files]
    try:
        return [_play(trial, bots[n:] + bots[:n], seed) for seed in seeds for n in range(len(bots))]
    finally:
        for bot in bots:
            bot.stop()


def _play(trial: Trial, remotes: list[Remote], seed: int) -> Played:
    engine = new_engine(trial.rules, trial.players, Chance(seed), listening=True)
    names, events, trace = tuple(one.file.stem for one in remotes), events_of(engine), Trace()

    def step(seat: int, move: Any) -> Engine:
        events.clear()
        make_move(engine, seat, move)
        tell(bots, engine, events)
        return engine

    begin(engine, trial.opening.position)
    try:
        for seat, remote in enumerate(remotes):
            trace.seat = seat
            remote.start()
        bots = seated(remotes, trial.rules)
        tell(bots, engine, events, anew=True)
        play_on(engine, bots, luck(seed, 0), trial.move_limit, step=step, trace=trace)
    except (Fault, IllegalMove) as error:
        fault = error if isinstance(error, Fault) else Fault(f"Its move was refused. {error}")
        failure = Failure(names[trace.seat], seed, trace.moves + 1, fault.line, fault.message)
        # Its team loses, and the others share the win.
        losers = team_of(engine, trace.seat)
        others = {team_of(engine, seat) for seat in engine.seats} - {losers}
        won = tuple(0 if seat in losers else 1 / len(others) for seat in engine.seats)
        return Played(seed, names, won, failure)
    return Played(seed, names, shares(engine) if engine.outcome else (nan,) * len(names), None)
