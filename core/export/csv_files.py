"""CSV that spreadsheets open legibly and never run: UTF-8 with a byte-order mark, formulas disarmed."""

import codecs
import io

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from phraseweave.core.export.tables import Files, Results
from phraseweave.core.runtime import progress
from phraseweave.core.runtime.threads import CORES, parallel_map

_FORMULA = r"^\s*[=+\-@＝＋－＠]"


def to_csv(table: pa.Table) -> bytes:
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
    buffer.write(codecs.BOM_UTF8 + ",".join(table.column_names).encode() + b"\n")
    pyarrow.csv.write_csv(table, buffer, pyarrow.csv.WriteOptions(include_header=False))
    return buffer.getvalue()


def cluster_file(length: int, number: int) -> str:
    return f"clusters/length-{length}_cluster-{number:02}.csv"


def write(results: Results) -> Files:
    yield "expressions.csv", [to_csv(results.expressions())]
    yield "clusters.csv", [to_csv(results.clusters())]
    numbers = results.cluster_numbers()
    for start in range(0, len(numbers), 2 * CORES):  # a few at a time, to spare memory
        progress.report("Writing tables", start / len(numbers))
        yield from parallel_map(
            lambda each: (cluster_file(*each), [to_csv(results.cluster(*each))]), numbers[start : start + 2 * CORES]
        )
