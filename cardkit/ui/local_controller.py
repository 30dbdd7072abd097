"""People and bots at one screen: whose hand shows, looking back, and the bots' turns."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from cardkit.bots import BotPlayers, find_bot, per_seat, thinking
from cardkit.core import record
from cardkit.core.bot import Bot, bot_name
from cardkit.core.errors import CardkitError
from cardkit.core.events import Shown, of_kind
from cardkit.core.game import Game
from cardkit.core.history import Step
from cardkit.core.machinery import has_reactions
from cardkit.core.referee import reactions
from cardkit.rooms import limits
from cardkit.ui.boards import board_for
from cardkit.ui.controller import Aids, Controller
from cardkit.ui.scene import Button, Scene

Seats = str | Bot | Sequence[str | Bot]


class Peek(NamedTuple):
    """Somebody went back, and saw what they would not have seen."""

    at: int
    seat: int
    moved: bool  # or else they looked at that seat's hand
    how: str = ""  # "opened" or "replayed", if they did not go back

    def sentence(self, names: Sequence[str]) -> str:
        name = names[self.seat]
        if self.how == "opened":
            return f"At move {self.at}, somebody changed the table so that hands could be seen."
        if self.how == "replayed":
            return "This deal has been played before, so somebody may know the cards."
        if self.moved:
            return f"Somebody went back to move {self.at}, and made another move for {name}."
        return f"Somebody went back to move {self.at}, and looked at {name}'s hand."


class LocalController(Controller):
    longest_note = record.MAX_NOTE

    def __init__(self, game: Game, seats: Seats, aids: Aids = Aids()) -> None:  # noqa: B008
        super().__init__()
        self.game, self.aids = game, aids
        self.autoplay = False
        self.peeks: list[Peek] = []
        self.earlier = ""  # the address of the game that was left for these rules
        self.sit(seats)

    def sit(self, seats: Seats) -> None:
        given = per_seat(seats, self.game.players)
        given = [who.strip().lower() if isinstance(who, str) else who for who in given]
        self.bots = {
            seat: find_bot(who, self.game.spec, also=["human"])
            for seat, who in enumerate(given)
            if who != "human"
        }
        self.players = BotPlayers(self.game, [self.bots.get(seat) for seat in range(len(given))])
        self.seats = given
        self.labels = [who if isinstance(who, str) else bot_name(who) for who in given]
        self.humans = [seat for seat in range(self.game.players) if seat not in self.bots]
        self.revealed: int | None = None
        self.refresh()

    def change(self, seats: Seats, aids: Aids) -> None:
        """Seat other players, or give other aids. Everybody is told if that uncovers the hands."""
        was_secretive, self.aids = self.secretive, aids
        self.sit(seats)
        if was_secretive and not self.secretive and not self.game.is_over:
            self.peeks.append(Peek(self.at, 0, False, "opened"))

    def refresh(self) -> None:
        """The game has changed, here or in a notebook cell."""
        self.board = board_for(self.game.spec)()
        self.paused = not self.game.is_over and self.board.pauses(self.game.view())
        self.since = time.monotonic()
        # Bots wait while someone looks back, or they would play on from every move visited.
        self.live = self.at == self.length
        self.bots_asked = self.passed = self.game.is_over or not has_reactions(self.game.rules)
        self.reactor: int | None = None  # who has asked for the screen, out of turn
        just_shown = of_kind(Shown, self.game.tree.now.events)
        # Somebody who has peeked keeps the screen, to see what it was.
        peeked = self.live and any(self.revealed in event.seats for event in just_shown)
        if self.paused or not (peeked or self.revealed in self.game.to_move):
            self.revealed = None

    @property
    def holding(self) -> bool:
        """Whether the game waits for somebody whose turn it is not, until they say so."""
        if self.game.is_over or not self.live:
            return False
        if self.alone:
            return not self.passed and bool(reactions(self.game.engine, self.humans[0]))
        return self.reactor is not None or self.revealed not in (None, *self.game.to_move)

    def claim(self, seat: int) -> None:
        """Somebody wants to react. Anybody may ask, so asking is all that the others learn."""
        if seat in self.reactors:
            self.conceal()
            self.reactor = seat

    def let_go(self) -> None:
        """Whoever was being waited for has seen enough, and does nothing."""
        self.conceal()
        self.reactor, self.passed, self.board = None, True, board_for(self.game.spec)()

    @property
    def reactors(self) -> list[int]:
        if self.alone or self.holding or self.game.is_over or not self.live:
            return []
        waiting = [seat for seat in self.humans if seat not in self.game.to_move]
        return waiting if has_reactions(self.game.rules) else []

    @property
    def next_human(self) -> int | None:
        if self.reactor is not None:
            return self.reactor
        return next((seat for seat in self.game.to_move if seat in self.humans), None)

    @property
    def next_bot(self) -> int | None:
        """Where several seats are waited for, people go first, so nothing moves under them."""
        return self.game.current_player if self.next_human is None else None

    @property
    def people_here(self) -> Sequence[int]:
        return self.humans

    @property
    def alone(self) -> bool:
        return len(self.humans) == 1

    @property
    def secretive(self) -> bool:
        return len(self.humans) > 1 and not self.aids.open_hands

    @property
    def viewer(self) -> int | None:
        if self.alone:
            return self.humans[0]
        if not self.secretive or not self._private():
            return self.next_human
        # Looking back must not show what a hand held before its secret moves.
        return self.revealed if self.live else None

    def _private(self) -> bool:
        """Whether a seat's screen may show what the others must not see."""
        shown = any(self.showings(seat) for seat in self.humans)
        return shown or self.board.private(self.game.view())

    @property
    def curtain(self) -> int | None:
        return self.next_human if self.viewer is None and self.live else None

    def reveal(self) -> None:
        if (seat := self.curtain) is not None:
            self.revealed = seat
            self._tell_if_looking_back(seat, moved=False)

    def conceal(self) -> None:
        if self.revealed is not None:
            self.revealed, self.board = None, board_for(self.game.spec)()

    def _tell_if_looking_back(self, seat: int, moved: bool) -> None:
        peek = Peek(self.at, seat, moved)
        if self.secretive and self.at < self.length and peek not in self.peeks:
            self.peeks.append(peek)

    @property
    def ticking(self) -> bool:
        waiting = (self.paused and self.humans) or self.holding
        bots_may_move = self.next_bot is not None or bool(self.bots and not self.bots_asked)
        return self.autoplay or (self.live and bots_may_move and not waiting)

    @property
    def pace(self) -> float:
        """Seconds before a bot's move. People who share the screen need time to ask for it."""
        if self.reactors and not self.autoplay:
            return max(self.aids.pace, limits.REACTION_SECONDS)
        return self.aids.pace

    def _bot_reacts(self) -> bool:
        """Give the bots their one chance to react to the last move. Returns whether one took it."""
        if self.bots_asked or not self.live:
            return False
        self.bots_asked = True
        reaction = None
        with thinking():
            reaction = self.players.reaction(self.bots)
        if reaction:
            self.game.advance(reaction[1], reaction[0])
            self._moved()
        return bool(reaction)

    def tick(self) -> None:
        if self.autoplay:
            self.autoplay = self.at + 1 < self.length
            self.game.go_to(min(self.at + 1, self.length))
        elif self.holding:
            return
        elif self.next_bot is None:
            self._bot_reacts()
        elif self.live:
            with thinking():
                self.players.play(1)
            self._moved()

    def go_to(self, move: int) -> None:
        self.autoplay, self.revealed = False, None
        self.game.go_to(max(0, min(move, self.length)))

    def toggle_autoplay(self) -> None:
        if not self.autoplay and self.at == self.length:
            self.game.go_to(0)
        self.autoplay = not self.autoplay and self.at < self.length

    def playing_seat(self) -> int:
        game = self.game
        if game.is_over:
            raise CardkitError("This game is over. Play again, or step back through it.")
        if (seat := self.viewer) is not None:
            return seat
        if not self.live:
            raise CardkitError("You are looking back. Tap “Play on from here” first.")
        if self.curtain is None:
            raise CardkitError(f"It is {game.names[game.to_move[0]]}'s turn.")
        raise CardkitError(f"{game.names[self.curtain]}, show your cards first.")

    def play(self, move: object, seat: int) -> None:
        tree = self.game.tree
        self.game.checked_move(move, seat)
        # A quick tap must not take a bot's chance away.
        if seat in self.game.to_move and self._bot_reacts():
            raise CardkitError(f"Somebody got in first. {self.sentence(self.at)}")
        if tree.find(seat, self.game.checked_move(move, seat)) not in tree.line[self.at + 1 :][:1]:
            self._tell_if_looking_back(seat, moved=True)
        step = self.game.advance(move, seat)
        if seat in self.humans and step.seconds is None:
            step.seconds = round(time.monotonic() - self.since, 1)
        self._moved()

    def _moved(self) -> None:
        self.game.seats = list(self.labels)
        self.game.notify()
        self.live, self.autoplay = True, False

    def notes(self) -> Mapping[int, str]:
        return {number: step.note for number, step in enumerate(self.game.tree.line) if step.note}

    def note(self, step: Step, text: str) -> None:
        self.game.write_note(step, text)

    def rating(self) -> Mapping[str, object] | None:
        return next((one for one in self.game.ratings if one["seat"] is None), None)

    def rate(self, stars: int, comment: str) -> None:
        self.game.rate(stars, comment)

    def scene(self) -> Scene:
        scene = super().scene()
        return replace(
            scene,
            can_conceal=self.revealed in self.game.to_move and self._private(),
            holding=self.holding,
            reactors=self.reactors,
            looking_back=not self.live,
            can_resume=not (self.live or self.autoplay or scene.my_turn),
            watched=self.secretive and self.at < self.length and not self.autoplay,
            peeks=[peek.sentence(self.game.names) for peek in self.peeks],
            again=[Button("Play again", "again"), Button("Same deal again", "again", "same")],
        )


def usual_seats(game: Game) -> list[str]:
    """Whoever played this game before, or else one human against greedy bots."""
    return game.seats or ["human", *["greedy"] * (game.players - 1)]
