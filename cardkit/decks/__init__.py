"""Decks in the spreadsheets and the text that people bring."""

import re

LIKE_A_FORMULA = r"'*[=+\-@]"


def as_cell(text: str) -> str:
    """A spreadsheet would run a text that starts like a formula, so a ' goes before it."""
    if re.fullmatch(r"[+-][0-9]+([.,][0-9]+)?", text):  # A plain number can do nothing.
        return text
    return re.sub(f"^(?={LIKE_A_FORMULA})", "'", text)
