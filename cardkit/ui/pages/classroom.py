"""The teacher's page of one class: its lesson, tables, pupils, work and results."""

import time
from typing import TYPE_CHECKING, Any, Literal, get_args

from cardkit.analysis.pages import report_page
from cardkit.core.dealing import set_up
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.machinery import objection
from cardkit.core.stopping import Stop
from cardkit.puzzles import kinds, puzzle
from cardkit.puzzles.base import LEVELS
from cardkit.rooms import limits, pupils, results, work
from cardkit.rooms.classes import Alike, Class, ask
from cardkit.rooms.host import Host
from cardkit.rooms.register import Register, open_lesson
from cardkit.rooms.room import RoomGone
from cardkit.rooms.seating import Seating
from cardkit.things import file_stem, id_of
from cardkit.ui import forms
from cardkit.ui.actions import File, Form
from cardkit.ui.boards import board_for
from cardkit.ui.controller import Aids
from cardkit.ui.invitations import invitation
from cardkit.ui.pages.base import Page, Query
from cardkit.ui.pages.lab import Shown
from cardkit.ui.pages.pupil import with_a_deck
from cardkit.ui.pages.room import RoomPage
from cardkit.ui.pages.setup import usual_game
from cardkit.ui.pages.teacher import DELETED, TeacherPage

if TYPE_CHECKING:
    from cardkit.ui.router import Router

BOTS_DEALS = 300
View = Literal["tables", "code", "pupils", "work", "cards", "results"]


