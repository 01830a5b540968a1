"""CSV and TSV, with whichever separator the spreadsheet used."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers import records
from phraseweave.core.corpus.readers.headers import TEXT_NAMES, is_evident
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.progress import interruptible

csv.field_size_limit(2**31 - 1)  # a cell may hold a whole book
_EXCEL_HINT = re.compile(r"sep=.\n", re.I)


def read(file: Incoming) -> list[Document]:
    return records.to_documents(records.from_rows(read_rows(file.text), file), file)


def read_rows(text: str) -> list[list[str]]:
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    shapes = {separator: _shape(text, separator) for separator in "\t;,|"}
    separator = max(shapes, key=lambda each: shapes[each][0])
    agreement, width = shapes[separator]
    if agreement < 0.5 or text.lstrip()[:20].partition("\n")[0].strip('" ').lower() in TEXT_NAMES:
        separator, width = "\x1f", 1  # one column, whose commas are punctuation
    try:
        rows = _rows(text, separator, csv.QUOTE_MINIMAL)
    except csv.Error as error:
        if separator in ";,":
            raise InputError(f"A quotation mark is out of place or never closed ({error}).") from error
        rows = _rows(text, separator, csv.QUOTE_NONE)  # in these, quotation marks are often just text
    lines = list(filter(None, text.split("\n"))) if separator == "\t" else []
    if len(lines) > len(list(filter(None, rows))) and all(line.count("\t") == width - 1 for line in lines):
        rows = _rows(text, separator, csv.QUOTE_NONE)  # each line is a whole row, so a stray quotation mark joined some
    first = next((number for number, row in enumerate(rows) if len(row) == width), 0)
    for number, row in enumerate(rows[first:], first + 1):
        if any(cell.strip() for cell in row[width:]):
            raise InputError(
                f"Row {number} has {len(row)} cells where the header has {width}. Put text that holds "
                f"“{separator}” in quotation marks, or save the table as .xlsx."
            )
    return rows


def _rows(text: str, separator: str, quoting: Any) -> list[list[str]]:
    stream = interruptible(io.StringIO(text))
    return list(csv.reader(stream, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True))


def _shape(text: str, separator: str) -> tuple[float, int]:
    """How well the first rows agree on a number of cells with this separator, and that number."""
    reader = csv.reader(io.StringIO(text[:2_000_000]), delimiter=separator, skipinitialspace=True)
    rows = [row for row in islice(reader, 200) if any(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0, 1
    width = widths.most_common(1)[0][0]
    first = next(number for number, row in enumerate(rows) if len(row) == width)
    # Commas that are always followed by a space are punctuation, unless they divide a header of names.
    named = all(len(cell.split()) <= 3 for cell in rows[first]) and all(len(row) > 1 for row in rows[first:])
    named = named or (len(rows) > 1 and set(map(len, rows)) == {width} and is_evident(rows[0], rows[1:]))
    if (
        separator != "\t"
        and not named
        and not re.search(rf"[{separator}](?! |\d{{3}}\b)", text[:20_000].rstrip(separator))
    ):
        return 0, 1
    below = rows[first:]
    return sum(len(row) > 1 for row in below) / max(2, len(below)) - first / 100 + widths[width] / len(rows) / 10, width
