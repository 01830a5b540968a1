"""Which words stand at some positions when others are fixed.

A window slides over each segment, which is padded with blanks on both sides.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from phraseweave.core.corpus.tokens import BOUNDARY, UNKNOWN
from phraseweave.core.counting.index import Index
from phraseweave.core.counting.occurrences import BLANK, Occurrences


def find_windows(index: Index, fixed: Mapping[int, int], slots: Sequence[int]) -> Occurrences:
    """The windows that hold these ids at these positions, of which there is at least one. Each hit has a
    slot for each position in `slots`."""
    tokens = index.tokens
    if UNKNOWN in fixed.values():
        return Occurrences(tokens, np.zeros((0, len(slots)), np.int32))
    anchor = min(fixed, key=lambda position: tokens.counts[fixed[position]])
    starts = index.starts([fixed[anchor]]) - anchor  # where position 0 would be, were the segment long enough
    for position in sorted(range(min(fixed), max(fixed) + 1), key=lambda each: each not in fixed):
        words = tokens.ids.take(starts + position, mode="clip")
        starts = starts[words == fixed[position] if position in fixed else words != BOUNDARY]
    places = {position: starts + position for position in range(min(fixed), max(fixed) + 1)}
    for step, edge, end in ((-1, min(fixed), min(slots)), (1, max(fixed), max(slots))):
        for position in range(edge + step, end + step, step):  # outwards, until the segment ends
            inside = (places[position - step] != BLANK) & (tokens.ids.take(starts + position, mode="clip") != BOUNDARY)
            places[position] = np.where(inside, starts + position, BLANK)
    return Occurrences(tokens, np.stack([places[position] for position in slots], axis=1))


def commonest(counts: np.ndarray, most: int) -> list[int]:
    """The ids with the highest counts, leaving out the blank."""
    seen = np.flatnonzero(counts[1:]) + 1
    return seen[np.argsort(-counts[seen], kind="stable")[:most]].tolist()
