"""A page with a table to play at: the felt, what goes beside it, and the projector view."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from markupsafe import Markup

from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.game import Game
from cardkit.markup import render
from cardkit.rooms import classes
from cardkit.rooms.register import Register, Vote, open_lesson
from cardkit.rooms.store import StoreFailed
from cardkit.ui.actions import File, perishable
from cardkit.ui.boards.base import SeatControls
from cardkit.ui.controller import Controller
from cardkit.ui.pages.base import Query
from cardkit.ui.pages.game import GamePage
from cardkit.ui.pages.writing import WritingPage
from cardkit.ui.projector import LETTERS, Projector
from cardkit.ui.scene import Notice

if TYPE_CHECKING:
    from cardkit.ui.router import Router

LOG_LINES = 60


class TablePage(GamePage, WritingPage):
    controller: Controller
    panels: tuple[str, ...] = (*GamePage.panels, "figure")
    place = ""  # its address, without the projector view's part

    def __init__(self, router: "Router") -> None:
        super().__init__(router)
        self.projector: Projector | None = None
        self.asking: Register | None = None  # the class that is voting on the marked moves
        self.look: dict[str, str] = {}  # how the board's figure is drawn, and whether

    @property
    def game(self) -> Game:  # type: ignore[override]
        return self.controller.game

    @property
    def parts(self) -> Sequence[str]:
        """Those of PARTS that this page shows."""
        return self.platform.parts

    @property
    def toast(self) -> Notice | None:
        return None

    @property
    def address(self) -> str:
        if not self.projector:
            return self.place
        # The browser's history must not hold a move that tells of somebody's hand.
        marked = () if self.controller.secretive else self.projector.marked
        graph = "&graph=on" if self.look.get("filling") else ""
        return f"{self.place}&{urlencode({'projector': '|'.join(map(str, marked))})}{graph}"

    @property
    def wait(self) -> float | None:
        """Seconds until the browser is to send a tick."""
        return None

    def arrive(self, query: Query) -> None:
        self._project("projector" in query)
        self.look["filling"] = query.get("graph", "")
        for move in filter(None, query.get("projector", "").split("|")[: len(LETTERS)]):
            with suppress(CardkitError):  # The game may have moved on.
                self.projecting.mark(move)
        self.asking = lesson if self.projector and self._vote(lesson := self._lesson()) else None

    def moved_on(self, taps_hold: bool = False) -> None:
        """The game has changed. Unless `taps_hold`, a tap made before now is out of date."""
        self.revision = next(self.router.revisions)
        if not taps_hold:
            self.oldest_good = self.revision
            self.projector = self.projector and Projector(self.controller)

    def controls(self) -> SeatControls:
        return (self.projector or self.controller).controls()

    @perishable
    def do_tap(self, what: str, which: str = "", *, words: str | None = None) -> None:
        self.controller.board.tap(what, which if words is None else words, self.controls())

    @perishable
    def do_move(self, move: str) -> None:
        self.controls().play(move)

    @perishable
    def do_reveal(self) -> None:
        self.controller.reveal()

    def do_conceal(self) -> None:
        self.controller.conceal()

    @perishable
    def do_carry_on(self) -> None:
        self.controller.paused = False

    def do_hint(self) -> None:
        self.tell("hint", self.controller.hint())
        self.report("Hints", "hint")

    @property
    def task(self) -> str:
        return self.game.spec.title

    def refuse(self, error: CardkitError) -> None:
        super().refuse(error)
        if isinstance(error, IllegalMove) and error.rule:
            self.report(f"Rule: {error.rule}", "refusal", error.reason)

    def do_note(self, *, note: str, mark: str) -> None:
        """It goes to the move that it was begun on, though the game may have gone on since."""
        self.controller.note(self.controller.step_marked(mark), note)

    def do_rate(self, *, stars: int, comment: str) -> None:
        self.controller.rate(stars, comment)

    def do_board_file(self, which: str) -> File:
        return File(
            *self.controller.board.download(which, self.game, self.controller.own(), self.written)
        )

    def do_look(self, setting: str, value: str = "") -> None:
        if setting in ("hidden", "filling", "colours", "node"):
            self.look[setting] = value

    # The projector view.

    def _project(self, on: bool) -> None:
        self.projector, self.panel = Projector(self.controller) if on else None, ""
        if on:
            self.controller.conceal()

    @property
    def projecting(self) -> Projector:
        if self.projector is None:
            raise CardkitError("Open the projector view first.")
        return self.projector

    def do_project(self, on: bool) -> None:
        self._project(on)
        self.router.visit()

    def do_answers(self, shown: bool) -> None:
        self.projecting.answers = shown

    def do_marking(self, on: bool) -> None:
        self.projecting.marking, self.projecting.marked = on, []

    @perishable
    def do_suggest(self) -> None:
        self.projecting.suggest()

    def _lesson(self) -> Register | None:
        """The class that is in, if this is its teacher's screen."""
        visitor = self.platform.visitor
        with suppress(StoreFailed):
            if visitor and visitor.teacher and (number := open_lesson(self.platform.rooms)):
                return Register(self.platform.rooms, number)
        return None

    def _vote(self, lesson: Register | None) -> Vote | None:
        """The vote that is on, if it is about the moves that are marked."""
        vote = lesson.plan.vote if lesson else None
        return vote if vote and self.projector and vote.options == self.projector.options else None

    @property
    def live(self) -> bool:  # type: ignore[override]
        return self.asking is not None

    def follow(self) -> bool:
        return self.asking is not None and self.asking.follow()

    def keep(self) -> None:
        super().keep()
        if self.asking and not self._vote(self.asking):
            self._end_vote()

    def leave(self) -> None:
        super().leave()
        with suppress(CardkitError):
            self._end_vote()

    def _end_vote(self) -> None:
        lesson, self.asking = self.asking, None
        if lesson:
            classes.ask(lesson, [])

    def do_ask_class(self) -> None:
        if (lesson := self._lesson()) and self.projecting.marked and not self._vote(lesson):
            classes.ask(lesson, self.projecting.options)
            self.asking, self.projecting.tally = lesson, False

    def do_tally(self) -> None:
        self.projecting.tally = True

    @perishable
    def do_play_marked(self, letter: str) -> None:
        if move := dict(zip(LETTERS, self.projecting.marked, strict=False)).get(letter):
            self.controller.controls().play(str(move))

    def context(self) -> dict[str, Any]:
        controller, board = self.controller, self.controller.board
        notice = None if self.panel else self.notice
        scene = replace(controller.scene(), notice=notice, written=self.written)
        if self.projector:
            scene = self.projector.dressed(scene)
        given = controller.context(scene)
        beside = self.panel == "figure" or ("graph" in self.parts and not self.look.get("hidden"))
        drawn = board.figure and (self.look.get("filling") if self.projector else beside)
        figure = board.drawn(scene.view, scene.answers, self.look) if drawn else None
        vote = self._vote(self.asking)
        numbers = range(controller.at, max(0, controller.at - LOG_LINES), -1)
        return super().context() | {
            "controller": controller,
            "scene": scene,
            "lesson": self._lesson() if self.projector else None,
            "votes": classes.tally(self.asking, vote) if self.asking and vote else None,
            "felt": Markup(render(board.template, **given)),
            "side": Markup(render(board.side, **given) if board.side else ""),
            "figure": Markup(render(board.figure, **given, **figure) if figure else ""),
            "log": [(number, controller.sentence(number)) for number in numbers],
            "mark": controller.marks()[controller.game.tree.now],
            "line": controller.line_mark(),
        }
