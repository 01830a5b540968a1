"""A corpus as numbers: an id a token, with 0 between segments."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, groupby

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.lib.stride_tricks import sliding_window_view

from phraseweave.core.corpus.gaps import TSHEG
from phraseweave.core.corpus.languages import case_folder, language
from phraseweave.core.corpus.scanner import Mode
from phraseweave.core.corpus.spelling import counted
from phraseweave.core.corpus.words import UNSPACED, words_in
from phraseweave.core.settings import LONGEST

BOUNDARY = 0
PADDING = LONGEST + 2  # boundaries after the last token, so that kernels may read ahead freely
UNKNOWN = -1
STRIDE_BITS = 8


@dataclass(frozen=True)
class Tokens:
    ids: np.ndarray  # by position: the word that is counted
    spelled: np.ndarray  # by position: its spelling; the same array unless case is folded
    starts: np.ndarray  # by position: its bytes in the corpus's text
    ends: np.ndarray
    tags: np.ndarray  # by position: the corpus's own, or else its classes; empty if there are none
    classes: np.ndarray  # by position: a code of grammar's UPOS; empty if they are not known
    words: list[str]  # by id, in order, so that ids sort as words do
    spellings: list[str]
    tag_names: list[str]
    spelling_ids: np.ndarray  # by spelling: its word's id
    spelling_counts: np.ndarray
    document_starts: np.ndarray  # by document: its first position
    document_sizes: np.ndarray
    segments: int
    language: str
    mode: Mode  # of the scanner
    folded: bool
    lemmas: dict[str, list[list[int]]]  # where they are counted: each form's ids, its commonest reading first
    # Empty for running text. Otherwise the segments are words that grammar links, and these their positions in the
    # text. The counts of words and the sizes of documents are still the text's.
    origins: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int32))

    @property
    def size(self) -> int:
        return int(self.document_sizes.sum())

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.spelling_ids, self.spelling_counts).astype(np.int64)

    @property
    def fold(self) -> Callable[[str], str]:
        """Takes away a word's case, as its language does."""
        return case_folder(self.language)

    @cached_property
    def caseless(self) -> list[str]:
        """By id: the word with its case folded."""
        return self.words if self.folded else list(map(self.fold, self.words))

    @cached_property
    def importance(self) -> np.ndarray:
        """By spelling: its share of all the word's case variants."""
        family = pa.array(self.caseless).dictionary_encode().indices.to_numpy()[self.spelling_ids]
        return self.spelling_counts / np.maximum(np.bincount(family, self.spelling_counts)[family], 1)

    @cached_property
    def shown(self) -> list[str]:
        """By id: the word's commonest spelling."""
        order = np.lexsort((-self.spelling_counts, self.spelling_ids))
        firsts = order[np.searchsorted(self.spelling_ids[order], np.arange(len(self.words)))]
        return [self.spellings[spelling] for spelling in firsts.tolist()]

    @cached_property
    def spelling_array(self) -> pa.Array:
        return pa.array(self.spellings, pa.string())

    @cached_property
    def _pieces(self) -> pa.Array:
        """Every spelling as it ends a phrase, and then as it stands before another word."""
        return pa.array(self.spellings + [each + self.gap_after(each) for each in self.spellings], pa.large_string())

    def gap_after(self, word: str) -> str:
        if self.mode == "whitespace":
            return " "
        if "\u0f40" <= word[-1:] <= "\u0fbc":
            return TSHEG
        joined = word.endswith(("'", "’")) and counted(word)[:-1].lower() in language(self.language).elisions
        return "" if joined or self.mode == "character" or (self.mode == "unspaced" and UNSPACED.match(word)) else " "

    def join(self, words: Sequence[str]) -> str:
        return "".join(word + self.gap_after(word) for word in words).rstrip(f" {TSHEG}")

    def spelled_at(self, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """The spellings of the n-gram at each start, a row each, filled up with boundaries."""
        width = int(lengths.max(initial=2))
        return sliding_window_view(self.spelled, width)[starts] * (np.arange(width) < lengths[:, None])

    def ids_of(self, spelled: np.ndarray) -> np.ndarray:
        return self.spelling_ids[spelled] if self.folded else spelled

    def text_of(self, ids: Sequence[int] | np.ndarray) -> str:
        return self.join([self.shown[each] for each in ids])

    def texts(self, spelled: np.ndarray) -> pa.Array:
        """A phrase for each row of spellings."""
        is_word = spelled != BOUNDARY
        offsets, pieces = np.r_[0, np.cumsum(is_word.sum(axis=1))], spelled[is_word] + len(self.spellings)
        pieces[offsets[1:] - 1] -= len(self.spellings)
        phrases = pa.LargeListArray.from_arrays(offsets, self._pieces.take(pieces))
        return pc.binary_join(phrases, pa.scalar("", pa.large_string()))

    def normal(self, word: str) -> str:
        """The spelling under which it is counted."""
        word = word if self.mode == "whitespace" else counted(word)
        return self.fold(word) if self.folded else word

    def id_of(self, word: str) -> int:
        word = self.normal(word)
        place = bisect_left(self.words, word, lo=1)
        return place if self.words[place : place + 1] == [word] else UNKNOWN

    def readings(self, word: str) -> list[list[int]]:
        """The ids that a typed word may stand for: its own, and then its lemmas'. A contraction has two."""
        own = [[found]] if (found := self.id_of(word)) != UNKNOWN else []
        return own + [ids for ids in self.lemmas.get(self.normal(word), []) if ids not in own]

    def best_id(self, word: str) -> int:
        """For a typed word on its own."""
        return next((ids[0] for ids in self.readings(word) if len(ids) == 1), UNKNOWN)

    def split(self, phrase: str) -> list[str]:
        """Typed text, divided as the corpus was."""
        words, chunks = list[str](), phrase.split()[::-1]
        while chunks:
            # Annotated input may have words with spaces in them.
            longest = range(min(len(chunks), self._most_parts), 0, -1)
            size = next((n for n in longest if self.readings(" ".join(chunks[: -n - 1 : -1]))), 0)
            chunk = " ".join(chunks.pop() for _ in range(size or 1))
            if size or self.mode == "whitespace":
                words.append(chunk)
                continue
            for word in words_in(chunk, self.mode, language(self.language)):
                words.append(f"{word}." if f"{word}." in chunk and self.readings(f"{word}.") else word)
        return words

    @cached_property
    def _most_parts(self) -> int:
        return 1 + max((word.count(" ") for word in chain(self.words, self.lemmas) if " " in word), default=0)

    def opening(self, document: int, words: int = 80) -> list[list[str]]:
        """A document's first segments."""
        start = int(self.document_starts[document])
        size = min(words, int(self.document_sizes[document]))
        spelled = self.spelled[start : start + 2 * size]
        spelled = spelled[np.cumsum(spelled != BOUNDARY) <= size].tolist()
        return [[self.spellings[each] for each in run] for is_word, run in groupby(spelled, bool) if is_word]

    def document_of(self, positions: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.document_starts, positions, side="right") - 1

    @cached_property
    def documents_by_stride(self) -> np.ndarray:
        """Of the first of every 2 ** STRIDE_BITS positions. A kernel goes on from there, and need not search."""
        return self.document_of(np.arange(0, len(self.ids), 1 << STRIDE_BITS)).clip(0).astype(np.int32)

    def documents_by_position(self) -> np.ndarray:
        sizes = np.diff(np.r_[0, self.document_starts[1:], len(self.ids)])
        return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def position_at(self, offsets: np.ndarray) -> np.ndarray:
        """Of the last word that starts at or before each of these bytes of the text."""
        positions = np.searchsorted(self._rising_starts, offsets.astype(self.starts.dtype), side="right") - 1
        return np.maximum(positions - (self.ids[positions] == BOUNDARY), 0).clip(max=self.size + self.segments - 1)

    @cached_property
    def _rising_starts(self) -> np.ndarray:
        """A boundary has the start of the word before it."""
        return np.maximum.accumulate(self.starts)

    def among(self, words: Iterable[str]) -> np.ndarray:
        """By id: whether the word is one of these, whatever its case."""
        wanted = {self.fold(counted(word)) for word in words}
        return np.array([word in wanted for word in self.caseless], bool)
