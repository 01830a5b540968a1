"""Paragraphs that stand more than once in a corpus, as notices and legal formulas do."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.annotations import moved
from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.runtime.threads import parallel_map, slices

_NEWLINE, _HYPHEN = b"\n-"


@dataclass(frozen=True)
class Repeats:
    """The bytes of each paragraph that has stood before, in the order of the text."""

    starts: np.ndarray
    ends: np.ndarray

    def hold(self, offsets: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.starts, offsets, side="right") > np.searchsorted(self.ends, offsets, side="right")

    def before(self, offsets: np.ndarray) -> np.ndarray:
        """Their bytes before each of these, which lies in none."""
        return np.r_[0, np.cumsum(self.ends - self.starts)][np.searchsorted(self.ends, offsets, side="right")]


def find_repeats(corpus: Corpus) -> Repeats:
    """A paragraph ends at a blank line or, where lines are not wrapped, with its line. White space does not count."""
    text = corpus.text
    breaks = np.flatnonzero(text == _NEWLINE)
    is_blank = np.array(pc.ascii_is_space(_pieces(text, np.r_[0, breaks + 1])))
    runs_on = corpus.wrapped[corpus.document_at(breaks)] | (text[breaks - 1] == _HYPHEN)
    ends = breaks[~runs_on | is_blank | np.r_[is_blank[1:], True]]
    starts = np.r_[0, ends[:-1] + 1]
    paragraphs = _pieces(text, np.r_[starts, len(text)])
    plain = parallel_map(lambda part: _single_spaced(paragraphs[part]), slices(len(paragraphs), 64))
    codes = pa.chunked_array(plain).dictionary_encode().combine_chunks().indices.to_numpy()
    is_repeat = (codes <= np.r_[-1, np.maximum.accumulate(codes)[:-1]]) & (ends > starts)
    return Repeats(starts[is_repeat], ends[is_repeat])


def _single_spaced(paragraphs: pa.Array) -> pa.Array:
    for mark in "\n\t":
        paragraphs = pc.replace_substring(paragraphs, mark, " ")
    return pc.replace_substring_regex(pc.ascii_trim_whitespace(paragraphs), "  +", " ")


def _pieces(text: np.ndarray, cuts: np.ndarray) -> pa.Array:
    return pa.Array.from_buffers(pa.large_string(), len(cuts) - 1, [None, pa.py_buffer(cuts), pa.py_buffer(text)])


def without_repeats(corpus: Corpus) -> Corpus:
    """Their line breaks stay, so that no two others run together."""
    repeats = find_repeats(corpus)
    lengths = np.diff(np.r_[0, np.c_[repeats.starts, repeats.ends].ravel(), len(corpus.text)])
    text = corpus.text[np.repeat(np.arange(len(lengths)) % 2 == 0, lengths)]
    annotations = corpus.annotations.filter(~repeats.hold(corpus.annotations["start"].to_numpy()))
    annotations = moved(annotations, -repeats.before(annotations["start"].to_numpy()))
    return replace(
        corpus, text=frozen(text), offsets=corpus.offsets - repeats.before(corpus.offsets), annotations=annotations
    )


def repeated_share(corpus: Corpus, forms: Tokens) -> float:
    """Of the words."""
    repeats, starts = find_repeats(corpus), forms.starts[forms.ids != BOUNDARY]
    firsts, lasts = (np.searchsorted(starts, each.astype(starts.dtype)) for each in (repeats.starts, repeats.ends))
    return float((lasts - firsts).sum() / len(starts))
