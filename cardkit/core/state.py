"""What an engine provides: a light, mutable state that trusts its caller, and views of it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, Self, TypeVar

from cardkit.core.chance import Chance
from cardkit.core.errors import CardkitError, IllegalMove, Model, validated
from cardkit.core.rules import Rules
from cardkit.core.words import listed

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

    hands: list[Any]

    def __init__(self, rules: R, players: int, chance: Chance) -> None:
        self.rules = rules
        self.players = players
        self.chance = chance
        self.turn = 0  # the first seat that is waited for
        self.turns = 0
        self.stage = 0  # how many rounds have been scored, in a game that has them
        self.winners: tuple[int, ...] = ()
        # None while the game is on; then "won", "tied" or "blocked".
        self.outcome: str | None = None

    @abstractmethod
    def deal(self) -> None:
        """Set the game up from shuffled cards."""

    def arrange(self, position: dict[str, Any]) -> None:
        """Set the game up from a position, or raise a CardkitError."""
        raise CardkitError("This game starts from a deal, not a position. Give it a seed.")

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

    @abstractmethod
    def census(self) -> list[Any]:
        """Every card, wherever it is. No move may change how many there are of each."""

    @classmethod
    def imagine(cls, view: Any, hands: Mapping[int, Sequence[Any]], rng: Random) -> Self:
        """A state that fits `view` and these known `hands`, with all other cards dealt by `rng`."""
        raise NotImplementedError

    def standings(self) -> list[int]:
        """How well each seat is doing. Higher is better."""
        return self.scores()

    def to_move(self) -> tuple[int, ...]:
        return () if self.outcome else (self.turn,)

    def interrupts(self, move: M) -> bool:
        """Whether this kind of move may come from a seat that is not waited for."""
        return False

    def story(self, move: M) -> str:
        """The words of a player's own that a move carries."""
        return ""

    def retold(self, move: M, story: str) -> M:
        """The same move with other words."""
        return move

    def scores(self) -> list[int]:
        return [int(seat in self.winners) for seat in range(self.players)]

    def round_from(self, first: int) -> tuple[int, ...]:
        """Every seat, clockwise from this one."""
        return tuple((first + step) % self.players for step in range(self.players))

    def finish(self, outcome: str, winners: Sequence[int] = ()) -> None:
        self.outcome, self.winners = outcome, tuple(winners)

    def seen_by(
        self, seat: int | None
    ) -> tuple[R, int, int | None, tuple[int, ...], tuple[int, ...], tuple[Any, ...]]:
        """The fields that every view starts with."""
        hand = () if seat is None else tuple(self.hands[seat])
        return self.rules, self.players, seat, self.to_move(), self.winners, hand

    def copy(self) -> Self:
        """An engine extends this to copy whatever else it changes in place."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin.hands = [hand[:] for hand in self.hands]
        return twin


def leaders(scores: Sequence[int]) -> list[int]:
    return [seat for seat, score in enumerate(scores) if score == max(scores)]


def read_position(model: type[Model], position: dict[str, Any]) -> Model:
    return validated(model, position, "That position cannot be set up")


def winning(view: View[Any], names: Names) -> str:
    """The start of a sentence on who won."""
    winners = listed(names[seat] for seat in view.winners) or "Nobody"
    return f"{winners} {'share the win' if view.winners[1:] else 'wins'}"
