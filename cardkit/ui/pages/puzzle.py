"""A puzzle at its table, and the tries that can be handed in."""

from copy import deepcopy
from typing import TYPE_CHECKING, Any, Self

from markupsafe import Markup

from cardkit.core.errors import CardkitError, IllegalMove, unknown
from cardkit.looks import spelled
from cardkit.markup import part, render
from cardkit.puzzles import kinds, puzzle
from cardkit.puzzles.base import LEVELS, Puzzle
from cardkit.ui import forms
from cardkit.ui.actions import File, Form, perishable
from cardkit.ui.coaching import Puzzling
from cardkit.ui.invitations import invitation
from cardkit.ui.pages.base import Query
from cardkit.ui.pages.coach import CoachPage
from cardkit.ui.pages.homework import Answered, HomeworkPage
from cardkit.ui.picture import reading_styles

if TYPE_CHECKING:
    from cardkit.ui.router import Router

PUZZLE_WORDS = ("puzzle", "level", "seed")
WORKSHEET = 6  # puzzles


class PuzzlePage(CoachPage, HomeworkPage):
    template = "puzzle.html"
    controller: Puzzling

    def __init__(self, router: "Router", first: Puzzle) -> None:
        super().__init__(router)
        self.tried: dict[str, Any] = {}  # by each puzzle's level and number: its cards, and tries
        self._new_tries: list[tuple[Puzzle, str, str]] = []  # those that have yet to be saved
        self._set(first)

    @classmethod
    def at(cls, router: "Router", query: Query) -> Self:
        # A server's address may hold more, such as its token.
        for word in (
            query.keys() - {*PUZZLE_WORDS, "projector", "graph"} if router.platform.site else ()
        ):
            raise unknown("part of a puzzle's link", word, PUZZLE_WORDS)
        level, seed = (forms.typed_number(query.get(name, "1")) for name in ("level", "seed"))
        return cls(router, puzzle(query["puzzle"], level, seed))

    def _set(self, now: Puzzle) -> None:
        self.title, self.place = now.title, f"puzzle={now.kind}&level={now.level}&seed={now.seed}"
        self.sit(Puzzling(now, helped=False))
        self.resume()
        self.tried = deepcopy(self.things.recall(f"tries {now.kind}"))

    def _change(self, kind: str, level: int, seed: int) -> None:
        wanted = puzzle(kind, level, seed)
        self.keep()
        self.leave()
        self._set(wanted)

    def do_restart(self) -> None:
        self.sit(Puzzling(self.controller.puzzle, self.controller.tried))

    @property
    def task(self) -> str:
        return self.title

    def refuse(self, error: CardkitError) -> None:
        super().refuse(error)
        if isinstance(error, IllegalMove):
            self.controller.help()

    def act(self, action: str, arg: str, form: Form) -> File | bool:
        controller, was_open = self.controller, not self.controller.finished
        if action in ("tap", "move", "answer"):
            self.check_room_for_a_try(sum(len(one["tries"]) for one in self.tried.values()))
        result = super().act(action, arg, form)
        if was_open and controller.finished:
            answer = "; ".join(str(played.move) for played in self.game.history[self.begun_at :])
            self._record("answer", answer, controller.puzzle.judge(self.game).right)
        return result

    def _record(self, kind: str, text: str = "", right: bool | None = None) -> None:
        """Put an answer, or a look at the right one, on the sheet or in the teacher's grid."""
        now = self.controller.puzzle
        self.report(_label(now), kind, text, correct=right, position=now.level)
        if self.takes_homework:
            remark = {True: "Right.", False: "Not right.", None: "The answer was shown."}[right]
            self._new_tries.append((now, spelled(self.game.spec, text), remark))
            _add_try(self.tried, *self._new_tries[-1])

    def keep(self) -> None:
        super().keep()
        while self._new_tries:
            memo = f"tries {self._new_tries[0][0].kind}"
            stored = deepcopy(self.things.recall(memo))  # Another tab may have added to it.
            _add_try(stored, *self._new_tries[0])
            self.things.remember(memo, stored)
            del self._new_tries[0]

    def answers(self) -> list[Answered]:
        """Every puzzle of this kind that has been tried, and the one on the table."""
        now, tried = self.controller.puzzle, dict(self.tried)
        found: list[Answered] = []
        tried.setdefault(_label(now), _untried(now))
        for label, one in tried.items():
            cards = spelled(self.game.spec, " ".join(one["hand"]))
            question = f"{label}." if found else f"{label}. {now.question}"
            if cards:
                question = f"{question} The cards in hand: {cards}"
            cells = {(x, y): card for x, y, card in one["grid"]}
            picture = part("homework.html", "board", cells) if cells else Markup()
            found.append(Answered(question, one["tries"], picture))
        return found

    def do_clear(self) -> None:
        self.things.recall(memo := f"tries {self.controller.puzzle.kind}")
        self.things.remember(memo, {})
        self.tried, self._new_tries = {}, []
        self.sit(Puzzling(self.controller.puzzle, helped=False))

    def do_answer(self) -> None:
        self._record("reveal")
        self.do_restart()
        self.controller.give_up()

    @perishable
    def do_next(self) -> None:
        now = self.controller.puzzle
        self._change(now.kind, now.level, now.seed + 1)

    def do_choose(self, kind: str, level: int, *, seed: str) -> None:
        self._change(kind, level, forms.typed_number(seed))

    def do_download(self, paper: str) -> File:
        from cardkit.printing import PdfWriter, worksheets

        now, pdf = self.controller.puzzle, PdfWriter(paper, None)
        worksheets(pdf, [type(now)], now.seed, [now.level], answers=not self.platform.guest)
        return File(f"{now.kind}-worksheet.pdf", pdf.finish())

    def do_worksheet(self) -> File:
        """For the static site, which cannot make a PDF."""
        now = self.controller.puzzle
        puzzles = [puzzle(now.kind, now.level, now.seed + n) for n in range(WORKSHEET)]
        sketches = {_label(one): one.sketch() for one in puzzles}
        page = render("worksheet.html", puzzle=now, sketches=sketches, styles=reading_styles())
        return File(f"{now.kind}-worksheet.html", page.encode(), printed=True)

    def context(self) -> dict[str, Any]:
        visitor = self.platform.visitor
        return super().context() | {
            "puzzle": self.controller.puzzle,
            "kinds": kinds(),
            "levels": LEVELS,
            "invitation": invitation(visitor, self.place) if visitor and visitor.shared else None,
        }


def _label(puzzle: Puzzle) -> str:
    return f"{LEVELS[puzzle.level].capitalize()} {puzzle.seed}"


def _untried(puzzle: Puzzle) -> dict[str, Any]:
    """Its cards are kept with its tries, since making a hard puzzle again is slow."""
    hand, grid = puzzle.sketch()
    return {"hand": list(hand), "grid": [[x, y, grid[x, y]] for x, y in grid], "tries": []}


def _add_try(tried: dict[str, Any], puzzle: Puzzle, answer: str, remark: str) -> None:
    tried.setdefault(_label(puzzle), _untried(puzzle))["tries"].append([answer, remark])
