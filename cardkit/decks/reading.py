"""Reading a teacher's deck from a CSV file, a workbook or typed lines.

Each is cut into rows of cells, in which `rows` then finds the cards.
"""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import islice, product

from cardkit.core.errors import CardkitError
from cardkit.core.record import read_file
from cardkit.core.words import quoted
from cardkit.decks.rows import (
    SHAPES,
    TYPED,
    Cells,
    Entry,
    checked_face,
    entries,
    header_of,
    kind_of,
    sheet_entries,
)
from cardkit.games.awesome.deck import MAX_CARDS, Deck, Face

MAX_BYTES = 1_000_000
SEPARATORS = "\t,;|"
TITLE_ROWS = 50


def deck_from(source: object) -> Deck:
    """What `deck=` takes: a path, pasted text, a list of lines, or another game's deck."""
    if isinstance(source, Deck):
        return source
    if isinstance(source, list | tuple) and all(isinstance(line, str) for line in source):
        return from_text("\n".join(source))
    if isinstance(source, str) and re.search(r"[\r\n]", source):
        return from_text(source)
    if isinstance(source, str | os.PathLike):
        return from_bytes(read_file(source, MAX_BYTES))
    raise CardkitError(f"A deck is a file's name or lines of text, not {quoted(source)}.")


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise CardkitError(f"This deck is too big: the limit is {MAX_BYTES // 10**6} MB.")


def from_bytes(data: bytes) -> Deck:
    check_size(len(data))
    if data.startswith(b"PK\x03\x04"):
        from cardkit.decks.workbooks import read_sheets

        return _deck({name: sheet_entries(name, rows) for name, rows in read_sheets(data).items()})
    try:
        return from_text(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        row = len((data[: error.start] + b".").splitlines())
        raise CardkitError(
            f"Row {row} is not UTF-8 text, so its letters cannot be read for sure. In your "
            "spreadsheet, use Save As and choose 'CSV UTF-8' or 'Excel Workbook (.xlsx)'."
        ) from None


def from_text(text: str) -> Deck:
    check_size(len(text))
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    separator = _separator(list(islice(filter(str.strip, text.split("\n")), TITLE_ROWS)))
    cut = map(_cells, _csv(text, separator) if separator else _lines(text))
    rows = {number: cells for number, cells in enumerate(cut, 1) if cells}
    unheaded = ["type", "text", "tags"] if separator in ("", "\t") else ["type", "text"]
    return _deck({"": entries(rows, unheaded)})


def _separator(lines: list[str]) -> str:
    """The one in the header, or else in the first line that starts with a type. A list has none."""
    if lines and TYPED.match(lines[0].strip()):
        return ""
    # With no regard for quotation marks, so that a stray one in a title hides no header.
    cuts = [(s, line[:1000].replace('"', "").split(s)) for line, s in product(lines, SEPARATORS)]
    headed = (s for s, cells in cuts if header_of(_cells(cells)))
    typed = (
        s if len(cells) > 1 else "" for s, cells in cuts if kind_of(next(filter(None, cells), ""))
    )
    return next(headed, "") or next(typed, "")


def _cells(row: list[str]) -> Cells:
    return {column: cell.strip() for column, cell in enumerate(row) if cell.strip()}


def _csv(text: str, separator: str) -> Iterator[list[str]]:
    rows = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    advice = 'Put the whole text in quotes, and double any inside it: "Say ""hi"", Bo".'
    # A spreadsheet puts no space after its commas, so this one was typed as part of a card.
    if separator == "," and (loose := re.search(r'^\w+,\w[^",\n]*, \w[^",\n]*$', text, re.M)):
        number = text.count("\n", 0, loose.start()) + 1
        raise CardkitError(f"Row {number} has a comma that may be part of the card. {advice}")
    number = 1
    try:
        for row in rows:
            yield row
            number += 1
    except csv.Error:
        raise CardkitError(
            f"Row {number} has a quotation mark that is not closed, or a cell without end. {advice}"
        ) from None


def _lines(text: str) -> Iterator[list[str]]:
    """Each line whole, less the quotation marks that a spreadsheet would have put round it."""
    all_quoted = text.lstrip().startswith('"')
    for number, line in enumerate(re.finditer(r'"((?:[^"]|"")*+)" *(?:\n|$)|.*\n?', text), 1):
        if line[1] is not None and (all_quoted or re.search(f'^$|["\n{SEPARATORS}]', line[1])):
            if line[1].count("\n") > 1:
                raise CardkitError(
                    f"Row {number} opens a quotation mark that its line does not close."
                )
            yield [line[1].replace('""', '"')]
        elif "\t" in line[0] and kind_of(line[0].partition("\t")[0]):
            yield line[0].split("\t")  # A type and a text, pasted from a spreadsheet.
        else:
            yield [line[0]]


def _deck(sheets: dict[str, Iterable[Entry]]) -> Deck:
    faces: dict[str, list[Face]] = {"awesome": [], "idea": []}
    for name, found in sheets.items():
        try:
            for row, kind, text, tags in found:
                if sum(map(len, faces.values())) == MAX_CARDS:
                    raise CardkitError(
                        f"Row {row} is one card too many: a deck holds {MAX_CARDS:,}."
                    )
                if not kind_of(kind):
                    said = f"the type {quoted(kind)}" if kind else "no type"
                    raise CardkitError(f"Row {row} has {said}. A type is awesome or idea.")
                faces[kind_of(kind)].append(checked_face(f"Row {row}", text, tags))
        except CardkitError as error:
            said = f"Sheet {quoted(name)}: {error}" if name else str(error)
            if len(sheets) > 1:
                said += " If that sheet holds no cards, hide it."
            raise CardkitError(said) from None
    if not any(faces.values()):
        raise CardkitError(f"No cards were found. {SHAPES}")
    return Deck(awesome=tuple(faces["awesome"]), ideas=tuple(faces["idea"]))
