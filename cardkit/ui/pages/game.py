"""A page with a game, whose rules and deck can be changed in panels."""

from typing import TYPE_CHECKING, Any, Literal

from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.machinery import declared_by, objection
from cardkit.core.rules import Rules
from cardkit.core.variants import make_rules
from cardkit.decks import spreadsheets, tables
from cardkit.looks import spelled
from cardkit.ui import forms
from cardkit.ui.actions import File, Form
from cardkit.ui.boards import board_for
from cardkit.ui.controller import PACES
from cardkit.ui.decks import DeckDraft, draft_for
from cardkit.ui.pages.base import Page
from cardkit.ui.scene import Notice

if TYPE_CHECKING:
    from cardkit.ui.router import Router


class GamePage(Page):
    panels: tuple[str, ...] = ("help", "rules", "players", "editor")
    game: Game

    def __init__(self, router: "Router") -> None:
        super().__init__(router)
        self.panel = ""
        self.draft: DeckDraft | None = None
        self.warned: list[str] = []

    def deal(self, game: Game) -> None:
        """Put a game out, in place of the one that is there."""
        raise NotImplementedError

    @property
    def rules(self) -> Rules:
        rules: Rules = self.game.rules
        return rules

    @property
    def toast(self) -> Notice | None:
        return None if self.panel else self.notice

    def tell(self, kind: str, text: str, rule: str = "", source: str = "") -> None:
        super().tell(kind, spelled(self.game.spec, text), rule, source)

    def leave(self) -> None:
        super().leave()
        self.panel, self.draft = "", None

    def keep(self) -> None:
        super().keep()
        if self.draft:
            self.draft.keep()

    def do_panel(self, name: str = "") -> None:
        self.panel = name if name in self.panels else ""
        if self.panel == "editor" and not (self.draft and self.draft.spec is self.game.spec):
            self.draft = draft_for(self.things, self.game.spec)
            if not self.draft:
                self.panel = ""
            elif not self.draft.own and self.dealt_deck != self.draft.usual:
                self.draft.begin(self.dealt_deck)

    def do_rules(
        self, deal: Literal["same", "new"] = "new", preset: str = "", *, form: Form
    ) -> None:
        old = self.game
        rules = forms.rules_from(form, old.spec, self.rules, self.platform.variants)
        rules = rules.with_options(old.spec.presets.get(preset, {}))
        game = forms.dealt_again(old, rules, same_deal=deal == "same")
        if game.warnings and game.warnings not in (self.warned, old.warnings):
            self.warned = game.warnings
            raise CardkitError(f"{game.warnings[0]} Tap the button again to play all the same.")
        self.deal(game)

    def do_preset(self, label: str) -> None:
        """These rules with a preset's changes, or else the usual rules. The deck stays."""
        spec, editor = self.game.spec, board_for(self.game.spec).editor
        deck = {editor.option: getattr(self.game.rules, editor.option)} if editor else {}
        if label in spec.presets:
            rules = self.rules.with_options(spec.presets[label])
        else:
            rules = make_rules(spec, deck)
        self.deal(forms.dealt_again(self.game, rules, same_deal=False))

    def do_cards_file(self, option: str, *, form: forms.Upload) -> None:
        """Deal again, with the cards of a spreadsheet for this `Deck`."""
        if option not in declared_by(self.rules).decks:
            raise CardkitError("These rules have no such deck.")
        tables.check_size(form.size)
        deck = spreadsheets.uploaded(form.data, getattr(self.rules, option))
        self.deal(forms.dealt_again(self.game, self.rules.with_options({option: deck}), False))

    # The deck's panel.

    @property
    def open_draft(self) -> DeckDraft:
        if self.draft is None:
            raise CardkitError("Open the deck first.")
        return self.draft

    @property
    def dealt_deck(self) -> Any:
        return getattr(self.rules, self.open_draft.editor.option)

    def rules_with(self, deck: Any) -> Rules:
        return self.rules.with_options({self.open_draft.editor.option: deck})

    def shortage(self) -> str:
        return objection(self.rules_with(self.open_draft.deck), self.game.players)

    def use_deck(self, deck: Any) -> None:
        self.deal(forms.dealt_again(self.game, self.rules_with(deck), same_deal=False))

    def do_type_deck(self, *, lines: str) -> None:
        self.open_draft.type(lines)

    def do_deck(self, then: str, *, lines: str) -> File | None:
        """Use the deck as it is typed, or download it under the name `then`."""
        draft = self.open_draft
        draft.type(lines)
        if then != "use":
            return File(then, draft.editor.to_file(draft.checked(), then))
        self.use_deck(draft.checked())
        return None

    def do_deck_template(self, name: str) -> File:
        editor = self.open_draft.editor
        return File(name, editor.to_file(editor.example, name))

    def do_other_deck(self, which: Literal["usual", "dealt"]) -> None:
        self.open_draft.begin(self.open_draft.usual if which == "usual" else self.dealt_deck)

    def do_deck_file(self, *, form: forms.Upload) -> None:
        draft = self.open_draft
        draft.begin(draft.editor.from_file(form.data, form.size))

    def context(self) -> dict[str, Any]:
        game, own = self.game, self.platform.variants
        wanted = self.panel in ("rules", "help")
        return super().context() | {
            "game": game,
            "spec": game.spec,
            "names": game.names,
            "rules": self.rules,
            "warnings": game.warnings,
            "panel": forms.rules_panel(game, own) if wanted else {},
            "paces": PACES,
        }
