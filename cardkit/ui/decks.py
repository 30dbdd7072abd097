"""The deck that somebody is writing for a game. It is kept as it is typed, faults and all."""

from typing import Any

from cardkit.core.catalog import GameSpec, find_game
from cardkit.core.errors import CardkitError
from cardkit.core.rules import Rules
from cardkit.decks.editor import DeckEditor
from cardkit.things import Thing, Things
from cardkit.ui.boards import board_for

# By game: the options with which a site that was built with a deck deals, unless told otherwise.
SITE_OPTIONS: dict[str, dict[str, Any]] = {}


def make_usual(game: str, text: str) -> None:
    if editor := board_for(find_game(game)).editor:
        SITE_OPTIONS[game] = {editor.option: editor.read(text)}


class DeckDraft:
    def __init__(self, things: Things, spec: GameSpec, editor: DeckEditor) -> None:
        self.things, self.spec, self.editor = things, spec, editor
        self.memo = f"deck {spec.name}"
        self.begin(self.usual)
        self.thing.id = things.recall(self.memo).get("id", self.thing.id)
        self.key = self.thing.id
        if things.find(self.thing.id, "deck"):
            self.open(self.thing.id)

    @property
    def usual(self) -> Any:
        return getattr(Rules(self.spec.engine), self.editor.option)

    def begin(self, deck: Any) -> None:
        """Start from this deck. The one before stays among the things."""
        self.thing = Thing(kind="deck", title=f"A deck for {self.spec.title}")
        self.thing.state = {"game": self.spec.name}
        self.key = self.thing.id  # of its box, which must stay when the thing becomes a copy
        self.deck, self.text, self.fault = deck, self.editor.write(deck), ""
        self.own = self.unsaved = deck != self.usual

    def open(self, id: str) -> None:
        self.thing, data = self.things.open(id, "deck")
        self.type(data.decode())
        self.key, self.own, self.unsaved = id, True, False

    def type(self, text: str) -> None:
        """With a fault in it, `deck` stays as it last was."""
        if text != self.text:
            self.text, self.own, self.unsaved = text, True, True
            try:
                self.deck, self.fault = self.editor.read(text), ""
            except CardkitError as error:
                self.fault = str(error)

    def checked(self) -> Any:
        if self.fault:
            raise CardkitError(self.fault)
        return self.deck

    def keep(self) -> None:
        if self.unsaved:
            self.thing.progress = "not finished" if self.fault else str(self.deck)
            self.things.save(self.thing, self.text.encode(errors="replace"))
            self.unsaved = False
        self.things.remember(self.memo, {"id": self.thing.id})


def draft_for(things: Things, spec: GameSpec) -> DeckDraft | None:
    return DeckDraft(things, spec, editor) if (editor := board_for(spec).editor) else None
