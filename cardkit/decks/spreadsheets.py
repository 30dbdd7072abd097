"""Reading a `Deck` for any game: a row for each card, under a header that has a column `name`."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from cardkit.core.cards import Face
from cardkit.core.decks import LONGEST_CELL, MOST_CARDS, Deck, Row
from cardkit.core.errors import CardkitError, validated
from cardkit.core.record import read_file
from cardkit.core.words import listed, option_key, plain, quoted
from cardkit.decks import images, tables
from cardkit.decks.rows import NOTES, is_blank, tidy, unguarded
from cardkit.decks.tables import Cells, Rows

OTHER_WORDS = {
    "card_name": "name",
    "color": "colour",
    "qty": "count",
    "quantity": "count",
    "copies": "count",
}
TICKS = {
    "": False,
    "no": False,
    "false": False,
    "0": False,
    "yes": True,
    "true": True,
    "x": True,
    "1": True,
}
TOTALS = r"(grand |card |deck )?((sub)?totals?|sum|average|mean|size|count)( cards)?:?"
SLIP = r"[+-]?[.,OoIl]*[0-9][0-9.,OoIl]*|[Nn]/?[Aa]"  # among numbers
Images = Callable[[str], str]  # from an image's name in a cell to its key

# The rows of each deck that code has named. A server's kernels and a site are given these, so that
# they need no file, and a file that is edited later changes nothing for them.
NAMED: dict[str, list[dict[str, Any]]] = {}
GIVEN: dict[str, list[dict[str, Any]]] = {}


def named_in_code(path: object, code: str) -> list[Row]:
    """What `Deck(path)` holds, where the file `code` says that."""
    if not isinstance(path, str | os.PathLike):
        raise CardkitError(f"Deck takes the name of a CSV or .xlsx file, not {quoted(path)}.")
    file, beside = Path(path), Path(code).parent / path
    key = f"{Path(code).name} {file.name if file.is_absolute() else file.as_posix()}"
    if key in GIVEN:
        return [Row(**row) for row in GIVEN[key]]
    rows = _from_file(beside if beside.is_file() else file)
    NAMED[key] = [row.model_dump() for row in rows]
    return rows


def deck_from(source: object) -> Deck:
    """What a deck's keyword takes: a `Deck`, a file's name, or a rule file's lines."""
    if isinstance(source, str) and "\n" in source:
        if source.lstrip().startswith("{"):
            with suppress(ValueError, RecursionError):
                return Deck.of([json.loads(line) for line in source.strip().split("\n")])
        return Deck.of(from_bytes(source.encode(errors="replace"), images.beside(Path())))
    if isinstance(source, str | os.PathLike):
        return Deck.of(_from_file(Path(source)))
    if not isinstance(source, Deck | list):
        raise CardkitError(f"A deck is a file's name or a cardkit.Deck, not {quoted(source)}.")
    return Deck.of(source)


def uploaded(data: bytes, old: Deck) -> Deck:
    """A deck from a page. It opens no file, so it can use only the images that `old` has."""
    known = {card.face.image.rpartition("#")[0]: card.face.image for card in old}
    return Deck.of(from_bytes(data, lambda name: known.get(name, name.replace("#", ""))))


def _from_file(path: Path) -> list[Row]:
    data = read_file(path, tables.MAX_BYTES)
    try:
        return from_bytes(data, images.beside(path.parent))
    except CardkitError as error:
        raise CardkitError(f"{path.name}: {error}") from None


def from_bytes(data: bytes, image_key: Images) -> list[Row]:
    sheets, separator = tables.opened(data, numbers=True), ""
    if isinstance(sheets, str):
        text = tables.even(sheets)
        separator = tables.separator_of(text, _is_header) or _likeliest_separator(text)
        sheets = {"": tables.numbered(tables.csv_rows(text, separator))}
    found: dict[str, tuple[str, dict[str, str]]] = {}  # by name: where it is, and its cells
    for sheet, rows in sheets.items():
        if not any(map(_is_header, rows.values())) and re.fullmatch(NOTES, plain(sheet)):
            continue
        for where, cells in _records(rows, f"Sheet {quoted(sheet)}, row" if sheet else "Row"):
            if (name := plain(cells["name"])) in found:
                raise CardkitError(
                    f"{where} has the name of {found[name][0].lower()}. Use count for copies."
                )
            found[name] = where, cells
    if not found:
        raise CardkitError("No cards were found. Put a row for each under a header with 'name'.")
    records = list(found.values())
    _check_all_are_cards(records)
    empty = _columns(records)
    return [_row(where, cells, empty, separator, image_key) for where, cells in records]


def _check_all_are_cards(records: list[tuple[str, dict[str, str]]]) -> None:
    """A sheet may have headings among its rows, and totals under them."""
    where, cells = records[-1]
    counts = [_value(one.get("count") or "1") for _, one in records]
    bare = not any(text for column, text in cells.items() if column not in ("name", "count"))
    adds_up = len(counts) > 3 and counts[-1] == sum(n for n in counts[:-1] if isinstance(n, int))
    if re.fullmatch(TOTALS, plain(cells["name"])) or (bare and adds_up):
        raise CardkitError(
            f"{where} looks like a total. Take it out or, if it is a card, move it up a row."
        )
    for where, cells in records:
        if cells.keys() - {"name", "count"} and len([*filter(None, cells.values())]) == 1:
            raise CardkitError(
                f"{where} has only a name. If it is a heading, take it out. If it is a card, give "
                "it a count."
            )


