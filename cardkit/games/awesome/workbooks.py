"""Excel workbooks as rows of text. Imported only when one is met, since openpyxl is heavy."""

import re
import warnings
from io import BytesIO
from itertools import islice
from typing import Any
from zipfile import ZipFile

import openpyxl

from cardkit.core.errors import CardkitError
from cardkit.games.awesome.deck import NOT_TEXT

MAX_UNPACKED = 10_000_000
MAX_ROWS = 10_000
MAX_COLUMNS = 50
MAX_SHEETS = 20


def read_sheets(data: bytes) -> list[list[list[str]]]:
    try:
        if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > MAX_UNPACKED:
            raise CardkitError(f"This workbook unpacks to over {MAX_UNPACKED // 10**6} MB.")
        with warnings.catch_warnings(action="ignore"):
            values, typed = (
                openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=worked_out)
                for worked_out in (True, False)
            )
            if len(values.worksheets) > MAX_SHEETS:
                raise CardkitError(f"A workbook may have {MAX_SHEETS} sheets at most.")
            pairs = zip(values.worksheets, typed.worksheets, strict=True)
            return [_rows(*pair) for pair in pairs if pair[0].sheet_state == "visible"]
    except CardkitError:
        raise
    except Exception:
        # openpyxl has no error of its own for a broken file, and raises a dozen kinds.
        raise CardkitError(
            "This file is damaged, or is not an Excel workbook. Save it as .xlsx or 'CSV UTF-8'."
        ) from None


def _rows(values: Any, typed: Any) -> list[list[str]]:
    # Some programs write a wrong size into the sheet.
    values.reset_dimensions()
    typed.reset_dimensions()
    rows = []
    both = zip(values.iter_rows(), typed.iter_rows(), strict=True)
    for cells, formulas in islice(both, MAX_ROWS + 1):
        pairs = zip(cells[:MAX_COLUMNS], formulas, strict=False)
        rows.append([_text(cell, formula.value) for cell, formula in pairs])
    if len(rows) > MAX_ROWS:
        raise CardkitError(f"A sheet may have {MAX_ROWS:,} rows at most.")
    return rows if any(map(any, rows)) else []


def _text(cell: Any, typed: object) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        # A card that starts with = is a formula with no value. It means what was typed.
        return typed if isinstance(typed, str) else ""
    if isinstance(value, str | bool):
        return str(value).upper() if isinstance(value, bool) else value
    if isinstance(value, int | float) and re.fullmatch(r"General|@|0+", cell.number_format):
        return f"{value:.15g}".zfill(cell.number_format.count("0"))
    return f"{NOT_TEXT}{value}"


def write_sheet(rows: list[list[str]]) -> bytes:
    book, file = openpyxl.Workbook(), BytesIO()
    sheet = book.worksheets[0]
    for column, width in zip("ABC", (12, 60, 30), strict=True):
        sheet.column_dimensions[column].width = width
        sheet.column_dimensions[column].number_format = "@"
    for row in rows:
        sheet.append(row)
    for cells in sheet.iter_rows():
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
    book.save(file)
    return file.getvalue()
