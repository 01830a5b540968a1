"""Whatever is found in a corpus is a set of occurrences: for each hit, the positions of its words.

They need not be neighbours, nor the same words in every hit. So a phrase, a frame with open slots and a split
verb all give one, and a concordance or a count of fillers is written once for them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.runtime.arrays import frozen

BLANK = 0  # the position of a slot that a hit leaves empty. A boundary stands there.


@dataclass(frozen=True)
class Occurrences:
    tokens: Tokens
    positions: np.ndarray  # a row a hit, a column a slot, in text order within the row

    @classmethod
    def of_spans(cls, tokens: Tokens, starts: np.ndarray, length: int) -> "Occurrences":
        return cls(tokens, starts[:, None] + np.arange(length, dtype=starts.dtype))

    def __len__(self) -> int:
        return len(self.positions)

    def take(self, hits: Any) -> "Occurrences":
        return replace(self, positions=self.positions[hits])

    def only(self, slots: Sequence[int]) -> "Occurrences":
        return replace(self, positions=self.positions[:, list(slots)])

    @property
    def firsts(self) -> np.ndarray:
        """The position of each hit's first word."""
        return self.positions.min(axis=1, where=self.positions != BLANK, initial=len(self.tokens.ids))

    @property
    def lasts(self) -> np.ndarray:
        return self.positions.max(axis=1, initial=BLANK)

    def byte_spans(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each hit starts and ends in the corpus's text."""
        starts, is_filled = self.tokens.starts[self.positions].astype(np.int64), self.positions != BLANK
        ends = self.tokens.ends[self.positions].astype(np.int64)
        return starts.min(axis=1, where=is_filled, initial=2**32), ends.max(axis=1, initial=0)

    def words(self) -> np.ndarray:
        """The ids in each slot of each hit, with BOUNDARY for a blank."""
        return self.tokens.ids[self.positions]

    def fillers(self, slot: int) -> np.ndarray:
        """By id: how often it stands in this slot."""
        return np.bincount(self.tokens.ids[self.positions[:, slot]], minlength=len(self.tokens.words))

    def documents(self) -> np.ndarray:
        """Of each hit."""
        return self.tokens.document_of(self.firsts)


@dataclass(frozen=True, kw_only=True)
class OccurrenceSets:
    """Where the hits of many things start and end, for work on them all at once.

    Each set is a run of one pool. The runs of n-grams overlap, so their pool is the index itself.
    """

    tokens: Tokens
    starts: np.ndarray  # the pool: the position of each hit's first word
    gaps: np.ndarray  # by hit of the pool: how far it reaches beyond its set's length; empty if none does
    first: np.ndarray  # by set: where its run begins
    count: np.ndarray
    length: np.ndarray

    @classmethod
    def of(cls, tokens: Tokens, sets: Sequence[Occurrences]) -> "OccurrenceSets":
        counts = np.array([len(each) for each in sets], np.int32)
        starts = np.concatenate([each.firsts for each in sets], dtype=np.int32)
        gaps = np.concatenate([each.lasts for each in sets], dtype=np.int32) - starts
        return cls(
            tokens=tokens,
            starts=frozen(starts),
            gaps=gaps,
            first=np.cumsum(counts, dtype=np.int32) - counts,
            count=counts,
            length=np.ones(len(sets), np.uint8),
        )

    def __len__(self) -> int:
        return len(self.first)

    def take(self, rows: Any) -> "OccurrenceSets":
        return replace(self, first=self.first[rows], count=self.count[rows], length=self.length[rows])

    def distinct(self) -> tuple[np.ndarray, np.ndarray]:
        """One of each set that stands here several times, in the pool's order, and each set's place among those."""
        _, rows, places = np.unique(
            self.first.astype(np.int64) << 8 | self.length, return_index=True, return_inverse=True
        )
        return rows, places

    def count_from(self, position: int) -> np.ndarray:
        """For each set, how many of its hits start here or later."""
        return self.count_where(self.starts >= position)

    def count_where(self, flags: np.ndarray) -> np.ndarray:
        """For each set, how many of its hits are flagged in the pool."""
        before = np.r_[0, np.cumsum(flags)]
        return before[self.first + self.count] - before[self.first]

    def hits(self) -> tuple[np.ndarray, np.ndarray]:
        """The set and the start of every hit."""
        ends = np.cumsum(self.count)
        numbers = np.arange(self.count.sum())
        rows = np.searchsorted(ends, numbers, side="right")
        return rows, self.starts[self.first[rows] + ends[rows] - 1 - numbers]


def runs_of_words(tokens: Tokens, starts: np.ndarray, lengths: np.ndarray) -> Occurrences:
    """Without gaps, each of its own length."""
    slots = np.arange(lengths.max(initial=1), dtype=np.int32)
    return Occurrences(tokens, np.where(slots < lengths[:, None], starts[:, None] + slots, BLANK))


class Finder(Protocol):
    """Finds expressions by their words. The index is the one for words that stand side by side."""

    @property
    def tokens(self) -> Tokens: ...

    def encode(self, phrase: str) -> list[int]: ...

    def texts(self, spelled: np.ndarray) -> pa.Array: ...

    def occurrences(self, phrase: Sequence[int]) -> Occurrences: ...

    def find_all(self, phrases: np.ndarray) -> OccurrenceSets: ...
