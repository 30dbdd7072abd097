"""What the teacher does about who is who: letting in, renaming, removing, merging and deleting."""

from cardkit.core.errors import CardkitError
from cardkit.rooms.register import Register
from cardkit.rooms.roster import persons_name
from cardkit.rooms.stories import erase_words

DELETED = "Somebody"  # in the games of a pupil who has been deleted


def answer_claim(register: Register, device: str, number: int, agreed: bool) -> None:
    """Let a device in as this pupil, or turn it away. Nothing happens if it has stopped asking."""
    with register.seating() as seating:
        if register.claims.get(device) != number:
            return
        if agreed:
            register.admit(seating, number, device)
        else:
            register.release(seating, device)


def admit_all(register: Register, devices: list[str]) -> None:
    """Let in each of these devices whose pupil is not in doubt."""
    with register.seating() as seating:
        for device, number in register.undisputed_claims().items():
            if device in devices:
                register.admit(seating, number, device)


def rename(register: Register, number: int, typed: str) -> None:
    name = persons_name(typed)
    with register.seating() as seating:
        register.check_name_is_free(name, but_for=number)
        register.update(seating, register.pupil(number)._replace(name=name))


def remove(register: Register, number: int, removed: bool = True) -> None:
    """Bar a pupil, or let them back in. Their work stays, and others may use their device."""
    with register.seating() as seating:
        pupil = register.pupil(number)
        if not removed:
            register.check_name_is_free(pupil.name, but_for=number)
        register.store.run("DELETE FROM claims WHERE pupil = ?", number)
        register.update(seating, pupil._replace(removed=removed, device=""))


def merge(register: Register, number: int, into: int) -> None:
    """Give all of one pupil's work, things and games to another, who is the same child."""
    store = register.store
    with register.seating() as seating:
        double, kept = register.pupil(number), register.pupil(into)
        if double == kept or kept.removed:
            raise CardkitError("Choose another pupil, who has not been removed.")
        copies = store.things(kept.folder).take_copies(store.things(double.folder))
        for old, new in copies.items():
            store.run("UPDATE work SET thing = ? WHERE pupil = ? AND thing = ?", new, number, old)
        store.run("UPDATE work SET pupil = ? WHERE pupil = ?", into, number)
        # Of two seats, the one in a game that is on is worth more.
        place = seating.place_of(kept)
        if place:
            seating.unseat(double if place[0].deal.stage == "playing" else kept)
        for _, person in seating.people_of(double):
            person.pupil = into
        if double.here or not kept.last_device:
            kept = kept._replace(device=double.device, last_device=double.last_device)
        store.run("DELETE FROM pupils WHERE id = ?", number)
        register.update(seating, kept)
        if kept.here:
            seating.welcome(kept)
    store.things(double.folder).delete_all()


def delete(register: Register, number: int) -> None:
    """Delete a pupil's name, work, things and words. Their moves stay in the others' games."""
    store = register.store
    with register.seating() as seating:
        pupil = register.pupil(number)
        seating.unseat(pupil)
        for table, person in seating.people_of(pupil):
            erase_words(store, table.code, person.id)
            person.name, person.pupil, person.device = DELETED, None, ""
        store.run("DELETE FROM pupils WHERE id = ?", number)
        store.things(pupil.folder).delete_all()
    store.scrub()
