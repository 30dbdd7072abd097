"""How the deck's panel reads and writes a deck."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, ClassVar

from cardkit.core.errors import CardkitError
from cardkit.decks import reading, tables, writing
from cardkit.decks.rows import checked_face
from cardkit.games.awesome.deck import MAX_CARDS, OUR_DECK, Deck, Face


class DeckEditor:
    """How a deck is typed and filed, for a game whose deck is an option."""

    template, option = "awesome/editor.html", "deck"
    max_bytes = tables.MAX_BYTES
    example = Deck(awesome=OUR_DECK.awesome[:3], ideas=OUR_DECK.ideas[:6])
    kinds: ClassVar = {
        "awesome": "Awesome: a part of a story, such as “The secret hideout”",
        "idea": "Idea: somebody, somewhere or something, such as “A vampire dentist”",
    }

    def read(self, text: str) -> Deck:
        return reading.from_text(text)

    def write(self, deck: Deck) -> str:
        return writing.as_lines(deck)

    def from_file(self, data: bytes, size: int) -> Deck:
        tables.check_size(size)
        return reading.from_bytes(data)

    def to_file(self, deck: Deck, name: str) -> bytes:
        return writing.as_xlsx(deck) if name.endswith(".xlsx") else writing.as_csv(deck)

    def card(self, kind: str, words: str) -> str:
        """The words as a card would have them, or raise a CardkitError."""
        if not words.strip():
            raise CardkitError("Type the card's words first.")
        return checked_face("Your card", words, "").text

    def filled(self, cards: Sequence[tuple[str, str]], enough: Callable[[Any], bool]) -> Deck:
        """A deck of these kinds and words, with as few of the usual cards as make it `enough`."""

        def pile(kind: str, ours: tuple[Face, ...], extra: int) -> tuple[Face, ...]:
            theirs = {text: Face(text=text, tags=()) for one, text in cards if one == kind}
            spare = [face for face in ours if face.text not in theirs]
            # The usual deck is in order of kind, so its first few would all be alike.
            Random(0).shuffle(spare)
            return (*theirs.values(), *spare[:extra])[:MAX_CARDS]

        def deck(awesome: int, ideas: int) -> Deck:
            ours = OUR_DECK
            return Deck(
                awesome=pile("awesome", ours.awesome, awesome),
                ideas=pile("idea", ours.ideas, ideas),
            )

        counts = range(MAX_CARDS)
        awesome = bisect_left(counts, True, key=lambda count: enough(deck(count, MAX_CARDS)))
        return deck(
            awesome, bisect_left(counts, True, key=lambda count: enough(deck(awesome, count)))
        )
