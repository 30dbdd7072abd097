"""Where a finished game turned: its blunders, found a few seconds at a time and kept."""

from contextlib import suppress
from typing import NamedTuple

from cardkit.analysis.values import blunder_at
from cardkit.core.game import Game
from cardkit.core.stopping import Stop, Stopped


class Turn(NamedTuple):
    """A blunder, as it is kept. `better` is a move's notation."""

    move: int
    seat: int
    better: str
    loss: float
    exact: bool


class Turning(NamedTuple):
    """What has been found so far. The first `left` moves are still to be looked at."""

    turns: list[Turn]
    left: int

    def further(self, game: Game, seats: list[int], stop: Stop) -> "Turning":
        """Look at these seats' moves from the end backwards, until it is stopped."""
        turns, left = list(self.turns), self.left
        with suppress(Stopped), stop.applied():
            while left:
                if game.tree.line[left].seat in seats and (one := blunder_at(game, left, False)):
                    turns.insert(0, Turn(left, one.seat, str(one.better), one.loss, one.exact))
                left -= 1
        # A move that took all the time would do so again.
        return Turning(turns, min(left, self.left - 1))
