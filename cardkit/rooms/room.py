"""A room as one visitor's kernel follows it, and all that a player can do there."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from cardkit.bots import BotPlayers, bot_names, find_bot, thinking
from cardkit.core.dealing import set_up
from cardkit.core.errors import CardkitError, IllegalMove, short_text, whole_number
from cardkit.core.game import Game
from cardkit.core.machinery import has_reactions
from cardkit.core.referee import interrupts, read_move
from cardkit.core.replaying import NeedsCode
from cardkit.rooms import limits, log
from cardkit.rooms.log import Deal
from cardkit.rooms.roster import Person, Roster
from cardkit.rooms.store import Store
from cardkit.rooms.stories import story_in
from cardkit.rooms.visitor import Visitor

CHECK_IN_SECONDS = 5
AWAY_SECONDS = 20
HOST_GONE_SECONDS = 120
# Each watcher gives those before it this long to move a bot, so that one of them does the work.
TURN_TO_HELP = 0.4
TOO_LATE = "The game moved on before that tap arrived, so nothing was done. Have another look."


class RoomGone(CardkitError):
    """It was deleted, or this device was removed from it, or its game's code is not here."""


class Moment(NamedTuple):
    """How far a game had come when somebody looked at it."""

    deal: int
    rewrites: int
    moves: int


