"""A pupil in a class's lesson, who goes wherever the teacher sends the class, and their pages."""

from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING, Any

from cardkit.core.catalog import GAMES, GameSpec
from cardkit.core.errors import CardkitError
from cardkit.rooms import work
from cardkit.rooms.member import Member
from cardkit.rooms.register import Vote
from cardkit.rooms.room import Room, RoomGone
from cardkit.rooms.store import StoreFailed
from cardkit.ui.boards import board_for
from cardkit.ui.owners import Owner, stay_in_lesson
from cardkit.ui.pages.base import Page, Query, query_of
from cardkit.ui.pages.room import RoomPage
from cardkit.ui.platform import Platform

if TYPE_CHECKING:
    from cardkit.ui.router import Router


def with_a_deck() -> GameSpec:
    """The game that pupils write cards for."""
    return next(spec for spec in GAMES.values() if board_for(spec).editor)


class InClass(Owner):
    """A pupil. On whichever page they are, their work is their own and reaches the teacher."""

    in_class = True
    home: "PupilPage"

    def __init__(self, platform: Platform, member: Member) -> None:
        assert member.me
        super().__init__(platform, member.store.things(member.me.folder))
        self.member, self.register, self.pupil = member, member.register, member.me
        self.sent: object = None  # where they were last sent
        self.seen = -1  # the register's version
        self.voting: VotePage | None = None

    @property
    def name(self) -> str:  # type: ignore[override]
        return (self.member.me or self.pupil).name

    @property
    def signature(self) -> str:
        return self.name

    def come_in(self, router: "Router", address: str) -> None:
        """To the page that the address names, or else to where the class is."""
        stay_in_lesson(self.platform, self.member.code)
        router.become(self)
        self.home = PupilPage(router, self)
        query = query_of(address)
        if "room" not in query and router.has_route(query):
            self.sent = self._destination()
            router.arrive(address)
        self.lead(router)

    def is_here(self) -> bool:
        try:
            self.member.follow()
        except RoomGone as error:
            self.farewell = str(error)
            return False
        except StoreFailed:
            return True
        if any(one.id == self.pupil.id and one.removed for one in self.register.pupils):
            self.farewell = f"The teacher has taken {self.pupil.name} out of this class."
        return self.member.me is not None

    def is_deleted(self) -> bool:
        with suppress(StoreFailed):
            sql = "SELECT 1 FROM pupils WHERE folder = ?"
            return not self.member.store.value(sql, self.pupil.folder)
        return False

    def way_in(self, address: str) -> str:
        with suppress(RoomGone):
            self.member.follow()
            return self.home.address
        return ""

    def step_aside(self, router: "Router") -> None:
        router.keep()
        self.member.leave()
        router.greet(self.home.address)
        router.page.act("deny", "", {})

    def sending(self) -> AbstractContextManager[object]:
        return self.register.changing()

    def send(self, entry: work.Entry) -> None:
        work.add(self.member.store, self.pupil.id, entry)

    def _destination(self) -> object:
        plan = self.register.plan
        table = self.member.table() if plan.activity == "tables" else None
        return plan.activity, plan.sendings, table

    def lead(self, router: "Router") -> bool:
        if self.seen == self.register.version:
            return False
        self.seen, shown = self.register.version, router.page
        if (destination := self._destination()) != self.sent:
            self.sent, self.voting = destination, None
            router.open(self.home)
            self.home.do_go_on()
        vote = self.register.plan.vote
        if vote != (self.voting and self.voting.vote):
            if self.voting is router.page:
                router.back()
            self.voting = VotePage(router, self.member, vote) if vote else None
            if self.voting:
                router.open(self.voting)
        return router.page is self.home or router.page is not shown


class PupilPage(Page):
    template, way_back, keeps_address = "pupil.html", "Back to the class", True

    def __init__(self, router: "Router", pupil: InClass) -> None:
        super().__init__(router)
        self.pupil, self.member, self.title = pupil, pupil.member, pupil.register.name

    @property
    def address(self) -> str:
        return f"room={self.member.code}"

    def arrive(self, query: Query) -> None:
        self.pupil.sent, self.pupil.seen = None, -1
        self.pupil.lead(self.router)

    def do_go_on(self) -> None:
        """To where the class is."""
        member, router = self.member, self.router
        word, _, rest = member.register.plan.activity.partition("=")
        if word == "lesson":
            router.open(router.page_for({"lesson": rest}))
        elif word == "puzzle":
            kind, level, seed = rest.split(":")
            router.open(router.page_for({"puzzle": kind, "level": level, "seed": seed}))
        elif word == "tables" and (code := member.table()):
            router.open(RoomPage(router, Room(member.store, code, member.visitor)))

    def do_send_card(self, *, kind: str, words: str) -> None:
        editor = board_for(with_a_deck()).editor
        assert editor
        if kind not in editor.kinds:
            raise CardkitError("Choose a kind of card.")
        self.member.hand_in(work.Entry(work.CARDS, kind, "card", editor.card(kind, words)))

    def context(self) -> dict[str, Any]:
        member = self.member
        activity = member.register.plan.activity
        cards = work.entries(member.store, member.register.number, work.CARDS)
        return {
            "activity": activity,
            "waits": activity == "tables" and not member.table(),
            "spec": with_a_deck(),
            "cards": [card for card in cards if card.pupil == self.pupil.pupil.id],
        }


class VotePage(Page):
    template, title = "vote.html", "Which move?"

    def __init__(self, router: "Router", member: Member, vote: Vote) -> None:
        super().__init__(router)
        self.member, self.vote = member, vote
        self.options = vote.by_letter
        votes = work.votes(member.store, member.register.number, vote.title)
        self.chosen = votes.get(member.me.id, "") if member.me else ""

    def do_vote(self, letter: str) -> None:
        self.member.vote(self.vote.number, letter)
        self.chosen = letter
