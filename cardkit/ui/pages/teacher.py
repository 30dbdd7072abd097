"""The teacher's first page: the classes, and the game for a new one or for one that there is."""

from typing import TYPE_CHECKING, Any

from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.game import Game
from cardkit.rooms import joining, limits, results, strays
from cardkit.rooms.classes import Class, class_names, open_class, unused_classes
from cardkit.rooms.host import Host
from cardkit.rooms.roster import Roster
from cardkit.things import file_stem
from cardkit.ui import forms
from cardkit.ui.actions import File
from cardkit.ui.controller import Aids
from cardkit.ui.invitations import invitation
from cardkit.ui.pages.base import Page, Query
from cardkit.ui.pages.printer import PrintPage
from cardkit.ui.pages.setup import SetupPage, usual_game

if TYPE_CHECKING:
    from cardkit.ui.router import Router

DELETED = "The class is deleted, with its names, work and games."


class TeacherPage(SetupPage):
    template, title, way_back = "teacher.html", "Teacher's page", "All classes"

    def __init__(self, router: "Router", klass: Class | None = None) -> None:
        super().__init__(router)
        self.visitor, self.klass = self.platform.known_visitor, klass
        if not self.visitor.teacher:
            raise CardkitError("Only the teacher can open that page.")
        self.memo = klass.setup_memo if klass else "setup "
        self.deal(usual_game("eins"))
        memo = self.recall(self.memo)
        self.from_record = memo.get("from_record", False)
        self.bot, self.aids = memo.get("bot", Roster().bot), Aids(*memo.get("aids", ()))

    @classmethod
    def at(cls, router: "Router", query: Query) -> Page:
        from cardkit.ui.pages.classroom import ClassPage

        first, store = cls(router), router.platform.rooms
        if query["class"] not in map(str, class_names(store)):
            return first
        klass = Class(store, first.visitor, int(query["class"]))
        return cls(router, klass) if query.get("view") == "new" else ClassPage(router, klass)

    @property
    def address(self) -> str:
        return f"class={self.klass.number}&view=new" if self.klass else "class="

    def keep(self) -> None:
        super().keep()
        if self.klass and self.klass.number not in class_names(self.platform.rooms):
            return  # It has been deleted in another tab.
        self.remember(self.memo, from_record=self.from_record, bot=self.bot, aids=[*self.aids])

    def deal(self, game: Game) -> None:
        super().deal(game)
        self.from_record = False

    def settle(self, bot: str, aids: Aids) -> None:
        self.bot, self.aids = bot, aids

    def do_upload(self, *, form: forms.Upload) -> None:
        self.deal(forms.uploaded_game(form, ()))
        self.from_record = True

    def do_print(self) -> None:
        self.router.open(PrintPage(self.router, self.game))

    def do_open(self, *, name: str = "", tables: str = "", move: str = "", table: int = -1) -> None:
        """Put the game on a new class's tables, or on one table or all of this class's."""
        game, aids, klass = self.game, self.aids, self.klass
        if self.from_record:
            last = len(game.tree.line) - 1
            game.go_to(whole_number(forms.typed_number(move), "The move to start from", 0, last))
        if klass:
            for room in klass.set_up(game, self.from_record, None if table < 0 else table):
                Host(room).settle(self.bot, aids.pace, aids.hints, aids.arithmetic)
        else:
            roster = Roster(
                bot=self.bot, pace=aids.pace, hints=aids.hints, arithmetic=aids.arithmetic
            )
            what = name, forms.typed_number(tables), game, roster, self.from_record
            klass = open_class(self.platform.rooms, self.visitor, *what)
        self.router.go(f"class={klass.number}")

    # What has been left for long. Nothing goes until the teacher says so.

    def _class(self, number: int) -> Class:
        return Class(self.platform.rooms, self.visitor, number)

    def do_download_class(self, number: int) -> File:
        klass = self._class(number)
        data = klass.archive()
        if klass.left_out:
            self.tell("refusal", klass.left_out[0])
        return File(f"{file_stem(klass.register.name) or 'class'}.zip", data)

    def do_keep_class(self, number: int) -> None:
        self._class(number).keep()

    def do_delete_class(self, number: int) -> None:
        self._class(number).delete()
        self.router.forget({"class": str(number)})
        self.tell("hint", DELETED)

    def do_download_strays(self) -> File:
        return File("pupils-work.zip", strays.archive(self.platform.rooms))

    def do_delete_strays(self) -> None:
        strays.delete(self.platform.rooms)

    def context(self) -> dict[str, Any]:
        store = self.platform.rooms
        return super().context() | {
            "klass": self.klass,
            "classes": class_names(store),
            "unused": unused_classes(store),
            "strays": len(strays.find(store)),
            "rooms": {code: results.date(used) for code, used in joining.visitors_rooms(store)},
            "invitation": invitation(self.visitor),
            "visitor": self.visitor,
            "most": limits,
            "aids": self.aids,
        }
