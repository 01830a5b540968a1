"""Raw text to words and segments.

The text is cut into words and the gaps between them, and both are dictionary-encoded. The rules then
run once for each distinct word or gap, and reach the millions of occurrences by array look-up.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import regex

from phraseweave.core.corpus import scanner
from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.gaps import CLOSING, LINE_BREAK, SPACE, Words, gap_kind
from phraseweave.core.corpus.languages import Language
from phraseweave.core.corpus.marks import attach_marks
from phraseweave.core.corpus.scanner import Mode
from phraseweave.core.corpus.spelling import mend_line_ends
from phraseweave.core.runtime.threads import parallel_map

_BLOCK = 1 << 21
_SAFE_CUT = re.compile(rb"\n\n|[a-z] (?=[a-z])")  # no rule looks across one of these
UNSPACED = regex.compile(f"[{scanner.UNSPACED_SCRIPTS}]")


class _Pieces(NamedTuple):
    """The words of some text, or its gaps."""

    strings: pa.Array
    codes: np.ndarray
    starts: np.ndarray


def split_words(corpus: Corpus, mode: Mode, language: Language) -> Words:
    words, gaps, gap_codes = _scan(corpus.text, mode, language)
    if mode == "standard" and _is_unspaced(words, gaps, gap_codes):
        return split_words(corpus, "unspaced", language)
    if mode == "whitespace":
        return replace(words, closes=np.array(["\n" in gap for gap in gaps], bool)[gap_codes])

    types = mend_line_ends(words.types, words.codes)
    words = replace(words, types=types)
    kinds = np.array([gap_kind(gap) for gap in gaps], np.uint8)[gap_codes]
    if mode == "character":  # an alphabet's characters combine only within a word
        spaced = np.array([not UNSPACED.match(each) for each in types], bool)[words.codes]
        kinds[spaced & np.array([bool(gap) for gap in gaps], bool)[gap_codes]] = CLOSING
    else:
        words = attach_marks(words, kinds, gaps, gap_codes, language)
    breaks = np.flatnonzero(kinds == LINE_BREAK)
    kinds[breaks[corpus.wrapped[corpus.document_at(words.starts[breaks])]]] = SPACE
    return replace(words, closes=kinds != SPACE)


def words_in(text: str, mode: Mode, language: Language) -> list[str]:
    """The words of a short text, such as a typed phrase."""
    words, _, _ = _scan(np.frombuffer(text.encode(errors="replace"), np.uint8), mode, language)
    return [words.types[code] for code in words.codes]


def _scan(text: np.ndarray, mode: Mode, language: Language) -> tuple[Words, list[str], np.ndarray]:
    """The words as written, the distinct gaps, and the gap after each word."""
    classes, elisions = scanner.character_classes(mode), scanner.packed(language.elisions)

    def scan_block(span: tuple[int, int]) -> tuple[_Pieces, _Pieces]:
        block = text[span[0] : span[1]]
        edges = np.empty(2 * len(block) + 1, np.int64)
        size = 2 * scanner.find_words(block, classes, elisions, edges)
        edges[size] = len(block)
        # Words and gaps alternate and leave no byte out, so they are an Arrow array as they stand.
        buffers = [None, pa.py_buffer(edges), pa.py_buffer(block)]
        encoded = pa.Array.from_buffers(pa.large_string(), size, buffers).dictionary_encode()

        def every_other(first: int) -> _Pieces:
            codes, used = encoded.indices.to_numpy()[first::2], np.zeros(len(encoded.dictionary), bool)
            used[codes] = True
            starts = pa.array(edges[first:size:2] + span[0]).cast(pa.uint32())
            recoded = pa.array(np.cumsum(used, dtype=np.int32) - 1).take(np.ascontiguousarray(codes))
            return _Pieces(encoded.dictionary.filter(used), recoded.to_numpy(), starts.to_numpy())

        return every_other(0), every_other(1)

    cuts = [0]
    while cut := _SAFE_CUT.search(text.data, cuts[-1] + _BLOCK):
        cuts.append(cut.end())
    blocks = parallel_map(scan_block, zip(cuts, [*cuts[1:], len(text)], strict=True), "Finding words")
    words, gaps = parallel_map(_join, zip(*blocks, strict=True))
    del blocks  # they were made in Arrow's memory, which, unlike a thread's heap, can be given back
    pa.default_memory_pool().release_unused()
    unclosed = Words(words.strings.to_pylist(), words.codes, words.starts, gaps.starts, np.zeros(0, bool), mode)
    return unclosed, gaps.strings.to_pylist(), gaps.codes


def _join(blocks: Sequence[_Pieces]) -> _Pieces:
    encoded = pa.concat_arrays([block.strings for block in blocks]).dictionary_encode()
    recodings = np.split(encoded.indices.to_numpy(), np.cumsum([len(block.strings) for block in blocks])[:-1])
    codes, done = np.empty(sum(len(block.codes) for block in blocks), np.int32), 0
    for recoding, block in zip(recodings, blocks, strict=True):
        codes[done : (done := done + len(block.codes))] = recoding.take(block.codes)
    return _Pieces(encoded.dictionary, codes, np.concatenate([block.starts for block in blocks]))


def _is_unspaced(words: Words, gaps: list[str], gap_codes: np.ndarray) -> bool:
    """Whether Chinese, Japanese or Thai stands here with too few spaces to mark its words."""
    characters = np.array([0 if word.isascii() else len(UNSPACED.findall(word)) for word in words.types], int)
    if not characters.any():
        return False
    runs = np.flatnonzero((characters > 0)[words.codes])
    spaces = np.array([" " in gap or "\u3000" in gap for gap in gaps], bool)[gap_codes[runs]].sum()
    # A few stray characters in a large corpus are noise, and not worth a second pass.
    total = characters[words.codes[runs]].sum()
    letter_spaced = 50 < total < 1.15 * len(runs)  # as justified PDFs come out
    return bool(total > len(words.codes) / 1000 and (total > 6 * spaces or letter_spaced))
