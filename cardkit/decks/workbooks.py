"""Excel workbooks as rows of text. Imported only when one is met, since openpyxl is heavy."""

import re
import warnings
from bisect import bisect
from collections.abc import Iterator
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import openpyxl
from openpyxl.utils import column_index_from_string
from openpyxl.utils.escape import unescape

from cardkit.core.errors import CardkitError
from cardkit.decks.tables import NOT_TEXT

MAX_UNPACKED = 10_000_000
# Counting empty ones, up to a sheet's last formatted cell. A whole column is about a million.
MAX_CELLS = 3_000_000
MAX_SHEETS = 20


def read_sheets(data: bytes, numbers: bool) -> dict[str, dict[int, dict[int, str]]]:
    """The cells that hold something, by visible sheet, row number and column."""
    try:
        archive = ZipFile(BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
            raise CardkitError(f"This workbook unpacks to over {MAX_UNPACKED // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"):
            values, typed = (
                openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=worked_out)
                for worked_out in (True, False)
            )
            if len(values.worksheets) > MAX_SHEETS:
                raise CardkitError(f"A workbook may have {MAX_SHEETS} sheets at most.")
            sheets: dict[str, dict[int, dict[int, str]]] = {}
            for name, row, column, text in _cells(values, typed, numbers):
                sheets.setdefault(name, {}).setdefault(row, {})[column] = text
            for name, rows in sheets.items():
                sheet: Any = values[name]
                _fill_merged(rows, archive.read(sheet._worksheet_path).decode())  # noqa: SLF001
            return sheets
    except CardkitError:
        raise
    except Exception:
        # openpyxl has no error of its own for a broken file, and raises a dozen kinds.
        raise CardkitError(
            "This file is damaged, or is not an Excel workbook. Save it as .xlsx or 'CSV UTF-8'."
        ) from None


def _cells(values: Any, typed: Any, numbers: bool) -> Iterator[tuple[str, int, int, str]]:
    seen = 0
    for sheet, sources in zip(values.worksheets, typed.worksheets, strict=True):
        if sheet.sheet_state != "visible":
            continue
        # Some programs write a wrong size into the sheet.
        sheet.reset_dimensions()
        sources.reset_dimensions()
        for number, (cells, formulas) in enumerate(zip(sheet.rows, sources.values, strict=True), 1):
            seen += max(1, len(cells))
            _check_span(seen)
            for column, source in enumerate(formulas):
                text = "" if source is None else _text(cells[column], numbers).strip()
                if text or (source is not None and source != cells[column].value):
                    yield sheet.title, number, column, text


def _fill_merged(rows: dict[int, dict[int, str]], xml: str) -> None:
    """A cell that is merged down holds for each of its rows. Read-only, openpyxl skips merges."""
    numbers, filled = sorted(rows), 0
    for letters, first, last in re.findall(r'mergeCell ref="([A-Z]+)(\d+):[A-Z]+(\d+)"', xml):
        column = column_index_from_string(letters) - 1
        if text := rows.get(int(first), {}).get(column):
            for number in numbers[bisect(numbers, int(first)) : bisect(numbers, int(last))]:
                rows[number][column], filled = text, filled + 1
        _check_span(filled)


def _check_span(cells: int) -> None:
    if cells > MAX_CELLS:
        raise CardkitError(
            f"This workbook spans over {MAX_CELLS:,} cells. Copy the cards to a new one."
        )


def _text(cell: Any, numbers: bool) -> str:
    value = cell.value
    if value is None:
        return "" if cell.data_type == "str" else f"{NOT_TEXT}a formula that was never worked out"
    if cell.data_type == "e":
        return f"{NOT_TEXT}the error {value}"
    if isinstance(value, str | bool):
        return str(value).upper() if isinstance(value, bool) else unescape(value)
    if isinstance(value, int | float) and re.fullmatch(r"General|@|0+", cell.number_format):
        return f"{value:.15g}".zfill(cell.number_format.count("0"))
    if numbers and isinstance(value, int | float):
        return f"{100 * value:.15g}%" if "%" in cell.number_format else f"{value:.15g}"
    return f"{NOT_TEXT}a date or a formatted number ({value}), not what was typed"


def write_sheet(rows: list[list[str]]) -> bytes:
    book, file = openpyxl.Workbook(), BytesIO()
    sheet = book.worksheets[0]
    for column, width in zip("ABC", (12, 60, 30), strict=True):
        sheet.column_dimensions[column].width = width
        sheet.column_dimensions[column].number_format = "@"
    for row in rows:
        # In a workbook, _x0041_ stands for a letter.
        sheet.append([re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", cell) for cell in row])
    for cells in sheet.iter_rows():
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
    book.save(file)
    return file.getvalue()
