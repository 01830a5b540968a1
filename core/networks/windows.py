"""The corpus's own answers: which words stand at some positions when others are fixed.

A window slides over each segment, which is padded with blanks on both sides.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.corpus.tokens import BOUNDARY, UNKNOWN, Tokens
from core.expressions.index import Index


@dataclass(frozen=True)
class Windows:
    """The windows that hold given words at given positions."""

    tokens: Tokens
    starts: np.ndarray  # where position 0 would be, were the segment long enough
    fixed: Mapping[int, int]

    def __len__(self) -> int:
        return len(self.starts)

    def words_at(self, position: int) -> np.ndarray:
        """The word at this position of each window, or BOUNDARY for a blank."""
        anchor = min(self.fixed, key=lambda each: abs(each - position))
        words = self.tokens.ids.take(self.starts + position, mode="clip")
        for between in range(min(anchor, position) + 1, max(anchor, position)):
            words = words * (self.tokens.ids.take(self.starts + between, mode="clip") != BOUNDARY)
        return words

    def counts_at(self, position: int) -> np.ndarray:
        """By id."""
        return np.bincount(self.words_at(position), minlength=len(self.tokens.words))

    def spans(self) -> tuple[np.ndarray, int]:
        """From the first fixed word to the last: where each starts, and their length."""
        return self.starts + min(self.fixed), max(self.fixed) - min(self.fixed) + 1


def find_windows(index: Index, fixed: Mapping[int, int]) -> Windows:
    """`fixed` maps at least one position to an id."""
    tokens = index.tokens
    if UNKNOWN in fixed.values():
        return Windows(tokens, np.zeros(0, int), fixed)
    anchor = min(fixed, key=lambda position: tokens.counts[fixed[position]])
    starts = index.occurrences([fixed[anchor]]) - anchor
    for position in sorted(range(min(fixed), max(fixed) + 1), key=lambda each: each not in fixed):
        words = tokens.ids.take(starts + position, mode="clip")
        starts = starts[words == fixed[position] if position in fixed else words != BOUNDARY]
    return Windows(tokens, starts, fixed)


def commonest(counts: np.ndarray, most: int) -> list[int]:
    """The ids with the highest counts, leaving out the blank."""
    seen = np.flatnonzero(counts[1:]) + 1
    return seen[np.argsort(-counts[seen], kind="stable")[:most]].tolist()
