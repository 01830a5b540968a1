"""Keyword-in-context lines, in the original text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.spelling import counted
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.counting.occurrences import Occurrences

Order = Literal["text", "left", "right"]
ORDERS: dict[Order, str] = {"text": "Text order", "left": "Left context", "right": "Right context"}
_CONTEXT = 80  # characters on either side
_CONTEXT_WORDS = 8
_PARAGRAPH = 3000  # bytes on either side, at most
_SENTENCE = 150
_SENTENCE_END = re.compile(r"(?<=[.!?;]) (?!\d)|(?<=[。！？])")
_BLANK_LINE, _LINE_BREAK = re.compile(r"\n[ \t]*\n"), re.compile("\n")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f]+")


@dataclass(frozen=True)
class Line:
    position: int
    left: str
    keyword: str
    right: str
    document: str


def arrange(found: Occurrences, *, order: Order = "text", near: str = "") -> Occurrences:
    """Sort occurrences by their nearest three words on one side. Keep those with all the words of
    `near`, or words that start so, within eight words."""
    tokens, found = found.tokens, found.in_text_order()
    wanted = tokens.split(near)
    if order == "text" and not wanted:
        return found
    sides = {"left": _neighbours(tokens, found.firsts, -1), "right": _neighbours(tokens, found.lasts, 1)}
    keep = np.ones(len(found), bool)
    for typed in wanted:
        start = counted(typed).casefold()
        matches = np.array([counted(word).startswith(start) for word in tokens.caseless], bool)
        matches[[ids[0] for ids in tokens.readings(typed)]] = True
        keep &= matches[sides["left"]].any(axis=0) | matches[sides["right"]].any(axis=0)
    if order == "text":
        return found.take(keep)
    used, keys = np.unique(sides[order][:3, keep], return_inverse=True)
    alphabetical = np.unique([tokens.caseless[each][:30] for each in used], return_inverse=True)[1]
    return found.take(keep).take(np.lexsort(alphabetical[keys][::-1]))


def _neighbours(tokens: Tokens, positions: np.ndarray, step: int) -> np.ndarray:
    """The next words in one direction, a row for each distance, across punctuation but not documents."""
    document = tokens.document_of(positions)
    low, high = tokens.document_starts[document], np.r_[tokens.document_starts[1:], len(tokens.ids)][document]
    rows = []
    for _ in range(_CONTEXT_WORDS):
        positions = positions + step
        positions = positions + step * (tokens.ids.take(positions, mode="clip") == BOUNDARY)
        rows.append(tokens.ids.take(positions, mode="clip") * ((low <= positions) & (positions < high)))
    return np.array(rows)


def lines(corpus: Corpus, found: Occurrences) -> list[Line]:
    """A hit's keyword runs from its first word to its last."""
    return [
        replace(line, left=line.left[-_CONTEXT:], right=line.right[:_CONTEXT].rstrip())
        for line in _lines(corpus, found, 4 * _CONTEXT, within_paragraph=False)
    ]


def paragraphs(corpus: Corpus, found: Occurrences, reach: int = _PARAGRAPH) -> list[Line]:
    return [
        replace(line, left=line.left.lstrip(), right=line.right.rstrip())
        for line in _lines(corpus, found, reach, within_paragraph=True)
    ]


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


def table(corpus: Corpus, found: Occurrences) -> pa.Table:
    rows = lines(corpus, found)
    return pa.table({name: [getattr(line, name) for line in rows] for name in ("left", "keyword", "right", "document")})


def _lines(corpus: Corpus, found: Occurrences, reach: int, *, within_paragraph: bool) -> Iterator[Line]:
    """With up to `reach` bytes on either side."""
    firsts, tokens = found.firsts, found.tokens
    columns = (firsts, tokens.starts[firsts], tokens.ends[found.lasts], found.documents())
    for position, start, end, document in zip(*(each.tolist() for each in columns), strict=True):
        low, high = corpus.offsets[document : document + 2].tolist()
        left, right = corpus.excerpt(max(low, start - reach), start), corpus.excerpt(end, min(high, end + reach))
        if within_paragraph:
            edge = _BLANK_LINE if corpus.wrapped[document] else _LINE_BREAK
            left, right = edge.split(left)[-1], edge.split(right)[0]
        left, keyword, right = (_UNPRINTABLE.sub(" ", part) for part in (left, corpus.excerpt(start, end), right))
        yield Line(position, left, keyword, right, corpus.names[document])


def distribution(found: Occurrences, bins: int = 100) -> tuple[np.ndarray, np.ndarray]:
    """Occurrences in each of `bins` equal stretches of the corpus, and the document where each starts."""
    tokens = found.tokens
    counts, edges = np.histogram(found.firsts, bins, (0, len(tokens.ids)))
    return counts, tokens.document_of(np.maximum(edges[:-1], tokens.document_starts[0]))
