"""A lesson's page: some of its blocks in a notebook's cell, or all of them at an address."""

import secrets
from collections.abc import Sequence
from random import Random
from typing import Any, Literal

from markupsafe import Markup
from pydantic import BaseModel, Field

from cardkit.core.errors import CardkitError
from cardkit.lessons.blocks import Asked, Block, Play, Practice, Reading, Toy
from cardkit.lessons.exercises import LONGEST, Exercise
from cardkit.puzzles.base import LEVELS
from cardkit.things import Thing
from cardkit.ui.pages.homework import Answered, HomeworkPage
from cardkit.ui.pages.local import LocalPage
from cardkit.ui.pages.writing import WritingPage
from cardkit.ui.router import Router

HELPED = {"hint": "A hint was given.", "reveal": "The answer was shown."}


class Try(BaseModel):
    """An answer that was marked, or some help."""

    question: str
    answer: str
    remark: str


class Progress(BaseModel):
    """How far somebody has come with one block."""

    given: str | None = None
    typed: str = ""  # what is in its box, checked or not
    tries: list[Try] = []
    tried: bool = False  # Help waits for this.
    helped: Literal["", "hint", "reveal"] = ""
    level: int = 1
    number: int = 0  # of the toy's turn, or of the practice question
    # It makes the practice questions, and names the games and stories of this go at the lesson.
    salt: str = Field(default_factory=lambda: secrets.token_hex(4))


