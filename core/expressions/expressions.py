"""A table of expressions, as columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from core.corpus.tokens import BOUNDARY, Tokens
from core.expressions.index import Index


@dataclass(frozen=True)
class Expressions:
    index: Index
    first: np.ndarray  # rank; with the length, it identifies the expression
    length: np.ndarray
    frequency: np.ndarray
    glue: np.ndarray
    down: np.ndarray
    up: np.ndarray
    local_maximum: np.ndarray
    position: np.ndarray  # an occurrence with its commonest spelling
    documents: np.ndarray
    dispersion: np.ndarray
    parts: np.ndarray  # of the score, a column for each name
    part_names: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.first)

    def take(self, rows: Any) -> "Expressions":
        columns = {each.name: getattr(self, each.name) for each in fields(self)}
        return Expressions(
            **{name: each[rows] if isinstance(each, np.ndarray) else each for name, each in columns.items()}
        )

    @cached_property
    def score(self) -> np.ndarray:
        return self.parts.sum(axis=1, dtype=float).round(4)

    @cached_property
    def texts(self) -> pa.Array:
        return self.index.tokens.texts(self.position, self.length)

    @cached_property
    def keys(self) -> np.ndarray:
        return key_of(self.first, self.length)

    def words(self) -> np.ndarray:
        return word_rows(self.index.tokens, self.position, self.length)

    def rows_of_length(self, length: int) -> np.ndarray:
        """In alphabetical order."""
        rows = np.flatnonzero(self.length == length)
        return rows[np.argsort(self.first[rows])]

    def rows_with(self, keys: np.ndarray) -> np.ndarray:
        """The row of each key, or -1."""
        if not len(self):
            return np.full(len(keys), -1)
        rows = self._by_key[np.searchsorted(self.keys, keys, sorter=self._by_key) % len(self)]
        return np.where(self.keys[rows] == keys, rows, -1)

    def rows_of(self, phrases: Iterable[str]) -> np.ndarray:
        """The row of each typed or saved phrase, or -1."""
        return self.rows_of_ids([self.index.encode(phrase) for phrase in phrases])

    def rows_of_ids(self, phrases: Sequence[Sequence[int]]) -> np.ndarray:
        first, length, count = locate(self.index, phrases)
        return np.where(count > 0, self.rows_with(key_of(first, length)), -1)

    @cached_property
    def _by_key(self) -> np.ndarray:
        return np.argsort(self.keys)


def key_of(first: np.ndarray, length: Any) -> np.ndarray:
    """A number for each n-gram of an index. Keys sort as the n-grams do."""
    return first.astype(np.int64) << 4 | length


def word_rows(tokens: Tokens, position: np.ndarray, length: np.ndarray) -> np.ndarray:
    """The ids of each n-gram, a row each, filled up with boundaries."""
    offsets = np.arange(length.max(initial=2), dtype=np.int32)
    return np.where(offsets < length[:, None], tokens.ids[position[:, None] + offsets], BOUNDARY)


def locate(index: Index, encoded: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """First rank, length and count of each phrase. One too long for the index counts 0."""
    rows, lengths = np.zeros((len(encoded), index.depth), np.int32), np.ones(len(encoded), np.int64)
    for row, ids in enumerate(encoded):
        if 0 < len(ids) <= index.depth and min(ids) > BOUNDARY:
            rows[row, : len(ids)], lengths[row] = ids, len(ids)
    first, count = index.find(rows, lengths)
    return first, lengths, count
