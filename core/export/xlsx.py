"""An Excel workbook: all expressions, the clusters, a sheet for each cluster, and how they were made."""

import io
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import pyarrow as pa
import xlsxwriter
from xlsxwriter.utility import xl_range

from phraseweave.core.export.methods import methods_paragraph
from phraseweave.core.export.tables import Files, Results
from phraseweave.core.export.xlsx_cells import rows_xml
from phraseweave.core.runtime import progress

_ROWS_A_SHEET = 1_048_575  # Excel's limit, less the header
_BATCH = 5000
_WIDTHS = {"expression": 44, "name": 70, "medoid": 36, "pattern": 28, "tag_pattern": 28, "note": 40, "about": 120}
_WIDTHS |= {"variants": 50, "example": 100}


def write(results: Results) -> Files:
    yield "expressions.xlsx", _workbook(_sheets(results))


def of_cluster(results: Results, length: int, number: int) -> bytes:
    """Its members, with their features."""
    sheets = [(_sheet_name(length, number), results.cluster(length, number)), ("About", _about(results))]
    return b"".join(_workbook(sheets))


def _workbook(named: Iterable[tuple[str, pa.Table]]) -> Iterator[bytes]:
    """XlsxWriter makes it with only the headers, and the rows are put in as its parts are copied out."""
    sheets = {
        name if part == 1 else f"{name} ({part})": table.slice(start, _ROWS_A_SHEET)
        for name, table in named
        for part, start in enumerate(range(0, max(1, len(table)), _ROWS_A_SHEET), 1)
    }
    with xlsxwriter.Workbook(outline := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # so that a replay gives the same bytes
        for name, table in sheets.items():
            _add_sheet(book, name, table)
    tables = {f"xl/worksheets/sheet{number}.xml": table for number, table in enumerate(sheets.values(), 1)}
    with tempfile.TemporaryFile() as file:
        with (
            zipfile.ZipFile(outline) as empty,
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as full,
        ):
            for name in empty.namelist():
                with full.open(name, "w") as part:
                    part.writelines(_filled(empty.read(name), tables[name]) if name in tables else [empty.read(name)])
        file.seek(0)
        yield from iter(lambda: file.read(1 << 20), b"")


def _filled(sheet: bytes, table: pa.Table) -> Iterator[bytes]:
    head, end, tail = sheet.partition(b"</sheetData>")
    yield re.sub(
        rb'<dimension ref="[^"]*"',
        f'<dimension ref="{xl_range(0, 0, len(table), table.num_columns - 1)}"'.encode(),
        head,
    )
    styles = [""] * table.num_columns
    for low, high, style in re.findall(rb'<col min="(\d+)" max="(\d+)"[^>]* style="(\d+)"', head):
        styles[int(low) - 1 : int(high)] = [f' s="{int(style)}"'] * (int(high) - int(low) + 1)
    for start in range(0, len(table), _BATCH):
        progress.report("Writing the workbook", start / len(table))
        yield rows_xml(table.slice(start, _BATCH), start + 2, styles)
    yield end + tail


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
    return f"{length} words, cluster {number}" if length > 1 else "Single words"


def _add_sheet(book: Any, name: str, table: pa.Table) -> None:
    sheet = book.add_worksheet(name)
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(table), table.num_columns - 1)
    for place, column in enumerate(table.schema):
        look = (
            {"num_format": "0.000"}
            if pa.types.is_floating(column.type)
            else {"text_wrap": True}
            if column.name == "about"
            else None
        )
        sheet.set_column(place, place, _WIDTHS.get(column.name, 15), look and book.add_format(look))
    sheet.write_row(0, 0, table.column_names, book.add_format({"bold": True}))
