"""What a board is: one game's template, and what tapping on it means."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any, ClassVar, NamedTuple

from cardkit.core.catalog import GameSpec
from cardkit.core.events import Event, Place, RoundEnded, Transferred
from cardkit.core.game import Game
from cardkit.core.moves import Move
from cardkit.decks.editor import DeckEditor


@dataclass(frozen=True)
class SeatControls:
    """All that a board is given: one seat's view, its legal moves, and ways to try a move."""

    view: Any
    moves: Sequence[Any]
    check: Callable[[str], object]  # raises the IllegalMove that `play` would
    play: Callable[[str], None]


class Journey(NamedTuple):
    """A card that is seen to travel, between two `data-place`s of the board's template."""

    card: Any  # None if it is face down
    source: Place
    target: Place


class Board:
    """Holds what is picked up but not yet played. A new one is made after every move."""

    template: ClassVar[str]
    styles: ClassVar[tuple[str, ...]]
    how: ClassVar[str] = "Tap a move's button."  # how to play on this board, whatever the rules
    side: ClassVar[str] = ""  # a template for the column beside the felt
    figure: ClassVar[str] = ""  # a template for a diagram of the position, which can be enlarged
    answers: ClassVar[tuple[str, ...]] = ()  # what the projector view empties, of its `scene`
    editor: ClassVar[DeckEditor | None] = None
    explained: ClassVar[str] = ""  # an option whose help matters when choosing the players
    has_arithmetic: ClassVar[bool] = False  # whether there is help that a teacher can turn off

    picked: Any = None

    def __init__(self) -> None:
        self.hinted: Any = None

    @classmethod
    def emblem(cls, spec: GameSpec) -> dict[str, Any]:
        """What the template's `emblem` block needs, to draw the game in the lobby."""
        return {}

    @classmethod
    def beside_piles(cls, view: Any, names: Sequence[str]) -> list[tuple[str, Sequence[Any]]]:
        """For a picture, the cards that lie in sight but in no pile, each group with its label."""
        return []

    def tap(self, what: str, which: str, controls: SeatControls) -> None:
        """Act on a tap, or raise a CardkitError that says why it does nothing."""
        raise NotImplementedError

    def show(self, move: Any, view: Any) -> None:
        """Point out a hint."""
        self.hinted = move

    def pauses(self, view: Any) -> bool:
        """Whether everybody should see the template's interlude before play goes on."""
        return False

    def holds(self, view: Any, before: Any) -> bool:
        """Whether what was picked still makes sense, after a move from another device."""
        return False

    def private(self, view: Any) -> bool:
        """Whether the template shows a hand now, so that a shared screen needs the curtain."""
        return True

    def say(self, move: Any, names: Sequence[str]) -> str:
        """A move as a hint puts it."""
        return move.spoken(names) if isinstance(move, Move) else str(move)

    def afterwards(self, game: Game, seat: int) -> Any:
        """What the template's `afterwards` block is given for a person at this screen."""
        return None

    def download(
        self, which: str, game: Game, own: Mapping[int, Any], written: Callable[[str], str]
    ) -> tuple[str, bytes]:
        """A file that the template offers. `own` and `written` are as in the scene."""
        raise NotImplementedError

    def scene(self, view: Any, moves: Sequence[Any]) -> dict[str, Any]:
        """What the template needs beyond the view. `prompt` tells the player what to tap."""
        raise NotImplementedError

    def drawn(self, view: Any, answers: bool, look: Mapping[str, str]) -> dict[str, Any]:
        """What the figure's template needs. `look` has the "colours" and "node" that are chosen."""
        raise NotImplementedError

    def journeys(self, events: Sequence[Event]) -> list[Journey]:
        """The cards that a move's events tell of, leaving out the next round's deal."""
        told = takewhile(lambda event: not isinstance(event, RoundEnded), events)
        return [journey for event in told for journey in self.journeys_of(event)]

    def journeys_of(self, event: Event) -> list[Journey]:
        if isinstance(event, Transferred):
            return [Journey(card, event.source, event.target) for card in event.cards]
        return []
