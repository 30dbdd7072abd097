"""How a lesson's parts appear: as something to read, to try again and again, or to answer."""

from collections.abc import Callable, Mapping

from markupsafe import Markup

from cardkit.core.verdict import Verdict
from cardkit.lessons.exercises import LONGEST, Exercise
from cardkit.markup import part, render
from cardkit.ui.pages.base import Form, Page, Window
from cardkit.ui.picture import still
from cardkit.ui.table import Table, without_lobby


def picture(name: str, *things: object) -> Markup:
    return part("lesson_parts.html", name, *things)


class Reading:
    """Paragraphs and pictures."""

    def __init__(self, *blocks: str) -> None:
        self.blocks = blocks

    def _repr_html_(self) -> str:
        return still("reading.html", blocks=self.blocks)

    def __repr__(self) -> str:
        return "\n".join(block for block in self.blocks if not isinstance(block, Markup))


class QuizPage(Page):
    def __init__(self, window: Window, exercises: Mapping[str, Exercise]) -> None:
        super().__init__(window)
        self.exercises = exercises
        self.verdicts: dict[str, Verdict] = {}
        self.given: dict[str, str] = {}

    def do_answer(self, arg: str, form: Form) -> None:
        name, _, chosen = arg.partition(":")
        self.given[name] = chosen or str(form["answer"])[:LONGEST]
        self.verdicts[name] = self.exercises[name].check(self.given[name])

    def html(self) -> str:
        return render("quiz.html", screen=self, longest=LONGEST)


class ToyPage(Page):
    def __init__(self, window: Window, label: str, make: Callable[[int], Reading]) -> None:
        super().__init__(window)
        self.label, self.make, self.tries = label, make, 0

    def do_another(self, arg: str, form: Form) -> None:
        self.tries += 1

    def html(self) -> str:
        return render("toy.html", screen=self, blocks=self.make(self.tries).blocks)


def toy(label: str, make: Callable[[int], Reading]) -> Table:
    """Shows `make(0)`, and the next each time that its button is tapped."""
    return without_lobby(lambda home: home.window.open_page(ToyPage(home.window, label, make)))
