"""Each term's best example: a whole sentence of a good length, and one that defines it if any does."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.languages import defining_cues
from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.counting.index import Index
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.expressions.acronyms import Definition
from phraseweave.core.expressions.families import Families
from phraseweave.core.grammar.tagsets import are_among
from phraseweave.core.runtime.arrays import places_of, text_pieces
from phraseweave.core.runtime.stage import Stage

_STOP = r"""[.!?]["'”’»)\]]*\s|[。！？।؟]"""
_MARKS_AFTER = r"^[^\s\pL\pN]*"
_MOST_WORDS = 120  # a longer sentence is cut at the ends of its segments
_SURE, _LIKELY = 8, 2.5  # what a cue of either kind adds to a sentence's merit


@dataclass(frozen=True)
class Sentences:
    starts: np.ndarray  # by sentence: in bytes, with its opening and closing marks
    ends: np.ndarray
    merit: np.ndarray  # as an example
    number: np.ndarray  # by position: its sentence
    defines_before: np.ndarray  # by position: how surely a term that starts here is being defined
    defines_after: np.ndarray  # or one that ends here


@dataclass(frozen=True)
class Examples:
    found: Occurrences
    sentences: pa.Array


def _sentences(corpus: Corpus, index: Index, lexicon: Lexicon, definitions: list[Definition]) -> Sentences:
    tokens = index.tokens
    boundaries = np.flatnonzero(tokens.ids == BOUNDARY)[: tokens.segments + 1]
    lows, highs = tokens.ends[boundaries - 1].astype(np.int64), tokens.starts[boundaries + 1].astype(np.int64)
    highs[-1] = len(corpus.text)
    gaps = text_pieces(corpus.text, lows, np.maximum(lows, highs)).dictionary_encode()

    def has(pattern: str) -> np.ndarray:
        return np.array(pc.match_substring_regex(gaps.dictionary, pattern))[gaps.indices.to_numpy()]

    def size(pattern: str) -> np.ndarray:
        rest = pc.replace_substring_regex(gaps.dictionary, pattern, "", max_replacements=1)
        return np.array(pc.subtract(pc.binary_length(gaps.dictionary), pc.binary_length(rest)))[gaps.indices.to_numpy()]

    is_wrapped = corpus.wrapped[corpus.document_at(lows).clip(max=len(corpus.names) - 1)]
    goes_on = lexicon.starts_small[tokens.spelled[boundaries + 1]]
    ends_sentence = (has(_STOP) & ~goes_on) | has(r"\n\s*\n") | (has(r"\n") & ~is_wrapped)
    ends_sentence[[0, -1]] = True
    since = boundaries - np.maximum.accumulate(boundaries * ends_sentence)
    ends_sentence[1:] |= np.diff(since // _MOST_WORDS) > 0
    cuts = np.flatnonzero(ends_sentence)
    firsts, words = boundaries[cuts[:-1]], np.diff(boundaries[cuts]) - np.diff(cuts)

    def share(flags: np.ndarray) -> np.ndarray:
        return np.add.reduceat(flags, firsts, dtype=np.float32) / np.maximum(words, 1)

    merit = 2.0 * has(_STOP)[cuts[1:]] + ~goes_on[cuts[:-1]] - 1.5 * np.abs(np.log(np.maximum(words, 1) / 20))
    merit -= 6 * share(lexicon.is_code[tokens.ids]) + 3 * share(
        (lexicon.starts_capital & ~lexicon.has_small)[tokens.spelled]
    )
    if len(tokens.classes):
        merit += 2 * (share(are_among(tokens.classes, "VERB", "AUX")) > 0)
    before, after = _defining(index, definitions)
    quoted = boundaries[has(r"""^["”’'»]\s*:""")] - 1  # as in lists of definitions
    after[quoted] = _SURE
    opens_item = has(r"""\n\s*["“‘«]\s*$|[.)]\s+["“‘«]\s*$""")  # as in: 14. "Group", a set of…
    after[boundaries[1:][opens_item[:-1] & has(r"""^\s*["”’»],""")[1:]] - 1] = _LIKELY
    return Sentences(
        starts=(highs - size(r"""["“‘'«(¿¡]+$"""))[cuts[:-1]],
        ends=(lows + size(_MARKS_AFTER))[cuts[1:]],
        merit=merit.astype(np.float32),
        number=np.repeat(np.arange(len(firsts), dtype=np.int32), np.diff(firsts, append=len(tokens.ids))),
        defines_before=before,
        defines_after=after,
    )


def _defining(index: Index, definitions: list[Definition]) -> np.ndarray:
    """A row for what stands before a term, and one for what stands after it. Punctuation may come between."""
    ids, strength = index.tokens.ids, np.zeros((2, len(index.tokens.ids)), np.float16)
    strength[1, [each.start + each.length - 1 for each in definitions]] = _LIKELY
    for cue, is_after, is_sure in defining_cues(index.tokens.language):
        for words in {tuple(index.encode(each)) for each in (cue, cue.capitalize())}:
            places, step = (index.starts(words) - 1, -1) if is_after else (index.starts(words) + len(words), 1)
            places = places + step * (ids[places] == BOUNDARY) if is_sure else places
            strength[int(is_after), places] = _SURE if is_sure else _LIKELY
    return strength


_SENTENCES = Stage(
    _sentences, corpus=stages.CORPUS, index=stages.INDEX, lexicon=stages.LEXICON, definitions=stages.DEFINITIONS
)


def best_examples(analysis: Analysis, families: Families, rows: np.ndarray) -> Examples:
    """For each of these families. Of equally good ones, the first."""
    sentences, tokens = analysis.get(_SENTENCES), families.tokens
    hits, runs = places_of(families.first[rows], families.count[rows])
    starts = families.starts[hits]
    lasts = starts + families.lengths[hits] - 1
    # In "hazardous waste means", waste is not what is defined.
    is_break = analysis.get(stages.LEXICON).is_break
    cue = np.maximum(
        sentences.defines_before[starts] * is_break[tokens.ids[lasts + 1]],
        sentences.defines_after[lasts] * _opens(families, starts, is_break),
    )
    is_shortened = families.lengths[hits] < families.lengths[families.cited[rows]][runs]  # as an acronym is
    merit = sentences.merit[sentences.number[starts]] + cue - 3 * is_shortened
    firsts = np.cumsum(families.count[rows]) - families.count[rows]
    best = np.flatnonzero(merit == np.maximum.reduceat(merit, firsts)[runs]) if len(rows) else firsts
    best = best[np.searchsorted(best, firsts)]
    distinct, places = np.unique(sentences.number[starts[best]], return_inverse=True)
    texts = text_pieces(analysis.get(stages.CORPUS).text, sentences.starts[distinct], sentences.ends[distinct])
    return Examples(
        families.hits(hits[best]), pc.replace_substring_regex(texts, r"[\x00-\x20]{2,}|[\x00-\x1f]", " ").take(places)
    )


def _opens(families: Families, starts: np.ndarray, is_break: np.ndarray) -> np.ndarray:
    """Whether a term stands first in its segment, or after one small word such as an article."""
    ids = families.tokens.ids
    return is_break[ids[starts - 1]] & ((ids[starts - 1] == BOUNDARY) | (ids[starts - 2] == BOUNDARY))