class Room:
    roster: Roster
    deal: Deal
    game: Game

    def __init__(self, store: Store, code: str, visitor: Visitor) -> None:
        self.store, self.code, self.visitor = store, code, visitor
        self.seen: dict[str, float] = {}
        self.moment = Moment(-1, 0, 0)
        self.version, self._checked_in = -1, 0.0
        self._asked: Moment | None = None  # when the bots last let a chance to react go by
        self._players: tuple[Game, str, BotPlayers] | None = None
        self.follow()

    def follow(self) -> bool:
        """Catch up with the database. Returns whether anything had changed."""
        store = self.store
        if store.value("SELECT version FROM rooms WHERE code = ?", self.code) == self.version:
            return False
        with store.reading():
            rows = store.run("SELECT version, roster, class FROM rooms WHERE code = ?", self.code)
            if not rows:
                raise RoomGone("That room has been closed.")
            version, roster, self.of_class = rows[0]
            self.roster = Roster.model_validate_json(roster)
            if self.roster.has_removed(self.visitor.device) and not self.visitor.teacher:
                raise RoomGone("You were removed from that room.")
            if self.of_class and not (self.me or self.visitor.teacher):
                raise RoomGone("That table belongs to a class. Ask the teacher for today's code.")
            (self.deal,) = log.deals(store, self.code, limit=1)
            if self.moment[:2] == (self.deal.id, self.deal.rewrites):
                log.catch_up(store, self.deal, self.game)
            else:
                try:
                    self.game = log.replayed(store, self.deal)
                except NeedsCode as error:
                    raise RoomGone(
                        f"Room {self.code} cannot be opened, but nothing in it is lost. {error}"
                    ) from None
        self.game.names = self.roster.names(self.deal.people, live=True)
        self.moment = Moment(self.deal.id, self.deal.rewrites, self.game.tree.at)
        self.version = version
        return True

    @contextmanager
    def changing(self) -> Iterator[Roster]:
        """Change the room as it is now, with nobody else in between."""
        self.follow()  # First without the lock, so that it is held briefly.
        try:
            with self.store.writing():
                self.follow()
                yield self.roster
                log.save_roster(self.store, self.code, self.roster)
        finally:
            self.version = -1
        self.follow()

    @property
    def me(self) -> Person | None:
        return self.roster.on(self.visitor.device)

    @property
    def seat(self) -> int | None:
        """This person's seat in the game on the table. Once it has ended, the one that they had."""
        me, sitters = self.me, self.deal.people
        if me and self.deal.ended:
            return sitters.index(me.id) if me.id in sitters else None
        return me.seat if me else None

    @property
    def may_deal(self) -> bool:
        """Whether this visitor may start the next game."""
        seated = self.me is not None and self.me.seat is not None
        return self.hosting or (seated and not (self.roster.closed or self.roster.paused))

    @cached_property
    def table_number(self) -> int:
        """Its place among its class's tables, from 1. A room of no class has 0."""
        own = "SELECT rowid FROM rooms WHERE code = ?"
        sql = f"SELECT count(*) FROM rooms WHERE class = ? AND rowid <= ({own})"
        return int(self.store.value(sql, self.of_class, self.code))

    @property
    def hosting(self) -> bool:
        return self.visitor.teacher or self.roster.host == self.visitor.device

    def check_in(self) -> bool:
        """Say that this device is here, now and then. Returns whether it was time to."""
        if abs(time.time() - self._checked_in) < CHECK_IN_SECONDS:
            return False
        self._checked_in = time.time()
        if self.me or self.roster.host == self.visitor.device:
            sql = "REPLACE INTO presence SELECT code, ?, ? FROM rooms WHERE code = ?"
            self.store.run(sql, self.visitor.device, time.time(), self.code)
        self._look_round()
        return True

    def _look_round(self) -> None:
        self.seen = dict(
            self.store.run("SELECT device, seen FROM presence WHERE room = ?", self.code)
        )

    def away(self, device: str, seconds: float = AWAY_SECONDS) -> bool:
        if device not in self.seen:
            self._look_round()
        silent = abs(time.time() - self.seen.get(device, 0))
        return device != self.visitor.device and silent > seconds

    @property
    def host_gone(self) -> bool:
        return bool(self.roster.host) and self.away(self.roster.host, HOST_GONE_SECONDS)

    @property
    def could_seat_somebody(self) -> bool:
        """Whether somebody is watching, while a seat is a bot's or its holder is away."""
        holders = [self.roster.at(seat) for seat in range(self.game.players)]
        watching = any(p.seat is None and not self.away(p.device) for p in self.roster.present)
        return watching and any(not holder or self.away(holder.device) for holder in holders)

    def join(self, name: str) -> None:
        """A free seat is taken before a game. Once cards are dealt, only the host gives one."""
        self.check_not_in_a_class()
        with self.changing() as roster:
            if not self.me:
                person = roster.add(self.visitor.device, name)
                if self.deal.stage == "playing":
                    roster.tell("{} has come in, and is watching.", person)
            self._checked_in = 0
            self.check_in()

    def check_not_in_a_class(self) -> None:
        if self.of_class:
            raise CardkitError("In a class, people come and go on the teacher's page.")

    def leave(self) -> None:
        self.check_not_in_a_class()
        with self.changing() as roster:
            if me := self.me:
                if me.seat is not None and self.deal.stage == "playing":
                    roster.tell("{} has left, and a bot plays on.", me)
                roster.drop(me)

    def stand_in(self, number: int, wanted: bool) -> None:
        """Let a bot play for somebody, or give them their seat back."""
        with self.changing() as roster:
            person = roster.person(number)
            self._look_round()
            may_ask = wanted and self.seat is not None and self.away(person.device)
            if person.absent and not self.hosting:
                raise CardkitError(f"The game waits for {person.name}, or for the teacher.")
            if not (self.hosting or person is self.me or may_ask):
                raise CardkitError(f"{person.name} is here, so only the host can do that.")
            if person.seat is not None and person.stand_in != wanted:
                person.stand_in = wanted
                roster.tell("A bot is playing for {}." if wanted else "{} is back.", person)

    def become_host(self) -> None:
        with self.changing() as roster:
            self._look_round()
            if not (self.me and self.host_gone):
                raise CardkitError("The host is still here.")
            roster.host = self.me.device
            roster.tell("{} is the host now.", self.me)

    def play_again(self, after: int) -> None:
        """`after` is the deal that was on the screen, so two people's taps deal once."""
        with self.changing():
            if not self.may_deal:
                raise CardkitError("Only the host can start another game now.")
            if self.deal.id == after and self.deal.ended:
                old = self.game
                self.next_deal(set_up(old.rules, old.players, None, None, None))
                self.begin()

    def next_deal(self, game: Game) -> None:
        if sum(deal.ended for deal in log.deals(self.store, self.code)) >= limits.GAMES_PER_ROOM:
            raise CardkitError(f"A room holds {limits.GAMES_PER_ROOM} games. Open a new one.")
        log.add_deal(self.store, self.code, game)
        self.roster.drop_the_absent()
        self.roster.seat_everyone(game.players)

    def begin(self) -> None:
        log.set_stage(self.store, log.deals(self.store, self.code, limit=1)[0], "playing")
        self.roster.closed = self.roster.paused = False

    def playing_seat(self) -> int:
        """This visitor's seat, if they may move at all."""
        if self.deal.stage != "playing":
            raise IllegalMove(
                "This game is over." if self.deal.ended else "The game has not begun."
            )
        if self.roster.paused:
            raise IllegalMove("The game is paused.")
        if (seat := self.seat) is None:
            raise IllegalMove("You are watching this game. The host can give you a seat.")
        if self.roster.bot_plays(seat):
            raise IllegalMove("A bot is playing for you. Take your seat back first.")
        return seat

    def play(self, move: object, seen: Moment) -> None:
        """Make a move that was chosen at `seen`: once, or not at all."""
        if has_reactions(self.game.rules) and self.playing_seat() in self.game.to_move:
            self._let_others_react()
        with self.changing():
            seat = self.playing_seat()
            if seen != self.moment and not self._still_meant(move, seat, seen):
                raise IllegalMove(TOO_LATE)
            assert self.me
            self._append(move, seat, self.me.id)

    def _let_others_react(self) -> None:
        """A quick tap must not take anybody's chance away. The wait is the same whoever could."""
        if self._people_waiting():
            time.sleep(max(0, limits.FAIR_START - abs(time.time() - self.deal.moved)))
        self._bot_moves(None)

    def _people_waiting(self) -> bool:
        seats = set(range(self.game.players)) - set(self.game.to_move)
        return not all(map(self.roster.bot_plays, seats))

    def _append(self, move: object, seat: int, by: log.Player) -> None:
        story = story_in(self.game.checked_move(move, seat))
        log.append(self.store, self.deal, self.game, move, seat, by, story)

    def _still_meant(self, move: object, seat: int, seen: Moment) -> bool:
        """Others may move meanwhile, if they had no need to wait for this seat, nor it for them."""
        if seen[:2] != self.moment[:2]:
            return False
        state, since = self.game.engine, self.game.tree.line[seen.moves :]
        if any(step.seat == seat or interrupts(state, step.move) for step in since[1:]):
            return False
        if any(step.seat not in before.engine.to_move() for before, step in pairwise(since)):
            return False
        waited_for = all(seat in step.engine.to_move() for step in since)
        return waited_for or interrupts(state, read_move(state, move))

    def move_bot(self) -> bool:
        """Make a bot's move if one is due. Any kernel may, and the first to write it wins."""
        roster, may_react = self.roster, has_reactions(self.game.rules)
        seat = next((seat for seat in self.game.to_move if roster.bot_plays(seat)), None)
        if self.deal.stage != "playing" or roster.paused:
            return False
        if seat is None and (not may_react or self._asked == self.moment):
            return False
        before_me = roster.present[: roster.present.index(self.me) if self.me else None]
        wait = roster.pace + TURN_TO_HELP * sum(not self.away(one.device) for one in before_me)
        if may_react and self._people_waiting():
            wait += max(0, limits.REACTION_SECONDS - roster.pace)
        return abs(time.time() - self.deal.moved) >= wait and self._bot_moves(seat)

    def _bot_moves(self, seat: int | None) -> bool:
        """Make a bot's reaction, or else the move of this seat's. Returns whether there was one."""
        seen, made = self.moment, None
        with thinking():
            if has_reactions(self.game.rules) and self._asked != seen:
                self._asked, seats = seen, range(self.game.players)
                made = self._bots().reaction(filter(self.roster.bot_plays, seats))
            if not made and seat is not None:
                made = seat, self._bots().choose(seat)
        if not made:
            return False
        with self.changing() as now:
            wanted = now.bot_plays(made[0]) and not now.paused and self.deal.stage == "playing"
            if wanted and self.moment == seen:
                self._append(made[1], made[0], self._bot)
        return True

    def _bots(self) -> BotPlayers:
        """One for each seat, since any may fall to a bot. They are kept, and hear what is new."""
        game, name = self.game, self._bot
        if not self._players or self._players[:2] != (game, name):
            bots = [find_bot(name, game.spec) for _ in range(game.players)]
            self._players = game, name, BotPlayers(game, bots)
        return self._players[2]

    @property
    def _bot(self) -> str:
        return "greedy" if self.lacks_bot else self.roster.bot

    @property
    def lacks_bot(self) -> bool:
        """Whether its bot was loaded from a file, and is missing or does not play this game."""
        return self.roster.bot not in bot_names(self.game.spec)

    def to_rate(self) -> tuple[int, int] | None:
        """The last game that has ended here, and this person's seat in it, if they had one."""
        ended = [deal for deal in log.deals(self.store, self.code, limit=2) if deal.ended]
        if ended and self.me and self.me.id in ended[0].people:
            return ended[0].id, ended[0].people.index(self.me.id)
        return None

    def note(self, number: int, text: str) -> None:
        """It goes into the record. Other players are not shown it, as it may name a card."""
        text = short_text(text, "A note", limits.NOTE_LENGTH)
        with self.changing():
            if self.me is None or self.seat is None or self.deal.stage == "waiting":
                raise CardkitError("Only the players of a game can do that.")
            move = self.deal.id, min(max(number, 0), self.moment.moves)
            sql = "DELETE FROM notes WHERE deal = ? AND number = ? AND person = ?"
            self.store.run(sql, *move, self.me.id)
            count = self.store.value("SELECT count(*) FROM notes WHERE deal = ?", self.deal.id)
            if text and count >= limits.NOTES_PER_GAME:
                raise CardkitError(f"A game holds {limits.NOTES_PER_GAME} notes at most.")
            if text:
                row = *move, self.seat, text, self.me.id
                self.store.run("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", *row)

    def rate(self, stars: int, comment: str) -> None:
        rating = whole_number(stars, "A rating", 1, 5)
        comment = short_text(comment, "A comment", limits.NOTE_LENGTH)
        with self.changing():
            # Somebody else may have dealt again while this was typed.
            if not (rated := self.to_rate()):
                raise CardkitError("Only the players of a game can rate it, once it is over.")
            self.store.run("REPLACE INTO ratings VALUES (?, ?, ?, ?)", *rated, rating, comment)

    def my_notes(self) -> dict[int, str]:
        sql = "SELECT number, text FROM notes WHERE deal = ? AND person = ?"
        return dict(self.store.run(sql, self.deal.id, self.me.id)) if self.me else {}

    def my_rating(self) -> dict[str, object] | None:
        sql = "SELECT stars, comment FROM ratings WHERE deal = ? AND seat = ?"
        rows = self.store.run(sql, *rated) if (rated := self.to_rate()) else []
        return {"stars": rows[0][0], "comment": rows[0][1]} if rows else None
