"""CSV that spreadsheets open legibly and never run: UTF-8 with a byte-order mark, formulas disarmed."""

import codecs
import io
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from phraseweave.core.export.tables import Files, Results
from phraseweave.core.runtime.threads import parallel_stream

_BATCH = 25_000  # rows
_FORMULA = r"^\s*[=+\-@＝＋－＠]"


def to_csv(table: pa.Table) -> bytes:
    return b"".join(_parts(table))


def _parts(table: pa.Table) -> list[bytes]:
    return [codecs.BOM_UTF8 + ",".join(map(_heading, table.column_names)).encode() + b"\n", _rows(table)]


def _heading(name: str) -> str:
    """A field's name is the user's text."""
    return name if name.isidentifier() else _rows(pa.table({"name": [name]})).decode().rstrip("\n")


def _rows(table: pa.Table) -> bytes:
    """A cell that a spreadsheet would take for a formula gets an apostrophe in front."""
    for place, column in enumerate(table.columns):
        if (
            column.type in (pa.string(), pa.large_string())
            and pc.any(pc.match_substring_regex(column, _FORMULA)).as_py()
        ):
            table = table.set_column(
                place, table.column_names[place], pc.replace_substring_regex(column, _FORMULA, r"'\0")
            )
    buffer = io.BytesIO()
    pyarrow.csv.write_csv(table, buffer, pyarrow.csv.WriteOptions(include_header=False, batch_size=4096))
    return buffer.getvalue()


def cluster_file(length: int, number: int) -> str:
    return f"clusters/length-{length}_cluster-{number:02}.csv"


def write(results: Results) -> Files:
    yield "expressions.csv", _expressions(results)
    yield "clusters.csv", [to_csv(results.clusters())]
    yield from parallel_stream(
        lambda each: (cluster_file(*each), _parts(results.cluster(*each))), results.cluster_numbers(), "Writing tables"
    )


def _expressions(results: Results) -> Iterator[bytes]:
    yield to_csv(results.expressions(results.rows[:0]))
    batches = [results.rows[start : start + _BATCH] for start in range(0, len(results.rows), _BATCH)]
    yield from parallel_stream(lambda rows: _rows(results.expressions(rows)), batches)
