"""What an engine provides: a light, mutable state that trusts its caller, and views of it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar

from cardkit.core.chance import Chance
from cardkit.core.errors import IllegalMove
from cardkit.core.rules import Rules

R = TypeVar("R", bound=Rules)
M = TypeVar("M")
Names = Sequence[str]


@dataclass(slots=True)
class View(Generic[R]):
    """What one seat may know. With `seat=None`, what everybody knows."""

    rules: R
    players: int
    seat: int | None
    to_move: tuple[int, ...]
    winners: tuple[int, ...]
    hand: tuple[Any, ...]


class State(ABC, Generic[R, M]):
    """One moment of a game. `Game` checks each move with `refusal` before it calls `apply`."""

    def __init__(self, rules: R, players: int, chance: Chance) -> None:
        self.rules = rules
        self.players = players
        self.chance = chance
        self.turn = 0
        self.turns = 0
        self.winners: tuple[int, ...] = ()
        # None while the game is on; then "won", "tied" or "blocked".
        self.outcome: str | None = None

    @abstractmethod
    def deal(self) -> None:
        """Set the game up from shuffled cards."""

    @abstractmethod
    def arrange(self, position: dict[str, Any]) -> None:
        """Set the game up from a position, or raise a CardkitError."""

    @abstractmethod
    def parse(self, text: str) -> M:
        """The move that `text` spells, legal or not, or raise an IllegalMove."""

    @abstractmethod
    def legal_moves(self, seat: int) -> list[M]:
        """What `seat` may do in a game that is still on."""

    @abstractmethod
    def refusal(self, move: M, seat: int, names: Names) -> IllegalMove | None:
        """Why `seat`, who is waited for or may `interrupt`, cannot make this move."""

    @abstractmethod
    def apply(self, move: M, seat: int) -> None:
        """Make a legal move."""

    @abstractmethod
    def view(self, seat: int | None) -> View[R]:
        """Built from what `seat` may know, and sharing nothing mutable with the state."""

    def to_move(self) -> tuple[int, ...]:
        return () if self.outcome else (self.turn,)

    def interrupts(self, move: M) -> bool:
        """Whether this kind of move may come from a seat that is not waited for."""
        return False

    def scores(self) -> list[int]:
        return [int(seat in self.winners) for seat in range(self.players)]

    def finish(self, outcome: str, winners: Sequence[int] = ()) -> None:
        self.outcome, self.winners = outcome, tuple(winners)

    def seen_by(
        self, seat: int | None, hands: Sequence[Sequence[Any]]
    ) -> tuple[R, int, int | None, tuple[int, ...], tuple[int, ...], tuple[Any, ...]]:
        """The fields that every view starts with."""
        hand = () if seat is None else tuple(hands[seat])
        return self.rules, self.players, seat, self.to_move(), self.winners, hand

    def copy(self) -> Self:
        """A shallow copy. An engine extends this to copy whatever it changes in place."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin
