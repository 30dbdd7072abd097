"""Reading a teacher's deck: a CSV file, a workbook, or typed lines."""

import csv
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from io import StringIO
from pathlib import Path

from cardkit.core.errors import CardkitError
from cardkit.core.record import read_file
from cardkit.core.words import LIKE_A_FORMULA, quoted
from cardkit.games.awesome.deck import (
    MAX_CARDS,
    MAX_TAG,
    MAX_TAGS,
    MAX_TEXT,
    NOT_TEXT,
    TAGS_AT_END,
    Deck,
    Face,
)

MAX_BYTES = 1_000_000
SEPARATORS = "\t,;|"
TITLE_ROWS = 50
Rows = list[list[str]]
Entry = tuple[int, str, str, str]  # row number, type, text, tags

_KIND = r"(awesome|idea)s?(?:[ _-]?cards?)?"
_BULLET = r"^(\d{1,4}[.)]|[-*•])\s+"
_HEADINGS = {"type": r"(card[ _-]?)?(type|kind)", "text": r"(card[ _-]?)?text", "tags": r"tags?"}
_SHAPES = (
    "Head the columns type and text, or Awesome and Idea. Or start each line with "
    "'awesome:' or 'idea:'."
)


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
        from cardkit.games.awesome.workbooks import read_sheets

        return _from_sheets(read_sheets(data))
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
    text = text.removeprefix("\ufeff")
    if not re.match(rf"\s*{_KIND} *:", text, re.I):
        for separator in SEPARATORS:
            # One line at a time, so that a stray quotation mark in a title hides no header.
            opening = (_split(line, separator)[0] for line in _lines(text) if line.strip())
            if any(_columns(row) for row, _ in zip(opening, range(TITLE_ROWS), strict=False)):
                return _deck(_under_header(_split(text, separator, strict=True)))
    return _deck(_typed_lines(_lines(text)))


def _from_sheets(sheets: list[Rows]) -> Deck:
    headed = [rows for rows in sheets if any(map(_columns, rows))]
    if len(headed) > 1:
        raise CardkitError(f"{len(headed)} sheets of this workbook hold a deck. Keep just one.")
    if headed:
        return _deck(_under_header(headed[0]))
    rows = next(filter(None, sheets), [])
    return _deck(_typed_lines(["\t".join(" ".join(c.split()) for c in row) for row in rows]))


def _lines(text: str) -> list[str]:
    return re.split(r"\r\n|\r|\n", text)


def _split(text: str, separator: str, strict: bool = False) -> Rows:
    rows: Rows = []
    try:
        for row in csv.reader(
            StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict
        ):
            rows.append(row)
    except csv.Error:
        if not strict:
            return [[]]
        raise CardkitError(
            f"Row {len(rows) + 1} has a quotation mark that is not closed where its cell ends. "
            'Put the whole text in quotes, and double any inside it: "Say ""cheese""".'
        ) from None
    return rows


def _kind(cell: str) -> str | None:
    found = re.fullmatch(_KIND, _tidy(cell).lower().rstrip(":"))
    return found[1] if found else None


def _columns(row: list[str]) -> dict[str, list[int]]:
    """Where each known heading stands, if this row is a header."""
    found: dict[str, list[int]] = {}
    for index, cell in enumerate(row):
        word = _tidy(cell).lower().strip(":# ")
        name = next((n for n, form in _HEADINGS.items() if re.fullmatch(form, word)), _kind(word))
        if name:
            found.setdefault(name, []).append(index)
    return found if {"type", "text"} <= found.keys() or {"awesome", "idea"} <= found.keys() else {}


