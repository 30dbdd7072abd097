"""Choosing the game that a room or a class will play, or that will be printed."""

from typing import Any

from cardkit.bots import bot_names
from cardkit.core.box import BOXES, find_box
from cardkit.core.game import Game, new_game, set_up
from cardkit.rooms.roster import Roster
from cardkit.ui import forms
from cardkit.ui.pages.base import PACES, Form, GamePage, pace_name
from cardkit.ui.sitting import Sitting

USUAL_PLAYERS = 4


def usual_game(name: str, players: int = USUAL_PLAYERS) -> Game:
    allowed = find_box(name).players
    return new_game(name, min(max(players, allowed[0]), allowed[-1]))


class SetupPage(GamePage):
    live = True

    def deal(self, game: Game) -> None:
        self.sitting, self.panel, self.editor = Sitting(game, "human"), "", None

    def do_choose(self, name: str, form: Form) -> None:
        self.deal(usual_game(name, self.table.game.players))

    def do_count(self, arg: str, form: Form) -> None:
        game = self.table.game
        self.deal(set_up(game.box, game.rules, forms.typed_number(arg), None, None, None))

    def do_rules(self, arg: str, form: Form) -> None:
        # Never the same deal: somebody may have its record.
        super().do_rules("new", form)

    def do_settle(self, arg: str, form: Form) -> None:
        arithmetic = "arithmetic" in form or not self.table.board.has_arithmetic
        self.settle(form["bot"], PACES[form["pace"]], "hints" in form, arithmetic)
        self.panel = ""

    def settle(self, bot: str, pace: float, hints: bool, arithmetic: bool) -> None:
        raise NotImplementedError

    def choices(self, roster: Roster) -> dict[str, Any]:
        bots = [name for name in bot_names(self.table.game.box) if name != "search"]
        return {"boxes": BOXES.values(), "roster": roster, "bots": bots,
                "pace": pace_name(roster.pace)}  # fmt: skip
