"""Rooms with people in them, for the tests."""

import cardkit
from cardkit.rooms import joining
from cardkit.rooms.classes import open_class
from cardkit.rooms.host import Host
from cardkit.rooms.member import Member
from cardkit.rooms.register import open_lesson
from cardkit.rooms.room import Room
from cardkit.rooms.roster import Roster, look_alike
from cardkit.rooms.store import Store
from cardkit.rooms.visitor import Visitor

TEACHER = Visitor("teacher", teacher=True)


def arrive(code, name, join=True):
    """Somebody with a device and a connection of their own."""
    store, visitor = Store(), Visitor(f"device of {name}")
    room = Room(store, joining.checked_code(store, visitor, code), visitor)
    if join:
        room.join(name)
    return room


def gather(game, names=("Ana", "Bo"), start=True):
    """Each person's view of one room. The first is the host."""
    host = joining.open_room(Store(), Visitor(f"device of {names[0]}"), game)
    host.join(names[0])
    rooms = [host, *(arrive(host.code, name) for name in names[1:])]
    Host(host).settle("greedy", 0, True, True)
    if start:
        Host(host).start()
    return follow(rooms)


def follow(rooms):
    for room in rooms:
        room.follow()
    return rooms


def play(room, move):
    room.follow()
    room.play(move, room.moment)


def play_until(rooms, done=lambda game: game.is_over):
    """People take the hint, and the bots play their own seats."""
    while not done(game := follow(rooms)[0].game):
        if mover := next((room for room in rooms if room.seat == game.current_player), None):
            play(mover, cardkit.hint(mover.game, seat=mover.seat).move)
        else:
            rooms[0].move_bot()
    return rooms[0].game


def logged(room):
    return [move for (move,) in room.store.run(
        "SELECT move FROM moves WHERE deal = ? ORDER BY number", room.deal.id
    )]  # fmt: skip


def come(klass, name, device=None):
    """A pupil who types the lesson's code and a name. If the class knows it, they say so."""
    member = Member(Store(), klass.number, Visitor(device or f"device of {name}"))
    member.follow()
    known = [pupil for pupil in member.register.pupils if look_alike(pupil.name, name)]
    if known:
        member.claim(known[0].id)
    else:
        member.enrol(name)
    return member


def at_table(member):
    member.follow()
    return Room(member.store, member.table(), member.visitor)


def lesson(game, *tables, same=False, start=True):
    """A class with these names at its tables, and each pupil's view of theirs."""
    klass = open_class(Store(), TEACHER, "Room 5", len(tables), game, Roster(pace=0), same)
    klass.begin_lesson(ending=open_lesson(klass.store))
    members = [[come(klass, name) for name in names] for names in tables]
    for table, pupils in enumerate(members):
        for seat, member in enumerate(pupils):
            klass.seat(member.me.id, table, seat)
    if start:
        klass.start()
    return klass, [[at_table(member) for member in pupils] for pupils in members]
