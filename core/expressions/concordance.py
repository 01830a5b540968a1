"""Keyword-in-context lines, in the original text."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from core.corpus.corpus import Corpus
from core.corpus.spelling import counted
from core.corpus.tokens import BOUNDARY, Tokens

ORDERS = {"text": "Text order", "left": "Left context", "right": "Right context"}
_CONTEXT = 80  # characters on either side
_CONTEXT_WORDS = 8
_PARAGRAPH = 3000  # bytes on either side, at most
_SENTENCE = 150
_SENTENCE_END = re.compile(r"(?<=[.!?;]) (?!\d)|(?<=[。！？])")
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f]+")


@dataclass(frozen=True)
class Line:
    position: int
    left: str
    keyword: str
    right: str
    document: str


def arrange(tokens: Tokens, positions: np.ndarray, length: int, *, order: str = "text", near: str = "") -> np.ndarray:
    """Sort occurrences by their nearest three words on one side. Keep those with all the words of
    `near`, or words that start so, within eight words."""
    positions = np.sort(positions)
    wanted = tokens.split(near)
    if order == "text" and not wanted:
        return positions
    sides = {
        "left": _neighbours(tokens, positions, -1),
        "right": _neighbours(tokens, positions + length - 1, 1),
    }
    keep = np.ones(len(positions), bool)
    for typed in wanted:
        start = counted(typed).casefold()
        matches = np.array([counted(word).startswith(start) for word in tokens.caseless], bool)
        matches[[ids[0] for ids in tokens.readings(typed)]] = True
        keep &= matches[sides["left"]].any(axis=0) | matches[sides["right"]].any(axis=0)
    if order == "text":
        return positions[keep]
    used, keys = np.unique(sides[order][:3, keep], return_inverse=True)
    alphabetical = np.unique([tokens.caseless[each][:30] for each in used], return_inverse=True)[1]
    return positions[keep][np.lexsort(alphabetical[keys][::-1])]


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


def lines(corpus: Corpus, tokens: Tokens, positions: np.ndarray, length: int) -> list[Line]:
    found = []
    for position, document in zip(positions.tolist(), tokens.document_of(positions).tolist(), strict=True):
        left, keyword, right = (
            _UNPRINTABLE.sub(" ", part) for part in _around(corpus, tokens, position, length, 4 * _CONTEXT)
        )
        found.append(Line(position, left[-_CONTEXT:], keyword, right[:_CONTEXT].rstrip(), corpus.names[document]))
    return found


def paragraph(corpus: Corpus, tokens: Tokens, position: int, length: int, reach: int = _PARAGRAPH) -> Line:
    document = int(tokens.document_of(np.array(position)))
    left, keyword, right = _around(corpus, tokens, position, length, reach)
    edge = re.compile(r"\n[ \t]*\n" if corpus.wrapped[document] else "\n")
    left, keyword, right = (
        _UNPRINTABLE.sub(" ", part) for part in (edge.split(left)[-1], keyword, edge.split(right)[0])
    )
    return Line(position, left.lstrip(), keyword, right.rstrip(), corpus.names[document])


def sentence(corpus: Corpus, tokens: Tokens, position: int, length: int) -> Line:
    """Roughly: from one full stop or semicolon to the next, cut at a word if that is far."""
    line = paragraph(corpus, tokens, position, length, 4 * _SENTENCE)
    left, right = _SENTENCE_END.split(line.left)[-1], _SENTENCE_END.split(line.right)[0]
    if len(left) > _SENTENCE:
        left = "… " + left[-_SENTENCE:].split(" ", 1)[-1]
    if len(right) > _SENTENCE:
        right = right[:_SENTENCE].rsplit(" ", 1)[0] + " …"
    return replace(line, left=left, right=right)


def table(corpus: Corpus, tokens: Tokens, positions: np.ndarray, length: int) -> pa.Table:
    found = lines(corpus, tokens, positions, length)
    return pa.table(
        {name: [getattr(line, name) for line in found] for name in ("left", "keyword", "right", "document")}
    )


def _around(corpus: Corpus, tokens: Tokens, position: int, length: int, reach: int) -> tuple[str, str, str]:
    start, end = int(tokens.starts[position]), int(tokens.ends[position + length - 1])
    low, high = corpus.offsets[corpus.document_at(start) :][:2].tolist()
    return (
        corpus.excerpt(max(low, start - reach), start),
        corpus.excerpt(start, end),
        corpus.excerpt(end, min(high, end + reach)),
    )


def distribution(tokens: Tokens, positions: np.ndarray, bins: int = 100) -> tuple[np.ndarray, np.ndarray]:
    """Occurrences in each of `bins` equal stretches of the corpus, and the document where each starts."""
    counts, edges = np.histogram(positions, bins, (0, len(tokens.ids)))
    return counts, tokens.document_of(np.maximum(edges[:-1], tokens.document_starts[0]))
