"""What the projector view adds to a table: hidden answers, and moves marked for a show of hands."""

from dataclasses import replace
from random import Random
from typing import Any

from cardkit.bots import advice, thinking
from cardkit.bots.simple import greedy_for
from cardkit.core.errors import CardkitError
from cardkit.looks import spelled
from cardkit.ui.boards import board_for
from cardkit.ui.boards.base import SeatControls
from cardkit.ui.controller import Controller
from cardkit.ui.scene import Scene

LETTERS = "ABCD"
SUGGESTED = 3


class Projector:
    """A new one is made after every move."""

    def __init__(self, controller: Controller) -> None:
        self.controller = controller
        self.answers = self.marking = self.tally = False
        self.marked: list[Any] = []

    @property
    def options(self) -> list[str]:
        """The marked moves, in words."""
        return [
            spelled(self.controller.game.spec, self.controller.say(move)) for move in self.marked
        ]

    def controls(self) -> SeatControls:
        """While the teacher is marking, a move that is made on the board is not played."""
        controls = self.controller.controls()
        return replace(controls, play=self.mark) if self.marking else controls

    def mark(self, notation: str) -> None:
        move = self.controller.controls().check(notation)
        self.controller.board = board_for(self.controller.game.spec)()
        if move in self.marked:
            self.marked.remove(move)
        elif len(self.marked) == len(LETTERS):
            raise CardkitError(f"{len(LETTERS)} moves are marked. Play one, or unmark one.")
        else:
            self.marked.append(move)

    def suggest(self) -> None:
        """The greedy bot's move, among others."""
        game, view = self.controller.game, self.controller.controls().view
        if view.seat not in game.to_move or not (moves := self.controller.seen()[1]):
            raise CardkitError("Wait for the class's turn.")
        with thinking():
            best = advice(game, greedy_for(game.rules), view.seat, moves)[0]
        rng, others = Random(), [move for move in moves if move != best]
        self.marked = [best, *rng.sample(others, min(len(others), SUGGESTED - 1))]
        rng.shuffle(self.marked)

    def dressed(self, scene: Scene) -> Scene:
        return replace(
            scene,
            projected=True,
            answers=self.answers,
            arithmetic=self.answers,
            hints=scene.hints and self.answers,
            # They would give away a hand that is hidden.
            marked_moves=dict(zip(LETTERS, self.marked, strict=False)) if scene.my_turn else {},
        )
