"""What every move has, and the move of a game or a variant of a user's own."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

T = TypeVar("T", bound=type)


class AnyMove(Protocol):
    """A move of any game is a named tuple with these. `str(move)` is its notation."""

    @property
    def verb(self) -> str: ...

    @property
    def cards(self) -> tuple[Any, ...]: ...


def equal_to_its_notation(cls: T) -> T:
    """A decorator for a class of moves. It makes `move == "twist"` true of the move twist."""

    def equal(move: Any, other: object) -> bool:
        if isinstance(other, str):
            return str(move) == other
        return tuple.__eq__(move, other)

    kind: Any = cls
    kind.__eq__ = equal
    kind.__ne__ = lambda move, other: not move == other  # noqa: SIM201
    kind.__hash__ = lambda move: hash(str(move))
    return cls


@equal_to_its_notation
class Move(NamedTuple):
    """A move of your own. Its notation is its parts, such as `bid 5` or `ask 7 player 2`.

    `card` is one card, or a tuple of several. `target` is a pile's name, a card on the table, or
    any other value. `seat` is the seat that it is aimed at.
    """

    verb: str
    card: Any = None
    target: Any = None
    seat: int | None = None

    @property
    def cards(self) -> tuple[Any, ...]:
        """Its cards as a tuple, however many there are."""
        if type(self.card) is tuple:
            return self.card
        return () if self.card is None else (self.card,)

    def spoken(self, names: Sequence[str]) -> str:
        """The move as the table shows it, given the players' names."""
        if self.cards:
            parts = [Move(self.verb, self.card), self.target]
        else:
            parts = [Move(self.verb, target=self.target)]
        if self.seat is not None:
            parts.append(names[self.seat])
        return " → ".join(str(part) for part in parts if part is not None)

    def __repr__(self) -> str:
        seat = None if self.seat is None else f"player {self.seat + 1}"
        parts = self.verb, *self.cards, self.target, seat
        return " ".join([str(part) for part in parts if part is not None])


WAIT = Move("wait")  # what a bot chooses to let a chance to react go by. It is never played
