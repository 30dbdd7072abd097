"""What a bot is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Any


class Bot(ABC):
    """A player that is given only its seat's view. One instance may play many seats and games."""

    @abstractmethod
    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> Any:
        """One of the legal `moves`. Take all randomness from `rng`, so that games repeat."""

    def reason(self, view: Any, move: Any) -> str:
        """Why `move` is good, in a sentence for the player."""
        return "This is the move that the bot would make."

    def _spoken(self, view: Any, move: Any, rng: Random) -> Any:
        """`move` with the words that go with it, in a game that has any."""
        return move
