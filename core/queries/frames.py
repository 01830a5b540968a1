"""Frames with an open slot, such as "on the * of", that several expressions share."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core import stages
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.runtime.arrays import equal_rows, first_of_each
from phraseweave.core.runtime.stage import Stage
from phraseweave.core.search.syntax import as_typed

_MOST_FRAMES = 50


@dataclass(frozen=True)
class Frame:
    query: str
    fillers: int
    examples: list[str]


def shared_frames(expressions: Expressions) -> list[Frame]:
    """The frames with an inner slot that several expressions share, by their number of fillers."""
    tokens, words = expressions.tokens, expressions.words()
    found = []
    for length in range(3, words.shape[1] + 1):
        rows = np.flatnonzero(expressions.length == length)
        for slot in range(1, length - 1) if len(rows) else ():
            fixed = np.delete(words[rows, :length], slot, axis=1)
            group = equal_rows(fixed)
            sizes = np.bincount(group)
            order = np.lexsort((*fixed[first_of_each(group)].T[::-1], -sizes))
            found += [(rows[group == each], slot) for each in order[:_MOST_FRAMES] if sizes[each] > 1]
    frames = []
    for rows, slot in sorted(found, key=lambda each: -len(each[0]))[:_MOST_FRAMES]:
        shown = [as_typed(tokens.shown[word], bool(tokens.lemmas)) for word in words[rows[0]] if word]
        shown[slot] = "*"
        examples = [tokens.shown[word] for word in words[rows[:5], slot]]
        frames.append(Frame(" ".join(shown), len(rows), examples))
    return frames


SHARED_FRAMES = Stage(shared_frames, expressions=stages.FILTERED)