class LessonPage(WritingPage, HomeworkPage):
    template = "lesson.html"

    def __init__(
        self, router: Router, title: str, blocks: Sequence[Block], place: str = ""
    ) -> None:
        super().__init__(router)
        self.title, self.blocks, self.place = title, blocks, place
        self.named = {block.name: block for block in blocks if not isinstance(block, Reading)}
        self.progress = {name: Progress() for name in self.named}
        self.changed: set[str] = set()
        self.story_position = len(LEVELS) * len(self.named) + 1
        self._recall()

    def _stored(self, name: str) -> Progress | None:
        """Unless this tab has something newer to save."""
        stored = {} if name in self.changed else self.things.recall(f"{self.title}: {name}")
        return Progress(**stored) if stored else None

    def _recall(self) -> None:
        """Take up what is stored, which another tab may have changed."""
        for name in self.named:
            self.progress[name] = self._stored(name) or self.progress[name]
        self.game_stories: list[tuple[str, str]] = []  # what each is about, and its words
        for name, block in self.named.items():
            for thing in self._from_game(name, "story")[::-1] if isinstance(block, Play) else ():
                if found := self.things.find(thing.id, "story"):
                    self.game_stories.append((thing.rules, found[1].decode()))

    def _from_game(self, name: str, kind: str) -> list[Thing]:
        """The games or stories that have come of one block, the latest first."""
        part = self.progress[name].salt
        return [one for one in self.things.listed() if (one.kind, one.part) == (kind, part)]

    def enter(self) -> None:
        super().enter()
        self._recall()

    @property
    def address(self) -> str:
        return self.place

    @property
    def takes_homework(self) -> bool:  # type: ignore[override]
        return bool(self.place and self.named) and super().takes_homework

    def keep(self) -> None:
        super().keep()
        for name in list(self.changed):
            self.things.remember(f"{self.title}: {name}", self.progress[name].model_dump())
            self.changed.remove(name)

    def _changing(self, name: str) -> Progress:
        if name not in self.named:
            raise CardkitError("That is not on this page.")
        if stored := self._stored(name):  # What another tab has added must not be lost.
            self.progress[name].tries = stored.tries
            if isinstance(self.named[name], Play):
                self.progress[name] = stored
        self.changed.add(name)
        return self.progress[name]

    def exercise(self, name: str) -> Exercise:
        block, at = self.named[name], self.progress[name]
        if isinstance(block, Practice):
            return block.make(at.level, Random(f"{at.salt} {at.level} {at.number}"))
        if not isinstance(block, Asked):
            raise CardkitError("That is not a question.")
        return block.exercise

    def _record(self, name: str, kind: str, given: str = "", right: bool | None = None) -> None:
        """Put an answer, or some help, on the sheet or in the teacher's grid."""
        exercise, at = self.exercise(name), self.progress[name]
        if self.takes_homework:
            self.check_room_for_a_try(len(at.tries))
            remark = HELPED.get(kind) or _mark(bool(right))
            at.tries.append(Try(question=exercise.question, answer=given, remark=remark))
        column, item, position = exercise.question, "", list(self.named).index(name)
        if isinstance(self.named[name], Practice):
            column, item = f"{name}: {LEVELS[at.level]}", exercise.question
        position = len(LEVELS) * position + at.level
        meaning = exercise.meaning(given)
        self.report(
            column, kind, given, correct=right, item=item, position=position, meaning=meaning
        )

    def do_answer(self, name: str, chosen: str = "", *, words: str = "") -> None:
        at = self._changing(name)
        verdict = self.exercise(name).check(given := (chosen or words)[:LONGEST])
        if verdict.marked and given != at.given:
            self._record(name, "answer", given, verdict.right)
        at.given, at.typed, at.tried = given, given, at.tried or verdict.marked

    def do_jot(self, *, name: str, words: str) -> None:
        self._changing(name).typed = words[:LONGEST]

    def do_help(self, name: str, kind: Literal["hint", "reveal"]) -> None:
        if not (at := self._changing(name)).tried:
            raise CardkitError("Have a try first.")
        if at.helped != kind:
            self._record(name, kind)
        at.helped = kind

    def do_another(self, name: str, level: int | None = None) -> None:
        at = self._changing(name)
        at.level, at.number = level if level in LEVELS else at.level, at.number + 1
        at.given, at.typed, at.tried, at.helped = None, "", False, ""

    def do_open(self, name: str) -> None:
        """Go on with the block's game, or begin it."""
        if not isinstance(block := self.named.get(name), Play):
            return
        at = self._changing(name)
        if games := self._from_game(name, "game"):
            self.router.go(f"game={games[0].id}")
            return
        page = block.open(self.router)
        if isinstance(page, LocalPage):
            page.thing.parent, page.thing.part = self.place, at.salt
        self.router.open(page)

    def answers(self) -> list[Answered]:
        found = []
        for name, block in self.named.items():
            if isinstance(block, Asked | Practice):
                found += self._answers_to(name)
        for about, words in self.game_stories:
            found.append(Answered(f"A story from the game, about: {about}", [(words, "")]))
        return found

    def _answers_to(self, name: str) -> list[Answered]:
        """One for an exercise, and one for each practice question that was tried."""
        exercise, at = self.exercise(name), self.progress[name]
        if exercise.lines > 1:
            story = self.written(exercise.question)
            return [Answered(exercise.question, [(story, "")] if story else [])]
        is_practice = isinstance(self.named[name], Practice)
        tries: dict[str, list[tuple[str, str]]] = {} if is_practice else {exercise.question: []}
        for one in at.tries:
            tries.setdefault(one.question, []).append((one.answer, one.remark))
        if at.typed and at.typed not in dict(tries.get(exercise.question, [])):
            verdict = exercise.check(at.typed)
            # Marking words that are still being typed would give the answer away.
            checked = at.typed == at.given and verdict.marked
            remark = _mark(verdict.right) if checked else "Not checked."
            tries.setdefault(exercise.question, []).append((at.typed, remark))
            if at.helped and not at.tries:
                tries[exercise.question].append(("", HELPED[at.helped]))
        picture = Markup() if is_practice else exercise.picture
        return [Answered(question, made, picture) for question, made in tries.items()]

    def do_clear(self) -> None:
        """The lesson's games, and their stories, stay among the things and are not handed in."""
        for name, block in self.named.items():
            if isinstance(block, Asked) and block.exercise.lines > 1:
                self.write(block.exercise.question, "")
            self.changed.add(name)
            self.progress[name] = Progress()
        self.enter()  # so that the boxes are drawn afresh

    def context(self) -> dict[str, Any]:
        kinds = {Reading: "reading", Toy: "toy", Play: "play", Practice: "practice", Asked: "asked"}
        answered = any(one.tries for one in self.answers())
        given = {"kinds": kinds, "longest": LONGEST, "levels": LEVELS, "answered": answered}
        return super().context() | given


def _mark(right: bool) -> str:
    return "Right." if right else "Not right."
