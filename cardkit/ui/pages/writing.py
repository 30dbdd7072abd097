"""A page with a box for a story. Each is kept by itself, whatever becomes of its game or lesson."""

from textwrap import shorten
from typing import TYPE_CHECKING

from cardkit.rooms.work import Entry
from cardkit.things import Thing, id_of, new_id
from cardkit.ui.actions import File, Form
from cardkit.ui.pages.base import Page

if TYPE_CHECKING:
    from cardkit.ui.router import Router

LONGEST_STORY = 3_000


class WritingPage(Page):
    """A story's form has its `words`, and what it is `about`, whichever action it is sent to."""

    series = ""  # tells these stories from others that are about the same cards
    part = ""  # as in a Thing
    story_position = 0  # among the columns of the teacher's grid

    def __init__(self, router: "Router") -> None:
        super().__init__(router)
        self._stories: dict[str, tuple[Thing, str]] = {}  # by the id that each was looked for under
        self._typed: set[str] = set()  # those that have yet to be saved

    def story_id(self, about: str) -> str:
        return id_of(f"story {self.series}{about}")

    def written(self, about: str) -> str:
        """The story that has been typed about this."""
        id = self.story_id(about)
        if id not in self._stories:
            fresh = Thing(id=id, kind="story", title="A story", rules=about, part=self.part)
            thing, data = self.things.find(id, "story") or (fresh, b"")
            self._stories[id] = thing, data.decode()
        return self._stories[id][1]

    def write(self, about: str, words: str, restored: bool = False) -> None:
        """`restored` words had waited unsent in the browser, and may be older than those here."""
        before, id = self.written(about), self.story_id(about)
        words = words[:LONGEST_STORY].encode(errors="replace").decode()
        thing = self._stories[id][0]
        if restored and before.strip() not in words:
            copy = thing.model_copy(update={"id": new_id(), "digest": ""})
            self._stories[f"copy {copy.id}"] = copy, before
            self._typed.add(f"copy {copy.id}")
        if words or before:
            thing.progress = f"“{shorten(words, 70, placeholder='…')}”"
            thing.spare = not words.strip()
            self._stories[id] = thing, words
            self._typed.add(id)

    def take_typing(self, form: Form) -> bool:
        about, words = form.get("about"), form.get("words")
        if not (isinstance(about, str) and isinstance(words, str)):
            return False
        self.write(about[:LONGEST_STORY], words, bool(form.get("restored")))
        return True

    def act(self, action: str, arg: str, form: Form) -> File | bool:
        self.take_typing(form)
        return super().act(action, arg, form)

    def do_write(self) -> None:
        """A story is being typed. `act` takes it from the form."""

    def enter(self) -> None:
        super().enter()
        # Those that are saved will be read afresh, as another tab may have changed them.
        self._stories = {id: self._stories[id] for id in self._typed}

    def keep(self) -> None:
        for id in sorted(self._typed):
            thing, words = self._stories[id]
            with self.owner.sending():
                self.things.save(thing, words.encode())
                entry = Entry(self.task, "Story", "story", words, item=thing.rules, thing=thing.id)
                self.owner.send(entry._replace(position=self.story_position))
            self._typed.remove(id)
            if thing.id != id:
                self.tell("hint", "This story was also written elsewhere. My things has both.")
        super().keep()
