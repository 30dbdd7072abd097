"""Cutting a CSV file, a workbook or pasted text into rows of cells, for any kind of deck."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from io import StringIO
from itertools import islice, product

from cardkit.core.errors import CardkitError

MAX_BYTES = 1_000_000
SEPARATORS = "\t,;|"
TITLE_ROWS = 50
# Starts a workbook's cell that is not what was typed, and says why. In a title it is harmless.
NOT_TEXT = "\uffff"
QUOTING = 'Put the whole text in quotes, and double any inside it: "Say ""hi"", Bo".'
_SHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)")
Cells = dict[int, str]  # those of a row that hold something, by column
Rows = dict[int, Cells]  # by number


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise CardkitError(f"This deck is too big: the limit is {MAX_BYTES // 10**6} MB.")


def opened(data: bytes, numbers: bool = False) -> dict[str, Rows] | str:
    """A workbook's sheets, or else the file's text. With `numbers`, their format is ignored."""
    check_size(len(data))
    if data.startswith(b"PK\x03\x04"):
        from cardkit.decks.workbooks import read_sheets

        return read_sheets(data, numbers)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        row = len((data[: error.start] + b".").splitlines())
        raise CardkitError(
            f"Row {row} is not UTF-8 text, so its letters cannot be read for sure. In your "
            "spreadsheet, use Save As and choose 'CSV UTF-8' or 'Excel Workbook (.xlsx)'."
        ) from None


def even(text: str) -> str:
    """With one kind of line end."""
    check_size(len(text))
    return re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))


def first_rows(text: str) -> list[tuple[str, list[str]]]:
    """Each of the first lines, cut by each separator, to find the one that makes a header."""
    lines = islice(filter(str.strip, text.split("\n")), TITLE_ROWS)
    # With no regard for quotation marks, so that a stray one in a title hides no header.
    return [(s, line[:1000].replace('"', "").split(s)) for line, s in product(lines, SEPARATORS)]


def separator_of(text: str, is_header: Callable[[Cells], object]) -> str:
    """The one that makes a header of an early line. Empty if none does."""
    cuts = ((separator, cells_of(row)) for separator, row in first_rows(text))
    return next((s for s, cells in cuts if len(cells) > 1 and is_header(cells)), "")


def cells_of(row: list[str]) -> Cells:
    return {column: cell.strip() for column, cell in enumerate(row) if cell.strip()}


def numbered(rows: Iterable[list[str]]) -> Rows:
    return {number: cells for number, cells in enumerate(map(cells_of, rows), 1) if cells}


def csv_rows(text: str, separator: str) -> Iterator[list[str]]:
    number = 1
    try:
        for row in csv.reader(
            StringIO(text), delimiter=separator, skipinitialspace=True, strict=True
        ):
            yield row
            number += 1
    except csv.Error:
        raise CardkitError(
            f"Row {number} has a quotation mark that is not closed, or a cell without end. "
            f"{QUOTING}"
        ) from None


def check_text(where: str, text: str) -> None:
    """Refuse a cell that holds an error, a date, or what cannot be printed."""
    if text.startswith(NOT_TEXT) or _SHEET_ERROR.fullmatch(text):
        held = text[1:] if text.startswith(NOT_TEXT) else f"the error {text}"
        raise CardkitError(f"{where} holds {held}. Format the cell as Text, and type it again.")
    if re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", text):
        raise CardkitError(f"{where} holds a character that cannot be printed.")
