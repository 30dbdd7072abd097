"""The lobby: the choice of games, and the ways to every other page."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from cardkit.core.catalog import GAMES, find_game
from cardkit.core.dealing import new_game
from cardkit.core.game import Game
from cardkit.core.machinery import objection
from cardkit.puzzles import kinds
from cardkit.puzzles.base import LEVELS
from cardkit.rooms import joining
from cardkit.rooms.store import StoreFailed
from cardkit.things import Thing
from cardkit.ui import forms, saved_games
from cardkit.ui.controller import Aids
from cardkit.ui.decks import draft_for
from cardkit.ui.local_controller import LocalController, usual_seats
from cardkit.ui.pages.base import Page
from cardkit.ui.pages.game import GamePage
from cardkit.ui.pages.local import LocalPage
from cardkit.ui.pages.printer import PrintPage
from cardkit.ui.pages.room import RoomPage
from cardkit.ui.pages.setup import usual_game
from cardkit.ui.picture import emblem

RECENT = 3


class LobbyPage(Page):
    template, title, is_home = "lobby.html", "cardkit", True
    way_back = "All games"

    def _with_own_deck(self, game: Game) -> tuple[Game, bool]:
        """The game with the deck that is being written. True if that needs more work first."""
        draft = draft_for(self.things, game.spec)
        if not draft or not draft.own:
            return game, False
        rules = game.rules.with_options({draft.editor.option: draft.deck})
        if draft.fault or objection(rules, game.players):
            return game, True
        return forms.dealt_again(game, rules, same_deal=False), False

    def _open(self, page: GamePage, unfinished_deck: bool, panel: str = "") -> None:
        self.router.open(page)
        page.do_panel("editor" if unfinished_deck else panel)

    def do_start(self, name: str) -> None:
        game, unfinished = self._with_own_deck(new_game(name))
        self._open(LocalPage(self.router, LocalController(game, usual_seats(game))), unfinished)

    def do_friends(self, name: str) -> None:
        game, unfinished = self._with_own_deck(new_game(name))
        self._open(LocalPage(self.router, LocalController(game, "human")), unfinished, "players")

    def do_host(self, name: str) -> None:
        game, unfinished = self._with_own_deck(usual_game(name))
        if unfinished:  # It may do for fewer players.
            game, unfinished = self._with_own_deck(new_game(name))
        self._open(RoomPage.hosting(self.router, game), unfinished)

    def do_print(self, name: str) -> None:
        page = PrintPage(self.router, usual_game(name))
        draft = draft_for(self.things, page.game.spec)
        if draft and draft.own and not draft.fault:
            page.deck = draft.deck
        self._open(page, bool(draft and draft.fault))

    def do_usual_deck(self, name: str) -> None:
        if draft := draft_for(self.things, find_game(name)):
            draft.begin(draft.usual)
            draft.keep()

    def do_enter(self, *, code: str) -> None:
        address = urlencode({"room": code})
        if self.owner.in_class:  # The tablet may have been handed on.
            self.router.greet(address)
        else:
            self.router.go(address)

    def do_upload(self, *, form: forms.Upload) -> None:
        game = forms.uploaded_game(form, self.platform.variants)
        controller = saved_games.seated(self.platform, game, Aids())
        self.router.open(LocalPage(self.router, controller, Thing(kind="game")))

    def _rooms(self) -> list[str]:
        # Games at one screen need no database, so the lobby opens without it.
        with suppress(StoreFailed):
            if self.platform.visitor:
                return joining.rooms_of(self.platform.rooms, self.owner.visitor)[:RECENT]
        return []

    def context(self) -> dict[str, Any]:
        things = self.things.listed()
        drafts = {name: draft_for(self.things, spec) for name, spec in GAMES.items()}
        return {
            "specs": sorted(
                GAMES.values(), key=lambda spec: bool(spec.credit)
            ),  # a prototype first
            "emblems": {name: emblem(spec) for name, spec in GAMES.items()},
            "decks": {name: draft.thing for name, draft in drafts.items() if draft and draft.own},
            "rooms": self._rooms(),
            "count": len(things),
            "recent": [thing for thing in things if thing.kind == "game"][:RECENT],
            "puzzles": kinds(),
            "levels": LEVELS.values(),
        }
