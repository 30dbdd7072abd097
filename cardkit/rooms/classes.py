"""A class as its teacher runs it: lessons, pupils, tables and votes."""

import time
from collections import Counter
from itertools import count, takewhile

from cardkit.core import saving
from cardkit.core.dealing import moves_only, set_up
from cardkit.core.errors import CardkitError, short_text, whole_number
from cardkit.core.game import Game
from cardkit.core.names import MAX_NAME
from cardkit.core.replaying import NeedsCode, from_bytes
from cardkit.rooms import limits, log, pupils, results, work
from cardkit.rooms.host import Host
from cardkit.rooms.joining import add_room, new_code
from cardkit.rooms.register import Register, Vote, open_lesson, uses_of
from cardkit.rooms.room import Room
from cardkit.rooms.roster import Roster
from cardkit.rooms.store import Store
from cardkit.rooms.stories import Story, stories_in
from cardkit.rooms.visitor import Visitor
from cardkit.things import OWN, id_of, new_id

Alike = tuple[list[Game], Game | None]  # games, and the moment that they all went on from


def class_names(store: Store) -> dict[int, str]:
    """The newest first."""
    return dict(store.run("SELECT id, name FROM classes ORDER BY id DESC"))


def unused_classes(store: Store) -> list[int]:
    """Those that nobody has used for a year."""
    long_ago = time.time() - 86_400 * limits.UNUSED_CLASS_DAYS
    return [number for number in class_names(store) if max(uses_of(store, number)) < long_ago]


def open_class(
    store: Store, visitor: Visitor, name: str, tables: int, game: Game, roster: Roster, same: bool
) -> "Class":
    """With `same`, every table starts where `game` stands. Else each gets a deal of its own."""
    name = short_text(name, "A class's name", MAX_NAME) or "My class"
    tables = whole_number(tables, "The number of tables", 1, limits.TABLES_PER_CLASS)
    with store.writing():
        sql = "INSERT INTO classes (name, key, start, touched) VALUES (?, ?, ?, ?)"
        store.run(sql, name, new_id(), _start(game, same), time.time())
        number = store.value("SELECT last_insert_rowid()")
        for _ in range(tables):
            add_room(store, _for_a_table(game, same), roster, number)
        klass = Class(store, visitor, number)
        if not open_lesson(store):
            klass.begin_lesson()
        return klass


def _for_a_table(game: Game, same: bool) -> Game:
    if not same:
        return set_up(game.rules, game.players, None, None, None)
    if game.is_over:
        raise CardkitError("That game is over at that move. Choose an earlier one.")
    return moves_only(game)


def _start(game: Game, same: bool) -> bytes | None:
    return saving.to_bytes(_for_a_table(game, same)) if same else None


