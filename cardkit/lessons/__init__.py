"""What the lesson notebooks show and ask. It is here so that no cell gives an answer away."""

from importlib import import_module
from typing import TYPE_CHECKING

from cardkit.core.errors import CardkitError, whole_number
from cardkit.lessons.base import Lesson
from cardkit.lessons.pages import LessonPage
from cardkit.ui import notebooks
from cardkit.ui.forms import typed_number
from cardkit.ui.pages.base import Query
from cardkit.ui.pages.lobby import LobbyPage
from cardkit.ui.router import Router

if TYPE_CHECKING:
    from cardkit.ui.table import Table

_MODULES = ("zero", "locked", "story", "fair", "designer")


def lobby() -> "Table":
    """A table that starts with the choice of games."""
    from cardkit.ui.kernel import asked_address
    from cardkit.ui.table import Table

    return Table(LobbyPage, asked_address(), LESSON_ROUTES)


def lesson(number: int) -> Lesson:
    """The parts, exercises and teacher's notes of a lesson, from 1 to 5."""
    if number == len(_MODULES) + 1:
        raise CardkitError("All of lesson 6 is in its notebook, lesson-6-solved.ipynb.")
    number = whole_number(number, "The lesson", 1, len(_MODULES))
    found: Lesson = import_module(f"{__name__}.{_MODULES[number - 1]}").LESSON
    return found


def _page(router: Router, query: Query) -> LessonPage:
    word, paged = "lesson" if "lesson" in query else "notes", notebooks.paged_lessons()
    number = whole_number(typed_number(query[word]), "The lesson", 1, len(paged))
    found = lesson(number)
    blocks = found._blocks() if word == "lesson" else [found._noted(True)]  # noqa: SLF001
    return LessonPage(router, found.title, blocks, f"{word}={number}")


# The pages below this folder cannot import it, so they are handed the way here.
LESSON_ROUTES = {"lesson": _page, "notes": _page}