class ClassPage(Page):
    template, way_back, live = "class.html", "Back to the class", True

    def __init__(self, router: "Router", klass: Class) -> None:
        super().__init__(router)
        self.klass, self.register, self.title = klass, klass.register, klass.register.name
        self.view, self.shown_task = "tables", ""
        self.hide_names = self.things.recall("class").get("hide_names", False)
        self.reviews: list[Shown] = []
        self._rows: tuple[object, list[dict[str, Any]]] = None, []

    @property
    def address(self) -> str:
        address = f"class={self.klass.number}"
        return address if self.view == "tables" else f"{address}&view={self.view}"

    def is_at(self, query: Query) -> bool:
        return query.get("class") == str(self.klass.number) and query.get("view") != "new"

    def arrive(self, query: Query) -> None:
        self.klass.follow()
        self._show(query.get("view", ""))

    def _show(self, view: str) -> None:
        self.view = view if view in get_args(View) else "tables"
        if self.view == "results" and not self.reviews:
            kept = (id for id in self.klass.kept_reviews() if self.things.find(id, "report"))
            self.reviews = [Shown.reopened(self.things, id, False) for id in kept]

    def keep(self) -> None:
        self.things.remember("class", {"hide_names": self.hide_names})
        for review in self.reviews:
            review.keep(self.things)

    def follow(self) -> bool:
        try:
            return self.klass.follow()
        except RoomGone:
            self.router.go("class=", replace=True)
            return True

    def act(self, action: str, arg: str, form: Form) -> File | bool:
        result = super().act(action, arg, form)
        if self.router.page is self:
            self.follow()
        return result

    def do_view(self, view: View) -> None:
        self._show(view)
        self.router.visit()

    def do_back(self) -> None:
        self.router.go("class=", replace=True)

    # The lesson.

    def do_lesson(self, on: bool, ending: int | None = None) -> None:
        if on:
            self.klass.begin_lesson(ending)
            self.view = "code"
        else:
            self.register.end_lesson()

    def do_send(self, *, activity: str, level: int = 1, seed: str = "1") -> None:
        if activity in kinds():
            chosen = puzzle(activity, level, forms.typed_number(seed))
            activity = f"puzzle={chosen.kind}:{chosen.level}:{chosen.seed}"
        elif activity not in self._activities():
            raise CardkitError("Choose where to send the class.")
        self.klass.send_to(activity)
        self.view, self.shown_task = activity if activity in ("tables", "cards") else "work", ""

    def do_end_vote(self) -> None:
        ask(self.register, [])

    def _activities(self) -> dict[str, str]:
        titles = enumerate(self.platform.lessons.items(), 1)
        lessons = {f"lesson={number}": title for number, (title, link) in titles if link}
        return {"tables": "The tables", **lessons, "cards": "Writing cards"}

    def _was_sent(self, task: str) -> bool:
        """Whether the class was last sent to this. A lesson's title there has its number first."""
        activity = self.register.plan.activity
        word, _, rest = activity.partition("=")
        if word == "puzzle":
            return kinds()[rest.partition(":")[0]].title == task
        return self._activities().get(activity, "").endswith(f". {task}")

    # The pupils.

    def do_rename(self, pupil: int, *, name: str) -> None:
        pupils.rename(self.register, pupil, name)

    def do_remove(self, pupil: int, removed: bool) -> None:
        pupils.remove(self.register, pupil, removed)

    def do_merge(self, pupil: int, *, into: int) -> None:
        self.klass.merge(pupil, into)
        self.reviews = []

    def do_delete_pupil(self, pupil: int) -> None:
        self.klass.delete_pupil(pupil)
        self.reviews = []

    def do_claim(self, pupil: int, agreed: bool, device: str) -> None:
        pupils.answer_claim(self.register, device, pupil, agreed)

    def do_admit_all(self, devices: str) -> None:
        """Only those that the teacher was shown."""
        pupils.admit_all(self.register, devices.split(","))

    def do_seat(self, pupil: int, *, place: int) -> None:
        """A place is ten times the table, and then the seat."""
        self.klass.seat(pupil, *divmod(place, 10))

    def do_seat_everybody(self) -> None:
        self.klass.seat_everybody(anywhere=True)

    def do_shuffle(self) -> None:
        self.klass.shuffle()

    # The tables.

    def do_visit(self, table: int) -> None:
        self.router.open(RoomPage(self.router, self.klass.rooms[table]))

    def _set_up(self, game: Game) -> None:
        roster, page = self.klass.rooms[0].roster, TeacherPage(self.router, self.klass)
        page.deal(game)
        page.settle(roster.bot, Aids(False, roster.arithmetic, roster.hints, roster.pace))
        self.router.open(page)

    def do_change(self) -> None:
        game = self.klass.rooms[0].game
        self._set_up(forms.dealt_again(game, game.rules, same_deal=False))

    def do_add_table(self) -> None:
        self.klass.add_table()

    def do_begin(self) -> None:
        self.klass.start()

    def do_pause(self, on: bool) -> None:
        self.klass.pause(on)

    def do_stand_in(self, table: int, person: int) -> None:
        self.klass.rooms[table].stand_in(person, True)

    def do_bell(self) -> None:
        self.klass.ring_bell()

    def do_hide(self, table: int, deal: int, number: int, hidden: bool) -> None:
        Host(self.klass.rooms[table]).hide(deal, number, hidden)

    # The work.

    def do_task(self, task: str) -> None:
        self.shown_task = task

    def do_hide_names(self, on: bool) -> None:
        self.hide_names = on

    def _entries(self, task: str) -> list[work.Entry]:
        return work.entries(self.klass.store, self.klass.number, task)

    def do_approve(self, card: int, approved: bool) -> None:
        self.klass.approve(card, approved)

    def do_use_cards(self) -> None:
        """The cards that are approved, and as few of ours as make the deck big enough."""
        game = usual_game(with_a_deck().name)
        editor = board_for(game.spec).editor
        assert editor

        def rules_with(deck: object) -> Any:
            return game.rules.with_options({editor.option: deck})

        cards = [(card.question, card.text) for card in self._entries(work.CARDS) if card.correct]
        deck = editor.filled(cards, lambda deck: not objection(rules_with(deck), game.players))
        self._set_up(set_up(rules_with(deck), game.players, None, None, None))

    # The results.

    def _file(self, about: str, ending: str, data: bytes) -> File:
        stem = file_stem(f"{self.title} {about}")
        return File(f"{stem}-{time.strftime('%Y-%m-%d')}.{ending}", data)

    def rows(self) -> list[dict[str, Any]]:
        """Of the games that have ended. Replaying them all is too slow for every redraw."""
        stamp = self.register.pupils, [(room.deal.id, room.deal.ended) for room in self.klass.rooms]
        if stamp != self._rows[0]:
            ended = sorted(self.klass.games(), key=lambda one: -one.deal.moved)
            rows = [
                (*row, self.title, results.date(one.deal.moved))
                for one in ended
                for row in one.rows()
            ]
            self._rows = stamp, [dict(zip(results.RESULTS, row, strict=True)) for row in rows]
        return self._rows[1]

    def _tell_of_left_out(self) -> None:
        if left_out := self.klass.left_out:
            self.tell("refusal", f"{left_out[0]} So are others." if left_out[1:] else left_out[0])

    def do_download(self) -> File:
        data = self.klass.archive()
        self._tell_of_left_out()
        return self._file("", "zip", data)

    def do_download_grid(self, task: str) -> File:
        return self._file(task, "csv", results.as_csv(results.grid_rows(self.register, task)))

    def do_download_review(self, number: int) -> File:
        return self._file("report", "html", report_page(self.reviews[number].results))

    def do_review(self) -> None:
        groups = self.klass.alike()
        self._tell_of_left_out()
        if not groups and not self.klass.left_out:
            raise CardkitError("No game has ended yet.")

        def finished(reviews: list[Shown] | None) -> None:
            if reviews:
                self.klass.forget_reviews()
                for number, review in enumerate(reviews):
                    review.thing.id = self.klass.review_id(number)
                self.reviews = reviews

        if groups and self not in self.router.working:
            self.router.start(self, lambda: _reviewed(groups), finished)

    def do_delete(self) -> None:
        self.klass.delete()
        self.reviews = []
        self.do_back()
        self.router.page.tell("hint", DELETED)

    def context(self) -> dict[str, Any]:
        klass, code = self.klass, self.register.code
        tasks = work.tasks(klass.store, klass.number) if self.view == "work" else []
        tasks.sort(key=lambda task: not self._was_sent(task))
        task = self.shown_task if self.shown_task in tasks else next(iter(tasks), "")
        grid = work.grid(self.register.pupils, self._entries(task) if task else [])
        if self.hide_names:  # In the alphabet's order, a row could still be told.
            grid.rows.sort(key=lambda row: id_of(f"{code} {row[0].id}"))
        running = None if code else open_lesson(klass.store)
        return {
            "klass": klass,
            "running": Register(klass.store, running) if running else None,
            "register": self.register,
            "seating": Seating(klass.store, klass.number),
            "invitation": invitation(klass.visitor, f"room={code}") if code else None,
            "lobby": invitation(klass.visitor),
            "activities": self._activities(),
            "puzzles": kinds(),
            "levels": LEVELS,
            "tasks": tasks,
            "task": task,
            "grid": grid,
            "cards": self._entries(work.CARDS),
            "spec": with_a_deck(),
            "most": limits,
        }


def _reviewed(groups: list[Alike]) -> list[Shown]:
    from cardkit.analysis.people import review
    from cardkit.analysis.running import Watcher
    from cardkit.bots import bot_names

    found, seconds = [], limits.PLAYTEST_SECONDS / len(groups)
    for games, start in groups:
        # The bots that the class played against are the fair ones to set it beside.
        sat = [who for game in games for who in game.seats or () if who in bot_names(game.spec)]
        bots, watcher = max(sat, key=sat.count, default="greedy"), Watcher(stop=Stop(seconds))
        found.append(
            review(games, BOTS_DEALS, bots=bots, start=start, seed=1, workers=1, progress=watcher)
        )
    return [Shown.of(one, live=False) for one in found]
