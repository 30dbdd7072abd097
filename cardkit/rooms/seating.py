"""Who sits where, over all of a class's tables. It is changed inside one transaction."""

from random import Random
from typing import NamedTuple

from cardkit.core.errors import CardkitError
from cardkit.rooms import log
from cardkit.rooms.roster import Person, Roster
from cardkit.rooms.store import Store


class Pupil(NamedTuple):
    id: int
    name: str
    device: str  # empty unless they have come to this lesson
    last_device: str = ""  # which gets in without the teacher
    removed: bool = False
    folder: str = ""  # of their things. It is random, where `id` counts from 1 in each database

    @property
    def here(self) -> bool:
        return bool(self.device) and not self.removed


class Table(NamedTuple):
    code: str
    roster: Roster
    deal: log.Deal

    def person(self, pupil: Pupil) -> Person | None:
        """Two pupils who were merged may both have sat here. One who still does comes first."""
        found = [one for one in self.roster.people if one.pupil == pupil.id]
        return min(found, key=lambda one: one.left, default=None)

    @property
    def seats(self) -> range:
        return range(len(self.deal.people))

    def free(self) -> list[int]:
        return [seat for seat in self.seats if not self.roster.at(seat)]


class Seating:
    def __init__(self, store: Store, of_class: int) -> None:
        self.store = store
        rows = store.run("SELECT code, roster FROM rooms WHERE class = ? ORDER BY rowid", of_class)
        self.tables = [
            Table(code, Roster.model_validate_json(roster), log.deals(store, code, limit=1)[0])
            for code, roster in rows
        ]
        self._read = [table.roster.model_copy(deep=True) for table in self.tables]
        for table in self.tables:
            if table.deal.stage != "playing":
                table.roster.drop_the_absent()

    def save(self) -> None:
        for table, read in zip(self.tables, self._read, strict=True):
            if table.roster != read:
                log.save_roster(self.store, table.code, table.roster)

    def place_of(self, pupil: Pupil) -> tuple[Table, Person] | None:
        found = ((table, table.person(pupil)) for table in self.tables)
        return next(((table, one) for table, one in found if one and not one.left), None)

    def is_seated(self, pupil: Pupil) -> bool:
        place = self.place_of(pupil)
        return place is not None and place[1].seat is not None

    def own_seat(self, pupil: Pupil) -> tuple[int, int] | None:
        """The table and seat that they have, or that they left in a game which is not over."""
        for number, table in enumerate(self.tables):
            if (one := table.person(pupil)) and one.seat is not None:
                return number, one.seat
        for number, table in enumerate(self.tables):
            one, sitters = table.person(pupil), table.deal.people
            if one and table.deal.stage == "playing" and one.id in sitters:
                return number, sitters.index(one.id)
        return None

    def first_free(self) -> tuple[int, int] | None:
        free = ((number, seat) for number, one in enumerate(self.tables) for seat in one.free())
        return next(free, None)

    def unseat(self, pupil: Pupil) -> None:
        if place := self.place_of(pupil):
            place[0].roster.drop(place[1])

    def seat(self, pupil: Pupil, number: int, seat: int) -> None:
        """Whoever had the seat gets this pupil's in exchange, if they had one."""
        if number not in range(len(self.tables)) or seat not in self.tables[number].seats:
            raise CardkitError("That seat is no longer there.")
        own = self.own_seat(pupil) if self.is_seated(pupil) else None
        self.unseat(pupil)
        table, people = self.tables[number], self.tables[number].roster.people
        if holder := table.roster.at(seat):
            table.roster.drop(holder)
            if own and holder.pupil and not holder.absent:
                self.seat(Pupil(holder.pupil, holder.name, holder.device), *own)
        if not (person := table.person(pupil)):
            person = Person(id=len(people), device="", name=pupil.name, pupil=pupil.id)
            people.append(person)
        person.device, person.seat, person.left = pupil.device, seat, False

    def welcome(self, pupil: Pupil, anywhere: bool = False) -> None:
        """Give their own seat back, or fill a table. Only `anywhere` takes an absent child's."""
        if self.is_seated(pupil):
            return
        own = self.own_seat(pupil)
        if own and own[1] in self.tables[own[0]].free():
            self.seat(pupil, *own)
            return
        choices = []
        for number, table in enumerate(self.tables):
            playing = table.deal.stage == "playing"
            for seat in table.seats:
                holder = table.roster.at(seat)
                was_somebodys = playing and table.deal.people[seat] is not None
                if (holder is None or holder.absent) and (anywhere or not was_somebodys):
                    rank = holder is not None, playing, -len(table.roster.present)
                    choices.append((rank, number, seat))
        if choices:
            _, number, seat = min(choices)
            self.seat(pupil, number, seat)

    def shuffle(self, pupils: list[Pupil]) -> None:
        """Spread them evenly, by chance, over as few tables as will hold them."""
        for pupil in pupils:
            self.unseat(pupil)
        places: list[tuple[int, int]] = []
        for number, table in enumerate(self.tables):
            if len(places) < len(pupils):
                places += [(seat, number) for seat in table.free()]
        drawn = Random().sample(pupils, len(pupils))
        for pupil, (seat, number) in zip(drawn, sorted(places), strict=False):
            self.seat(pupil, number, seat)

    def follow(self, pupil: Pupil) -> None:
        """Pass on a change of name or device, or a removal. A game that is on keeps its seats."""
        place = self.place_of(pupil)
        playing = place is not None and place[0].deal.stage == "playing"
        if pupil.removed or not (pupil.here or playing):
            self.unseat(pupil)
        for _, person in self.people_of(pupil):
            person.name, person.removed = pupil.name, pupil.removed
            person.device = "" if person.left else pupil.device

    def people_of(self, pupil: Pupil) -> list[tuple[Table, Person]]:
        """Who they are at each table where they have ever sat."""
        return [
            (table, person)
            for table in self.tables
            for person in table.roster.people
            if person.pupil == pupil.id
        ]
