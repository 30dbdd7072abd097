"""What a lesson is made of."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from markupsafe import Markup

from cardkit.core.errors import unknown
from cardkit.lessons.blocks import Asked, Block, Play, Reading
from cardkit.lessons.exercises import Exercise
from cardkit.lessons.pages import LessonPage
from cardkit.markup import part
from cardkit.puzzles.base import Verdict
from cardkit.rooms.visitor import current
from cardkit.ui import notebooks

if TYPE_CHECKING:
    from cardkit.ui.table import Table

T = TypeVar("T")


class Notes(NamedTuple):
    """For the teacher."""

    ages: range
    aims: Sequence[str]
    before: str  # what pupils need to know already
    plan: Sequence[tuple[int, str]]  # minutes, and what happens in them
    closing: str  # the answer to the question that the plan ends with, if it does
    misconceptions: Sequence[str]
    support: str
    extension: str
    curriculum: Sequence[str]


@dataclass(frozen=True, repr=False)
class Lesson:
    title: str
    _notes: Notes
    _parts: Mapping[str, Callable[..., Block]]
    _exercises: Mapping[str, Exercise]

    def show(self, name: str, *results: Any) -> object:
        """An explanation, or something to try. Some are worked out from a cell's `results`."""
        block = _named("part", name, self._parts)(*results)
        if isinstance(block, Reading):
            return block
        return self._widget([block])

    def ask(self, *names: str) -> "Table":
        """These exercises, to answer on the page."""
        return self._widget([self._asked(name) for name in names])

    def _asked(self, name: str) -> Asked:
        return Asked(name, _named("exercise", name, self._exercises))

    def _widget(self, blocks: Sequence[Block]) -> "Table":
        from cardkit.ui.table import Table  # The static site has no widgets.

        if blocks and isinstance(blocks[0], Play):
            return Table(blocks[0].open)
        return Table(lambda router: LessonPage(router, self.title, blocks))

    def check(self, name: str, answer: object) -> Verdict:
        """Whether an answer is right, and why."""
        return _named("exercise", name, self._exercises).check(answer)

    def teachers_notes(self) -> Reading:
        """Aims, a plan, the answers and more. A class's devices are not sent them."""
        return self._noted(unfolded=False)

    def _noted(self, unfolded: bool) -> Reading:
        if (visitor := current()) and visitor.guest:
            return Reading()
        # Some exercises are kept only for the notebooks of earlier releases.
        source = "".join(line for cell in self._cells() for line in cell["source"])
        asked = [one for name, one in self._exercises.items() if f'"{name}"' in source]
        return Reading(part("lesson_parts.html", "notes", self._notes, asked, unfolded))

    def _cells(self) -> list[dict[str, Any]]:
        (name,) = (
            name for name, about in notebooks.described().items() if self.title in about["title"]
        )
        cells: list[dict[str, Any]] = json.loads((notebooks.shipped() / name).read_bytes())["cells"]
        return cells

    def _blocks(self) -> list[Block]:
        """All of it, as its notebook has it. No cell is run."""
        from mistune import html

        blocks: list[Block] = []
        for cell in self._cells()[:-1]:
            source = "".join(cell["source"]).removeprefix(f"# {self.title}")
            if "tour" in cell["metadata"].get("tags", ()):
                continue
            if cell["cell_type"] == "markdown":
                blocks.append(Reading(Markup(html(source))))
            elif call := re.fullmatch(r"lesson\.(show|ask)\((.*)\)", source):
                names = json.loads(f"[{call[2]}]")
                blocks += [self._asked(n) if call[1] == "ask" else self._parts[n]() for n in names]
        return blocks

    def __repr__(self) -> str:
        return f"<Lesson: {self.title}>"


def _named(what: str, name: str, known: Mapping[str, T]) -> T:
    if not isinstance(name, str) or name not in known:
        raise unknown(what, name, known)
    return known[name]
