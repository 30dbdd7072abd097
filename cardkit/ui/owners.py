"""Whose work a tab shows and takes. Each page belongs to the owner that it was opened for."""

from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from cardkit.core.errors import CardkitError
from cardkit.rooms import joining
from cardkit.rooms.roster import look_alike, persons_name
from cardkit.rooms.store import StoreFailed
from cardkit.rooms.visitor import Visitor
from cardkit.rooms.work import Entry
from cardkit.things import Thing, Things, id_of, new_id
from cardkit.ui.platform import Platform

if TYPE_CHECKING:
    from cardkit.ui.router import Router

MOST_PEOPLE = 100  # at one browser
_LATEST = "person"  # the memo of who last said that they were at this browser
_LESSON = "lesson"  # the memo of the last lesson that a pupil came to at this browser
_NAME = "pupil"  # the memo of a person's name


class Owner:
    """The only user of a computer, or of a browser, who is never asked for a name."""

    known = True
    in_class = False
    name = ""  # what stands at the top of their pages
    farewell = ""  # why they are no longer here, if the page is to say so

    def __init__(self, platform: Platform, things: Things | None = None) -> None:
        self.platform, self.things = platform, things or platform.things

    @property
    def id(self) -> str:
        return self.things.folder.name

    @property
    def visitor(self) -> Visitor:
        """Who they are in a room. People who share a browser do not share a seat."""
        visitor = self.platform.known_visitor
        if self.things.name == self.platform.things.name:
            return visitor
        return visitor._replace(device=id_of(f"{visitor.device} {self.id}"))

    @property
    def signature(self) -> str:
        """The name that they have given, if any."""
        return str(self.things.recall(_NAME).get("name", ""))

    def sign(self, typed: str) -> None:
        self.things.remember(_NAME, {"name": persons_name(typed)})

    def took_a_seat(self, code: str, name: str) -> None:
        """They host this room, or have joined it under this name."""

    def is_here(self) -> bool:
        """False once another tab, or the teacher, has given this browser to somebody else."""
        return not lesson_here(self.platform)

    def is_deleted(self) -> bool:
        """If so, nothing more may be saved for them."""
        return False

    def way_in(self, address: str) -> str:
        """Where the next person arrives, if this one was at `address`."""
        return address

    def step_aside(self, router: "Router") -> None:
        """Somebody has said that they are not this person."""

    def lead(self, router: "Router") -> bool:
        """Open what a teacher has sent them to. Returns whether the screen has changed."""
        return False

    def sending(self) -> AbstractContextManager[object]:
        """All that is sent inside it reaches their teacher, or none of it does."""
        return nullcontext()

    def send(self, entry: Entry) -> None:
        """Tell their teacher, if they have one, what they have done."""


class Stranger(Owner):
    """Whoever is being asked who they are. They have no things."""

    known = False

    def __init__(self, platform: Platform) -> None:
        super().__init__(platform, Things(platform.things.root, "nobody"))

    def is_here(self) -> bool:
        return True


class Person(Owner):
    """One of those who share a browser. The first has its folder, and the others one inside it."""

    def __init__(self, platform: Platform, things: Things) -> None:
        super().__init__(platform, things)
        self.latest = _latest(platform)  # when this one was chosen

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.signature or "Guest"

    @property
    def is_first(self) -> bool:
        return self.things.name == self.platform.things.name

    @property
    def is_latest(self) -> bool:
        return _latest(self.platform) == self.things.name

    @cached_property
    def last_saved(self) -> Thing | None:
        """Their newest piece of work."""
        pointers = id_of(f"memo {_LATEST}"), id_of(f"memo {_LESSON}")
        work = [one for one in self.things.all() if not one.spare and one.id not in pointers]
        return max(work, key=lambda thing: thing.saved, default=None)

    def sit_down(self) -> None:
        """Tell the browser's other tabs, and a reload, who is here now."""
        with suppress(CardkitError):  # Their pages will say that nothing can be saved.
            if not self.is_latest:
                self.platform.things.remember(_LATEST, {"folder": self.things.name})
            self.platform.welcome(self.things)
        self.latest, self.things.worked_on = _latest(self.platform), False

    def sign(self, typed: str) -> None:
        for other in people(self.platform):
            if other.id != self.id and look_alike(other.name, persons_name(typed)):
                raise CardkitError(
                    f"{other.name} has work at this browser already. If you are somebody else, "
                    "add an initial."
                )
        super().sign(typed)

    def took_a_seat(self, code: str, name: str) -> None:
        with suppress(CardkitError):  # So that they can carry on, after somebody else.
            self.things.remember("room", {"code": code})
            if name and not self.signature:
                self.sign(name)

    def is_here(self) -> bool:
        unchanged = _latest(self.platform) in (self.latest, self.things.name)
        return unchanged and not self.is_deleted() and super().is_here()

    def is_deleted(self) -> bool:
        return not self.is_first and not self.signature

    def step_aside(self, router: "Router") -> None:
        router.greet(router.address, always_ask=True)


def first_person(platform: Platform) -> Person:
    return Person(platform, Things(platform.things.root, platform.things.name))


def people(platform: Platform) -> list[Person]:
    """Those who have left work or a name at this browser, the latest first."""
    home = platform.things
    inside = [Things(home.root, f"{home.name}/{path.name}") for path in home.folder.glob("*/")]
    everybody = [first_person(platform), *(Person(platform, things) for things in inside)]
    found = [person for person in everybody if person.last_saved]
    return sorted(found, key=lambda person: (not person.is_latest, person.name.casefold()))


def new_person(platform: Platform, typed: str) -> Person:
    if len(people(platform)) >= MOST_PEOPLE:
        raise CardkitError(f"A browser keeps the work of {MOST_PEOPLE} people at most.")
    home = platform.things
    person = Person(platform, Things(home.root, f"{home.name}/{new_id()}"))
    person.sign(typed)
    return person


def _latest(platform: Platform) -> str:
    return str(platform.things.recall(_LATEST).get("folder", platform.things.name))


def stay_in_lesson(platform: Platform, code: str | None) -> None:
    """Until that lesson ends, this browser asks which pupil it has, even after it is handed on."""
    with suppress(CardkitError):
        platform.things.remember(_LESSON, {"code": code})


def lesson_here(platform: Platform) -> str | None:
    """The code of the open lesson that this browser has come to. A teacher's is in none."""
    visitor = platform.visitor
    if visitor and not visitor.teacher:
        with suppress(StoreFailed):  # Games at one screen need no database.
            code = platform.things.recall(_LESSON).get("code")
            if code and joining.class_with(platform.rooms, code):
                return str(code)
            return joining.lesson_of(platform.rooms, visitor)
    return None
