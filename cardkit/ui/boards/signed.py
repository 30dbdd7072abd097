"""What the boards of the signed deck share."""

import re

from cardkit.ui.boards.base import Board

# U+FE0E asks for a glyph, not an emoji.
SYMBOLS = {"S": "♠\ufe0e", "H": "♥\ufe0e", "D": "♦\ufe0e", "C": "♣\ufe0e", "M": "☾", "T": "♜"}


class SignedBoard(Board):
    def spell(self, sentence: str) -> str:
        return re.sub(
            r"(?<!\w)([+-])(\d+)([SHDCMT]?)\b",
            lambda card: card[1].replace("-", "−") + card[2] + SYMBOLS.get(card[3], ""),
            sentence,
        )
