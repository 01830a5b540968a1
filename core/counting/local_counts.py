"""The counts of the pairs and triples of words that stand at given positions."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.counting.index import Index
from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.runtime.kernels import AHEAD, kernel, prefetch
from phraseweave.core.runtime.threads import parallel_map


@dataclass(frozen=True)
class LocalCounts:
    positions: np.ndarray  # in order
    counts: np.ndarray  # for each, where a b c stand: f(a b), f(a b c) and f(a _ c)

    def along(self, starts: np.ndarray, length: int) -> np.ndarray:
        """For each n-gram that was counted, and each of its words but the last, the three counts."""
        return self.counts[np.searchsorted(self.positions, starts)[:, None] + np.arange(length - 1)]


def count_locally(index: Index, starts: np.ndarray, lengths: np.ndarray) -> LocalCounts:
    """For the words of these n-grams, in one pass over the index."""
    ids = index.tokens.ids
    wanted = np.zeros(len(ids), bool)
    for offset in range(lengths.max(initial=1) - 1):
        wanted[starts[lengths > offset + 1] + offset] = True
    positions = np.flatnonzero(wanted).astype(np.int32)
    row_of, counts = np.full(len(ids), -1, np.int32), np.zeros((len(positions), 3), np.int32)
    row_of[positions] = np.arange(len(positions))
    words = len(index.word_starts)
    parallel_map(lambda part: _count(ids, index.positions, index.shared, *part, words, row_of, counts), index.parts())
    return LocalCounts(positions, frozen(counts))


@kernel
def _count(
    ids: np.ndarray,
    positions: np.ndarray,
    shared: np.ndarray,
    low: int,
    high: int,
    words: int,
    row_of: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Fill in `counts` for the ranks `low` to `high`. `row_of` has each position's row in it, or -1.

    `ids` has one for each position, out of `words`. `positions` and `shared` are the index's.
    """
    tally, third = np.zeros(words, np.int32), np.empty(high - low, np.int32)
    for rank in range(low, high):
        prefetch(ids, positions[min(rank + 2 * AHEAD, high - 1)] + 1)
        third[rank - low] = ids[positions[rank] + 2] * (ids[positions[rank] + 1] != BOUNDARY)
    ends, sizes = np.full(4, low), np.zeros(4, np.int64)  # by n: the slice that we are in
    for rank in range(low, high):
        for n in range(shared[rank] + 1, 4):
            if n == 1:
                for each in range(ends[1] - sizes[1], ends[1]):
                    tally[third[each - low]] = 0
            ends[n] = rank + 1
            while shared[ends[n]] >= n:
                ends[n] += 1
            sizes[n] = ends[n] - rank
            if n == 1:
                for each in range(rank, ends[1]):
                    tally[third[each - low]] += 1
        prefetch(row_of, positions[min(rank + 2 * AHEAD, high - 1)])
        row = row_of[positions[rank]]
        if row >= 0:
            counts[row, 0], counts[row, 1], counts[row, 2] = sizes[2], sizes[3], tally[third[rank - low]]
