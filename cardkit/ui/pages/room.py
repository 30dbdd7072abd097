"""A room: waiting for the players, and then the table as one of them may see it."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import time

from cardkit.core import saving
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.markup import render
from cardkit.rooms import limits, log
from cardkit.rooms.host import Host
from cardkit.rooms.room import TOO_LATE, Room, RoomGone
from cardkit.rooms.store import StoreFailed
from cardkit.ui.invitations import invitation
from cardkit.ui.pages.base import Form, Page, Window
from cardkit.ui.pages.setup import SetupPage, usual_game
from cardkit.ui.room_sitting import RoomSitting

STILL_NEWS = 60  # seconds, for somebody who has just reloaded
NEWS_SHOWN = 15


class RoomPage(SetupPage):
    panels = (*SetupPage.panels, "room")
    sitting: RoomSitting

    def __init__(self, window: Window, room: Room, back: Page) -> None:
        super().__init__(window)
        self.room, self.host, self.back = room, Host(room), back
        self.sitting = RoomSitting(room)
        self.read = time() - STILL_NEWS
        self.first_shown: dict[float, float] = {}
        try:
            room.check_in()
        except StoreFailed as error:  # The game so far can still be shown.
            self.tell("refusal", str(error))

    @contextmanager
    def _following(self) -> Iterator[None]:
        try:
            yield
            self.room.follow()
        except RoomGone as error:
            self.back.tell("refusal", str(error))
            self.window.open_page(self.back)
            return
        stage = self.sitting.stage
        if (holds := self.sitting.catch_up()) is not None:
            self.moved_on(taps_hold=holds)
            if self.notice and not holds and self.notice["text"] != TOO_LATE:
                self.notice = None
        if stage != self.sitting.stage:
            self.panel, self.editor = "", None

    def follow(self) -> bool:
        changed, shown = True, self.room.version
        with self._following():
            changed = self.room.follow() | self.room.check_in() | self.room.move_bot()
        # A move may land between that look and the one that `_following` takes.
        return changed or shown != self.room.version

    def act(self, action: str, arg: str = "", form: Form | None = None) -> None:
        with self._following():
            super().act(action, arg, form)
            notice = self.notice
        self.notice = notice

    def too_late(self) -> None:
        self.tell("refusal", TOO_LATE)

    def do_lobby(self, arg: str, form: Form) -> None:
        self.window.open_page(self.back)

    def do_panel(self, arg: str, form: Form) -> None:
        if arg in ("editor", "players") and not self.room.hosting:
            raise CardkitError("Only the host can change that.")
        super().do_panel(arg, form)

    def deal(self, game: Game) -> None:
        self.host.set_up(game)
        self.panel, self.editor = "", None

    def settle(self, bot: str, pace: float, hints: bool, arithmetic: bool) -> None:
        self.host.settle(bot, pace, hints, arithmetic)

    def do_join(self, arg: str, form: Form) -> None:
        self.room.join(form["name"])

    def do_leave(self, arg: str, form: Form) -> None:
        self.room.leave()
        self.window.open_page(self.back)

    def do_begin(self, arg: str, form: Form) -> None:
        self.host.start()

    def do_again(self, arg: str, form: Form) -> None:
        self.room.play_again(self.sitting.moment.deal)

    def do_change(self, arg: str, form: Form) -> None:
        self.do_count(str(self.room.game.players), form)

    def do_choose(self, name: str, form: Form) -> None:
        self.deal(usual_game(name, max(self.room.game.players, len(self.room.roster.present))))

    def do_stand_in(self, arg: str, form: Form) -> None:
        self.room.stand_in(int(arg), True)

    def do_sit_down(self, arg: str, form: Form) -> None:
        self.room.stand_in(int(arg), False)

    def do_become_host(self, arg: str, form: Form) -> None:
        self.room.become_host()

    def do_take_back(self, arg: str, form: Form) -> None:
        self.host.take_back(self.sitting.moment)
        self.panel = ""

    def do_pause(self, arg: str, form: Form) -> None:
        self.host.pause(arg == "on")
        self.panel = ""

    def do_stop(self, arg: str, form: Form) -> None:
        self.host.stop()

    def do_hand(self, arg: str, form: Form) -> None:
        self.host.hand_seat(int(form["seat"]), int(arg))

    def do_rename(self, arg: str, form: Form) -> None:
        self.host.rename(int(arg), form["name"])

    def do_remove(self, arg: str, form: Form) -> None:
        self.host.remove(int(arg))

    def do_hide(self, arg: str, form: Form) -> None:
        deal, number, hidden = map(int, arg.split(":")[-3:])
        self.host.hide(deal, number, bool(hidden))

    def do_note(self, arg: str, form: Form) -> None:
        self.room.note(int(arg), form["note"])

    def do_rate(self, arg: str, form: Form) -> None:
        self.room.rate(int(form["stars"]), form["comment"])

    def do_read(self, arg: str, form: Form) -> None:
        self.read = max([self.read, *(news.at for news in self.room.roster.news)])

    def _news(self) -> list[str]:
        """What is new to this page. Nobody needs telling that they have come in."""
        roster, me = self.room.roster, self.room.me
        return [
            roster.said(news)
            for news in roster.news
            if news.at > self.read
            and time() - self.first_shown.setdefault(news.at, time()) < NEWS_SHOWN
            and not (me and news.who == [me.id] and "watching" in news.text)
        ][-2:]

    def download(self, arg: str) -> tuple[str, bytes]:
        source, _, which = arg.partition(":")
        if source != "record":
            return super().download(arg)
        for number, deal in enumerate(self.host.ended(), 1):
            if str(deal.id) == which:
                return f"{self.room.code}-game-{number}.json", saving.to_bytes(self.host.game(deal))
        raise CardkitError("A game can be downloaded once it is over: it holds every hand.")

    def html(self) -> str:
        room, roster, waiting = self.room, self.room.roster, self.sitting.stage == "waiting"
        may_deal = room.hosting or (room.seat is not None and not roster.closed)
        again = [("Play again", "again", "")] * may_deal
        again += [("Change the game", "change", "")] * room.hosting
        for_host = room.hosting and (self.panel == "room" or room.deal.ended)
        inviting = waiting or self.panel
        deals = log.deals(room.store, room.code)[::-1] if for_host else []
        return render(
            "room.html",
            room=room,
            waiting=waiting,
            invitation=invitation(room.visitor, f"room={room.code}") if inviting else None,
            news=self._news(),
            records=[deal for deal in deals if deal.ended],
            stories=log.stories(room.store, room.code, roster) if for_host else [],
            rating=room.my_rating() if room.deal.ended else None,
            longest=limits.NOTE_LENGTH,
            **({"said": ""} if waiting else self.felt(room.my_notes(), again=again)),
            **self.choices(roster),
            **self.around(),
        )
