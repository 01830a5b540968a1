"""A token a line, cut into cells all at once. Readers work on whole columns, and apply rules once a distinct value."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.runtime import progress
from phraseweave.core.runtime.threads import parallel_map, slices

_TAB, _NEWLINE = b"\t\n"
_BLOCK = 1 << 20  # bytes, which stay in the processor's cache


class Rows:
    def __init__(self, text: bytes) -> None:
        data = np.frombuffer(text + b"\n\n", np.uint8)

        def scan(block: slice) -> tuple[np.ndarray, np.ndarray]:
            separators = np.flatnonzero(data[block] - np.uint8(_TAB) < 2)
            return separators + (block.start + 1), data[block][separators] == _NEWLINE

        found = parallel_map(scan, slices(len(data), len(data) // _BLOCK))
        cuts = np.concatenate([[0], *(each for each, _ in found)])
        # Each cell keeps its separator, so the bytes are an Arrow array as they stand. The last cell is empty.
        buffers = [None, pa.py_buffer(cuts), pa.py_buffer(data)]
        self._cells = pa.Array.from_buffers(pa.large_string(), len(cuts) - 1, buffers)
        ends = np.flatnonzero(np.concatenate([each for _, each in found])) + 1
        self.widths = np.diff(ends, prepend=0)  # by line
        self._firsts = ends - self.widths

    def column(self, place: int | None, lines: np.ndarray | slice = slice(None)) -> pa.Array:
        """As a dictionary array, with "" where a line has no such cell."""
        progress.check()
        has_it = self.widths[lines] > (np.inf if place is None else place)
        cells = self._cells.take(np.where(has_it, self._firsts[lines] + (place or 0), len(self._cells) - 1))
        encoded = cells.dictionary_encode()
        return pa.DictionaryArray.from_arrays(encoded.indices, pc.ascii_trim(encoded.dictionary, " \t\n"))


def matching(column: pa.Array, pattern: str) -> np.ndarray:
    """For a column with too many distinct values for Python to look at each."""
    return pc.match_substring_regex(column.dictionary, pattern).take(column.indices).to_numpy(zero_copy_only=False)
