"""Families: the forms of one term, found and counted together.

Two forms are of one family if their stems spell the same when they are run together, so `Estados-Membros` meets
`Estado membro`. A key is a hash of that spelling, which is worked out word by word for millions of places at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.counting.index import Index
from phraseweave.core.counting.occurrences import Occurrences, OccurrenceSets, runs_of_words
from phraseweave.core.runtime.arrays import exact_keys


@dataclass(frozen=True, kw_only=True)
class Families:
    """A `Finder`. A phrase that is in no family is found as the index finds it."""

    index: Index
    # By id:
    hashes: np.ndarray  # of its stem
    scales: np.ndarray  # BASE to the power of the stem's length
    endings: np.ndarray  # see Stems
    # The keys, in order, and the family of each:
    keys: np.ndarray
    owners: np.ndarray
    # The pool of hits:
    starts: np.ndarray
    lengths: np.ndarray
    # By family. One that has been merged into another has a count of 0.
    first: np.ndarray  # where its run of the pool begins
    count: np.ndarray
    cited: np.ndarray  # a hit of the pool that has its citation form
    acronym: np.ndarray  # a spelling, or 0
    names: dict[str, int] = field(default_factory=dict)  # that users have given, each with its family

    @property
    def tokens(self) -> Tokens:
        return self.index.tokens

    def owners_of(self, words: np.ndarray) -> np.ndarray:
        """The family of each row of ids, or -1. A form that has been split off has a key of its own."""
        found = np.full(len(words), -1)
        for keys in (self.stem_keys(words), exact_keys(words)) if len(self.keys) else ():
            places = np.searchsorted(self.keys, keys) % len(self.keys)
            found = np.where(self.keys[places] == keys, self.owners[places], found)
        return np.where((words < BOUNDARY).any(axis=1), -1, found)

    def owner_of(self, ids: Sequence[int]) -> int:
        return int(self.owners_of(np.array([ids], np.int32))[0]) if len(ids) else -1

    def stem_keys(self, words: np.ndarray) -> np.ndarray:
        keys = np.zeros(len(words), np.uint64)
        for column in words.T:
            keys = keys * self.scales[column] + self.hashes[column]
        return keys

    def encode(self, phrase: str) -> list[int]:
        """Any form gives the ids of the citation form."""
        if phrase not in self._encoded:
            ids = self.index.encode(phrase)
            family = self.names.get(phrase, self.owner_of(ids))
            self._encoded[phrase] = (
                ids
                if family < 0
                else self.tokens.ids_of(self.citations([family]))[0, : self.lengths[self.cited[family]]].tolist()
            )
        return list(self._encoded[phrase])

    @cached_property
    def _encoded(self) -> dict[str, list[int]]:
        return {}

    def citations(self, families: Sequence[int] | np.ndarray) -> np.ndarray:
        """Their spellings, a row each."""
        return self.spelled(self.cited[families])

    def spelled(self, hits: np.ndarray) -> np.ndarray:
        return self.tokens.spelled_at(self.starts[hits], self.lengths[hits])

    def text_of(self, phrase: str) -> str:
        """What its family is called, if it has one."""
        family = self.owner_of(self.encode(phrase))
        return phrase if family < 0 else self.texts(self.citations([family]))[0].as_py()

    def texts(self, spelled: np.ndarray) -> pa.Array:
        texts = self.tokens.texts(spelled)
        if not self.names:
            return texts
        given = np.full(len(self.count) + 1, None)
        given[list(self.names.values())] = list(self.names)
        return pc.coalesce(pa.array(given[self.owners_of(self.tokens.ids_of(spelled))], texts.type), texts)

    def occurrences(self, phrase: Sequence[int]) -> Occurrences:
        if (family := self.owner_of(phrase)) < 0:
            return self.index.occurrences(phrase)
        return self.hits(slice(self.first[family], self.first[family] + self.count[family]))

    def hits(self, places: slice | np.ndarray) -> Occurrences:
        """Of the pool."""
        return runs_of_words(self.tokens, self.starts[places], self.lengths[places])

    def find_all(self, phrases: np.ndarray) -> OccurrenceSets:
        """Here a phrase that is in no family has no hits."""
        return self.sets(self.owners_of(phrases))

    def sets(self, families: np.ndarray) -> OccurrenceSets:
        first, count = (np.r_[each, 0].astype(np.int32)[families] for each in (self.first, self.count))
        length = np.ones(len(families), np.uint8)
        return OccurrenceSets(
            tokens=self.tokens, starts=self.starts, gaps=self._gaps, first=first, count=count, length=length
        )

    @cached_property
    def _gaps(self) -> np.ndarray:
        return self.lengths.astype(np.int32) - 1


def packed(starts: np.ndarray, lengths: np.ndarray | int) -> np.ndarray:
    """Each hit as one number, so that hits sort by their start. A length must be under 16."""
    return starts.astype(np.int64, copy=False) << 4 | lengths


def unpacked(hits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Their starts and lengths. Whatever has been put above a start's 32 bits is dropped."""
    return (hits >> 4).astype(np.int32), (hits & 15).astype(np.uint8)
