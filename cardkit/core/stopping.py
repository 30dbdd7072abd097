"""Ending long work, when somebody asks or when its time is up.

Whoever starts the work wraps it in `with stop.applied()`, and the long loops call `check_stop`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic


class Stopped(BaseException):
    """Like KeyboardInterrupt, it is not caught by a bot's `except Exception`."""


class Stop:
    """A flag that any thread can set, and that sets itself after `seconds`."""

    def __init__(self, seconds: float = inf) -> None:
        self.at = monotonic() + seconds

    def set(self) -> None:
        self.at = -inf

    def is_set(self) -> bool:
        return monotonic() >= self.at

    @contextmanager
    def applied(self) -> Iterator[None]:
        token = current_stop.set(self)
        try:
            yield
        finally:
            current_stop.reset(token)


_NEVER = Stop()
current_stop = ContextVar("stop", default=_NEVER)


def check_stop() -> None:
    if monotonic() >= current_stop.get().at:
        raise Stopped
