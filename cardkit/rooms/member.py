"""One tab in a class's lesson: who it says that it is, and all that a pupil can do there."""

from cardkit.core.errors import CardkitError
from cardkit.rooms import limits, work
from cardkit.rooms.register import Register
from cardkit.rooms.room import RoomGone
from cardkit.rooms.roster import persons_name, similar
from cardkit.rooms.seating import Pupil
from cardkit.rooms.store import Store
from cardkit.rooms.visitor import Visitor
from cardkit.things import new_id

PUPILS_FOLDER = "pupil-"  # and then a random id


class Member:
    """It is nobody until it has been told who, whoever had this device a minute ago."""

    def __init__(self, store: Store, number: int, visitor: Visitor) -> None:
        self.store, self.visitor, self.register = store, visitor, Register(store, number)
        self.code = self.register.code
        self.said = self.register.claims.get(visitor.device)  # the pupil's id

    def follow(self) -> None:
        self.register.follow()
        if self.register.code is None or self.register.code != self.code:
            raise RoomGone("The lesson has ended.")

    @property
    def holder(self) -> Pupil | None:
        """The pupil who has this device in this lesson."""
        return next((p for p in self.register.here if p.device == self.visitor.device), None)

    @property
    def me(self) -> Pupil | None:
        holder = self.holder
        return holder if holder and holder.id == self.said else None

    @property
    def claimed(self) -> Pupil | None:
        """Who this tab says that it is, while the teacher has yet to agree."""
        number = self.register.claims.get(self.visitor.device)
        return self.register.pupil(number) if number and number == self.said else None

    def last_users(self) -> list[Pupil]:
        """Those who may get in here without the teacher. If one has the device, only they."""
        if self.holder:
            return [self.holder]
        return [p for p in self.register.pupils if p.last_device == self.visitor.device]

    def similar_to(self, typed: str) -> list[Pupil]:
        name = persons_name(typed)
        return [pupil for pupil in self.register.pupils if similar(pupil.name, name)]

    def table(self) -> str | None:
        """The code of the room where this pupil is."""
        sql = """SELECT code FROM rooms, json_each(roster, '$.people') WHERE class = ?
            AND json_extract(value, '$.pupil') = ? AND NOT json_extract(value, '$.left')"""
        return self.store.value(sql, self.register.number, self.me.id) if self.me else None

    def enrol(self, typed: str) -> None:
        """Come in as a new pupil."""
        register, device, name = self.register, self.visitor.device, persons_name(typed)
        with register.seating() as seating:
            self.follow()
            register.check_name_is_free(name)
            if len(register.pupils) >= limits.PUPILS_PER_CLASS:
                raise CardkitError(f"A class has {limits.PUPILS_PER_CLASS} pupils at most.")
            self.store.spend((limits.NEW_PUPILS, device))
            folder = PUPILS_FOLDER + new_id()
            sql = "INSERT INTO pupils (class, name, folder) VALUES (?, ?, ?)"
            self.store.run(sql, register.number, name, folder)
            number = self.store.value("SELECT last_insert_rowid()")
            register.pupils.append(Pupil(number, name, "", folder=folder))
            register.admit(seating, number, device)
        self.said = number

    def claim(self, number: int) -> None:
        """Come in as a pupil whom the class knows: at once on their last device, else by leave."""
        register, device = self.register, self.visitor.device
        with register.seating() as seating:
            self.follow()
            pupil = register.pupil(number)
            if pupil.removed:
                raise CardkitError(f"The teacher has taken {pupil.name} out of this class.")
            if pupil.last_device == device:
                register.admit(seating, number, device)
            else:
                register.release(seating, device)
                self.store.run("INSERT INTO claims VALUES (?, ?)", device, number)
        self.said = number

    def leave(self) -> None:
        """This device is nobody's. A game that is on waits for the pupil who had it."""
        with self.register.seating() as seating:
            self.register.release(seating, self.visitor.device)

    def hand_in(self, entry: work.Entry) -> None:
        with self.register.changing():
            self.follow()
            if not self.me:
                raise CardkitError("Join the class first.")
            work.add(self.store, self.me.id, entry)

    def vote(self, number: int, letter: str) -> None:
        with self.register.changing():
            vote = self.register.plan.vote
            if not vote or vote.number != number or letter not in vote.by_letter:
                raise CardkitError("That vote is over.")
            chosen = f"{letter}: {vote.by_letter[letter]}"
            offered = "; ".join(f"{one}: {move}" for one, move in vote.by_letter.items())
            self.hand_in(work.Entry(work.VOTES, vote.title, "vote", chosen, item=offered))
