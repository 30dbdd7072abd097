"""What a bot is."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any


class Bot(ABC):
    """A player that is given only its seat's view. One instance may play many seats and games."""

    # True lets a simulation trust this bot's moves, and list the legal ones only when it asks.
    _finds_own_moves = False

    @property
    def _name(self) -> str:
        """What reports and records call it."""
        name = type(self).__name__
        ours = type(self).__module__.startswith("cardkit.")
        return re.findall("[A-Z][a-z]+", name)[0].lower() if ours else name

    @abstractmethod
    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> Any:
        """One of the legal `moves`. Take all randomness from `rng`, so that games repeat."""

    def reason(self, view: Any, move: Any) -> str:
        """Why `move` is good, in a sentence for the player."""
        return "This is the move that the bot would make."

    def _advise(self, view: Any, moves: Sequence[Any], rng: Random) -> tuple[Any, str]:
        move = self.choose(view, moves, rng)
        return move, self.reason(view, move)

    def _needs_moves(self, view: Any) -> bool:
        return True

    def _shortlist(self, view: Any, moves: Sequence[Any], rng: Random) -> list[Any]:
        """The moves that are worth the search bot's time."""
        return list(moves)

    def _spoken(self, view: Any, move: Any, rng: Random) -> Any:
        """`move` with the words that go with it, in a game that has any."""
        return move
