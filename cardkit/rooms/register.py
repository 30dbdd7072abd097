"""A class's register: its pupils, the lesson that is open, and where the class has been sent."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from string import ascii_uppercase

from cardkit.core.errors import CardkitError
from cardkit.core.record import Part
from cardkit.rooms import limits
from cardkit.rooms.room import RoomGone
from cardkit.rooms.roster import look_alike
from cardkit.rooms.seating import Pupil, Seating
from cardkit.rooms.store import Store


class Vote(Part):
    number: int
    options: list[str]

    @property
    def title(self) -> str:
        return f"Vote {self.number}"

    @property
    def by_letter(self) -> dict[str, str]:
        return dict(zip(ascii_uppercase, self.options, strict=False))


class Plan(Part):
    activity: str = "tables"  # or "cards", or as in "lesson=1" and "puzzle=sets:2:7"
    sendings: int = 0  # how often it has been sent, so that sending it again fetches strays
    vote: Vote | None = None
    votes: int = 0  # how many there have been


class Register:
    code: str | None  # of the lesson that is open
    plan: Plan
    pupils: list[Pupil]
    claims: dict[str, int]  # for each device that waits for the teacher, the pupil that it names

    def __init__(self, store: Store, number: int) -> None:
        self.store, self.number, self.version = store, number, -1
        self.follow()

    def follow(self) -> bool:
        """Catch up with the database. Returns whether anything had changed."""
        store = self.store
        if store.value("SELECT version FROM classes WHERE id = ?", self.number) == self.version:
            return False
        with store.reading():
            sql = "SELECT version, name, key, code, plan FROM classes WHERE id = ?"
            if not (rows := store.run(sql, self.number)):
                raise RoomGone("That class has been closed.")
            self.version, self.name, self.key, self.code, plan = rows[0]
            self.plan = Plan.model_validate_json(plan)
            sql = (
                "SELECT id, name, device, last_device, removed, folder FROM pupils WHERE class = ?"
            )
            rows = store.run(f"{sql} ORDER BY name COLLATE NOCASE", self.number)
            self.pupils = [Pupil(*row) for row in rows]
            sql = "SELECT claims.device, pupil FROM claims JOIN pupils ON id = pupil"
            self.claims = dict(store.run(f"{sql} WHERE class = ?", self.number))
        return True

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Change the class as it is now, with nobody else in between."""
        try:
            with self.store.writing():
                self.follow()
                yield
                sql = "UPDATE classes SET code = ?, plan = ?, version = version + 1, touched = ?"
                row = self.code, self.plan.model_dump_json(), time.time(), self.number
                self.store.run(f"{sql} WHERE id = ?", *row)
        finally:
            self.version = -1
        self.follow()

    @contextmanager
    def seating(self) -> Iterator[Seating]:
        with self.changing():
            yield (seating := Seating(self.store, self.number))
            seating.save()

    @property
    def here(self) -> list[Pupil]:
        return [pupil for pupil in self.pupils if pupil.here]

    def pupil(self, number: int) -> Pupil:
        for pupil in self.pupils:
            if pupil.id == number:
                return pupil
        raise CardkitError("That pupil is not in this class.")

    def update(self, seating: Seating, pupil: Pupil) -> Pupil:
        sql = "UPDATE pupils SET name = ?, device = ?, last_device = ?, removed = ? WHERE id = ?"
        self.store.run(sql, pupil.name, pupil.device, pupil.last_device, pupil.removed, pupil.id)
        seating.follow(pupil._replace(removed=bool(pupil.removed)))
        self.pupils = [pupil if one.id == pupil.id else one for one in self.pupils]
        return pupil

    def check_name_is_free(self, name: str, but_for: int | None = None) -> None:
        """A pupil who has been removed does not keep their name from others."""
        for pupil in self.pupils:
            if look_alike(pupil.name, name) and pupil.id != but_for and not pupil.removed:
                raise CardkitError(f"The class has a {pupil.name} already. Add an initial.")

    def release(self, seating: Seating, device: str) -> None:
        """Make a device nobody's."""
        self.store.run("DELETE FROM claims WHERE device = ?", device)
        for pupil in self.pupils:
            if pupil.device == device:
                self.update(seating, pupil._replace(device=""))

    def admit(self, seating: Seating, number: int, device: str) -> None:
        """Make a device this pupil's, in place of any other, and seat them."""
        if self.pupil(number).device != device:
            self.release(seating, device)
        pupil = self.pupil(number)._replace(device=device, last_device=device)
        seating.welcome(self.update(seating, pupil))

    def undisputed_claims(self) -> dict[str, int]:
        """Those for a pupil who is not here already, and whom no other device names."""
        named = list(self.claims.values())
        return {
            device: number
            for device, number in self.claims.items()
            if named.count(number) == 1 and not self.pupil(number).here
        }

    def end_lesson(self) -> None:
        """Its code stops working, and no device is anybody's. Games wait for the next lesson."""
        with self.seating() as seating:
            self.code, self.plan.activity, self.plan.vote = None, "tables", None
            for pupil in self.pupils:
                self.update(seating, pupil._replace(device=""))
                self.store.run("DELETE FROM claims WHERE pupil = ?", pupil.id)
            for table in seating.tables:
                table.roster.paused = table.deal.stage == "playing"


def open_lesson(store: Store) -> int | None:
    """The class whose lesson is open. There is one at most."""
    number: int | None = store.value("SELECT id FROM classes WHERE code IS NOT NULL")
    return number


def uses_of(store: Store, number: int) -> list[float]:
    """When a class, and each of its tables, was last used."""
    sql = (
        "SELECT touched FROM classes WHERE id = ?1 UNION SELECT touched FROM rooms WHERE class = ?1"
    )
    return [touched for (touched,) in store.run(sql, number)]


def end_idle_lesson(store: Store) -> None:
    if number := open_lesson(store):
        # A use lies in the future if the clock has been set back.
        idle = min(abs(time.time() - used) for used in uses_of(store, number))
        if idle > 60 * limits.IDLE_LESSON_MINUTES:
            Register(store, number).end_lesson()
