"""Playing many games on many cores, with progress, and a way to stop early."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import closing
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from random import Random
from threading import Thread
from typing import Any, TypeVar

from cardkit.analysis.simulate import Trial
from cardkit.bots.policy import Policy
from cardkit.bots.practice import Practice, practice_of
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.rules import Rules
from cardkit.core.stopping import Stop, Stopped, check_stop

BATCH_SECONDS = 0.2
# Starting workers takes about a second, so shorter jobs are done here unless told otherwise.
WORTH_WORKERS = 2.0
SLOW_PRACTICE = 0.8  # seconds, for less than half of the first learner's
IDLE_SECONDS = 60  # that workers wait for the next run
MAX_GAMES = 10_000_000
T = TypeVar("T")
Batch = tuple[int, list[Any]]  # how many deals, and each trial's rows
Work = Callable[[Trial, range], Any]  # gives rows, as a list or an array
Job = Callable[[range], Batch]


@dataclass
class Watcher:
    """Told how far a run has come, and able to stop it."""

    progress: Callable[[int, int], None] = lambda done, total: None
    stop: Stop = field(default_factory=Stop)
    doing: str = ""  # if it is not playing the deals
    failure: str = ""  # why the run ended early, if nobody stopped it


def deals(seed: int, games: int, skip: int = 0) -> range:
    """The games' seeds. Those of nearby run seeds do not overlap."""
    first = Random(f"playtest/{seed}").getrandbits(52) + skip
    return range(first, first + games)


def checked_workers(workers: Any) -> Any:
    """None, a number of processes, or a Dask client."""
    if workers is None or hasattr(workers, "scheduler"):
        return workers
    return whole_number(workers, "workers", 1, 1024)


def practise(trials: Sequence[Trial], workers: Any, watcher: Watcher) -> None:
    """Let the bots learn what they have not yet. Progress is told in hundredths of a learner."""
    needed = list(dict.fromkeys(p for trial in trials for p in trial.practices if not p.done))
    watcher.doing, start = "The bots are practising…", time.perf_counter()
    try:
        with watcher.stop.applied():
            for number, practice in enumerate(needed):
                while not practice.done:
                    check_stop()
                    watcher.progress(int(100 * (number + practice.progress)), 100 * len(needed))
                    practice.step()
                    slow = time.perf_counter() - start > SLOW_PRACTICE and practice.progress < 0.5
                    if slow and number == 0 and _worker_count(workers) > 1:
                        _practise_apart(needed, workers, watcher)
    except (Stopped, BrokenExecutor):
        raise CardkitError("The run ended while the bots were practising for it.") from None
    watcher.doing = ""


def _practise_apart(needed: list[Practice], workers: Any, watcher: Watcher) -> None:
    lessons = ((one.rules, one.players, one.learner) for one in needed)
    with closing(in_parallel(_learnt, lessons, workers)) as results:
        for number, learnt in enumerate(results):
            needed[number].take(learnt)
            watcher.progress(100 * (number + 1), 100 * len(needed))


def _learnt(lesson: tuple[Rules, int, int]) -> Policy:
    policy = copy(practice_of(*lesson).go_on())
    del policy.rules  # Sent back, they would overwrite the methods of a class from a notebook.
    return policy


def _batch(work: Work, trials: Sequence[Trial], seeds: range) -> Batch:
    return len(seeds), [work(trial, seeds) for trial in trials]


def run(
    trials: Sequence[Trial], seeds: range, workers: Any, watcher: Watcher, work: Work
) -> tuple[range, list[Any]]:
    """The seeds that every trial has played, and each trial's rows.

    A game depends on its seed alone, so the rows do not depend on how the seeds are shared out.
    """
    workers = checked_workers(workers)
    practise(trials, workers, watcher)
    rows, job, done = [work(trial, range(0)) for trial in trials], partial(_batch, work, trials), 0
    try:
        with watcher.stop.applied(), closing(_batches(job, seeds, workers)) as batches:
            for count, played in batches:
                for kept, new in zip(rows, played, strict=True):
                    kept.extend(new)
                done += count
                watcher.progress(done, len(seeds))
    except BrokenExecutor:
        watcher.failure = (
            "A worker process was ended, perhaps for want of memory. Close other programs or "
            "use fewer workers, and run it again."
        )
    except KeyboardInterrupt:
        if not done:
            raise
    except Stopped:
        if not done:
            raise CardkitError(
                "The run ended before its first deal did, so there is no report. These rules "
                "make very long games: try fewer players, rounds or cards."
            ) from None
    return seeds[:done], rows


def _batches(job: Job, seeds: range, workers: Any) -> Generator[Batch, None, None]:
    """The first are played here, to learn how long a game takes."""
    done, size, start = 0, 1, time.perf_counter()
    while done < len(seeds):
        yield job(seeds[done : done + size])
        done = min(done + size, len(seeds))
        each = (time.perf_counter() - start) / done
        size = max(1, min(4 * size, int(BATCH_SECONDS / each)))
        timed = each * done > BATCH_SECONDS / 2
        long = timed and each * (len(seeds) - done) > WORTH_WORKERS
        if long if workers is None else workers != 1 and (timed or 8 * done > len(seeds)):
            shares = (seeds[at : at + size] for at in range(done, len(seeds), size))
            yield from in_parallel(job, shares, workers)
            return


def _worker_count(workers: Any) -> int:
    import loky

    if hasattr(workers, "scheduler"):
        return sum(workers.nthreads().values()) or 1
    return workers or loky.cpu_count()


def in_parallel(
    job: Callable[[Any], T], shares: Iterator[Any], workers: Any
) -> Generator[T, None, None]:
    """What the job gives for each share, in their order, from worker processes."""
    import loky

    count = _worker_count(workers)
    if cluster := hasattr(workers, "scheduler"):
        pool = workers.get_executor(pure=False)
    else:
        pool = loky.get_reusable_executor(
            count, timeout=IDLE_SECONDS, initializer=follow, initargs=(os.getpid(),)
        )
    jobs = (pool.submit(job, seeds) for seeds in shares)
    waiting: deque[Future[T]] = deque()
    try:
        waiting += islice(jobs, 4 * count)
        while waiting:
            check_stop()
            if wait([waiting[0]], timeout=0.05).done:
                yield waiting.popleft().result()
                waiting += islice(jobs, 1)
    finally:
        # One game may take minutes, so it is not waited for.
        if waiting and cluster:
            pool.shutdown(wait=False)
        elif waiting:
            pool.shutdown(wait=False, kill_workers=True)


def follow(parent: int) -> None:
    """In a worker: end when the process that started it does, even if that one is killed."""
    import psutil

    def watch() -> None:
        while os.getppid() == parent and psutil.pid_exists(parent):
            time.sleep(0.5)
        os._exit(1)

    Thread(target=watch, daemon=True).start()
