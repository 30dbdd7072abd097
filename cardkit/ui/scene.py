"""What every game's felt is drawn from. A board adds what is particular to its game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardkit.core.machinery import has_reactions
from cardkit.ui.boards.base import Journey


class Notice(NamedTuple):
    kind: str  # "refusal" or "hint"
    text: str
    rule: str = ""
    source: str = ""


class Showing(NamedTuple):
    """Cards that a seat was shown, and the log's sentence on the move that showed them."""

    cards: Sequence[Any]
    sentence: str


class Button(NamedTuple):
    label: str
    action: str
    arg: str = ""


@dataclass
class Scene:
    view: Any  # of the seat whose hand is on the screen, or else of everybody
    moves: Sequence[Any]
    added_moves: Sequence[Any]  # those that a variant has added
    names: Sequence[str]
    labels: Sequence[str]  # "human", or a bot's name
    hands: Mapping[int, Sequence[Any]]  # the other seats', if they are open
    at: int
    last_move: str
    journeys: Sequence[Journey]  # of the cards in that move
    ending: str
    winners: Sequence[str]
    paused: bool
    alone: bool  # whether one person has the screen to themselves
    hints: bool
    arithmetic: bool
    curtain: int | None  # the seat that must ask to see its hand
    can_conceal: bool = False
    looking_back: bool = False
    can_resume: bool = False
    watched: bool = False  # whether the others will be told of a move from here
    peeks: Sequence[str] = ()
    shown: Sequence[Showing] = ()  # to this seat, in this round
    holding: bool = False  # whether the screen stays with its viewer until they say so
    reactors: Sequence[int] = ()  # the people at this screen who might react
    partners: Mapping[int, str] = field(default_factory=dict)  # each seat's team, by its letter
    in_room: bool = False
    awaited: bool = False
    headline: str = ""
    coach: str = ""
    again: Sequence[Button] = ()
    notice: Notice | None = None
    answers: bool = True  # whether to show what fits, what is locked, and sums
    marked_moves: Mapping[str, Any] = field(default_factory=dict)  # for a show of hands, by letter
    own: Mapping[int, Any] = field(default_factory=dict)  # the board's `afterwards`, by seat
    written: Callable[[str], str] = lambda about: ""  # a story so far, by what it is about
    projected: bool = False
    still: bool = False  # a picture, which takes no taps

    @property
    def reacting(self) -> bool:
        """Whether the viewer has a move to make out of turn."""
        has_moves = bool(self.moves or self.added_moves)
        return has_moves and not self.my_turn and has_reactions(self.view.rules)

    @property
    def my_turn(self) -> bool:
        return self.view.seat in self.view.to_move
