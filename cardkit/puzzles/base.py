"""What every puzzle has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, NamedTuple, TypeVar

from cardkit.core.errors import IllegalMove
from cardkit.core.game import Game
from cardkit.core.rules import Rules
from cardkit.core.words import quoted

LEVELS = {1: "easy", 2: "medium", 3: "hard"}
MAX_SEED = 10**18
T = TypeVar("T")


@dataclass(frozen=True)
class Verdict:
    """What a puzzle or an exercise says to an answer: whether it is `right`, and a `text`."""

    right: bool
    text: str
    marked: bool = True  # False for an answer that could not be read, or that no program can judge
    title: str = ""  # in place of the usual heading

    @property
    def heading(self) -> str:
        usual = "Right!" if self.right else "Not yet." if self.marked else "I could not read that."
        return self.title or usual

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return f"{self.heading} {self.text}"


class Sketch(NamedTuple):
    """A puzzle as a worksheet draws it."""

    hand: Sequence[str] = ()
    grid: Mapping[tuple[int, int], str] = {}


class Puzzle(ABC):
    """`solution` is the moves of one best answer, `best` its score, and `answer` says it."""

    kind: ClassVar[str]
    title: ClassVar[str]
    question: ClassVar[str]
    how: ClassVar[str]  # how to answer at the table
    example: ClassVar[str] = ""  # worked, for a worksheet
    reach: ClassVar[int] = 0  # of its number line, if it has one

    best: int
    solution: list[str]
    answer: str

    def __init__(self, level: int, seed: int) -> None:
        self.level, self.seed = level, seed
        rng = Random(f"{self.kind}/{level}/{seed}")
        while not self._suits(game := self._draft(rng)):
            pass
        self.start = game

    @classmethod
    def goes_with(cls, rules: Rules) -> bool:
        """Whether its worksheet is printed with a kit for these rules."""
        return True

    @property
    def game(self) -> Game:
        """A fresh game at the puzzle's position."""
        return self.start.copy()

    def check(self, moves: object) -> Verdict:
        """Judge an answer: one move, or a list of them."""
        game = self.game
        for move in moves if isinstance(moves, list) else [moves]:
            if self.answered(game):
                return Verdict(False, f"Your answer was complete before {quoted(str(move))}.")
            try:
                if not self.allows(game.checked_move(move, 0)):
                    return Verdict(False, f"That move is no answer here. {self.question}")
            except IllegalMove as refusal:
                return Verdict(False, str(refusal))
            game.play(move, 0)
        return self.judge(game)

    @abstractmethod
    def _draft(self, rng: Random) -> Game:
        """A position that may or may not make a good puzzle."""

    @abstractmethod
    def _suits(self, game: Game) -> bool:
        """Solve it, keep the answer, and say whether it is right for this level."""

    @abstractmethod
    def judge(self, game: Game) -> Verdict: ...

    @abstractmethod
    def sketch(self) -> Sketch: ...

    def allows(self, move: Any) -> bool:
        return True

    def answered(self, game: Game) -> bool:
        return game.turns > 0

    def __repr__(self) -> str:
        return f"<{self.title}, {LEVELS[self.level]}, number {self.seed}>"


def pick(rng: Random, things: Iterable[T]) -> T:
    """Python keeps random() the same from release to release, but not choice()."""
    listed = list(things)
    return listed[int(rng.random() * len(listed))]
