"""Excel workbooks, every sheet. openpyxl refuses XML entities because defusedxml is installed."""

import io
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from typing import Any

import openpyxl
import xlrd
from openpyxl.utils.escape import unescape

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers import records

Sheets = Iterator[tuple[str, Iterable[Iterable[object]]]]


def read(file: Incoming) -> list[Document]:
    sheets = (_sheets if file.data.startswith(b"PK") else _old_sheets)(file.data)
    return records.from_sheets({title: (list(map(_text, row)) for row in rows) for title, rows in sheets}, file)


def _sheets(data: bytes) -> Sheets:
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # programs write wrong ones, which would cut rows off
        yield sheet.title, sheet.values


def _old_sheets(data: bytes) -> Sheets:
    book = xlrd.open_workbook(file_contents=data, ragged_rows=True, logfile=io.StringIO())

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        return {xlrd.XL_CELL_BOOLEAN: bool(cell.value), xlrd.XL_CELL_ERROR: None}.get(cell.ctype, cell.value)

    for sheet in book.sheets():
        yield sheet.name, (map(value, row) for row in sheet.get_rows())


def _text(cell: object) -> str:
    if isinstance(cell, str):  # Excel writes a carriage return as _x000D_
        return unescape(cell).replace("\r\n", "\n").replace("\r", "\n")
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell)
