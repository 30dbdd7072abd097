"""The tree of moves: every line that was played, and the one being looked at."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

from cardkit.core.engine import Engine
from cardkit.core.events import Event, RoundEnded, Shown


@dataclass(eq=False, slots=True)
class Step:
    """A move and the engine after it, with that move's events. It is never changed again."""

    engine: Engine
    seat: int = 0
    move: Any = None
    note: str = ""
    seconds: float | None = None
    after: list["Step"] = field(default_factory=list, repr=False)
    sightings: dict[int | None, Any] = field(default_factory=dict, repr=False)  # by seat

    def alone(self) -> "Step":
        """A copy that leads nowhere yet."""
        return Step(self.engine, self.seat, self.move, self.note, self.seconds, [], self.sightings)

    @property
    def script(self) -> list[list[str]]:
        """Its shuffles, as they are written down."""
        return self.engine._chance.written()

    @property
    def events(self) -> list[Event]:
        return self.engine._events


@dataclass(frozen=True)
class Fork:
    """A run of steps that leaves line number `line` after `after` moves."""

    line: int
    after: int
    steps: list[Step]


class History:
    """`line` is the current line from the deal on, and `at` the place in it that is shown."""

    def __init__(self, line: list[Step]) -> None:
        self.line = line
        self.at = self.size = len(line) - 1
        for step, following in pairwise(line):
            step.after = [following]
        # Steps that were only retraced, each with the rest of the line as it was.
        self._known: list[tuple[Step, list[Step]]] = []

    @property
    def now(self) -> Step:
        return self.line[self.at]

    def find(self, seat: int, move: object) -> Step | None:
        """The step for this move, if it was played from here before."""
        return next((s for s in self.now.after if s.seat == seat and s.move == move), None)

    def advance(self, step: Step) -> None:
        """Go on to `step`. If the line went elsewhere, that way stays as a branch."""
        if step in self.now.after:
            self._known.append((step, self.line[self.at + 1 :]))
        else:
            self.now.after.append(step)
            self.size += 1
        self.at += 1
        if self.line[self.at : self.at + 1] != [step]:
            self.line[self.at :] = _onward(step)

    def go_to(self, at: int) -> None:
        self.at, self._known = at, []

    def take_back(self) -> None:
        """Forget the move that led here, and whatever followed it, unless it was only retraced."""
        gone = self.now
        self.at -= 1
        if self._known and self._known[-1][0] is gone:
            self.line[self.at + 1 :] = self._known.pop()[1]
            return
        self.now.after.remove(gone)
        self.line[self.at :] = _onward(self.now)
        doomed = [gone]
        while doomed:
            doomed += doomed.pop().after
            self.size -= 1

    def shown_to(self, seat: int | None, at: int) -> Iterator[tuple[int, tuple[Any, ...]]]:
        """A seat's peeks in the round of move `at`, the latest first: each move and its cards."""
        for number in range(at, -1, -1):
            for event in reversed(self.line[number].events):
                if isinstance(event, RoundEnded) and number < at:
                    return
                if isinstance(event, Shown) and seat in event.seats:
                    yield number, event.cards

    def forks(self) -> Iterator[Fork]:
        """Every step off the current line, once. Fork n is line n + 1; the current line is 0."""
        runs = [(0, self.line)]
        for number, (start, steps) in enumerate(runs):
            for depth, (step, taken) in enumerate(pairwise(steps), start):
                for other in step.after:
                    if other is not taken:
                        runs.append((depth + 1, _onward(other)))
                        yield Fork(number, depth, runs[-1][1])

    def follow(self, branch: int) -> None:
        """Make the line that ends with this fork the current one, and go to its end."""
        forks = list(self.forks())
        route = [forks[branch]]
        while route[-1].line:
            route.append(forks[route[-1].line - 1])
        for fork in reversed(route):
            self.line[fork.after + 1 :] = fork.steps
        self.go_to(len(self.line) - 1)

    def copy(self) -> "History":
        twins = {self.line[0]: replace(self.line[0])}
        waiting = [self.line[0]]
        while waiting:
            step = waiting.pop()
            twins.update({child: replace(child) for child in step.after})
            twins[step].after = [twins[child] for child in step.after]
            waiting += step.after
        twin = History([twins[self.line[0]]])
        twin.line, twin.at, twin.size = [twins[step] for step in self.line], self.at, self.size
        for step, rest in self._known:
            twin._known.append((twins[step], [twins[later] for later in rest]))
        return twin


def _onward(step: Step) -> list[Step]:
    steps = [step]
    while steps[-1].after:
        steps.append(steps[-1].after[0])
    return steps
