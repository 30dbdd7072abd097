"""What the boards of the signed deck share."""

from cardkit.games.signed_deck import spelled
from cardkit.ui.boards.base import Board


class SignedBoard(Board):
    def spell(self, sentence: str) -> str:
        return spelled(sentence, "\ufe0e")  # U+FE0E asks for a glyph, not an emoji.
