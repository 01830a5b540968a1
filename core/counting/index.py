"""The n-gram index: every position of the corpus, sorted by the words that start there.

It is a suffix array of limited depth. The occurrences of any n-gram are one slice of it, which gives
both the n-gram's count and its concordance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.tokens import BOUNDARY, UNKNOWN, Tokens
from phraseweave.core.counting.occurrences import Occurrences, OccurrenceSets
from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.runtime.kernels import kernel
from phraseweave.core.runtime.threads import parallel_map

_PARTS = 16  # more are smaller and sort faster, but each scans the corpus for its words
_MOST_REMEMBERED = 100_000


@dataclass(frozen=True)
class Index:
    tokens: Tokens
    positions: np.ndarray  # by rank
    shared: np.ndarray  # by rank: how many words it has in common with the rank before; a last 0
    word_starts: np.ndarray  # by id: its first rank, and then the end
    depth: int  # one more than the longest expression, whose competitors must be counted too

    def parts(self) -> list[tuple[int, int]]:
        return _parts(self.word_starts)

    def find_all(self, phrases: np.ndarray) -> OccurrenceSets:
        """For each row of ids, which is filled up with boundaries and has at most `depth` words."""
        rows = np.array(phrases, np.int32)
        length = (rows != BOUNDARY).sum(axis=1, dtype=np.uint8)
        first, count = _find(self.tokens.ids, self.positions, self.word_starts, rows, length)
        return self.runs(first, count, length)

    def runs(self, first: np.ndarray, count: np.ndarray, length: np.ndarray) -> OccurrenceSets:
        """The n-grams of these lengths that start at these ranks."""
        gaps = np.zeros(0, np.int32)
        return OccurrenceSets(
            tokens=self.tokens, starts=self.positions, gaps=gaps, first=first, count=count, length=length
        )

    def texts(self, spelled: np.ndarray) -> pa.Array:
        return self.tokens.texts(spelled)

    def occurrences(self, phrase: Sequence[int]) -> Occurrences:
        return Occurrences.of_spans(self.tokens, self.starts(phrase), len(phrase))

    def starts(self, phrase: Sequence[int]) -> np.ndarray:
        """Of the occurrences of a phrase of any length."""
        found = self.positions[self._ranks(phrase[: self.depth])]
        for offset in range(self.depth, len(phrase)):
            found = found[self.tokens.ids[found + offset] == phrase[offset]]
        return found

    def count(self, phrase: Sequence[int]) -> int:
        return len(self.starts(phrase))

    def followers(self, phrase: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """The ids that follow a phrase shorter than `depth`, in order, and how often each does."""
        ranks = self._ranks(phrase)
        # The slice is sorted by the next word, so each run of it is one follower.
        runs = np.flatnonzero(self.shared[ranks] <= len(phrase))
        words = self.tokens.ids[self.positions[ranks][runs] + len(phrase)]
        counts = np.diff(runs, append=ranks.stop - ranks.start)
        return words[words != BOUNDARY], counts[words != BOUNDARY]

    def _ranks(self, phrase: Sequence[int]) -> slice:
        if not phrase or min(phrase) <= BOUNDARY:
            return slice(0, 0)
        rows, lengths = np.array([phrase], np.int32), np.array([len(phrase)], np.uint8)
        (first,), (count,) = _find(self.tokens.ids, self.positions, self.word_starts, rows, lengths)
        return slice(first, first + count)

    def encode(self, phrase: str) -> list[int]:
        """Typed text as ids. Where lemmas are counted, forms may be typed too: a reading that occurs is taken."""
        if (known := self._encoded.get(phrase)) is None:
            if len(self._encoded) >= _MOST_REMEMBERED:
                self._encoded.clear()
            known = self._encoded[phrase] = tuple(self._encode(phrase))
        return list(known)

    @cached_property
    def _encoded(self) -> dict[str, tuple[int, ...]]:
        """Every click looks up all of a project's decisions."""
        return {}

    def _encode(self, phrase: str) -> list[int]:
        readings = [self.tokens.readings(word) or [[UNKNOWN]] for word in self.tokens.split(phrase)]
        attested = self.attested(readings) if any(len(each) > 1 for each in readings) else []
        return attested[0] if attested else [word for each in readings for word in each[0]]

    def attested(self, readings: Sequence[Sequence[list[int]]]) -> list[list[int]]:
        """The phrases that occur, of those made by taking one reading of each word."""
        found: list[list[int]] = [[]]
        for options in readings:
            found = [start + each for start in found for each in options if self.count(start + each)]
        return found


