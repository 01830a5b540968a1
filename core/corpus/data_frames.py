"""A DataFrame as a corpus: a row is a document, as in any table."""

import json
from typing import Any

from phraseweave.core.corpus.readers.records import distinct_names
from phraseweave.core.corpus.sources import Source, from_bytes


def from_data_frame(frame: Any) -> Source:
    """It goes through JSON, which unlike CSV leaves no separator or header to be guessed."""
    frame = frame.reset_index(drop=not any(frame.index.names))
    # The years of a column with a gap in it are floats.
    columns = [frame.iloc[:, place].convert_dtypes().astype("string").fillna("") for place in range(frame.shape[1])]
    names = distinct_names(map(str, frame.columns))
    records = [dict(zip(names, row, strict=True)) for row in zip(*(each.tolist() for each in columns), strict=True)]
    return from_bytes("DataFrame", {"DataFrame.json": json.dumps(records).encode()})