class Class:
    def __init__(self, store: Store, visitor: Visitor, number: int) -> None:
        if not visitor.teacher:
            raise CardkitError("Only the teacher can open a class.")
        self.store, self.visitor, self.number = store, visitor, number
        self.register = Register(store, number)
        self.rooms: list[Room] = []
        self.left_out: list[str] = []  # why `games` lacks some
        self._find_tables()

    def _find_tables(self) -> None:
        sql = "SELECT code FROM rooms WHERE class = ? ORDER BY rowid"
        codes = self.store.run(sql, self.number)[len(self.rooms) :]
        self.rooms += [Room(self.store, code, self.visitor) for (code,) in codes]

    def follow(self) -> bool:
        changed = self.register.follow()
        self._find_tables()
        return any([changed, *(r.follow() | r.check_in() | r.move_bot() for r in self.rooms)])

    # Lessons.

    def begin_lesson(self, ending: int | None = None) -> None:
        """Only one lesson is open at a time. Another class's ends only if `ending` names it."""
        with self.register.changing():
            if self.register.code is None:
                if number := open_lesson(self.store):
                    other = Register(self.store, number)
                    if number != ending:
                        raise CardkitError(f"{other.name} has just begun a lesson. Try again.")
                    other.end_lesson()
                self.register.code = new_code(self.store)

    def send_to(self, activity: str) -> None:
        with self.register.changing():
            self.register.plan.activity, self.register.plan.vote = activity, None
            self.register.plan.sendings += 1

    # Pupils.

    def merge(self, number: int, into: int) -> None:
        pupils.merge(self.register, number, into)
        self.forget_reviews()

    def delete_pupil(self, number: int) -> None:
        pupils.delete(self.register, number)
        self.forget_reviews()  # They hold the games, with their names.

    def seat(self, number: int, table: int, seat: int) -> None:
        with self.register.seating() as seating:
            if not (pupil := self.register.pupil(number)).here:
                raise CardkitError(f"{pupil.name} is not here.")
            seating.seat(pupil, table, seat)

    def seat_everybody(self, anywhere: bool) -> None:
        with self.register.seating() as seating:
            for pupil in self.register.here:
                seating.welcome(pupil, anywhere)

    def shuffle(self) -> None:
        with self.register.seating() as seating:
            if any(table.deal.stage == "playing" for table in seating.tables):
                raise CardkitError("Some tables are still playing. Ring the bell first.")
            seating.shuffle(self.register.here)

    def approve(self, card: int, approved: bool) -> None:
        with self.register.changing():
            if card in [one.id for one in work.entries(self.store, self.number, work.CARDS)]:
                self.store.run("UPDATE work SET correct = ? WHERE id = ?", approved, card)

    # Tables.

    def add_table(self) -> None:
        self.follow()
        if len(self.rooms) >= limits.TABLES_PER_CLASS:
            raise CardkitError(f"A class has {limits.TABLES_PER_CLASS} tables at most.")
        like = self.rooms[0]
        roster = like.roster.model_copy(update={"people": [], "news": [], "paused": False})
        with self.store.writing():
            start = self.store.value("SELECT start FROM classes WHERE id = ?", self.number)
            game = from_bytes(start) if start else _for_a_table(like.game, False)
            add_room(self.store, game, roster, self.number)
        self.seat_everybody(anywhere=False)
        self.follow()

    def start(self) -> None:
        """Deal at every table where somebody is waiting."""
        self.seat_everybody(anywhere=False)
        self.follow()
        ready = [r for r in self.rooms if r.roster.present and r.deal.stage != "playing"]
        if not ready:
            raise CardkitError("Nobody is waiting at a table. Show the code, and let them join.")
        for room in ready:
            if room.deal.ended:
                room.play_again(room.deal.id)
            else:
                Host(room).start()
        self.send_to("tables")

    def set_up(self, game: Game, same: bool, table: int | None = None) -> list[Room]:
        """Another game, or other rules, for one table or for all. Returns those tables."""
        self.follow()
        rooms = self.rooms if table is None else self.rooms[table : table + 1]
        if any(room.deal.stage == "playing" for room in rooms):
            raise CardkitError("Some tables are still playing. Ring the bell first.")
        if table is None:
            sql = "UPDATE classes SET start = ? WHERE id = ?"
            self.store.run(sql, _start(game, same), self.number)
        for room in rooms:
            Host(room).set_up(_for_a_table(game, same))
        return rooms

    def pause(self, paused: bool) -> None:
        self.follow()
        for room in self.rooms:
            Host(room).pause(paused and room.deal.stage != "waiting")

    def ring_bell(self) -> None:
        for room in self.rooms:
            Host(room).stop()

    # Results.

    def games(self) -> list[results.Ended]:
        games, self.left_out = [], []
        for table, host in enumerate(map(Host, self.rooms), 1):
            for number, deal in enumerate(host.ended(), 1):
                try:
                    games.append(results.Ended(table, number, host.game(deal), host.room, deal))
                except NeedsCode as error:
                    self.left_out.append(f"Game {number} of table {table} is left out. {error}")
        return games

    def alike(self) -> list[Alike]:
        """The games that have ended, in groups that can be compared."""
        ended = [(one.game, log.start(self.store, one.deal)) for one in self.games()]
        uses, groups = Counter(start for _, start in ended), dict[object, Alike]()
        for game, record in ended:
            start = from_bytes(record)
            given = bool(start.history or start.position or uses[record] > 1)
            key = record if given else (game.players, game.rules)
            groups.setdefault(key, ([], start if given else None))[0].append(game)
        return list(groups.values())

    def stories(self) -> list[tuple[int, Story]]:
        return [
            (table, story)
            for table, room in enumerate(self.rooms, 1)
            for story in stories_in(self.store, room.code, room.roster)
        ]

    def archive(self) -> bytes:
        self.register.follow()
        return results.archive(self.register, self.games(), self.stories())

    # What the teacher's own things hold about it.

    @property
    def setup_memo(self) -> str:
        return f"setup {self.register.key}"

    def review_id(self, number: int) -> str:
        return id_of(f"review {self.rooms[0].code} {number}")

    def kept_reviews(self) -> list[str]:
        return list(takewhile(self.store.things(OWN).read, map(self.review_id, count())))

    def forget_reviews(self) -> None:
        for id in self.kept_reviews():
            self.store.things(OWN).delete(id)

    # Keeping it.

    def keep(self) -> None:
        """Count it as used today."""
        with self.register.changing():
            pass

    def delete(self) -> None:
        """The only way that a class goes: with its pupils' things, and the teacher's about it."""
        with self.store.writing():
            self.register.follow()
            self.store.run("DELETE FROM classes WHERE id = ?", self.number)
            self.forget_reviews()
            self.store.things(OWN).remember(self.setup_memo, {})
            for pupil in self.register.pupils:
                self.store.things(pupil.folder).delete_all()
        self.store.scrub()


def ask(register: Register, options: list[str]) -> None:
    """Put a vote to the class. With no options, end the one that is on."""
    with register.changing():
        plan = register.plan
        if options:
            plan.votes += 1
        plan.vote = Vote(number=plan.votes, options=options) if options else None


def tally(register: Register, vote: Vote) -> Counter[str]:
    return Counter(work.votes(register.store, register.number, vote.title).values())
