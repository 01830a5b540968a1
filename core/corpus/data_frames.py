"""A DataFrame as a corpus: a row is a document, as in any table."""

import json
from collections.abc import Iterable
from typing import Any

from phraseweave.core.corpus.readers.records import distinct_names
from phraseweave.core.corpus.sources import Source, from_bytes


def from_data_frame(frame: Any) -> Source:
    """It goes through JSON, which unlike CSV leaves no separator or header to be guessed."""
    frame = frame.to_frame(frame.name or "text") if frame.ndim == 1 else frame
    if levels := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(levels)
    names = distinct_names(map(str, frame.columns))
    rows = frame.astype(object).where(frame.notna(), "").itertuples(index=False, name=None)
    records = [dict(zip(names, map(_text, row), strict=True)) for row in rows]
    return from_bytes("DataFrame", {"DataFrame.json": json.dumps(records).encode()})


def _text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():  # as years are, in a column with a gap
        return str(int(cell))
    if isinstance(cell, Iterable) and not isinstance(cell, str):  # its tokens
        return " ".join(map(str, cell))
    return str(cell)
