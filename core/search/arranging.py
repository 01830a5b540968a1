"""Which lines a concordance shows, and in what order. Its context is words, whatever its hits are made of."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core.corpus.spelling import alphabetical_key
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.counting.occurrences import Occurrences

MATCH, DOCUMENT = "match", "document"
SORT_KEYS = [*(f"L{n}" for n in range(5, 0, -1)), MATCH, *(f"R{n}" for n in range(1, 6)), DOCUMENT]
NEAR = 8  # words


@dataclass(frozen=True)
class Arrangement:
    sort: tuple[str, ...] = ()  # up to three of SORT_KEYS
    near: str = ""  # a query that must match within NEAR words
    without: bool = False  # or must not
    sample: int = 0  # lines, if not all
    seed: int = 0


def arrange(found: Occurrences, forms: Tokens, arrangement: Arrangement, near: Occurrences | None) -> np.ndarray:
    """Rows of `found`. `near` are the matches of the arrangement's query, in `forms`. Ties stay in text order."""
    rows = np.argsort(found.firsts, kind="stable")
    if near is not None:
        rows = rows[_has_nearby(found.take(rows), forms, near) != arrangement.without]
    if 0 < arrangement.sample < len(rows):
        rows = rows[
            np.sort(np.random.default_rng(arrangement.seed).choice(len(rows), arrangement.sample, replace=False))
        ]
    if not arrangement.sort or not len(rows):
        return rows
    found = found.take(rows)
    columns = [column for key in arrangement.sort for column in _sort_columns(found, forms, key)]
    return rows[np.lexsort(columns[::-1])]


def context_positions(found: Occurrences, forms: Tokens, key: str) -> np.ndarray:
    """In `forms`, of the word that a key such as L2 names. It skips punctuation, and is 0 past the document."""
    step, (starts, ends) = -1 if key[0] == "L" else 1, found.byte_spans()
    positions = edges = forms.position_at(starts if step < 0 else ends - 1)
    for _ in range(int(key[1:])):
        positions = positions + step
        positions += step * (forms.ids.take(positions, mode="clip") == BOUNDARY)
    is_inside = (forms.document_of(positions) == forms.document_of(edges)) & (positions < len(forms.ids))
    return np.where(is_inside & (forms.ids.take(positions, mode="clip") != BOUNDARY), positions, 0)


def _sort_columns(found: Occurrences, forms: Tokens, key: str) -> list[np.ndarray]:
    if key == DOCUMENT:
        return [found.documents()]
    if key != MATCH:
        return [_alphabetical(forms, forms.ids[context_positions(found, forms, key)])]
    first, last = (forms.position_at(each) for each in (found.byte_spans()[0], found.byte_spans()[1] - 1))
    words = [
        np.where(first + n <= last, forms.ids.take(first + n, mode="clip"), 0) for n in range((last - first).max() + 1)
    ]
    return [_alphabetical(forms, each) for each in words]


def _alphabetical(forms: Tokens, ids: np.ndarray) -> np.ndarray:
    """Numbers that sort as a dictionary sorts these words. Case makes no difference."""
    used = np.flatnonzero(np.bincount(ids))
    keys = [alphabetical_key(forms.caseless[each], forms.language) for each in used.tolist()]
    rank = {key: place for place, key in enumerate(sorted(set(keys)))}
    ranks = np.zeros(used[-1] + 1, np.int32)
    ranks[used] = [rank[key] for key in keys]
    return ranks[ids]


def _has_nearby(found: Occurrences, forms: Tokens, near: Occurrences) -> np.ndarray:
    """Whether a match ends within NEAR words before each hit, or starts within as many after it."""
    starts, ends = found.byte_spans()
    words_before = np.cumsum(forms.ids != BOUNDARY, dtype=np.int32)

    def number(positions: np.ndarray) -> np.ndarray:
        """Of the word, with room between documents."""
        return words_before[positions] + NEAR * forms.document_of(positions)

    first, last = number(forms.position_at(starts)), number(forms.position_at(ends - 1))
    sides = ((np.sort(number(near.lasts)), first - NEAR), (number(near.firsts), last + 1))
    return np.any([np.searchsorted(edges, low + NEAR) > np.searchsorted(edges, low) for edges, low in sides], axis=0)
