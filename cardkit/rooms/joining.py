"""Opening a room, and finding one by its code."""

import re
import time
from collections import Counter

from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.words import quoted
from cardkit.rooms import limits, log
from cardkit.rooms.room import Room
from cardkit.rooms.roster import Roster
from cardkit.rooms.store import Store, random_letters
from cardkit.rooms.visitor import Visitor

CODE_LENGTH = 5


def open_room(store: Store, visitor: Visitor, game: Game) -> Room:
    with store.writing():
        if not visitor.teacher:
            store.spend((limits.NEW_ROOMS, visitor.device))
        code = add_room(store, game, Roster(host=visitor.device))
    room = Room(store, code, visitor)
    room.check_in()
    return room


def add_room(store: Store, game: Game, roster: Roster, of_class: int | None = None) -> str:
    sql = "SELECT count(*) FROM rooms WHERE (class IS NULL) = ?"
    if store.value(sql, of_class is None) >= limits.ROOMS and not (
        of_class is None and _close_a_spare_room(store)
    ):
        advice = "Delete an old class." if of_class else "Ask the teacher to delete one."
        raise CardkitError(f"This server is full: it has {limits.ROOMS} rooms. {advice}")
    code = new_code(store)
    row = code, of_class, roster.model_dump_json(), time.time()
    store.run("INSERT INTO rooms (code, class, roster, touched) VALUES (?, ?, ?, ?)", *row)
    log.add_deal(store, code, game)
    return code


def _close_a_spare_room(store: Store) -> bool:
    """Delete the room that will be missed least, if nobody has written in it. False if none can go.

    First comes one that has hardly been used, and whose host has moved on. Then one long unused.
    """
    rooms = store.run(
        """SELECT code, roster, touched,
        (SELECT count(*) FROM deals JOIN moves ON deal = id WHERE room = code AND by_person),
        EXISTS (SELECT 1 FROM deals JOIN notes ON deal = id WHERE room = code)
        OR EXISTS (SELECT 1 FROM deals JOIN ratings ON deal = id WHERE room = code)
        OR EXISTS (
            SELECT 1 FROM deals JOIN moves ON deal = id
            WHERE room = code AND by_person AND story != ''
        )
        FROM rooms WHERE class IS NULL ORDER BY touched"""
    )
    hosts = {code: Roster.model_validate_json(roster).host for code, roster, *_ in rooms}
    held, latest = Counter(hosts.values()), {host: code for code, host in hosts.items()}
    spare, unused = [], []
    for code, _, touched, moves, written_in in rooms:
        if written_in:
            continue
        idle = time.time() - touched
        # Its time lies in the future if the clock has been set back.
        left = abs(idle) > 60 * limits.SPARE_ROOM_MINUTES or code != latest[hosts[code]]
        if moves < limits.SPARE_ROOM_MOVES and left:
            spare.append(code)
        elif idle > 86_400 * limits.UNUSED_ROOM_DAYS:
            unused.append(code)
    if not spare and not unused:
        return False
    # Whoever has the most spare rooms gives way first.
    chosen = max(spare, key=lambda code: held[hosts[code]]) if spare else unused[0]
    store.run("DELETE FROM rooms WHERE code = ?", chosen)
    return True


def visitors_rooms(store: Store) -> list[tuple[str, float]]:
    """The code and last use of each room that is no class's table, the longest unused first."""
    return store.run("SELECT code, touched FROM rooms WHERE class IS NULL ORDER BY touched")


def new_code(store: Store) -> str:
    while _exists(store, code := random_letters(CODE_LENGTH)):
        pass
    return code


def class_with(store: Store, code: str) -> int | None:
    number: int | None = store.value("SELECT id FROM classes WHERE code = ?", code)
    return number


def checked_code(store: Store, visitor: Visitor, typed: str) -> str:
    """The code of a room or of a class's lesson, however it is spaced or cased."""
    code = re.sub(r"[\W_]", "", typed[:100]).upper()
    if not code:
        raise CardkitError(f"Type the room's code first: it has {CODE_LENGTH} letters.")
    tries = (limits.WRONG_CODES, visitor.device), (limits.WRONG_CODES_NEARBY, visitor.address)
    known = [*rooms_of(store, visitor), lesson_of(store, visitor)]
    if not visitor.teacher and code not in known:
        # A right code is refused too, or guessing would go on as before.
        for rate, who in tries:
            store.check_rate(rate, who)
    if not _exists(store, code):
        if not visitor.teacher:
            store.spend(*tries)
        raise CardkitError(
            f"There is no room {quoted(code)}. Check the code: it has {CODE_LENGTH} letters, "
            "and a class has a new one for each lesson."
        )
    return code


def rooms_of(store: Store, visitor: Visitor) -> list[str]:
    """Where this device has a place, the latest first."""
    sql = "SELECT code, roster FROM presence JOIN rooms ON code = room WHERE device = ?"
    rosters = store.run(f"{sql} AND class IS NULL ORDER BY seen DESC", visitor.device)
    found = ((code, Roster.model_validate_json(roster)) for code, roster in rosters)
    return [code for code, r in found if r.on(visitor.device) or r.host == visitor.device]


def lesson_of(store: Store, visitor: Visitor) -> str | None:
    """The code of the open lesson in which this device is a pupil's, or is waiting to be."""
    code: str | None = store.value(
        """SELECT code FROM pupils JOIN classes ON classes.id = class
        WHERE device = ?1 OR pupils.id IN (SELECT pupil FROM claims WHERE device = ?1)""",
        visitor.device,
    )
    return code


def _exists(store: Store, code: str) -> bool:
    return bool(store.value("SELECT 1 FROM rooms WHERE code = ?", code) or class_with(store, code))
