"""The way into a class's lesson: are you who had this device last, and if not, who are you?"""

from typing import TYPE_CHECKING, Any

from cardkit.rooms.member import Member
from cardkit.rooms.room import RoomGone
from cardkit.rooms.roster import persons_name
from cardkit.ui.owners import lesson_here
from cardkit.ui.pages.base import Page
from cardkit.ui.pages.pupil import InClass

if TYPE_CHECKING:
    from cardkit.ui.router import Router


class JoinPage(Page):
    template, live = "join.html", True

    def __init__(self, router: "Router", member: Member, wanted: str = "") -> None:
        super().__init__(router)
        self.member, self.title = member, member.register.name
        self.wanted = wanted  # the address to go on to
        self.denied = False  # whether they have said that they are not the device's last user
        self.typed = ""  # a name that is like some in the class
        self.seen = member.register.version

    @property
    def address(self) -> str:
        return f"room={self.member.code}"

    def follow(self) -> bool:
        member, waiting_as = self.member, self.member.claimed
        try:
            member.follow()
        except RoomGone as error:
            self.router.greet("")
            self.router.page.refuse(error)
            return True
        if member.me:
            InClass(self.platform, member).come_in(self.router, self.wanted)
            return True
        if waiting_as and not member.claimed:
            self.tell("refusal", f"You were not let in as {waiting_as.name}. Ask the teacher.")
        seen, self.seen = self.seen, member.register.version
        return seen != self.seen

    def do_back(self) -> None:
        self.member.leave()
        self.router.greet("")

    def do_deny(self) -> None:
        self.member.leave()
        self.denied, self.typed = True, ""

    def do_join(self, *, name: str) -> None:
        self.member.register.follow()
        if self.member.similar_to(name):
            self.typed = persons_name(name)
        else:
            self.do_enrol(name=name)

    def do_enrol(self, *, name: str) -> None:
        self.member.enrol(name)
        self.follow()

    def do_claim(self, pupil: int) -> None:
        self.member.claim(pupil)
        self.typed = ""
        self.follow()

    def context(self) -> dict[str, Any]:
        member = self.member
        return {
            "may_leave": not lesson_here(self.platform),
            "claimed": member.claimed,
            "last_users": [] if self.denied else member.last_users(),
            "similar": member.similar_to(self.typed) if self.typed else [],
        }
