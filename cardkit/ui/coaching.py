"""Sittings with somebody looking over the player's shoulder: a guide, or a puzzle."""

from dataclasses import replace
from typing import Any

from cardkit.core.catalog import GameSpec
from cardkit.core.dealing import new_game
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.looks import spelled
from cardkit.puzzles.base import Puzzle
from cardkit.ui.boards.base import SeatControls
from cardkit.ui.controller import Aids
from cardkit.ui.guides import GUIDES, Lead
from cardkit.ui.local_controller import LocalController
from cardkit.ui.scene import Button, Scene


class Coached(LocalController):
    """The first seat is the player's. Only the moves that the coach allows light up, or count."""

    def __init__(self, game: Game, aids: Aids) -> None:
        super().__init__(game, ["human", *["greedy"] * (game.players - 1)], aids)
        game.watch(self.refresh)
        self.gave_up = False

    @property
    def finished(self) -> bool:
        raise NotImplementedError

    def allows(self, move: object, whole: bool = True) -> bool:
        """Unless `whole`, a card has only been picked up, and the rest of the move may change."""
        raise NotImplementedError

    def seen(self) -> tuple[Any, list[Any]]:
        view, moves = super().seen()
        return view, [move for move in moves if self.allows(move)]

    def controls(self) -> SeatControls:
        controls = super().controls()

        def check(move: str, whole: bool = False) -> object:
            # The game's own refusal comes first, since it teaches a rule.
            if not self.allows(checked := controls.check(move), whole):
                raise CardkitError("That is allowed, but not what is asked here.")
            return checked

        def play(move: str) -> None:
            check(move, whole=True)
            controls.play(move)

        return replace(controls, check=check, play=play)


class Guided(Coached):
    def __init__(self, spec: GameSpec) -> None:
        if spec.name not in GUIDES:
            raise CardkitError(f"{spec.title} has no guide.")
        self.guide = GUIDES[spec.name]
        super().__init__(new_game(spec.name, **self.guide.deal), Aids())

    @property
    def done(self) -> int:
        """How many moves the learner has made."""
        return sum(played.seat == 0 for played in self.game.history)

    @property
    def lead(self) -> Lead | None:
        return next(iter(self.guide.leads[self.done :]), None)

    @property
    def finished(self) -> bool:
        return self.lead is None

    def allows(self, move: object, whole: bool = True) -> bool:
        if self.lead is None:
            return False
        begun = self.lead._replace(move=" ".join(self.lead.move.split()[:2]))
        return (self.lead if whole else begun).allows(move)

    @property
    def ticking(self) -> bool:
        return super().ticking and self.lead is not None

    def tick(self) -> None:
        replies = self.guide.replies[self.at - self.done :]
        if replies and (seat := self.next_bot) is not None:
            self.play(replies[0], seat)
        else:
            super().tick()

    def hint(self) -> str:
        view, moves = self.seen()
        if not moves:
            raise CardkitError("Wait for your turn, then ask again.")
        self.board.show(moves[0], view)
        return "It is picked out for you."

    def scene(self) -> Scene:
        scene, closing = super().scene(), self.guide.closing
        if self.lead:
            return replace(scene, coach=spelled(self.game.spec, self.lead.say))
        again = [Button("Play on", "play_on"), Button("Start again", "restart")]
        return replace(scene, coach=closing, headline="You are ready!", ending=closing, again=again)


class Puzzling(Coached):
    def __init__(self, puzzle: Puzzle, helped: bool) -> None:
        """The arithmetic is done for the player only once they have had a try."""
        self.puzzle = puzzle
        super().__init__(puzzle.game, Aids(hints=False, arithmetic=helped))

    def help(self) -> None:
        self.aids = self.aids._replace(arithmetic=True)

    @property
    def tried(self) -> bool:
        return self.aids.arithmetic or self.finished

    @property
    def finished(self) -> bool:
        return self.puzzle.answered(self.game)

    def allows(self, move: object, whole: bool = True) -> bool:
        return self.puzzle.allows(move) and not self.finished

    def give_up(self) -> None:
        self.gave_up = True
        for move in self.puzzle.solution:
            self.game.play(move, 0)

    def scene(self) -> Scene:
        scene = replace(super().scene(), coach=self.puzzle.how)
        if not self.finished:
            return scene
        verdict = self.puzzle.judge(self.game)
        retry = [Button("Try again", "restart"), Button("Show the answer", "answer")]
        return replace(
            scene,
            headline="The answer" if self.gave_up else "★ Right! ★" if verdict else "Not yet",
            ending=spelled(self.game.spec, self.puzzle.answer if self.gave_up else verdict.text),
            again=[Button("Next puzzle", "next")] if verdict else retry,
        )
