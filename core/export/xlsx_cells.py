"""The rows of a worksheet as XML, a column at a time. Cell by cell, a large workbook would take ten times as long."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

_LONGEST_TEXT = 32_767  # Excel's limit
_ESCAPES = [
    ("_(x[0-9A-Fa-f]{4}_)", r"_x005F_\1"),  # or Excel would read it as the character with that code
    (r"[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]", " "),  # XML has no way to write these
    ("&", "&amp;"),
    ("<", "&lt;"),
    (">", "&gt;"),
]


def rows_xml(table: pa.Table, first: int, styles: list[str]) -> bytes:
    """`first` is the number of the first row, and `styles` has each column's attribute, or nothing."""
    numbers = pa.array(np.arange(first, first + len(table))).cast(pa.string())
    cells = [_cells(column.combine_chunks(), style) for column, style in zip(table.columns, styles, strict=True)]
    rows = pc.binary_join_element_wise('<row r="', numbers, '">', *cells, "</row>", "")
    return pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "")[0].as_buffer().to_pybytes()


def _cells(column: pa.Array, style: str) -> pa.Array:
    """By the column's type and never by the cell's look, so that "=1+1" stays a string."""
    if pa.types.is_boolean(column.type):
        parts = ['<c t="b"><v>', column.cast(pa.int8()).cast(pa.string()), "</v></c>"]
    elif pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        parts = [f"<c{style}><v>", pc.if_else(pc.is_finite(column), column, None).cast(pa.string()), "</v></c>"]
    else:
        texts = pc.utf8_slice_codeunits(column.cast(pa.string()), 0, _LONGEST_TEXT)
        for pattern, escaped in _ESCAPES:
            if pc.any(pc.match_substring_regex(texts, pattern)).as_py():
                texts = pc.replace_substring_regex(texts, pattern, escaped)
        texts = pc.if_else(pc.equal(texts, ""), None, texts)
        parts = [f'<c{style} t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>"]
    return pc.binary_join_element_wise(*parts, "").fill_null("<c/>")
