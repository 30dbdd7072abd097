"""Who is in a room, where they sit, and what they have all been told."""

import re
import time
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher

from pydantic import Field

from cardkit.core.errors import CardkitError
from cardkit.core.names import appearance, checked_name, distinct
from cardkit.core.record import Part
from cardkit.core.words import quoted
from cardkit.rooms import limits

NEWS_KEPT = 20


def persons_name(typed: str) -> str:
    if not (name := checked_name(typed)):
        raise CardkitError("Type a name first. A first name or a nickname will do.")
    if re.fullmatch(r"(bot|player) \d", appearance(name).casefold()):
        raise CardkitError(f"{quoted(name)} is kept for the bots. Choose another name.")
    return name


def look_alike(one: str, other: str) -> bool:
    return appearance(one).casefold() == appearance(other).casefold()


def similar(one: str, other: str) -> bool:
    """Whether a child might type one for the other: Sam and Samuel, Ana and Ana B, Zoe and Zoë."""
    first, second = _first_name(one), _first_name(other)
    begins = min(len(first), len(second)) > 2 and first[:3] == second[:3]
    return begins or SequenceMatcher(None, first, second).ratio() >= 0.75


def _first_name(name: str) -> str:
    letters = unicodedata.normalize("NFD", appearance(name).casefold().partition(" ")[0])
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


class Person(Part):
    id: int
    device: str
    name: str
    seat: int | None = None
    stand_in: bool = False  # a bot plays the seat until they take it back
    left: bool = False
    removed: bool = False
    pupil: int | None = None  # at a class's table

    @property
    def absent(self) -> bool:
        """Whether this is a pupil whom no device has. Their seat waits for them."""
        return not self.device


class News(Part):
    """`text` has a {} for each of `who`, so that a name that is changed is changed here too."""

    text: str
    who: list[int]
    at: float


class Roster(Part):
    host: str = ""  # a device; empty at a class's table, which the teacher hosts
    people: list[Person] = Field(default_factory=list)
    news: list[News] = Field(default_factory=list)
    bot: str = "greedy"
    pace: float = 1.1
    hints: bool = True
    arithmetic: bool = True
    paused: bool = False
    closed: bool = False  # after the bell, only the teacher deals again

    @property
    def present(self) -> list[Person]:
        return [person for person in self.people if not person.left]

    def on(self, device: str) -> Person | None:
        return next((person for person in self.present if person.device == device), None)

    def at(self, seat: int) -> Person | None:
        return next((person for person in self.present if person.seat == seat), None)

    def person(self, number: int) -> Person:
        for person in self.present:
            if person.id == number:
                return person
        raise CardkitError("That person is no longer in this room.")

    def bot_plays(self, seat: int) -> bool:
        person = self.at(seat)
        return person is None or person.stand_in

    def has_removed(self, device: str) -> bool:
        return any(person.removed and person.device == device for person in self.people)

    def free_name(self, typed: str, owner: Person | None = None) -> str:
        name = persons_name(typed)
        alike = [p for p in self.present if look_alike(p.name, name) and p is not owner]
        if alike:
            yours = " If that is you, on another device, add a 2 and ask the host for your seat."
            advice = f"Add an initial.{'' if owner else yours}"
            raise CardkitError(f"Somebody here is called {alike[0].name} already. {advice}")
        return name

    def add(self, device: str, typed: str) -> Person:
        name = self.free_name(typed)
        # Coming and going must not use the room up.
        for person in self.people:
            if (person.device, person.name) == (device, name):
                person.left = False
                return person
        if len(self.people) >= limits.PEOPLE_PER_ROOM:
            raise CardkitError(f"This room is full: {limits.PEOPLE_PER_ROOM} people is the limit.")
        self.people.append(Person(id=len(self.people), device=device, name=name))
        return self.people[-1]

    def drop(self, person: Person) -> None:
        person.left, person.seat, person.stand_in = True, None, False
        if self.host and person.device == self.host and self.present:
            self.host = self.present[0].device
            self.tell("{} is the host now.", self.present[0])

    def drop_the_absent(self) -> None:
        """A seat is kept for an absent pupil only until their game ends."""
        for person in self.present:
            if person.absent:
                self.drop(person)

    def seat_everyone(self, seats: int) -> None:
        """Between games: those without a seat get a free one, in the order that they came."""
        for person in self.present:
            if person.seat is not None and person.seat >= seats:
                person.seat = None
        free = [seat for seat in range(seats) if not self.at(seat)]
        for person, seat in zip([p for p in self.present if p.seat is None], free, strict=False):
            person.seat = seat

    def double_of(self, person: Person) -> Person | None:
        """Who they are on another device: Ana, for "Ana 2"."""
        name = re.fullmatch(r"(.*?) ?\d", person.name)
        return name and next((p for p in self.present if look_alike(p.name, name[1])), None)

    def likeliest_seat(self, person: Person, sitters: Sequence[int | None]) -> int:
        """Their own, or the one that they had, or else a free one."""
        double, seats = self.double_of(person), range(len(sitters))
        had = [seat for seat in seats if sitters[seat] == person.id]
        free = [seat for seat in seats if not self.at(seat)]
        likely = [person.seat, double.seat if double else None, *had, *free, 0]
        return next(seat for seat in likely if seat is not None)

    def hand_over(self, seat: int, person: Person) -> None:
        """Whoever had the seat is left without one, and can be handed another."""
        if person.seat == seat:
            return
        if old := self.at(seat):
            if old is self.double_of(person) and person.pupil is None:
                person.seat = None
                self.host = person.device if self.host == old.device else self.host
                old.device, old.stand_in, person.left = person.device, False, True
                self.tell("{}'s seat was handed to another device.", old)
                return
            old.seat, old.stand_in = None, False
        person.seat = seat
        self.tell(f"Seat {seat + 1} was handed to {{}}.", person)

    def tell(self, text: str, *who: Person) -> None:
        news = News(text=text, who=[person.id for person in who], at=time.time())
        self.news = [*self.news, news][-NEWS_KEPT:]

    def said(self, news: News) -> str:
        people = [self.people[number] for number in news.who]
        return news.text.format(*("Somebody" if p.removed else p.name for p in people))

    def names(self, sitters: Sequence[int | None], live: bool = False) -> tuple[str, ...]:
        """For a game in which these people sat. In a `live` one, a removed name is not shown."""
        names: list[str] = []
        for seat, number in enumerate(sitters):
            person = None if number is None else self.people[number]
            names.append(
                person.name if person and not (live and person.removed) else f"Bot {seat + 1}"
            )
        return distinct(names)
