"""Excel workbooks, every sheet. openpyxl refuses XML entities because defusedxml is installed."""

import io
from datetime import datetime, time

import openpyxl

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers import records


def read(file: Incoming) -> list[Document]:
    workbook = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
    sheets = {}
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # programs write wrong ones, which would cut rows off
        if rows := records.from_rows([_text(cell) for cell in row] for row in sheet.values):
            sheets[sheet.title] = rows
    rows = [row | ({"sheet": title} if len(sheets) > 1 else {}) for title in sheets for row in sheets[title]]
    documents = records.to_documents(rows, file)
    if left_out := [title for title in sheets if file.text_column not in sheets[title][0]]:
        file.note += f" Sheets with no column “{file.text_column}” were left out: {', '.join(left_out)}."
    return documents


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell)
