"""What an expression's occurrences and their neighbours say of its kind. `kinds.py` draws the conclusions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.counting.habits import Habits
from phraseweave.core.counting.occurrences import OccurrenceSets
from phraseweave.core.grammar.spans import CUT, read_spans
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.runtime.arrays import equal_rows, first_of_each, places_of
from phraseweave.core.runtime.kernels import AHEAD, kernel, prefetch
from phraseweave.core.settings import LONGEST

BEFORE, AFTER = 0, 1  # the sides
SAMPLED = 12  # occurrences, of which the surroundings are read
_PASSAGE_REACH = 6  # tokens on each side

# For a content word and a function word. kinds.py has the key.
_LETTERS = {
    **{"NOUN": "Nn", "PROPN": "Pp", "ADJ": "Aa", "VERB": "Vv", "ADV": "Rr", "X": "Ff", "NUM": "MM", "INTJ": "JJ"},
    **{"ADP": "II", "AUX": "XX", "CCONJ": "CC", "SCONJ": "SS", "DET": "DD", "PRON": "OO", "PART": "TT"},
    **{"SYM": "KK", "PUNCT": "KK", "": "Ww"},
}
_LETTER_OF = np.array([list(_LETTERS[name].encode()) for name in UPOS], np.uint8)


@dataclass(frozen=True)
class Clues:
    """Arrays have a row for each set, whose words stand side by side."""

    sets: OccurrenceSets
    habits: Habits
    lexicon: Lexicon

    @property
    def tokens(self) -> Tokens:
        return self.sets.tokens

    def take(self, rows: Any) -> "Clues":
        taken = Clues(self.sets.take(rows), self.habits.take(rows), self.lexicon)
        if "readings" in vars(self):  # they are slow to work out
            vars(taken)["readings"] = self.readings[rows]
        return taken

    @cached_property
    def classes(self) -> np.ndarray:
        """The commonest sequence of them, filled up with 0."""
        return self._along(self._classes_at, self.habits.usually_tagged)

    def shaped(self, pattern: str) -> np.ndarray:
        """Whether the whole shape fits a regular expression."""
        shapes, shape_of = self._shapes
        return pc.match_substring_regex(shapes, f"^({pattern})$").to_numpy(zero_copy_only=False)[shape_of]

    @cached_property
    def readings(self) -> np.ndarray:
        """A column for each in `grammar/spans.py`: its mean probability over a sample of the occurrences."""
        if not len(self.tokens.classes):
            return np.zeros((len(self.sets), 4))
        rows, starts = self._sample
        is_phrase, chances = self.sets.length[rows] > 1, np.zeros((len(rows), 4), np.float32)
        chances[is_phrase] = read_spans("spans", self.tokens, starts[is_phrase], self.sets.length[rows[is_phrase]])
        return np.column_stack([self._mean(each) for each in chances.T])

    @cached_property
    def whole(self) -> np.ndarray:
        return 1 - self.readings[:, CUT]

    @cached_property
    def reading(self) -> np.ndarray:
        """The likeliest of the whole ones."""
        return 1 + self.readings[:, 1:].argmax(axis=1)

    @cached_property
    def alone(self) -> np.ndarray:
        """The share of a sample of the occurrences that fill a segment."""
        rows, starts = self._sample
        ids = self.tokens.ids
        return self._mean((ids[starts - 1] == BOUNDARY) & (ids[starts + self.sets.length[rows]] == BOUNDARY))

    @cached_property
    def before_link(self) -> np.ndarray:
        """The share of a sample of the occurrences that a linking preposition follows."""
        rows, starts = self._sample
        return self._mean(self._letters_at(starts + self.sets.length[rows]) == ord("L"))

    @cached_property
    def after_noun(self) -> np.ndarray:
        """The share of a sample of the occurrences that follow what may end a noun phrase."""
        return self._mean(np.isin(self._letters_at(self._sample[1] - 1), list(b"NPAFMK")))

    @cached_property
    def capitalised(self) -> np.ndarray:
        """Whether every content word usually is."""
        is_small = self.lexicon.starts_small & ~self.lexicon.is_function[self.tokens.spelling_ids]
        return self.lexicon.starts_capital[self.spelled[:, 0]] & ~is_small[self.spelled].any(axis=1)

    @cached_property
    def in_capitals(self) -> np.ndarray:
        """Throughout, as a heading is."""
        return ~self.lexicon.has_small[self.spelled].any(axis=1)

    @cached_property
    def passage(self) -> np.ndarray:
        """How many tokens around it are the same in every occurrence. 0 for what is seen once."""
        sets = self.sets
        return _shared_context(self.tokens.ids, sets.starts, sets.first, sets.count, sets.length)

    def is_tied(self, side: int, letters: str) -> np.ndarray:
        """Whether nine in ten occurrences have the same word on this side, and it has one of these letters."""
        return (self._same(side) >= np.maximum(2, 0.9 * self.sets.count)) & self._is_beside(side, letters)

    def neighbour(self, side: int) -> np.ndarray:
        """A position of the commonest."""
        return (self.habits.usually_before, self.habits.usually_after)[side]

    @cached_property
    def is_free(self) -> np.ndarray:
        """Whether it recurs with varied neighbours. An article before it or after its preposition counts as varied,
        and so does "of" after it."""
        is_expected = self._is_beside(AFTER, "L") | (self._is_beside(AFTER, "D") & self.shaped("[IRL].*[IL]"))
        before, after = self._same(BEFORE) * ~self._is_beside(BEFORE, "D"), self._same(AFTER) * ~is_expected
        same, count = np.maximum(before, after), self.sets.count
        return (count >= 4) & (count - same >= 3) & (same <= 0.7 * count)

    def _same(self, side: int) -> np.ndarray:
        return (self.habits.same_before, self.habits.same_after)[side]

    def _is_beside(self, side: int, letters: str) -> np.ndarray:
        return np.isin(np.arange(128), list(letters.encode()))[self._neighbour_letters[side]]

    @cached_property
    def _neighbour_letters(self) -> list[np.ndarray]:
        return [self._letters_at(self.neighbour(side)) for side in (BEFORE, AFTER)]

    @cached_property
    def apart(self) -> np.ndarray:
        """The share of its commonest word's uses that lie outside it."""
        return 1 - self.sets.count / self._word_counts.max(axis=1)

    @cached_property
    def kept_to(self) -> np.ndarray:
        """The share of its rarest word's uses that lie inside it."""
        counts = self._word_counts
        return self.sets.count / counts.min(axis=1, where=counts > 0, initial=self.tokens.size)

    @cached_property
    def _word_counts(self) -> np.ndarray:
        return self.tokens.counts.astype(np.int32)[self.tokens.ids_of(self.spelled)]

    @cached_property
    def spelled(self) -> np.ndarray:
        return self.tokens.spelled_at(self.habits.example, self.sets.length)

    @cached_property
    def _shapes(self) -> tuple[pa.Array, np.ndarray]:
        letters = self._along(self._letters_at, self.habits.usually_tagged)
        shape_of = equal_rows(letters)
        return pa.array(letters[first_of_each(shape_of)].view(f"S{letters.shape[1]}")[:, 0], pa.binary()), shape_of

    def _classes_at(self, positions: np.ndarray) -> np.ndarray:
        classes = self.tokens.classes
        return classes[positions] if len(classes) else np.zeros(len(positions), np.uint8)

    def _letters_at(self, positions: np.ndarray) -> np.ndarray:
        ids, lexicon = self.tokens.ids[positions], self.lexicon
        letters = _LETTER_OF[self._classes_at(positions), lexicon.is_function[ids].view(np.uint8)]
        letters[(letters == ord("I")) & lexicon.is_link[ids]] = ord("L")
        letters[lexicon.is_code[ids] & np.isin(letters, list(b"NPFW"))] = ord("K")
        return letters

    def _along(self, value_at: Callable[[np.ndarray], np.ndarray], starts: np.ndarray) -> np.ndarray:
        """A column a word, filled up with 0."""
        values = np.zeros((len(starts), LONGEST), np.uint8)
        lengths = self.sets.length.astype(np.int32)
        values[np.arange(LONGEST) < lengths[:, None]] = value_at(places_of(starts, lengths)[0])
        return values

    @cached_property
    def _sample(self) -> tuple[np.ndarray, np.ndarray]:
        """The set and the start of each. They are evenly spaced in the pool, and so over the words that follow."""
        sizes = np.minimum(self.sets.count, SAMPLED)
        place, rows = places_of(np.zeros_like(sizes), sizes)
        return rows, self.sets.starts[
            self.sets.first[rows] + (2 * place.astype(np.int64) + 1) * self.sets.count[rows] // (2 * sizes[rows])
        ]

    def _mean(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self._sample[0], values, len(self.sets)) / np.minimum(self.sets.count, SAMPLED)


@kernel
def _shared_context(
    ids: np.ndarray, starts: np.ndarray, first: np.ndarray, count: np.ndarray, length: np.ndarray
) -> np.ndarray:
    """For each set, the words that stand alike before and after all its hits. `ids` has one for each position."""
    shared = np.zeros(len(first), np.uint8)
    for row in range(len(first)):
        soon = min(row + AHEAD, len(first) - 1)
        for position in starts[first[soon] :][: min(count[soon], 2)]:
            prefetch(ids, position)
        hits = starts[first[row] : first[row] + count[row]]
        for step, edge in ((-1, 0), (1, length[row] - 1)):
            for distance in range(1, _PASSAGE_REACH + 1 if len(hits) > 1 else 0):
                offset, hit = edge + step * distance, 1
                word = ids[max(hits[0] + offset, 0)]
                while hit < len(hits) and ids[max(hits[hit] + offset, 0)] == word:
                    hit += 1
                if hit < len(hits):
                    break
                shared[row] += word != BOUNDARY
    return shared
