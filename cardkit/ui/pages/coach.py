"""A table with a coach, and learning a game by playing it."""

from contextlib import suppress
from typing import TYPE_CHECKING, Self

from cardkit.core.catalog import GameSpec, find_game
from cardkit.core.errors import CardkitError
from cardkit.things import Thing
from cardkit.ui.actions import perishable
from cardkit.ui.coaching import Coached, Guided
from cardkit.ui.local_controller import LocalController
from cardkit.ui.pages.base import Query
from cardkit.ui.pages.local import LocalPage
from cardkit.ui.pages.table import TablePage

if TYPE_CHECKING:
    from cardkit.ui.router import Router

READING_PACE = 1.5  # a learner needs time to see what the bot did


class CoachPage(TablePage):
    """It remembers the moves so far, and begins afresh once it is left finished."""

    panels = ("help",)
    controller: Coached

    def sit(self, controller: Coached) -> None:
        self.controller = controller
        controller.game.watch(self.moved_on)
        self.moved_on()

    def resume(self) -> None:
        self.begun_at = self.controller.at
        if memo := self.things.recall(self.place):
            self.controller.gave_up = memo["gave_up"]
            with suppress(CardkitError):  # The guide may have changed since.
                for seat, move in memo["moves"][self.controller.at :]:
                    self.game.play(move, seat)

    def keep(self) -> None:
        super().keep()
        moves = [[played.seat, str(played.move)] for played in self.game.history]
        begun = self.controller.at > self.begun_at
        self.things.remember(
            self.place, {"moves": moves, "gave_up": self.controller.gave_up} if begun else {}
        )

    def leave(self) -> None:
        super().leave()
        if self.controller.finished:
            with suppress(CardkitError):
                self.things.remember(self.place, {})


class GuidePage(CoachPage):
    template = "guide.html"
    controller: Guided

    def __init__(self, router: "Router", spec: GameSpec) -> None:
        super().__init__(router)
        self.title, self.place = spec.title, f"learn={spec.name}"
        self.sit(Guided(spec))
        self.resume()

    @classmethod
    def at(cls, router: "Router", query: Query) -> Self:
        return cls(router, find_game(query["learn"]))

    @perishable
    def do_tick(self) -> None:
        self.controller.tick()

    def do_restart(self) -> None:
        self.sit(Guided(self.game.spec))

    def do_play_on(self) -> None:
        controller = LocalController(self.game.copy(), self.controller.seats)
        self.router.open(LocalPage(self.router, controller, Thing(kind="game")), replace=True)

    @property
    def wait(self) -> float | None:
        return READING_PACE if self.controller.ticking and not self.panel else None
