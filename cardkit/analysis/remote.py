"""A student's bot in a process of its own, which is sent only what its seat may know.

This guards against accidents, not attacks: the file can still do whatever its reader can.
"""

import multiprocessing
import os
import pickle
import random
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from traceback import extract_tb
from typing import Any

import cloudpickle
import psutil

from cardkit.analysis.running import follow
from cardkit.authoring.loading import bot_in
from cardkit.bots.practice import practice_of
from cardkit.bots.simple import learns
from cardkit.core.bot import Bot
from cardkit.core.errors import CardkitError
from cardkit.core.events import Began, Event
from cardkit.core.game import Game
from cardkit.core.memory import Memory
from cardkit.core.rules import Rules
from cardkit.core.views import View, memory_in, remembering

LOADING_SECONDS = 30
LOOKS = 10  # how often a bot's process is checked within its time limit
PATIENCE = 20  # times its limit that a bot may be kept waiting by a busy computer


class Fault(BaseException):
    """A bot has failed. It is no Exception, so that it is not taken for a mistake in the rules."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message, line)
        self.message, self.line = message[:500], line


class Remote(Bot):
    """Stands in for the bot in a file. Its process is started again after it has been ended."""

    def __init__(self, file: Path, rules: Rules, players: int, seconds: float) -> None:
        self.file, self.rules, self.players, self.seconds = file, rules, players, seconds
        self.process: Any = None
        self.remembers = self.listens = False
        self._events: list[Event] = []
        self._sent = 0  # of this game's sightings

    def start(self) -> None:
        if self.process:
            return
        _practise(self.rules, self.players)
        # A copy of this process starts at once, and shares its memory.
        context: Any = multiprocessing.get_context("fork" if hasattr(os, "fork") else "spawn")
        self._pipe, theirs = context.Pipe()
        given = theirs, self.file, cloudpickle.dumps(self.rules), self.players, os.getpid()
        self.process = context.Process(target=_serve, args=given)
        self.process.start()
        theirs.close()
        self._watched = psutil.Process(self.process.pid)
        self.remembers, self.listens = self._answer(LOADING_SECONDS, "to load")

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.join()
            self.process.close()
            self._pipe.close()
            self.process = None

    def needs_memory(self, rules: Rules) -> bool:
        return self.remembers

    def on_event(self, event: Event) -> None:
        if isinstance(event, Began):
            self._events, self._sent = [event], 0
        elif self.listens:
            self._events.append(event)

    def choose(self, view: Any, moves: Sequence[Any], rng: random.Random) -> Any:
        news = None
        if memory := memory_in(view):
            first = None if self._sent else _without_rules(memory.first)
            opening = None if memory.opening is memory.first else _without_rules(memory.opening)
            news, self._sent = (
                (first, opening, memory.sightings[self._sent :]),
                len(memory.sightings),
            )
        asked = self._events, _without_rules(view), news, list(moves), rng.getrandbits(64)
        self._events = []
        with suppress(OSError):  # If it has ended, its answer says so.
            self._pipe.send_bytes(cloudpickle.dumps(asked))
        answer = self._answer(self.seconds, "for a move")
        return moves[answer] if isinstance(answer, int) else answer

    def _answer(self, seconds: float, what: str) -> Any:
        """Its answer, unless it works or sleeps for that long. Waiting for a core is neither."""
        give_up, seen_asleep = time.monotonic() + PATIENCE * seconds, 0
        try:
            before = sum(self._watched.cpu_times()[:2])
            while not self._pipe.poll(seconds / LOOKS):
                worked = sum(self._watched.cpu_times()[:2]) - before
                # One look proves nothing: it also sleeps when it has just answered.
                if self._watched.status() != psutil.STATUS_RUNNING:
                    seen_asleep += 1
                if worked >= seconds or seen_asleep >= LOOKS or time.monotonic() > give_up:
                    self.stop()
                    raise Fault(f"It took over {seconds:g} seconds {what}.")
            failed, answer = self._pipe.recv()
        except (EOFError, OSError, psutil.Error):
            self.stop()
            raise Fault("Its process ended, as by os._exit() or for want of memory.") from None
        if failed:
            raise Fault(*answer)
        return answer


def _practise(rules: Rules, players: int) -> None:
    """Beforehand, so that a bot which extends GreedyBot need not do it in its own time."""
    if learns(rules):
        practice_of(rules, players, 0).go_on()


def _without_rules(view: View) -> tuple[type[View], dict[str, Any]]:
    return type(view), {name: value for name, value in vars(view).items() if name != "rules"}


def _serve(pipe: Any, file: Path, packed_rules: bytes, players: int, parent: int) -> None:
    """In the bot's process: load it, and then answer until this process is ended."""
    follow(parent)
    sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    rules = pickle.loads(packed_rules)

    def view_from(sent: tuple[type[View], dict[str, Any]]) -> View:
        return sent[0]({"rules": rules, **sent[1]})

    try:
        _practise(rules, players)
        bot = (kind := bot_in(file))()
        pipe.send((False, (bot.needs_memory(rules), kind.on_event is not Bot.on_event)))
    except BaseException as error:
        pipe.send((True, _told(error, file)))
        return
    memory: Any = None
    while True:
        events, sent, news, moves, seed = pickle.loads(pipe.recv_bytes())
        if news:
            first, opening, sightings = news
            memory = Memory(view_from(first), Game) if first else memory
            memory = memory.of(memory.sightings + sightings, lambda _, at=opening: view_from(at))
        random.seed(seed)  # So that a bot which uses this in place of its rng still repeats.
        try:
            for event in events:
                bot = kind() if isinstance(event, Began) else bot  # Nothing is kept between games.
                bot.on_event(event)
            move = bot.choose(
                remembering(view_from(sent), memory), list(moves), random.Random(seed)
            )
            if move is None:
                raise CardkitError("Its choose() gave no move. Is a return missing?")
            pipe.send((False, moves.index(move) if move in moves else str(move)[:1000]))
        except BaseException as error:
            pipe.send((True, _told(error, file)))


def _told(error: BaseException, file: Path) -> tuple[str, int | None]:
    """What went wrong, and at which line of the file."""
    ours = str(file.resolve())
    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == ours]
    if isinstance(error, SyntaxError):
        return f"SyntaxError: {error.msg}", error.lineno
    message = "It called exit()." if isinstance(error, SystemExit) else str(error)
    if not isinstance(error, CardkitError | SystemExit):
        message = f"{type(error).__name__}: {message}"
    return message, lines[-1] if lines else None
