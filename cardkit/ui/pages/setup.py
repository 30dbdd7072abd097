"""Choosing the game that a room or a class will play, or that will be printed."""

from contextlib import suppress
from typing import Any, Literal

from cardkit.bots import bot_names
from cardkit.core import saving
from cardkit.core.catalog import GAMES, find_game
from cardkit.core.dealing import new_game, set_up
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.replaying import from_bytes
from cardkit.ui import forms
from cardkit.ui.actions import Form
from cardkit.ui.boards import board_for
from cardkit.ui.controller import PACES, Aids
from cardkit.ui.pages.game import GamePage

USUAL_PLAYERS = 4


def usual_game(name: str, players: int = USUAL_PLAYERS) -> Game:
    allowed = find_game(name).players
    return new_game(name, min(max(players, allowed[0]), allowed[-1]))


class SetupPage(GamePage):
    aids = Aids()

    def deal(self, game: Game) -> None:
        self.game, self.panel = game, ""

    def remember(self, name: str, **settings: Any) -> None:
        self.things.remember(name, {"game": saving.to_bytes(self.game).decode(), **settings})

    def recall(self, name: str) -> dict[str, Any]:
        """Deal the game that was remembered, and return the settings that went with it."""
        with suppress(CardkitError, KeyError):  # Its code may not be loaded today.
            memo = self.things.recall(name)
            self.deal(from_bytes(memo["game"].encode(), self.platform.variants))
            return memo
        return {}

    def do_choose(self, name: str) -> None:
        if name != self.game.name:
            self.deal(usual_game(name, self.game.players))

    def do_preset(self, label: str) -> None:
        super().do_preset(label)
        if label in self.game.spec.presets:  # They are timed with the casual bot.
            self.settle("casual", self.aids)

    def do_count(self, players: int) -> None:
        self.deal(set_up(self.game.rules, players, None, None, None))

    def do_rules(
        self, deal: Literal["same", "new"] = "new", preset: str = "", *, form: Form
    ) -> None:
        # Never the same deal: somebody may have its record.
        super().do_rules("new", form=form)

    def do_settle(
        self, *, bot: str, pace: forms.Pace, hints: bool = False, arithmetic: bool = False
    ) -> None:
        arithmetic = arithmetic or not board_for(self.game.spec).has_arithmetic
        self.settle(bot, Aids(False, arithmetic, hints, PACES[pace]))
        self.panel = ""

    def settle(self, bot: str, aids: Aids) -> None:
        """Take these for the games to come."""

    def context(self) -> dict[str, Any]:
        bots = [name for name in bot_names(self.game.spec) if name != "search"]
        return super().context() | {"specs": GAMES.values(), "bots": bots}