def _likeliest_separator(text: str) -> str:
    """For a file with one column, or with no header that we know. The error names its columns."""
    first = text.lstrip().partition("\n")[0]
    return max(",;\t", key=first.count)


def _column(cell: str) -> str:
    word = re.sub(r"\W+", "_", option_key(tidy(cell[:LONGEST_CELL]))).strip("_")
    return OTHER_WORDS.get(word, word)


def _is_header(cells: Cells) -> bool:
    return "name" in map(_column, cells.values())


def _records(rows: Rows, row: str) -> list[tuple[str, dict[str, str]]]:
    """Where each card is, and its cells by column."""
    if len(rows) > MOST_CARDS + tables.TITLE_ROWS:
        raise CardkitError(f"A deck holds {MOST_CARDS:,} cards at most.")
    start = next((number for number, cells in rows.items() if _is_header(cells)), None)
    if start is None:
        for number, cells in sorted(rows.items(), key=lambda one: -len(one[1]))[:1]:
            found = listed(map(quoted, list(cells.values())[:8]))
            raise CardkitError(f"{row} {number} has {found}, but no column is headed 'name'.")
        return []
    header = {at: _column(cell) for at, cell in rows[start].items()}
    for at, column in header.items():
        if alike := [
            rows[start][other] for other in header if other > at and header[other] == column
        ]:
            said = f"{quoted(rows[start][at])} and {quoted(alike[0])}"
            raise CardkitError(f"{row} {start} has {said}, which both mean {column}. Rename one.")
        if not re.fullmatch(r"[^\W\d]\w{0,39}", column):
            raise CardkitError(
                f"{row} {start} has a column {quoted(rows[start][at])}. Give each column a word of "
                "its own, which starts with a letter."
            )
    records = []
    for number, cells in rows.items():
        where = f"{row} {number}"
        if number < start and len(cells) >= max(3, len(header) - 1):
            raise CardkitError(f"{where} looks like a card, but is above the header.")
        if number <= start or cells == rows[start] or is_blank(cells):
            continue
        if stray := [cell for at, cell in cells.items() if cell and at not in header]:
            raise CardkitError(f"{where} has {quoted(stray[0])} in a column with no heading.")
        record = {column: _text(where, cells.get(at, "")) for at, column in header.items()}
        if not record["name"]:
            raise CardkitError(f"{where} has no name.")
        records.append((where, record))
    return records


def _text(where: str, cell: str) -> str:
    if len(cell) > LONGEST_CELL:
        raise CardkitError(f"{where} has a cell of over {LONGEST_CELL:,} characters.")
    text = "\n".join(map(tidy, unguarded(cell).splitlines()))
    tables.check_text(where, text)
    return text


def _columns(records: list[tuple[str, dict[str, str]]]) -> dict[str, Any]:
    """Each column, and what an empty cell of it means: 0, False or ""."""
    filled = defaultdict[str, list[tuple[str, Any]]](list)
    for where, cells in records:
        for column, text in cells.items():
            filled[column] += [(where, _value(text.replace(",", ".")))] if text else []
    empty: dict[str, Any] = {}
    for column, values in filled.items():
        words = [(where, value) for where, value in values if isinstance(value, str)]
        mostly_numbers = 2 * len(words) < len(values)
        if mostly_numbers and column not in (*Face._fields, "name"):
            for where, word in words:
                if re.fullmatch(SLIP, word) or (len(words) == 1 and re.search("[0-9]", word)):
                    raise CardkitError(f"{where} has {quoted(word)} among the numbers of {column}.")
        ticks = any(isinstance(value, bool) for _, value in values)
        empty[column] = "" if not mostly_numbers else False if ticks else 0
    return empty


def _value(text: str) -> Any:
    if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)? ?%", text):
        return float(text[:-1]) / 100
    number = re.sub("[−–]", "-", text)
    if (
        re.fullmatch(r"[+-]?(0|[1-9][0-9]{0,14})?(\.[0-9]+)?(E[+-][0-9]{2})?", number)
        and number.strip("+-")[:1] not in "E"
    ):
        return int(float(number)) if float(number).is_integer() else float(number)
    return {"true": True, "false": False}.get(text.lower(), text)


def _row(
    where: str, texts: dict[str, str], empty: dict[str, Any], separator: str, image_key: Images
) -> Row:
    cells: dict[str, Any] = {}
    for column, nothing in empty.items():
        text = texts.get(column, "")
        if column in (*Face._fields, "name"):
            cells[column] = text
            continue
        thousands = r"[.,]" if separator == ";" else ","
        if re.fullmatch(rf"[+-]?[1-9][0-9]{{0,2}}({thousands}[0-9]{{3}})+", text):
            raise CardkitError(f"{where}: is {text} thousands or a fraction? Write 1000, or 1.5.")
        if re.fullmatch(r"[+\-−]?[0-9]+,[0-9]+", text):
            text = text.replace(",", ".")
        cells[column] = _value(text) if text else 1 if column == "count" else nothing
    try:
        if "framed" in cells:
            if (tick := cells["framed"].lower()) not in TICKS:
                raise CardkitError(f"framed is yes or no, not {quoted(tick)}.")
            cells["framed"] = TICKS[tick]
        if cells.get("colour"):
            cells["colour"] = cells["colour"].lower()
        if cells.get("image"):
            cells["image"] = image_key(cells["image"])
        given = {"name": " ".join(cells.pop("name").split()), "count": cells.pop("count", 1)}
        (row := validated(Row, given | {"cells": cells}, "it cannot be a card")).card()
    except CardkitError as error:
        raise CardkitError(f"{where}: {error}") from None
    return row
