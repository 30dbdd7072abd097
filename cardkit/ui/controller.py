"""A controller: a game as one screen may see and play it, at a local table or in a room."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple
from zlib import crc32

from cardkit.bots import advice, thinking
from cardkit.bots.search import SearchBot
from cardkit.bots.simple import greedy_for, split
from cardkit.core.errors import CardkitError
from cardkit.core.events import narrated
from cardkit.core.game import Game
from cardkit.core.history import Step
from cardkit.core.moves import WAIT
from cardkit.core.referee import interrupts, is_usual
from cardkit.looks import spelled
from cardkit.ui.boards.base import Board, SeatControls
from cardkit.ui.scene import Scene, Showing

PACES = {"slow": 2.2, "steady": 1.1, "quick": 0.35}


class Aids(NamedTuple):
    """What a teacher can turn on and off."""

    open_hands: bool = False
    arithmetic: bool = True
    hints: bool = True
    pace: float = PACES["steady"]  # seconds before a bot's move

    @property
    def pace_name(self) -> str:
        return min(PACES, key=lambda name: abs(PACES[name] - self.pace))


class Controller(ABC):
    game: Game
    aids: Aids
    board: Board
    labels: Sequence[str]
    longest_note: int
    paused = False  # for an interlude
    live = True  # False while somebody looks back

    def __init__(self) -> None:
        self._marks: dict[Step, str] = {}

    @property
    @abstractmethod
    def viewer(self) -> int | None:
        """The seat whose hand is on the screen."""

    @property
    @abstractmethod
    def curtain(self) -> int | None:
        """The seat that must ask to see its hand, if any."""

    @abstractmethod
    def reveal(self) -> None: ...

    @abstractmethod
    def conceal(self) -> None: ...

    @abstractmethod
    def playing_seat(self) -> int:
        """The seat that a tap is for, or raise a CardkitError that says why there is none."""

    @abstractmethod
    def play(self, move: object, seat: int) -> None: ...

    @abstractmethod
    def notes(self) -> Mapping[int, str]:
        """Those on this line that may be read here, by move number."""

    @abstractmethod
    def note(self, step: Step, text: str) -> None: ...

    @abstractmethod
    def rating(self) -> Mapping[str, object] | None: ...

    @abstractmethod
    def rate(self, stars: int, comment: str) -> None: ...

    @property
    def secretive(self) -> bool:
        """Whether the players keep their cards from each other."""
        return True

    @property
    @abstractmethod
    def people_here(self) -> Sequence[int]:
        """Their seats."""

    @property
    def ended(self) -> bool:
        return self.game.is_over

    def own(self) -> dict[int, Any]:
        seats = self.people_here if self.ended else ()
        return {seat: self.board.afterwards(self.game, seat) for seat in seats}

    @property
    def alone(self) -> bool:
        return True

    @property
    def at(self) -> int:
        return self.game.tree.at

    @property
    def length(self) -> int:
        return len(self.game.tree.line) - 1

    def marks(self) -> dict[Step, str]:
        """A name for each move of every line, which outlasts a reload and tells no secret."""
        waiting, marks = [(self.game.tree.line[0], "0")], {}
        while waiting:
            step, mark = waiting.pop()
            marks[step] = mark
            for after in step.after:
                if not (known := self._marks.get(after)):
                    said = narrated(after.events, [*map(str, after.engine.seats)])
                    known = f"{crc32(f'{mark} {said}'.encode()):08x}"
                waiting.append((after, known))
        self._marks = marks
        return marks

    def line_mark(self) -> str:
        """A name for this line of play, which stays the same as the game goes on."""
        line = self.game.tree.line
        turns = [step for before, step in pairwise(line) if step is not before.after[0]]
        return self.marks()[turns[-1]] if turns else ""

    def step_marked(self, mark: str) -> Step:
        marks = self.marks()
        # Lines that differ only in a secret move have the same marks, so this line comes first.
        for step in (*self.game.tree.line, *marks):
            if marks[step] == mark:
                return step
        raise CardkitError("That move has been taken back. Clear the box to write on this one.")

    def controls(self) -> SeatControls:
        game, seat = self.game, self.playing_seat()
        return SeatControls(
            game.view(seat),
            split(game.view(seat), game.legal_moves(seat))[0],
            check=lambda move: game.checked_move(move, seat),
            play=lambda move: self.play(move, seat),
        )

    def hint(self) -> str:
        if not self.aids.hints:
            raise CardkitError("Hints are turned off here.")
        game, view = self.game, self.controls().view
        # Spotting another player's mistake is left to the players.
        moves = [move for move in game.legal_moves(view.seat) if not interrupts(game.engine, move)]
        if not moves:
            raise CardkitError("Wait for your turn, then ask again.")
        if view.seat not in game.to_move:
            moves.append(WAIT)
        bot = SearchBot() if game.spec.search_iterations else greedy_for(game.rules)
        with thinking():
            move, reason = advice(game, bot, view.seat, moves)
        if is_usual(game.rules, move) and move is not WAIT:
            self.board.show(move, view)
        return f"Try: {self.say(move)}. {reason}"

    def say(self, move: Any) -> str:
        own = is_usual(self.game.rules, move)
        return self.board.say(move, self.game.names) if own else str(move)

    def sentence(self, number: int) -> str:
        return spelled(self.game.spec, self.game.sentence(self.game.tree.line[number]))

    def _latest(self) -> str:
        """The last move, after the one before it if that used no turn and is easy to miss."""
        line, at = self.game.tree.line, self.at
        if at > 1 and interrupts(self.game.engine, line[at - 1].move):
            return f"{self.sentence(at - 1)} {self.sentence(at)}"
        return self.sentence(at) if at else ""

    def showings(self, seat: int | None) -> list[Showing]:
        """What this seat has been shown in this round, the latest first."""
        return [
            Showing(cards, self.sentence(number) if number else "At the deal")
            for number, cards in self.game.tree.shown_to(seat, self.at)
        ]

    def seen(self) -> tuple[Any, list[Any]]:
        """The viewer's view, and their moves."""
        seat = self.viewer
        return self.game.view(seat), [] if seat is None else self.game.legal_moves(seat)

    def scene(self) -> Scene:
        game, seat = self.game, self.viewer
        view, legal = self.seen()
        shown = range(game.players) if self.aids.open_hands else ()
        events = filter(None, (event.seen_by(seat) for event in game.tree.now.events))
        return Scene(
            view,
            *split(view, legal),
            names=game.names,
            labels=self.labels,
            hands={other: game.view(other).hand for other in shown if other != seat},
            at=self.at,
            last_move=self._latest(),
            journeys=self.board.journeys([*events]) if self.at else [],
            ending=game.ending() if game.is_over else "",
            winners=[game.names[winner] for winner in view.winners],
            paused=self.paused,
            alone=self.alone,
            hints=self.aids.hints,
            arithmetic=self.aids.arithmetic,
            curtain=self.curtain,
            own=self.own(),
            shown=self.showings(seat),
            partners=_team_letters(game.teams),
        )

    def context(self, scene: Scene) -> dict[str, Any]:
        """What the board's templates are given."""
        board = self.board
        own = board.scene(scene.view, scene.moves)
        if board.answers and not scene.answers:
            own |= dict.fromkeys(board.answers, ()) | {"prompt": "Which move would you make?"}
        if scene.reacting and not board.picked:
            own["prompt"] = "You may react, or wait."
        turn = {"my_turn": scene.my_turn, "reacting": scene.reacting}
        return vars(scene) | turn | {"board": board} | own


def _team_letters(teams: Sequence[Sequence[int]]) -> dict[int, str]:
    """A letter for each seat's team, if there are teams to tell apart."""
    if len(teams) < 2:
        return {}
    return {seat: letter for letter, team in zip("ABCDEF", teams, strict=False) for seat in team}
