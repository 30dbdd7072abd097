"""Writing a deck out again, in forms that `reading` takes back unchanged."""

import csv
import re
from io import StringIO

from cardkit.decks import LIKE_A_FORMULA
from cardkit.decks.rows import TAGS_AT_END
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
    from cardkit.decks.workbooks import write_sheet

    # Its cells are marked as text, so only a text that looks guarded needs a guard.
    return write_sheet(_rows(deck, f"'{LIKE_A_FORMULA}"))


def as_lines(deck: Deck) -> str:
    """The deck as a person would type it."""
    lines = []
    for kind, face in deck.faces():
        if face.tags or TAGS_AT_END.search(face.text):
            lines.append(f"{kind}: {face.text} [tags: {' '.join(face.tags)}]")
        else:
            lines.append(f"{kind}: {face.text}")
    return "\n".join(lines)