def _under_header(rows: Rows) -> Iterator[Entry]:
    start = next((index for index, row in enumerate(rows) if _columns(row)), None)
    if start is None:
        raise CardkitError(f"No header could be read. {_SHAPES}")
    header, columns = rows[start], _columns(rows[start])
    for name, places in columns.items():
        if len(places) > 1:
            raise CardkitError(f"Row {start + 1} has two columns headed '{name}'. Keep one.")
    for number, row in enumerate(rows[:start], 1):
        if "type" in columns and sum(map(bool, row)) > 1 and any(map(_kind, row)):
            raise CardkitError(f"Row {number} holds a card, but is above the header.")
    for number, row in enumerate(rows[start + 1 :], start + 2):
        if row == header or not any(row):
            continue
        for index, cell in enumerate(row):
            if cell.strip() and not "".join(header[index : index + 1]).strip():
                raise CardkitError(
                    f"Row {number} has {quoted(cell)} in a column with no heading. If it is part "
                    "of the card, put the card's whole text in quotation marks."
                )
        cells = {name: "".join(row[at : at + 1]) for name, (at,) in columns.items()}
        tags = cells.get("tags", "")
        if "type" in cells and "text" in cells:
            if cells["type"].strip() or cells["text"].strip():
                yield number, cells["type"], _unguarded(cells["text"]), _unguarded(tags)
        else:
            for kind in ("awesome", "idea"):
                if cells[kind].strip():
                    yield number, kind, _unguarded(cells[kind]), _unguarded(tags)


def _unguarded(cell: str) -> str:
    return re.sub(rf"^'(?={LIKE_A_FORMULA})", "", cell)


def _typed_lines(lines: list[str]) -> Iterator[Entry]:
    """Lines such as "idea: A llama", or plain ones under a line that says Awesome or Idea."""
    section, started = None, False
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if not line.strip(f"{SEPARATORS} "):
            continue
        found = re.match(rf'"?{_KIND}"? *([:{SEPARATORS}])(.*)', line, re.I)
        typed = found and found[2] == ":" and found[3].strip()
        if not typed and (heading := _kind(line.rstrip(SEPARATORS))):
            section = heading
        elif found and found[2] != ":":
            _, text, *rest = _split(line, found[2])[0] or ["", found[3]]
            if any(rest) and (found[2] != "\t" or any(rest[1:])):
                raise CardkitError(
                    f"Row {number} has more than a type and a text, and no header says what. "
                    "Add a first row of type, text and tags, or put the text in quotation marks."
                )
            yield number, found[1], _unguarded(text), "".join(rest)
        elif found or section:
            text = found[3] if found else re.sub(_BULLET, "", line)
            tags = TAGS_AT_END.search(text)
            kind = found[1] if found else str(section)
            yield number, kind, TAGS_AT_END.sub("", text), tags[1] if tags else ""
        elif started or re.search(f"[:{SEPARATORS}]", line.rstrip(SEPARATORS)):
            raise CardkitError(f"Row {number}, {quoted(line)}, has no type. {_SHAPES}")
        else:
            continue  # A title.
        started = True


def _tidy(cell: str) -> str:
    visible = cell.replace("\ufeff", "").replace("\u200b", "")
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def _deck(entries: Iterable[Entry]) -> Deck:
    faces: dict[str, list[Face]] = {"awesome": [], "idea": []}
    for row, kind, text, tags in entries:
        text = _tidy(text)
        labels = tuple(dict.fromkeys(re.findall(r"[^\s,;|]+", _tidy(tags).lower())))
        if not (pile := _kind(kind)):
            said = f"the type {quoted(kind.strip())}" if kind.strip() else "no type"
            raise CardkitError(f"Row {row} has {said}. A type is awesome or idea.")
        if not text:
            raise CardkitError(f"Row {row} has a type but no text.")
        if text.startswith(NOT_TEXT):
            raise CardkitError(
                f"Row {row} holds a date or a formatted number ({text[1:]}), not what was typed. "
                "Format the cell as Text, and type it again."
            )
        if len(text) > MAX_TEXT:
            raise CardkitError(f"Row {row} has {len(text)} characters; a card holds {MAX_TEXT}.")
        if re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", text + "".join(labels)):
            raise CardkitError(f"Row {row} holds a character that cannot be printed.")
        if len(labels) > MAX_TAGS or any(len(label) > MAX_TAG for label in labels):
            raise CardkitError(f"Row {row} may have {MAX_TAGS} tags of {MAX_TAG} letters at most.")
        if sum(map(len, faces.values())) == MAX_CARDS:
            raise CardkitError(f"Row {row} is one card too many: a deck holds {MAX_CARDS:,}.")
        faces[pile].append(Face(text=text, tags=labels))
    if not any(faces.values()):
        raise CardkitError(f"No cards were found. {_SHAPES}")
    return Deck(awesome=tuple(faces["awesome"]), ideas=tuple(faces["idea"]))


OUR_DECK = from_bytes(Path(__file__).with_name("deck.csv").read_bytes())
