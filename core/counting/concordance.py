"""Keyword-in-context lines, in the original text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import regex

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.scanner import UNSPACED_SCRIPTS
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.runtime import progress

_CONTEXT = 100  # characters on either side, at most
_PARAGRAPH = 3000  # bytes on either side, at most
_SENTENCE = 150
_SENTENCE_END = re.compile(r"(?<=[.!?;]) (?!\d)|(?<=[。！？])")
_BLANK_LINE, _LINE_BREAK = re.compile(r"\n[ \t]*\n"), re.compile("\n")
_CONTROLS = dict.fromkeys(range(32), " ")
_BETWEEN_WORDS = regex.compile(f"[ {UNSPACED_SCRIPTS}]")
Piece = tuple[str, int]  # some text, and the number of its mark, or 0


@dataclass(frozen=True)
class Line:
    start: int  # of the keyword, in the corpus's bytes
    end: int
    left: str
    keyword: str  # from the hit's first word to its last
    right: str
    document: str


def lines(corpus: Corpus, found: Occurrences) -> list[Line]:
    return list(_lines(corpus, found, 4 * _CONTEXT + 8, _CONTEXT, within_paragraph=False))


def paragraphs(corpus: Corpus, found: Occurrences, reach: int = _PARAGRAPH) -> list[Line]:
    return list(_lines(corpus, found, reach, reach, within_paragraph=True))


def sentences(corpus: Corpus, found: Occurrences) -> list[Line]:
    """Roughly: from one full stop or semicolon to the next, cut at a word if that is far."""
    return list(map(_sentence, paragraphs(corpus, found, 4 * _SENTENCE)))


def _sentence(line: Line) -> Line:
    left, right = _SENTENCE_END.split(line.left)[-1], _SENTENCE_END.split(line.right)[0]
    if len(left) > _SENTENCE:
        left = "… " + left[-_SENTENCE:].split(" ", 1)[-1]
    if len(right) > _SENTENCE:
        right = right[:_SENTENCE].rsplit(" ", 1)[0] + " …"
    return replace(line, left=left, right=right)


def marked(corpus: Corpus, line: Line, spans: Sequence[tuple[int, int]]) -> tuple[list[Piece], list[Piece]]:
    """Its left and right context, in pieces. The words at these bytes get marks numbered from 1."""
    places: tuple[list[tuple[int, int, int]], ...] = ([], [])
    for mark, (start, end) in enumerate(spans, 1):
        if start < end <= line.start:
            at = len(line.left) - len(_tidy(corpus.excerpt(start, line.start)))
            places[0].append((at, len(_tidy(corpus.excerpt(start, end))), mark))
        elif line.end <= start < end:
            at = len(_tidy(corpus.excerpt(line.end, start)))
            places[1].append((at, len(_tidy(corpus.excerpt(start, end))), mark))
    return _pieces(line.left, places[0]), _pieces(line.right, places[1])


def _pieces(text: str, places: list[tuple[int, int, int]]) -> list[Piece]:
    pieces, done = [], 0
    for at, size, mark in sorted(places):
        if at >= done:
            pieces += [(text[done:at], 0), (text[at : at + size], mark)]
            done = at + size
    return [*pieces, (text[done:], 0)]


def table(corpus: Corpus, found: Occurrences) -> pa.Table:
    """With the fields of each line's document. One that is named as a column is gets "field" in front."""
    parts = {"left": "left", "match": "keyword", "right": "right"}
    batches = []
    for start in range(0, max(1, len(found)), 50_000):
        progress.report("Writing the lines", start / max(1, len(found)))
        rows = lines(corpus, found.take(slice(start, start + 50_000)))
        batches.append(
            pa.table(
                {name: pa.array([getattr(each, part) for each in rows], pa.string()) for name, part in parts.items()}
            )
        )
    texts, documents = pa.concat_tables(batches), found.documents()
    columns = {"document": pa.array(corpus.names).take(documents)} | {name: texts[name] for name in parts}
    for field in corpus.fields:
        name = f"field {field}" if field in columns else field
        columns[name] = pa.array(corpus.values_of(field), pa.string()).take(documents)
    return pa.table(columns)


def _lines(corpus: Corpus, found: Occurrences, reach: int, most: int, *, within_paragraph: bool) -> Iterator[Line]:
    """With up to `reach` bytes and `most` characters on either side, and no part of a word."""
    documents = found.documents()
    columns = (*found.byte_spans(), documents, corpus.offsets[documents], corpus.offsets[documents + 1])
    for start, end, document, low, high in zip(*(each.tolist() for each in columns), strict=True):
        left, right = corpus.excerpt(max(low, start - reach), start), corpus.excerpt(end, min(high, end + reach))
        is_cut = [start - reach > low, end + reach < high]
        if within_paragraph:
            edge = _BLANK_LINE if corpus.wrapped[document] else _LINE_BREAK
            (*before, left), (right, *after) = edge.split(left), edge.split(right)
            is_cut = [is_cut[0] and not before, is_cut[1] and not after]
        left, right = (
            _whole_words(_tidy(left)[::-1], most, is_cut[0])[::-1],
            _whole_words(_tidy(right), most, is_cut[1]),
        )
        yield Line(start, end, left, _tidy(corpus.excerpt(start, end)), right, corpus.names[document])


def _tidy(text: str) -> str:
    """With one space for any run of spaces or control characters."""
    return " ".join(f"|{text if text.isprintable() else text.translate(_CONTROLS)}|".split())[1:-1]


def _whole_words(text: str, most: int, is_cut: bool) -> str:
    """The start of a text that may itself end inside a word."""
    end = min(len(text) - is_cut, most)
    while 0 < end < len(text) and not _BETWEEN_WORDS.match(text, end):
        end -= 1
    return text[: max(end, 0)].rstrip()


def distribution(found: Occurrences) -> tuple[np.ndarray, np.ndarray]:
    """Occurrences in each of a hundred equal stretches of the corpus, and the document where each starts."""
    tokens = found.tokens
    counts, edges = np.histogram(found.firsts, 100, (0, len(tokens.ids)))
    return counts, tokens.document_of(np.maximum(edges[:-1], tokens.document_starts[0]))
