"""OpenDocument spreadsheets, every sheet."""

from collections.abc import Iterator
from typing import Any

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers import open_text, records
from phraseweave.core.corpus.readers.markup import BLOCK, Role, attributes, running_text
from phraseweave.core.runtime.limits import MB, enforce

_COLUMNS = 16_384  # the most that a sheet has
_CELL_BYTES = 8


def read(file: Incoming) -> list[Document]:
    body, role = open_text.opened(file)
    sheets = {attributes(sheet).get("name", ""): _rows(sheet, role) for sheet in body.iterfind("*/{*}table")}
    return records.from_sheets(sheets, file)


def _rows(sheet: Any, role: Role) -> Iterator[list[str]]:
    """Equal neighbours are written once, with their number. A million empty rows often end a sheet."""
    size = 0
    for row in sheet.iter("{*}table-row"):
        cells: list[str] = []
        for cell in row.iterchildren("{*}table-cell", "{*}covered-table-cell"):
            given = attributes(cell)
            value = given.get("date-value", "").removesuffix("T00:00:00") or given.get("value")
            repeats = min(int(given.get("number-columns-repeated", 1)), _COLUMNS - len(cells))
            cells += [value or running_text(cell, role).replace(BLOCK, "\n")] * repeats
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            repeats = int(attributes(row).get("number-rows-repeated", 1))
            size += repeats * (sum(map(len, cells)) + _CELL_BYTES * len(cells))
            enforce("MAX_TEXT_MB", size / MB, "A sheet's repeated cells", "MB of text")
            yield from [cells] * repeats
