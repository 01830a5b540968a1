"""A token a line, cut into cells all at once. Readers work on whole columns, and apply rules once a distinct value."""

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.annotations import rewritten
from phraseweave.core.runtime import progress

_TAB, _NEWLINE = b"\t\n"


class Rows:
    def __init__(self, text: str) -> None:
        data = np.frombuffer(f"{text}\n\n".encode(errors="replace"), np.uint8)
        separators = np.flatnonzero(data - np.uint8(_TAB) < 2)
        # Each cell keeps its separator, so the bytes are an Arrow array as they stand. The last cell is empty.
        buffers = [None, pa.py_buffer(np.r_[0, separators + 1]), pa.py_buffer(data)]
        self._cells = pa.Array.from_buffers(pa.large_string(), len(separators), buffers)
        ends = np.flatnonzero(data[separators] == _NEWLINE) + 1
        self.widths = np.diff(ends, prepend=0)  # by line
        self._firsts = ends - self.widths

    def column(self, place: int | None, lines: np.ndarray | slice = slice(None)) -> pa.Array:
        """As a dictionary array, with "" where a line has no such cell."""
        progress.check()
        has_it = self.widths[lines] > (np.inf if place is None else place)
        cells = self._cells.take(np.where(has_it, self._firsts[lines] + (place or 0), len(self._cells) - 1))
        return rewritten(cells, lambda cell: cell[:-1].strip(" "))