def build_index(tokens: Tokens, *, max_length: int) -> Index:
    depth = max_length + 1
    counts = (
        np.bincount(tokens.ids, tokens.ids != BOUNDARY, len(tokens.words)) if len(tokens.origins) else tokens.counts
    )
    word_starts = frozen(np.r_[0, np.cumsum(counts, dtype=np.int64)])
    positions = np.empty(word_starts[-1], np.int32)
    shared = np.zeros(word_starts[-1] + 1, np.uint8)

    def sort_part(part: tuple[int, int]) -> None:
        first, end = np.searchsorted(word_starts, part, side="right") - 1
        ranks = slice(*part)
        _sort(tokens.ids, first, end, len(tokens.words), depth, positions[ranks], shared[ranks])

    parallel_map(sort_part, _parts(word_starts), "Counting phrases")
    return Index(tokens, frozen(positions), frozen(shared), word_starts, depth)


def _parts(word_starts: np.ndarray) -> list[tuple[int, int]]:
    """Ranges of ranks, of about equal size, that no n-gram's slice straddles."""
    targets = np.linspace(0, word_starts[-1], _PARTS + 1)
    return list(pairwise(np.unique(word_starts[np.searchsorted(word_starts, targets)]).tolist()))


@kernel
def _sort(
    ids: np.ndarray, first: int, end: int, words: int, depth: int, positions: np.ndarray, shared: np.ndarray
) -> None:
    """Radix-sort the positions of the words `first` to `end`: linear, whatever the text repeats.

    `ids` has one for each position, out of `words`. `positions` and `shared` are the index's own, for the ranks
    of these words, and are filled in.
    """
    size = len(positions)
    places, found = np.empty(size + 1, np.int32), 0
    for position in range(len(ids)):
        places[found] = position
        found += (ids[position] >= first) & (ids[position] < end)
    # The words are copied out once, so that each pass reads a short column and not the whole corpus.
    columns = np.empty((depth, size), np.int32)
    for i in range(size):
        for offset in range(depth):
            columns[offset, i] = ids[places[i] + offset]
    order, other, keys = np.arange(size).astype(np.int32), np.empty(size, np.int32), np.empty(size, np.int32)
    for offset in range(depth - 1, -1, -1):
        column, next_free = columns[offset], np.zeros(words + 1, np.int32)
        for i in range(size):
            keys[i] = column[order[i]]
            next_free[column[i] + 1] += 1
        for word in range(words):
            next_free[word + 1] += next_free[word]
        for i in range(size):
            other[next_free[keys[i]]] = order[i]
            next_free[keys[i]] += 1
        order, other = other, order
    for offset in range(depth):
        column = columns[offset]
        for i in range(size):
            keys[i] = column[order[i]]
        for i in range(1, size):
            shared[i] += (shared[i] == offset) & (keys[i] == keys[i - 1]) & (keys[i] != BOUNDARY)
    for i in range(size):
        positions[i] = places[order[i]]


@kernel
def _find(
    ids: np.ndarray, positions: np.ndarray, word_starts: np.ndarray, phrases: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The first rank and the count of each row of ids in `phrases`. The other arrays are the index's."""
    firsts, counts = np.zeros(len(phrases), np.int32), np.zeros(len(phrases), np.int32)
    for row in range(len(phrases)):
        low, high = word_starts[phrases[row, 0]], word_starts[phrases[row, 0] + 1]
        for offset in range(1, lengths[row]):
            for past in range(2):  # the first rank with this word, then the first past it
                left, right = low, high
                while left < right:
                    middle = (left + right) // 2
                    if ids[positions[middle] + offset] < phrases[row, offset] + past:
                        left = middle + 1
                    else:
                        right = middle
                low, high = (low, left) if past else (left, high)
        firsts[row], counts[row] = low, high - low
    return firsts, counts
