"""My things: the list of all that is kept, and a page on which to go on with a story."""

from typing import TYPE_CHECKING, Any, Self

from cardkit.core.catalog import find_game
from cardkit.core.dealing import new_game
from cardkit.core.errors import CardkitError
from cardkit.things import ENDINGS, LONGEST_NAME, Thing, file_stem
from cardkit.ui.actions import File
from cardkit.ui.boards import board_for
from cardkit.ui.local_controller import LocalController, usual_seats
from cardkit.ui.owners import Stranger
from cardkit.ui.pages.base import Page, Query
from cardkit.ui.pages.local import LocalPage
from cardkit.ui.pages.writing import LONGEST_STORY, WritingPage

if TYPE_CHECKING:
    from cardkit.ui.router import Router

AT_A_TIME = 40


def as_file(thing: Thing, data: bytes) -> File:
    ending = ENDINGS.get(thing.kind, "thing")
    if thing.kind == "deck" and (editor := board_for(find_game(thing.state["game"])).editor):
        try:
            data, ending = editor.to_file(editor.read(data.decode()), ".csv"), "csv"
        except CardkitError:
            ending = "txt"
    stem = file_stem(thing.label).lower() or thing.kind
    return File(f"{stem}.{ending}", data)


class ThingsPage(Page):
    template, title, address = "things.html", "My things", "things"
    shown, naming = AT_A_TIME, ""

    def do_open(self, id: str) -> None:
        thing, _ = self.things.open(id)
        if thing.kind == "file":  # The list is made without reading that far.
            raise CardkitError("That file is damaged. What is left of it can be downloaded.")
        if thing.kind != "deck":
            return self.router.go(f"{thing.kind}={id}")
        game = new_game(thing.state["game"])
        self.router.open(page := LocalPage(self.router, LocalController(game, usual_seats(game))))
        page.do_panel("editor")
        return page.open_draft.open(id)

    def do_naming(self, id: str) -> None:
        self.naming = "" if id == self.naming else id

    def do_rename(self, id: str, *, name: str) -> None:
        self.things.rename(id, name)
        self.naming = ""

    def do_download(self, id: str) -> File:
        return as_file(*self.things.open(id))

    def do_delete(self, id: str) -> None:
        self.things.delete(id)
        self.router.forget(dict.fromkeys(ENDINGS, id))

    def do_forget_me(self) -> None:
        """At a shared browser, delete this person's name and all of their work."""
        if self.platform.shared and not self.owner.in_class:
            self.router.become(Stranger(self.platform))
            self.things.delete_all()
            self.router.greet("")

    def do_more(self) -> None:
        self.shown += AT_A_TIME

    def context(self) -> dict[str, Any]:
        return {"things": self.things.listed(), "longest": LONGEST_NAME}


class StoryPage(WritingPage):
    template = "story.html"

    def __init__(self, router: "Router", thing: Thing) -> None:
        super().__init__(router)
        self.thing, self.title = thing, thing.label

    def story_id(self, about: str) -> str:
        return self.thing.id

    @classmethod
    def at(cls, router: "Router", query: Query) -> Self:
        return cls(router, router.things.open(query["story"], "story")[0])

    @property
    def address(self) -> str:
        return f"story={self.thing.id}"

    def do_download(self, printed: bool = False, *, words: str) -> File:
        return as_file(self.thing, words.encode(errors="replace"))._replace(printed=printed)

    def context(self) -> dict[str, Any]:
        return {"about": self.thing.rules, "longest": LONGEST_STORY}
