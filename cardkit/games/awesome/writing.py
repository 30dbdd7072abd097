"""Writing a deck out again, in forms that `reading` takes back unchanged."""

import csv
import re
from io import StringIO

from cardkit.core.words import LIKE_A_FORMULA
from cardkit.games.awesome.deck import Deck


def _rows(deck: Deck, guard: str) -> list[list[str]]:
    rows = [[kind, face.text, " ".join(face.tags)] for kind, face in deck.faces()]
    guarded = [[re.sub(f"^(?={guard})", "'", cell) for cell in row] for row in rows]
    return [["type", "text", "tags"], *guarded]


def as_csv(deck: Deck) -> bytes:
    text = StringIO()
    csv.writer(text).writerows(_rows(deck, LIKE_A_FORMULA))
    # Without the mark, Excel reads UTF-8 as an older code page.
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(deck: Deck) -> bytes:
    from cardkit.games.awesome.workbooks import write_sheet

    # Its cells are marked as text, so only a text that looks guarded needs a guard.
    return write_sheet(_rows(deck, f"'{LIKE_A_FORMULA}"))
