"""Choosing what to print."""

from typing import Any

from cardkit.core.box import BOXES
from cardkit.core.engine import new_engine, objection
from cardkit.core.game import Game
from cardkit.core.rules import Rules
from cardkit.markup import render
from cardkit.ui.pages.base import Form, GamePage
from cardkit.ui.pages.setup import SetupPage


class PrintPage(SetupPage):
    live = False
    panels = ("rules", "editor")

    def __init__(self, back: GamePage, game: Game) -> None:
        super().__init__(back.window)
        self.back, self.own_variants = back, back.own_variants
        self.paper = "a4"
        self.edited: dict[str, Any] = {}
        self.deal(game)

    @property
    def rules(self) -> Rules:
        rules: Rules = self.table.game.rules.model_copy(update=self.edited)
        return rules

    def do_choose(self, name: str, form: Form) -> None:
        if name != self.table.game.name:
            super().do_choose(name, form)
            self.edited = {}

    def do_edit(self, arg: str, form: Form) -> None:
        """Cards that are too few to deal may still be printed, so this deals no game."""
        if self.editor and (options := self.editor.act(arg, form)):
            self.edited, self.panel = options, ""

    def deal(self, game: Game) -> None:
        editor = self.editor if self.sitting and self.sitting.game.name == game.name else None
        super().deal(game)
        self.editor = editor

    def do_lobby(self, arg: str, form: Form) -> None:
        self.window.open_page(self.back)

    def do_paper(self, paper: str, form: Form) -> None:
        self.paper = paper

    def download(self, arg: str) -> tuple[str, bytes]:
        from cardkit.printing import PARTS, PdfWriter, kit

        if arg not in (*PARTS, "all"):
            return super().download(arg)
        game, pdf = self.table.game, PdfWriter(self.paper, None)
        kit(pdf, game.box, self.rules, game.players, PARTS if arg == "all" else [arg], seed=1)
        self.notice = None
        if warnings := pdf.warnings():
            self.tell("refusal", " ".join(warnings))
        return f"{game.name}-{arg}.pdf", pdf.finish()

    def html(self) -> str:
        game = self.table.game
        cards = len(game.box.faces(new_engine(self.rules, game.players)))
        warnings = filter(None, [objection(self.rules, game.players), *game.warnings])
        around = self.around() | {"rules": self.rules, "warnings": list(warnings)}
        return render("print.html", boxes=BOXES.values(), cards=cards, **around)
