"""A page whose answers can be handed in. The hand-in is the sheet that the page shows."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from markupsafe import Markup

from cardkit.core.errors import CardkitError
from cardkit.markup import part, render
from cardkit.things import file_stem
from cardkit.ui.actions import File
from cardkit.ui.pages.base import Page
from cardkit.ui.picture import reading_styles

MOST_TRIES = 1_000  # at one question, one run of practice or one kind of puzzle


class Answered(NamedTuple):
    """A question on the sheet."""

    question: str
    tries: Sequence[Sequence[str]]  # each is what was answered, and how that went
    picture: Markup = Markup()


class HomeworkPage(Page):
    @property
    def takes_homework(self) -> bool:  # type: ignore[override]
        """In a class, the answers go straight to the teacher."""
        return self.router.trail[0].is_home and not self.owner.in_class

    def answers(self) -> list[Answered]:
        raise NotImplementedError

    def check_room_for_a_try(self, tries: int) -> None:
        if tries >= MOST_TRIES:
            raise CardkitError(f"{MOST_TRIES:,} tries is the most. Hand them in, and clear them.")

    def sheet(self) -> Markup:
        heading = self.title, self.owner.signature, date.today().isoformat()
        return part("homework.html", "sheet", *heading, self.answers())

    def do_hand_in(self, printed: bool = False, *, name: str = "") -> File:
        if name.strip():
            self.do_sign(name=name)
        title = f"{self.title} {self.owner.signature}".strip()
        page = render("hand_in.html", title=title, sheet=self.sheet(), styles=reading_styles())
        return File(f"{file_stem(title).lower()}.html", page.encode(errors="replace"), printed)

    def context(self) -> dict[str, Any]:
        return super().context() | {"sheet": self.sheet() if self.takes_homework else ""}
