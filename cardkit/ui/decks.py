"""The deck that somebody is writing for a game. It is kept as it is typed, faults and all."""

from typing import Any

from cardkit.core.board import Editor
from cardkit.core.box import Box
from cardkit.core.errors import CardkitError
from cardkit.things import Thing, Things


class DeckDraft:
    def __init__(self, things: Things, box: Box, editor: Editor) -> None:
        self.things, self.box, self.editor = things, box, editor
        self.memo = f"deck {box.name}"
        self.begin(self.usual)
        self.thing.id = things.recall(self.memo).get("id", self.thing.id)
        self.key = self.thing.id
        if things.find(self.thing.id, "deck"):
            self.open(self.thing.id)

    @property
    def usual(self) -> Any:
        return getattr(self.box.rules(), self.editor.option)

    def begin(self, deck: Any) -> None:
        """Start from this deck. The one before stays among the things."""
        self.thing = Thing(kind="deck", title=f"A deck for {self.box.title}")
        self.thing.state = {"game": self.box.name}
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


def draft_for(things: Things, box: Box) -> DeckDraft | None:
    return DeckDraft(things, box, editor) if (editor := box.board.editor) else None
