"""The games of one table of students' bots. Worker processes import this."""

from collections.abc import Sequence
from math import nan
from pathlib import Path
from typing import Any, NamedTuple

from cardkit.analysis.remote import Fault, Remote
from cardkit.analysis.simulate import Trial
from cardkit.analysis.values import shares
from cardkit.bots import find_bot
from cardkit.bots.loop import SeatedBot, Trace, luck, play_on, tell
from cardkit.core.chance import Chance
from cardkit.core.engine import Engine
from cardkit.core.errors import IllegalMove
from cardkit.core.machinery import begin, events_of, new_engine
from cardkit.core.referee import make_move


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
    failures: list[Failure]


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
    bots, failures = dict[int, SeatedBot](), dict[int, Failure]()

    def step(seat: int, move: Any) -> Engine:
        events.clear()
        make_move(engine, seat, move)
        tell(bots, engine, events)
        return engine

    def forfeit(seat: int, fault: Fault) -> None:
        failures[seat] = Failure(names[seat], seed, trace.moves + 1, fault.line, fault.message)
        bots[seat] = SeatedBot(find_bot("random", trial.spec), seat, trial.rules, trial.players)

    begin(engine, trial.opening.position)
    for seat, remote in enumerate(remotes):
        try:
            remote.start()
            bots[seat] = SeatedBot(remote, seat, trial.rules, trial.players)
        except Fault as fault:
            forfeit(seat, fault)
    tell(bots, engine, events, anew=True)
    # Of two rivals, the other has won. In a bigger game, a random bot takes over the seat.
    rng, duel = luck(seed, 0), trial.players == 2 and not engine.teams
    while not (engine.outcome or trace.moves >= trial.move_limit or (duel and failures)):
        try:
            play_on(engine, bots, rng, trial.move_limit - trace.moves, step=step, trace=trace)
        except Fault as fault:
            forfeit(trace.seat, fault)
        except IllegalMove as refusal:
            if trace.seat in failures:
                raise
            forfeit(trace.seat, Fault(f"Its move was refused. {refusal}"))
    result = shares(engine) if engine.outcome else (1 if duel and failures else nan,) * len(names)
    won = tuple(0 if seat in failures else share for seat, share in enumerate(result))
    return Played(seed, names, won, list(failures.values()))
