"""A room: waiting for the players, and then the table as one of them may see it."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import time
from typing import TYPE_CHECKING, Any, Self

from cardkit.core import saving
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.rooms import joining, log
from cardkit.rooms.host import Host
from cardkit.rooms.member import Member
from cardkit.rooms.room import TOO_LATE, Room, RoomGone
from cardkit.rooms.store import StoreFailed
from cardkit.rooms.stories import stories_in
from cardkit.ui.actions import File, Form, perishable
from cardkit.ui.controller import Aids
from cardkit.ui.invitations import invitation
from cardkit.ui.owners import Stranger
from cardkit.ui.pages.base import Page, Query
from cardkit.ui.pages.setup import SetupPage, usual_game
from cardkit.ui.pages.table import TablePage
from cardkit.ui.room_controller import RoomController
from cardkit.ui.scene import Notice

if TYPE_CHECKING:
    from cardkit.ui.router import Router

STILL_NEWS = 60  # seconds, for somebody who has just reloaded
NEWS_SHOWN = 15


class RoomPage(SetupPage, TablePage):
    template, live = "room.html", True
    panels = (*TablePage.panels, "room")
    controller: RoomController

    def __init__(self, router: "Router", room: Room) -> None:
        super().__init__(router)
        self.room, self.host = room, Host(room)
        self.inspecting = bool(room.of_class) and room.visitor.teacher and not room.me
        self.controller, self.place = RoomController(room), f"room={room.code}"
        self.title = f"Room {room.code}"
        self.look = {"hidden": "on"}  # A class's kernels are many, and drawing it takes time.
        self.read = time() - STILL_NEWS
        self.first_shown: dict[float, float] = {}
        try:
            room.check_in()
        except StoreFailed as error:  # The game so far can still be shown.
            self.refuse(error)

    @classmethod
    def at(cls, router: "Router", query: Query) -> Page:
        from cardkit.ui.pages.joining import JoinPage
        from cardkit.ui.pages.pupil import InClass

        device, store = router.platform.known_visitor, router.platform.rooms
        code = joining.checked_code(store, device, query["room"])
        if number := joining.class_with(store, code):
            if isinstance(router.owner, InClass):
                return router.owner.home
            router.become(Stranger(router.platform))
            return JoinPage(router, Member(store, number, device))
        return cls(router, Room(store, code, router.owner.visitor))

    @classmethod
    def hosting(cls, router: "Router", game: Game) -> Self:
        room = joining.open_room(router.platform.rooms, router.owner.visitor, game)
        router.owner.took_a_seat(room.code, "")
        return cls(router, room)

    @property
    def series(self) -> str:  # type: ignore[override]
        return self.room.deal.series

    @property
    def aids(self) -> Aids:  # type: ignore[override]
        return self.controller.aids

    @property
    def waiting(self) -> bool:
        return self.controller.stage == "waiting"

    @property
    def toast(self) -> Notice | None:
        return self.notice if self.waiting and not self.panel else None

    @contextmanager
    def _following(self) -> Iterator[None]:
        try:
            yield
            self.room.follow()
        except RoomGone as error:
            if self.router.page is not self:
                return
            self.router.back()
            if not self.owner.in_class:  # A pupil is led on to wherever they are now.
                self.router.page.refuse(error)
            return
        stage = self.controller.stage
        if (holds := self.controller.catch_up()) is not None:
            self.moved_on(taps_hold=holds)
            if self.notice and not holds and self.notice.text != TOO_LATE:
                self.notice = None
        if stage != self.controller.stage:
            self.panel = ""
        if self.waiting and self.projector:
            self._project(False)

    def follow(self) -> bool:
        changed, shown = True, self.room.version
        with self._following():
            changed = self.room.follow() | self.room.check_in() | self.room.move_bot()
        # A move may land between that look and the one that `_following` takes.
        return super().follow() or changed or shown != self.room.version

    def act(self, action: str, arg: str, form: Form) -> File | bool:
        result: File | bool = False
        with self._following():
            result, notice = super().act(action, arg, form), self.notice
        self.notice = notice
        return result

    def too_late(self) -> None:
        self.tell("refusal", TOO_LATE)

    def deal(self, game: Game) -> None:
        self.host.set_up(game)
        self.panel = ""

    def settle(self, bot: str, aids: Aids) -> None:
        self.host.settle(bot, aids.pace, aids.hints, aids.arithmetic)

    def _project(self, on: bool) -> None:
        super()._project(on)
        if not on:  # This screen is the player's own again.
            self.controller.reveal()

    def do_panel(self, name: str = "") -> None:
        if name in ("editor", "players") and not self.room.hosting:
            raise CardkitError("Only the host can change that.")
        super().do_panel(name)

    def do_join(self, *, name: str) -> None:
        self.room.join(name)
        self.owner.took_a_seat(self.room.code, name)

    def do_leave(self) -> None:
        self.room.leave()
        self.router.back()

    def do_delete(self) -> None:
        self.host.delete()

    def do_begin(self) -> None:
        self.host.start()

    @perishable
    def do_again(self) -> None:
        self.room.play_again(self.controller.moment.deal)

    def do_change(self) -> None:
        self.do_count(self.game.players)

    def do_choose(self, name: str) -> None:
        self.deal(usual_game(name, max(self.game.players, len(self.room.roster.present))))

    def do_stand_in(self, person: int) -> None:
        self.room.stand_in(person, True)

    def do_sit_down(self, person: int) -> None:
        self.room.stand_in(person, False)

    def do_become_host(self) -> None:
        self.room.become_host()

    def do_take_back(self) -> None:
        self.host.take_back(self.controller.moment)
        self.panel = ""

    def do_pause(self, on: bool) -> None:
        self.host.pause(on)
        self.panel = ""

    def do_stop(self) -> None:
        self.host.stop()

    def do_hand(self, person: int, *, seat: int) -> None:
        self.host.hand_seat(seat, person)

    def do_rename(self, person: int, *, name: str) -> None:
        self.host.rename(person, name)

    def do_remove(self, person: int) -> None:
        self.host.remove(person)

    def do_hide(self, deal: int, number: int, hidden: bool) -> None:
        self.host.hide(deal, number, hidden)

    def do_read(self) -> None:
        self.read = max([self.read, *(news.at for news in self.room.roster.news)])

    def do_download(self, wanted: int) -> File:
        for number, deal in enumerate(self.host.ended(), 1):
            if deal.id == wanted:
                data = saving.to_bytes(self.host.game(deal))
                return File(f"{self.room.code}-game-{number}.json", data)
        raise CardkitError("A game can be downloaded once it is over: it holds every hand.")

    def _news(self) -> list[str]:
        """What is new to this page. Nobody needs telling that they have come in."""
        roster, me = self.room.roster, self.room.me
        return [
            roster.said(news)
            for news in roster.news
            if self.read < news.at <= time()
            and time() - self.first_shown.setdefault(news.at, time()) < NEWS_SHOWN
            and not (me and news.who == [me.id] and "watching" in news.text)
        ][-2:]

    def _last_rated(self) -> dict[str, Any] | None:
        """What the players said of the last game that has ended, for the host."""
        store = self.room.store
        for deal in [deal for deal in log.deals(store, self.room.code, limit=2) if deal.ended][:1]:
            return {
                "ratings": log.ratings(store, deal),
                "names": self.room.roster.names(deal.people),
            }
        return None

    def context(self) -> dict[str, Any]:
        room, roster = self.room, self.room.roster
        for_host = room.hosting and (self.panel == "room" or room.deal.ended)
        inviting = self.waiting or self.panel
        deals = log.deals(room.store, room.code)[::-1] if for_host else []
        return super().context() | {
            "room": room,
            "roster": roster,
            "aids": self.controller.aids,
            "invitation": invitation(room.visitor, self.place) if inviting else None,
            "news": self._news(),
            "last_game": self._last_rated() if room.hosting else None,
            "records": [deal for deal in deals if deal.ended],
            "stories": stories_in(room.store, room.code, roster) if for_host else [],
        }
