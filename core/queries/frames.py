"""Phrases with an open slot, such as "on the * of"."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core import stages
from phraseweave.core.counting.index import Index
from phraseweave.core.counting.occurrences import BLANK, Occurrences
from phraseweave.core.counting.windows import find_windows
from phraseweave.core.errors import PhraseError
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.runtime.arrays import equal_rows, first_of_each
from phraseweave.core.runtime.stage import Stage
from phraseweave.core.settings import LONGEST

SLOT = "*"
_MOST_FRAMES = 200


@dataclass(frozen=True)
class Filled:
    """A frame's fillings, commonest first."""

    occurrences: Occurrences  # of the whole frame
    words: np.ndarray  # a row a filling, a column an open slot
    counts: np.ndarray
    filling_of: np.ndarray  # by occurrence

    def text(self, filling: int) -> str:
        return " … ".join(self.occurrences.tokens.shown[word] for word in self.words[filling])

    def share(self, filling: int) -> float:
        return self.counts[filling] / len(self.occurrences)

    def occurrences_of(self, filling: int | None) -> Occurrences:
        return self.occurrences if filling is None else self.occurrences.take(self.filling_of == filling)


@dataclass(frozen=True)
class Frame:
    text: str
    fillers: int
    frequency: int
    examples: list[str]


def fill_frame(index: Index, frame: str) -> Filled:
    words: list[int | None] = []
    for part in frame.split(SLOT):
        words += [*index.encode(part), None]
    words.pop()
    slots = [position for position, word in enumerate(words) if word is None]
    fixed = {position: word for position, word in enumerate(words) if word is not None}
    if not slots or not fixed or len(words) > LONGEST:
        raise PhraseError(f"Type up to {LONGEST} words, with {SLOT} for each open slot, as in: on the {SLOT} of")
    windows = find_windows(index, fixed, range(len(words)))
    complete = windows.take((windows.positions != BLANK).all(axis=1))
    if not len(complete):
        raise PhraseError(
            f"“{frame.strip()}” does not occur in this corpus without punctuation between its words. "
            "Check its spelling and capitals."
        )
    return count_fillings(complete, slots)


def count_fillings(found: Occurrences, slots: list[int]) -> Filled:
    """Equally common ones stand in alphabetical order."""
    words = found.only(slots).words()
    group = equal_rows(words)
    distinct, counts = words[first_of_each(group)], np.bincount(group)
    order = np.lexsort((*distinct.T[::-1], -counts))
    return Filled(found, distinct[order], counts[order], np.argsort(order)[group])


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
        shown = [tokens.shown[word] for word in words[rows[0]] if word]
        shown[slot] = SLOT
        examples = [tokens.shown[word] for word in words[rows[:5], slot]]
        frames.append(Frame(tokens.join(shown), len(rows), int(expressions.frequency[rows].sum()), examples))
    return frames


SHARED_FRAMES = Stage(shared_frames, expressions=stages.EXPRESSIONS)
