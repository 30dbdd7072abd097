"""Reading a deck for Ultimate Awesome from a CSV file, a workbook or typed lines.

Each is cut into rows of cells, in which `rows` then finds the cards.
"""

import os
import re
from collections.abc import Iterable, Iterator

from cardkit.core.errors import CardkitError
from cardkit.core.record import read_file
from cardkit.core.words import quoted
from cardkit.decks import tables
from cardkit.decks.rows import (
    SHAPES,
    TYPED,
    Entry,
    checked_face,
    entries,
    header_of,
    kind_of,
    sheet_entries,
)
from cardkit.decks.tables import MAX_BYTES, QUOTING, SEPARATORS
from cardkit.games.awesome.deck import MAX_CARDS, Deck, Face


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


def from_bytes(data: bytes) -> Deck:
    if isinstance(found := tables.opened(data), str):
        return from_text(found)
    return _deck({name: sheet_entries(name, rows) for name, rows in found.items()})


def from_text(text: str) -> Deck:
    separator = _separator(text := tables.even(text))
    # A spreadsheet puts no space after its commas, so this one was typed as part of a card.
    if separator == "," and (loose := re.search(r'^\w+,\w[^",\n]*, \w[^",\n]*$', text, re.M)):
        number = text.count("\n", 0, loose.start()) + 1
        raise CardkitError(f"Row {number} has a comma that may be part of the card. {QUOTING}")
    rows = tables.numbered(tables.csv_rows(text, separator) if separator else _lines(text))
    unheaded = ["type", "text", "tags"] if separator in ("", "\t") else ["type", "text"]
    return _deck({"": entries(rows, unheaded)})


def _separator(text: str) -> str:
    """The one in the header, or else in the first line that starts with a type. A list has none."""
    if TYPED.match(text.lstrip()[:1000]):
        return ""
    if headed := tables.separator_of(text, header_of):
        return headed
    cuts = tables.first_rows(text)
    for separator, cells in cuts:
        if kind_of(next(filter(None, cells), "")):
            return separator if len(cells) > 1 else ""
    if any(TYPED.match(cells[0].strip()) for _, cells in cuts):
        return ""
    # Its columns have other names, and the error should say which.
    return next((s for s in SEPARATORS if all(c[1:] for t, c in cuts if t == s)), "")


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
