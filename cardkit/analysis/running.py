"""Playing many games on many cores, with progress, and a way to stop early."""

import time
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from random import Random
from threading import Event
from typing import Any

from cardkit.analysis.simulate import Trial, play_many
from cardkit.core.errors import whole_number

BATCH_SECONDS = 0.2
# Starting workers takes about a second, so shorter jobs are done here unless told otherwise.
WORTH_WORKERS = 2.0
MAX_GAMES = 10_000_000


@dataclass
class Watcher:
    """Told how far a run has come, and able to stop it."""

    progress: Callable[[int, int], None] = lambda done, total: None
    stop: Event = field(default_factory=Event)


def deals(seed: int, games: int, skip: int = 0) -> range:
    """The games' seeds. Those of nearby run seeds do not overlap."""
    first = Random(f"playtest/{seed}").getrandbits(52) + skip
    return range(first, first + games)


def _batch(trials: Sequence[Trial], seeds: range) -> tuple[int, list["array[float]"]]:
    return len(seeds), [play_many(trial, seeds) for trial in trials]


def run(
    trials: Sequence[Trial], seeds: range, workers: Any, watcher: Watcher
) -> tuple[range, list["array[float]"]]:
    """The seeds that every trial has played, and each trial's rows.

    A game depends on its seed alone, so the rows do not depend on how the seeds are shared out.
    """
    if workers is not None and not hasattr(workers, "scheduler"):
        workers = whole_number(workers, "workers", 1, 1024)
    rows: list[array[float]] = [array("d") for _ in trials]
    done, size, start = 0, 1, time.perf_counter()

    def take(batch: tuple[int, list["array[float]"]]) -> None:
        nonlocal done
        for kept, new in zip(rows, batch[1], strict=True):
            kept.extend(new)
        done += batch[0]
        watcher.progress(done, len(seeds))

    def batches(first: int) -> Iterator[range]:
        for at in range(first, len(seeds), size):
            if not watcher.stop.is_set():
                yield seeds[at : at + size]

    try:
        while done < len(seeds) and not (done and watcher.stop.is_set()):
            take(_batch(trials, seeds[done : done + size]))
            each = (time.perf_counter() - start) / done
            size = max(1, min(4 * size, int(BATCH_SECONDS / each)))
            timed = each * done > BATCH_SECONDS / 2
            long = timed and each * (len(seeds) - done) > WORTH_WORKERS
            if long if workers is None else workers != 1 and (timed or 8 * done > len(seeds)):
                for batch in _in_parallel(trials, batches(done), workers):
                    take(batch)
                break
    except KeyboardInterrupt:
        if not done:
            raise
        watcher.stop.set()
    return seeds[:done], rows


def _in_parallel(
    trials: Sequence[Trial], batches: Iterator[range], workers: Any
) -> Iterator[tuple[int, list["array[float]"]]]:
    from joblib import Parallel, delayed, parallel_config

    with ExitStack() as stack:
        if hasattr(workers, "scheduler"):
            stack.enter_context(parallel_config(backend="dask", client=workers))
        jobs = workers if isinstance(workers, int) else -1
        parallel = Parallel(n_jobs=jobs, return_as="generator", batch_size=1)
        yield from parallel(delayed(_batch)(trials, seeds) for seeds in batches)
