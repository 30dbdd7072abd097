"""One device's place at a room's table: its own seat's view, and no way to any other."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from cardkit.core.errors import CardkitError
from cardkit.core.history import Step
from cardkit.core.views import view_of
from cardkit.core.words import listed
from cardkit.rooms import limits
from cardkit.rooms.room import Moment, Room
from cardkit.ui.boards import board_for
from cardkit.ui.controller import Aids, Controller
from cardkit.ui.scene import Button, Scene


class RoomController(Controller):
    longest_note = limits.NOTE_LENGTH

    def __init__(self, room: Room) -> None:
        super().__init__()
        self.room = room
        self.moment = Moment(-1, 0, 0)
        self.stage, self.seat = "", room.seat
        self.paused_at, self.concealed = 0, False
        self.catch_up()

    def catch_up(self) -> bool | None:
        """None if the game is as it was. Else whether what the player has picked still holds."""
        room, before = self.room, self.moment
        self.game, roster = room.game, room.roster
        self.aids = Aids(False, roster.arithmetic, roster.hints, roster.pace)
        self.labels = []
        for seat, sitter in enumerate(room.deal.people):
            # Once a game has ended, its seats may have gone to others.
            by_bot = sitter is None if room.deal.ended else roster.bot_plays(seat)
            self.labels.append(roster.bot if by_bot else "human")
        same_place = (self.stage, self.seat) == (room.deal.stage, room.seat)
        if same_place and before == room.moment:
            return None
        self.moment, self.stage, self.seat = room.moment, room.deal.stage, room.seat
        went_on = same_place and before[:2] == room.moment[:2]
        holds = went_on and self._picks_hold(before.moves)
        if not holds:
            self.board = board_for(self.game.spec)()
        # The others play on, but a player keeps a round's result until they have read it.
        reading = went_on and self.seat is not None and self.labels[self.seat] == "human"
        self.paused = self.paused and reading
        for number in range(before.moves + 1 if reading else self.at, self.at + 1):
            if self.board.pauses(view_of(self.game.tree.line[number].engine, None)):
                self.paused, self.paused_at = True, number
        self.paused = self.paused and not room.deal.ended
        return holds

    def _picks_hold(self, since: int) -> bool:
        then, *steps = self.game.tree.line[since:]
        before = view_of(then.engine, self.seat)
        return self.seat is not None and all(
            step.seat != self.seat and self.board.holds(view_of(step.engine, self.seat), before)
            for step in steps
        )

    @property
    def viewer(self) -> int | None:
        return None if self.concealed else self.seat

    @property
    def curtain(self) -> int | None:
        return self.seat if self.concealed else None

    @property
    def people_here(self) -> list[int]:
        return [] if self.viewer is None else [self.viewer]

    @property
    def ended(self) -> bool:
        return self.room.deal.ended

    def reveal(self) -> None:
        self.concealed = False

    def conceal(self) -> None:
        self.concealed, self.board = True, board_for(self.game.spec)()

    def playing_seat(self) -> int:
        if self.curtain is not None:
            raise CardkitError("Show your cards first.")
        return self.room.playing_seat()

    def play(self, move: object, seat: int) -> None:
        self.room.play(move, self.moment)

    def notes(self) -> Mapping[int, str]:
        return self.room.my_notes()

    def note(self, step: Step, text: str) -> None:
        if step not in (line := self.game.tree.line):
            raise CardkitError("That move has been taken back.")
        self.room.note(line.index(step), text)

    def rating(self) -> Mapping[str, object] | None:
        return self.room.my_rating()

    def rate(self, stars: int, comment: str) -> None:
        self.room.rate(stars, comment)

    def seen(self) -> tuple[Any, list[Any]]:
        if self.paused:
            return view_of(self.game.tree.line[self.paused_at].engine, self.viewer), []
        if self.stage == "stopped":
            view = self.game.view(self.viewer)
            view.to_move = ()
            return view, []
        return super().seen()

    def scene(self) -> Scene:
        room = self.room
        # In a class, one quick pupil must not take away the box that the others are writing in.
        writing = room.of_class and (self.seat is None or any(self.own().values()))
        may_deal = room.may_deal and (room.hosting or not writing)
        again = [Button("Play again", "again")] if may_deal else []
        if room.hosting:
            again.append(Button("Change the game", "change"))
        awaited = self.seat in self.game.to_move
        scene = replace(super().scene(), in_room=True, awaited=awaited, again=again)
        if self.stage == "stopped":
            return replace(scene, headline="Time is up", ending=so_far(room))
        return scene


def so_far(room: Room) -> str:
    game = room.game
    ranked = sorted(enumerate(game.engine.standings()), key=lambda pair: -pair[1])
    has = (f"{game.names[seat]} has {game.engine.standing_text(n)}" for seat, n in ranked)
    return f"So far: {listed(has)}."
