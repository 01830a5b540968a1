"""An Excel workbook: all expressions, the clusters, a sheet for each cluster, and how they were made."""

import io
from datetime import datetime
from typing import Any

import pyarrow as pa
import xlsxwriter

from core import progress
from core.export.methods import methods_paragraph
from core.export.tables import Files, Results

_ROWS_A_SHEET = 1_048_575  # Excel's limit, less the header
_WIDTHS = {"expression": 44, "name": 70, "medoid": 36, "pattern": 28, "note": 40, "about": 120}


def write(results: Results) -> Files:
    about = [f"Filter: {results.listing.describe()}.", methods_paragraph(results.analysis)]
    sheets = {
        "Expressions": results.expressions(),
        "Clusters": results.clusters(),
        "About": pa.table({"about": about}),
    }
    for length, number in results.cluster_numbers():
        if len(table := results.cluster(length, number, features=False)):
            sheets[f"{length} words, cluster {number}"] = table
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that a replay gives the same bytes
        for done, (name, table) in enumerate(sheets.items()):
            progress.report("Writing the workbook", done / len(sheets))
            for part, start in enumerate(range(0, max(1, len(table)), _ROWS_A_SHEET), 1):
                _write_sheet(book, name if part == 1 else f"{name} ({part})", table.slice(start, _ROWS_A_SHEET))
    yield "expressions.xlsx", buffer.getvalue()


def _write_sheet(book: Any, name: str, table: pa.Table) -> None:
    sheet = book.add_worksheet(name)
    sheet.write_row(0, 0, table.column_names, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), table.num_columns - 1)
    for place, (title, column) in enumerate(zip(table.column_names, table.columns, strict=True)):
        fraction = pa.types.is_floating(column.type)
        style = book.add_format({"num_format": "0.000" if fraction else "General", "text_wrap": title == "about"})
        sheet.set_column(place, place, _WIDTHS.get(title, 15), style)
        # By the column's type and never by the cell's look, so that "=1+1" stays a string.
        put = sheet.write_number if fraction or pa.types.is_integer(column.type) else sheet.write_string
        put = sheet.write_boolean if pa.types.is_boolean(column.type) else put
        for row, value in enumerate(column.to_pylist(), 1):
            if value is not None and value != "":
                put(row, place, value)
