"""Choosing what to print."""

from io import BytesIO
from typing import TYPE_CHECKING, Any, Literal, Self
from zipfile import ZipFile

from cardkit.core.dealing import set_up
from cardkit.core.game import Game
from cardkit.core.machinery import objection
from cardkit.core.rules import Rules
from cardkit.looks import faces, named_faces
from cardkit.ui.actions import File
from cardkit.ui.boards import board_for
from cardkit.ui.pages.base import Query
from cardkit.ui.pages.setup import SetupPage, usual_game

if TYPE_CHECKING:
    from cardkit.ui.router import Router

USUAL_BLEED = 3  # mm


class PrintPage(SetupPage):
    template, title = "print.html", "Print and play"
    panels = ("rules", "editor")

    def __init__(self, router: "Router", game: Game) -> None:
        super().__init__(router)
        memo = self.things.recall("print")
        self.paper, self.backs = memo.get("paper", "a4"), memo.get("backs", False)
        self.bleed = memo.get("bleed", 0)
        # Cards that are too few to deal may still be printed, so the deck is kept beside the game.
        self.game = set_up(game.rules, game.players, 0, game.position, None)
        self.deck: Any = None

    @classmethod
    def at(cls, router: "Router", query: Query) -> Self:
        page = cls(router, asked := usual_game(query["print"]))
        typed, editor = page.recall(f"print {asked.name}").get("deck"), board_for(asked.spec).editor
        if typed and editor:
            page.deck = editor.read(typed)
        return page

    @property
    def address(self) -> str:
        return f"print={self.game.name}"

    def keep(self) -> None:
        super().keep()
        editor = board_for(self.game.spec).editor
        deck = editor.write(self.deck) if editor and self.deck else None
        self.remember(f"print {self.game.name}", deck=deck)
        self.things.remember(
            "print", {"paper": self.paper, "backs": self.backs, "bleed": self.bleed}
        )

    @property
    def rules(self) -> Rules:
        editor = board_for(self.game.spec).editor
        edited = {editor.option: self.deck} if editor and self.deck else {}
        return super().rules.with_options(edited)

    def deal(self, game: Game) -> None:
        self.deck = self.deck if game.name == self.game.name else None
        super().deal(game)

    def use_deck(self, deck: Any) -> None:
        self.deck, self.panel = deck, ""

    def do_paper(self, paper: Literal["a4", "letter"]) -> None:
        self.paper = paper

    def do_backs(self, on: bool = False) -> None:
        self.backs = on

    def do_bleed(self, on: bool = False) -> None:
        self.bleed = USUAL_BLEED if on else 0

    def do_download(
        self, part: Literal["all", "cards", "rules", "puzzles", "images", "sheets"]
    ) -> File:
        from reportlab.lib.units import mm

        from cardkit.printing import PARTS, PdfWriter, kit
        from cardkit.printing.images import grids, images

        game, pdf = self.game, PdfWriter(self.paper, None)
        what = pdf, game.spec, self.rules, game.players
        if part in ("images", "sheets"):
            cards = pdf, game.spec.title, named_faces(self.rules, game.players)
            with ZipFile(data := BytesIO(), "w") as archive:
                for name, image in (
                    images(*cards, self.bleed * mm) if part == "images" else grids(*cards)
                ):
                    archive.writestr(name, image)
            file = File(f"{game.name}-{part}.zip", data.getvalue())
        else:
            parts = PARTS if part == "all" else [part]
            kit(*what, parts, 1, self.backs, self.bleed, answers=not self.platform.guest)
            file = File(f"{game.name}-{part}.pdf", pdf.finish())
        return file

    def context(self) -> dict[str, Any]:
        game = self.game
        warnings = filter(None, [objection(self.rules, game.players), *game.warnings])
        cards = len(faces(self.rules, game.players))
        return super().context() | {"warnings": list(warnings), "cards": cards}
