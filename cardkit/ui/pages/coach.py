"""Learning a game by playing it, and puzzles."""

from typing import TYPE_CHECKING

from cardkit.core.box import Box
from cardkit.core.puzzle import LEVELS, Puzzle, kinds, puzzle
from cardkit.markup import render
from cardkit.ui import forms
from cardkit.ui.coaching import Guided, Puzzling
from cardkit.ui.invitations import invitation
from cardkit.ui.pages.base import Form, GamePage
from cardkit.ui.sitting import Sitting

if TYPE_CHECKING:
    from cardkit.ui.pages.home import Home

READING_PACE = 1.5  # a learner needs time to see what the bot did


class CoachPage(GamePage):
    def __init__(self, home: "Home") -> None:
        super().__init__(home.window)
        self.home, self.panels = home, ("help",)

    def sit(self, sitting: Sitting) -> None:
        self.sitting = sitting
        sitting.game.watch(self.moved_on)
        self.moved_on()


class GuidePage(CoachPage):
    sitting: Guided

    def __init__(self, home: "Home", box: Box) -> None:
        super().__init__(home)
        self.sit(Guided(box))

    def do_tick(self, arg: str, form: Form) -> None:
        self.sitting.tick()

    def do_restart(self, arg: str, form: Form) -> None:
        self.sit(Guided(self.sitting.game.box))

    def do_play_on(self, arg: str, form: Form) -> None:
        self.home.show(Sitting(self.sitting.game.copy(), self.sitting.seats))
        self.window.open_page(None)

    def html(self) -> str:
        waits = self.sitting.ticking and not self.panel
        return render(
            "guide.html",
            wait=round(1000 * READING_PACE) if waits else None,
            **self.felt({}),
            **self.around(),
        )


class PuzzlePage(CoachPage):
    sitting: Puzzling

    def __init__(self, home: "Home", first: Puzzle) -> None:
        super().__init__(home)
        self.sit(Puzzling(first))

    def _change(self, **changes: object) -> None:
        now = self.sitting.puzzle
        wanted = {"kind": now.kind, "level": now.level, "seed": now.seed} | changes
        self.sit(Puzzling(puzzle(**wanted)))  # type: ignore[arg-type]

    def do_restart(self, arg: str, form: Form) -> None:
        self.sit(Puzzling(self.sitting.puzzle))

    def do_answer(self, arg: str, form: Form) -> None:
        self.do_restart(arg, form)
        self.sitting.give_up()

    def do_next(self, arg: str, form: Form) -> None:
        self._change(seed=self.sitting.puzzle.seed + 1)

    def do_kind(self, kind: str, form: Form) -> None:
        self._change(kind=kind)

    def do_level(self, level: str, form: Form) -> None:
        self._change(level=forms.typed_number(level))

    def do_number(self, arg: str, form: Form) -> None:
        self._change(seed=forms.typed_number(form["seed"]))

    def download(self, arg: str) -> tuple[str, bytes]:
        from cardkit.printing import PdfWriter, worksheets

        now, pdf = self.sitting.puzzle, PdfWriter(arg, None)
        worksheets(pdf, [type(now)], now.seed, [now.level])
        return f"{now.kind}-worksheet.pdf", pdf.finish()

    def html(self) -> str:
        now, visitor = self.sitting.puzzle, self.home.visitor
        query = f"puzzle={now.kind}&level={now.level}&seed={now.seed}"
        return render(
            "puzzle.html",
            puzzle=now,
            kinds=kinds(),
            levels=LEVELS,
            query=query,
            invitation=invitation(visitor, query) if visitor and visitor.shared else None,
            **self.felt({}),
            **self.around(),
        )
