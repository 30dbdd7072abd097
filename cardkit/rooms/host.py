"""What only a room's host, or the teacher, can do."""

from collections.abc import Iterator
from contextlib import contextmanager

from cardkit.bots import find_bot
from cardkit.core.bot import bot_name
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.game import Game
from cardkit.rooms import log
from cardkit.rooms.room import TOO_LATE, Moment, Room
from cardkit.rooms.roster import Roster
from cardkit.rooms.stories import hide_story, stories_in


class Host:
    def __init__(self, room: Room) -> None:
        self.room = room

    def _check(self) -> None:
        if not self.room.hosting:
            raise CardkitError("Only the host can do that.")

    @contextmanager
    def _changing(self) -> Iterator[Roster]:
        with self.room.changing() as roster:
            self._check()
            yield roster

    def set_up(self, game: Game) -> None:
        """Put out another game, or other rules, and wait for the start."""
        with self._changing():
            if self.room.deal.stage == "playing":
                raise CardkitError("A game is being played. Finish it or end it first.")
            self.room.next_deal(game)

    def settle(self, bot: str, pace: float, hints: bool, arithmetic: bool) -> None:
        with self._changing() as roster:
            roster.bot = bot_name(find_bot(bot, self.room.game.spec))
            roster.pace, roster.hints, roster.arithmetic = pace, hints, arithmetic

    def start(self) -> None:
        with self._changing():
            if self.room.deal.stage == "waiting":
                self.room.begin()

    def pause(self, paused: bool) -> None:
        with self._changing() as roster:
            roster.paused = paused
            log.set_stage(self.room.store, self.room.deal, self.room.deal.stage)

    def stop(self) -> None:
        """End the game with the scores so far."""
        with self._changing() as roster:
            roster.paused, roster.closed = False, True
            if self.room.deal.stage == "playing":
                log.set_stage(self.room.store, self.room.deal, "stopped")

    def take_back(self, seen: Moment) -> None:
        room = self.room
        with self._changing() as roster:
            if room.deal.stage != "playing":
                raise CardkitError("Moves can be taken back only while a game is being played.")
            if seen[:2] != room.moment[:2]:
                raise CardkitError(TOO_LATE)
            if (number := log.take_back(room.store, room.deal)) is None:
                raise CardkitError("Nobody has moved yet.")
            roster.tell(f"The host took the game back to just before move {number}.")

    def delete(self) -> None:
        """Delete the room, with its games, notes and stories."""
        self.room.follow()
        self._check()
        self.room.check_not_in_a_class()
        self.room.store.run("DELETE FROM rooms WHERE code = ?", self.room.code)
        self.room.store.scrub()

    def hand_seat(self, seat: int, number: int) -> None:
        with self._changing() as roster:
            seat = whole_number(seat, "The seat", 0, self.room.game.players - 1)
            roster.hand_over(seat, roster.person(number))

    def rename(self, number: int, name: str) -> None:
        with self._changing() as roster:
            self.room.check_not_in_a_class()
            person = roster.person(number)
            person.name = roster.free_name(name, person)

    def remove(self, number: int) -> None:
        with self._changing() as roster:
            self.room.check_not_in_a_class()
            person = roster.person(number)
            if person is self.room.me:
                raise CardkitError("That is you. Use “Leave the room”.")
            roster.drop(person)
            for same in roster.people:
                same.removed |= same.device == person.device
            roster.tell("The host removed a player.")

    def hide(self, deal: int, number: int, hidden: bool) -> None:
        room = self.room
        with self._changing() as roster:
            for story in stories_in(room.store, room.code, roster):
                if story[:2] == (deal, number):
                    (told_in,) = (d for d in log.deals(room.store, room.code) if d.id == deal)
                    hide_story(room.store, told_in, story, hidden)

    def ended(self) -> list[log.Deal]:
        """The games that may be downloaded, the oldest first. One that is on has secrets."""
        self.room.follow()
        self._check()
        return [deal for deal in log.deals(self.room.store, self.room.code)[::-1] if deal.ended]

    def game(self, deal: log.Deal) -> Game:
        return log.whole(self.room.store, deal, self.room.roster)
