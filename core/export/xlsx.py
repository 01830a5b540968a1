"""An Excel workbook: all expressions, the clusters, a sheet for each cluster, and how they were made."""

import tempfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from phraseweave.core.export.methods import methods_paragraph
from phraseweave.core.export.tables import Files, Results
from phraseweave.core.runtime import progress

_ROWS_A_SHEET = 1_048_575  # Excel's limit, less the header
_BATCH = 2000
_WIDTHS = {"expression": 44, "name": 70, "medoid": 36, "pattern": 28, "tag_pattern": 28, "note": 40, "about": 120}


def write(results: Results) -> Files:
    yield "expressions.xlsx", _workbook(_sheets(results))


def of_cluster(results: Results, length: int, number: int) -> bytes:
    """Its members, with their features."""
    sheets = [(_sheet_name(length, number), results.cluster(length, number)), ("About", _about(results))]
    return b"".join(_workbook(sheets))


def _workbook(sheets: Iterable[tuple[str, pa.Table]]) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        file = Path(scratch, "workbook")
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch})
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that a replay gives the same bytes
        for name, table in sheets:
            for part, start in enumerate(range(0, max(1, len(table)), _ROWS_A_SHEET), 1):
                _write_sheet(book, name if part == 1 else f"{name} ({part})", table.slice(start, _ROWS_A_SHEET))
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError, which says what is wrong
        with file.open("rb") as stream:
            yield from iter(lambda: stream.read(1 << 20), b"")


def _sheets(results: Results) -> Iterator[tuple[str, pa.Table]]:
    yield "Expressions", results.expressions()
    yield "Clusters", results.clusters()
    yield "About", _about(results)
    for length, number in results.cluster_numbers():
        if len(table := results.cluster(length, number, features=False)):
            yield _sheet_name(length, number), table


def _about(results: Results) -> pa.Table:
    return pa.table({"about": [f"Filter: {results.listing.describe()}.", methods_paragraph(results.analysis)]})


def _sheet_name(length: int, number: int) -> str:
    return f"{length} words, cluster {number}"


def _write_sheet(book: Any, name: str, table: pa.Table) -> None:
    """Row by row: each goes to disk when the next begins."""
    sheet, writers = book.add_worksheet(name), []
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), table.num_columns - 1)
    for place, column in enumerate(table.schema):
        fraction = pa.types.is_floating(column.type)
        style = book.add_format({"num_format": "0.000" if fraction else "General", "text_wrap": column.name == "about"})
        sheet.set_column(place, place, _WIDTHS.get(column.name, 15), style)
        # By the column's type and never by the cell's look, so that "=1+1" stays a string.
        put = sheet.write_number if fraction or pa.types.is_integer(column.type) else sheet.write_string
        writers.append(sheet.write_boolean if pa.types.is_boolean(column.type) else put)
    sheet.write_row(0, 0, table.column_names, book.add_format({"bold": True}))
    for start in range(0, len(table), _BATCH):
        progress.report("Writing the workbook", start / len(table))
        columns = [column.to_pylist() for column in table.slice(start, _BATCH).columns]
        for row, values in enumerate(zip(*columns, strict=True), start + 1):
            for place, value in enumerate(values):
                if value is not None and value != "":
                    writers[place](row, place, value)
    sheet._opt_close()  # or every sheet holds a file open to the end, and a Mac allows 256
