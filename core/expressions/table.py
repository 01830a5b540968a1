"""A table of expressions, as columns. An expression is known by its words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.counting.occurrences import Finder, Occurrences, OccurrenceSets
from phraseweave.core.runtime.threads import parallel_map, slices

_AT_ONCE = 40_000  # rows


@dataclass(frozen=True, kw_only=True)
class Expressions:
    finder: Finder  # knows where each occurs
    spelled: np.ndarray  # a row each: its words in their commonest spelling, filled up with boundaries
    length: np.ndarray
    alphabetical: np.ndarray  # numbers that sort as the words do
    example: np.ndarray  # where an occurrence with that spelling starts
    frequency: np.ndarray
    documents: np.ndarray
    dispersion: np.ndarray
    glue: np.ndarray
    down: np.ndarray  # the glue of its best competitors, as in Candidates
    up: np.ndarray
    local_maximum: np.ndarray
    kind: np.ndarray  # a place in KINDS
    classes: np.ndarray  # a row each: its commonest word classes, as codes of UPOS filled up with 0
    points: np.ndarray  # of the score, a column for each signal
    signals: Sequence[str]

    def __len__(self) -> int:
        return len(self.length)

    @property
    def tokens(self) -> Tokens:
        return self.finder.tokens

    def take(self, rows: Any) -> "Expressions":
        columns = {each.name: getattr(self, each.name) for each in fields(self)}
        arrays = {name: each for name, each in columns.items() if isinstance(each, np.ndarray)}
        numbers = np.arange(len(self))[rows]  # for `take`, which is several times quicker on a matrix than indexing
        return replace(self, **{name: each.take(numbers, axis=0) for name, each in arrays.items()})

    @cached_property
    def score(self) -> np.ndarray:
        return self.points.sum(axis=1, dtype=float).round(4)

    def points_of(self, row: int) -> dict[str, float]:
        """By signal. Adding 0 takes the sign off a zero."""
        return dict(zip(self.signals, (self.points[row] + 0).tolist(), strict=True))

    @cached_property
    def texts(self) -> pa.Array:
        parts = slices(len(self), 1 + len(self) // _AT_ONCE)
        return pa.concat_arrays(parallel_map(lambda rows: self.finder.texts(self.spelled[rows]), parts))

    def words(self) -> np.ndarray:
        """The ids of each, as many columns as the longest needs."""
        return self.tokens.ids_of(self.spelled[:, : self.length.max(initial=2)])

    def occurrences(self, row: int) -> Occurrences:
        return self.finder.occurrences(self.take([row]).words()[0, : self.length[row]].tolist())

    def occurrence_sets(self) -> OccurrenceSets:
        return self.finder.find_all(self.words())

    def rows_of_length(self, length: int) -> np.ndarray:
        """In alphabetical order."""
        rows = np.flatnonzero(self.length == length)
        return rows[np.argsort(self.alphabetical[rows])]

    def rows_of(self, phrases: Iterable[str]) -> np.ndarray:
        """The row of each typed or saved phrase, or -1."""
        return self.rows_of_ids([self.finder.encode(phrase) for phrase in phrases])

    def rows_of_ids(self, phrases: Sequence[Sequence[int]]) -> np.ndarray:
        words = np.zeros((len(phrases), self.spelled.shape[1]), np.int32)
        for row, ids in enumerate(phrases):
            if len(ids) <= words.shape[1]:
                words[row, : len(ids)] = ids
        return self.rows_with(words)

    def rows_with(self, words: np.ndarray) -> np.ndarray:
        """The row that has each row of ids, or -1. `words` is no wider than the longest expression allowed."""
        if not len(self) or not len(words):
            return np.full(len(words), -1)
        order, keys = self._sorted
        wanted = _sortable(words).astype(keys.dtype)
        places = np.searchsorted(keys, wanted) % len(self)
        return np.where(keys[places] == wanted, order[places], -1)

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self.alphabetical).astype(np.int32)
        return order, _sortable(self.tokens.ids_of(self.spelled[order]))


def _sortable(words: np.ndarray) -> np.ndarray:
    """Each row of ids as one string of bytes, which sort as the rows do."""
    return np.ascontiguousarray(words, ">i4").view(f"S{4 * words.shape[1]}")[:, 0]


def count_lengths(expressions: Expressions) -> dict[int, int]:
    """How many expressions there are of each length that has any."""
    return {length: int(count) for length, count in enumerate(np.bincount(expressions.length)) if count}


def finder_of(expressions: Expressions) -> Finder:
    return expressions.finder
