"""Choosing what to print."""

from cardkit.core.box import BOXES
from cardkit.core.game import Game
from cardkit.ui.markup import render
from cardkit.ui.pages.base import Form, GamePage
from cardkit.ui.pages.setup import SetupPage


class PrintPage(SetupPage):
    live = False
    panels = ("rules", "editor")

    def __init__(self, back: GamePage, game: Game) -> None:
        super().__init__(back.window)
        self.back, self.own_variants = back, back.own_variants
        self.paper = "a4"
        self.deal(game)

    def do_lobby(self, arg: str, form: Form) -> None:
        self.window._go(self.back)

    def do_paper(self, paper: str, form: Form) -> None:
        self.paper = paper

    def download(self, arg: str) -> tuple[str, bytes]:
        from cardkit.printing import PARTS, Pen, kit

        if arg not in (*PARTS, "all"):
            return super().download(arg)
        game, pen = self.table.game, Pen(self.paper, None)
        kit(pen, game._box, game.rules, game.players, PARTS if arg == "all" else [arg], seed=1)
        self.notice = None
        if warnings := pen.warnings():
            self.tell("refusal", " ".join(warnings))
        return f"{game.name}-{arg}.pdf", pen.finish()

    def html(self) -> str:
        game = self.table.game
        cards = len(game._box.faces(game.rules, game.players))
        return render("print.html", boxes=BOXES.values(), cards=cards, **self.around())
