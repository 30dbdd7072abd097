"""Finding out who has come to a tab, before it shows or takes any work."""

from typing import TYPE_CHECKING

from cardkit.rooms import joining
from cardkit.rooms.member import Member
from cardkit.ui import owners
from cardkit.ui.pages.base import query_of
from cardkit.ui.pages.joining import JoinPage
from cardkit.ui.pages.pupil import InClass
from cardkit.ui.pages.who import WhoPage
from cardkit.ui.platform import Platform

if TYPE_CHECKING:
    from cardkit.ui.router import Router


def greet(router: "Router", address: str, reloaded_by: str, always_ask: bool) -> None:
    """Go to an address, or first ask who is there. `reloaded_by` is the id of the tab's owner."""
    platform = router.platform
    if member := _lesson(platform, address):
        if member.holder and member.holder.folder == reloaded_by:
            member.said = member.holder.id
            InClass(platform, member).come_in(router, address)
        else:
            router.become(owners.Stranger(platform))
            router.open(JoinPage(router, member, address))
        return
    if not platform.shared:
        router.become(owners.Owner(platform))
        router.go(address)
        return
    known = owners.people(platform)
    if not known and not always_ask:
        person = owners.first_person(platform)
    elif known and known[0].is_latest and known[0].id == reloaded_by:
        person = known[0]
    else:
        router.become(owners.Stranger(platform))
        router.open(WhoPage(router, address))
        return
    person.sit_down()
    router.become(person)
    router.go(address)


def _lesson(platform: Platform, address: str) -> Member | None:
    """The lesson that this browser is in, or else the one that the address names."""
    code, query = owners.lesson_here(platform), query_of(address)
    if not code and "room" in query and platform.visitor:
        code = joining.checked_code(platform.rooms, platform.visitor, query["room"])
    if code and (number := joining.class_with(platform.rooms, code)):
        return Member(platform.rooms, number, platform.known_visitor)
    return None
