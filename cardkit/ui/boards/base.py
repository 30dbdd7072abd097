"""What a board is: one game's template, and what tapping on it means."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar


@dataclass(frozen=True)
class Chair:
    """All that a board is given: one seat's view, its legal moves, and ways to try a move."""

    view: Any
    moves: Sequence[Any]
    check: Callable[[str], object]  # raises the IllegalMove that `play` would
    play: Callable[[str], None]


class Board:
    """Holds what is picked up but not yet played. A new one is made after every move."""

    template: ClassVar[str]
    styles: ClassVar[tuple[str, ...]]
    side: ClassVar[str] = ""  # a template for the column beside the felt
    has_arithmetic: ClassVar[bool] = False  # whether there is help that a teacher can turn off

    def __init__(self) -> None:
        self.hinted: Any = None

    def tap(self, what: str, which: str, chair: Chair) -> None:
        """Act on a tap, or raise a CardkitError that says why it does nothing."""
        raise NotImplementedError

    def show(self, move: Any, view: Any) -> None:
        """Point out a hint."""
        self.hinted = move

    def pauses(self, view: Any) -> bool:
        """Whether everybody should see the template's interlude before play goes on."""
        return False

    def spell(self, sentence: str) -> str:
        """A sentence with its cards written as they look on the table."""
        return sentence

    def scene(self, view: Any, moves: Sequence[Any]) -> dict[str, Any]:
        """What the template needs beyond the view. `prompt` tells the player what to tap."""
        raise NotImplementedError

    def graph(self, view: Any, names: Sequence[str], dark: bool) -> tuple[str, str]:
        """An SVG drawing to go beside the board, and its description."""
        raise NotImplementedError
