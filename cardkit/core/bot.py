"""The class that every bot extends."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from cardkit.core.events import Event
from cardkit.core.rules import Rules

if TYPE_CHECKING:  # Before Python 3.13, only a type checker knows of defaults.
    from typing_extensions import TypeVar as WithDefault

    V = WithDefault("V", default=Any)
    M = WithDefault("M", default=Any)
else:
    V, M = TypeVar("V"), TypeVar("M")


class Bot(ABC, Generic[V, M]):
    """A player that is given only what its seat may know. Extend it, and write `choose`."""

    for_games: ClassVar[Sequence[str]] = ()  # where a loaded bot is offered, if not everywhere

    @abstractmethod
    def choose(self, view: V, moves: Sequence[M], rng: Random) -> M | str:
        """One of the legal `moves`. Take all randomness from `rng`, so that games repeat.

        Out of turn, they are its reactions, and then "wait".
        """

    def reason(self, view: V, move: M) -> str:
        """Why `move` is good, in a sentence for the player."""
        return "This is the move that the bot would make."

    def on_event(self, event: Event) -> None:
        """Hear of something that this seat may see, from `Began` on."""

    def needs_memory(self, rules: Rules) -> bool:
        """Whether it uses `view.sample` or `view.key`. A playtest is quicker if it does not."""
        return True


BOTS: dict[str, type[Bot]] = {}  # those that `load_code` has found, by name


def is_built_in(bot: Bot) -> bool:
    """Whether it is one of cardkit's own, and so needs no checking."""
    return type(bot).__module__.startswith(("cardkit.bots.", "cardkit.games."))


def bot_name(bot: Bot) -> str:
    """What reports and records call it."""
    name = next((name for name, cls in BOTS.items() if cls is type(bot)), type(bot).__name__)
    return re.findall("[A-Z][a-z]+", name)[0].lower() if is_built_in(bot) else name
