"""Verbs with their particles, objects and prepositional phrases, laid out as a text of their own.

Each is a segment, verb first, whatever stood between its words. So they are counted, scored, clustered and drawn as any
phrase is, and a gap is one link. Their bytes still point into the real text.
"""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from phraseweave.core.corpus.tokens import PADDING, Tokens
from phraseweave.core.errors import InputError
from phraseweave.core.grammar.links import AFTER_PREPOSITION, OBJECT, PARTICLE, PREPOSITION, Links
from phraseweave.core.grammar.tagsets import are_among
from phraseweave.core.runtime.arrays import equal_rows, first_of_each, frozen, packed_rows

_LONGEST_GAP = 4
_ESTABLISHED = 5  # times


def link_verbs(tokens: Tokens, forms: Tokens, links: Links) -> Tokens:
    if tokens.mode == "character":
        raise InputError("Verbs are made of words. On the Corpus page, count lemmas or word forms.")
    # A contraction may be two of the tokens, of which the first is the preposition.
    place = np.arange(len(forms.ids))
    if len(tokens.ids) != len(forms.ids):
        place = np.maximum(np.searchsorted(np.maximum.accumulate(tokens.starts), forms.starts), 1) * (forms.ids != 0)
    rows = _linked(forms.classes, links)
    rows = _with_established(rows, forms.classes, tokens.ids[place])
    rows = rows[np.lexsort(rows.T[::-1])]
    is_kept = np.c_[rows != 0, np.ones(len(rows), bool)]
    origins = np.r_[0, np.c_[place[rows], np.zeros(len(rows), int)][is_kept], np.zeros(PADDING, int)].astype(np.int32)
    segment_starts = np.r_[1, 1 + np.cumsum(is_kept.sum(axis=1))]
    columns = {name: getattr(tokens, name) for name in ("ids", "spelled", "starts", "ends", "tags", "classes")}
    columns = {name: frozen(column[origins] if len(column) else column) for name, column in columns.items()}
    return replace(
        tokens,
        **columns,
        document_starts=frozen(segment_starts[np.searchsorted(rows[:, 0], forms.document_starts)]),
        segments=len(rows),
        origins=frozen(origins),
    )


def _linked(classes: np.ndarray, links: Links) -> np.ndarray:
    """Rows of the positions of a verb and its partner, and then of a preposition's noun, or 0.

    A verb with a particle is another verb, so "lay down rules" gives no "lay rule".
    """
    kinds, heads, is_verb, is_noun = links.kinds, links.heads, are_among(classes, "VERB"), are_among(classes, "NOUN")
    particles = np.flatnonzero((kinds == PARTICLE) & is_verb[heads])
    is_verb[heads[particles]] = False
    partners = np.r_[particles, np.flatnonzero((kinds == OBJECT) & is_noun & is_verb[heads])]
    nouns = np.flatnonzero((kinds == AFTER_PREPOSITION) & is_noun & (kinds[heads] == PREPOSITION))
    prepositions, verbs = heads[nouns], heads[heads[nouns]]
    # In "referred to in Article" and "have regard to the law", the verb alone is not what the phrase goes with.
    is_apart = are_among(classes[prepositions - 1], "ADP") | (
        (kinds[prepositions - 1] == OBJECT) & (verbs == prepositions - 2)
    )
    phrases = np.c_[verbs, prepositions, nouns][is_verb[verbs] & ~is_apart]
    return np.r_[np.c_[heads[partners], partners, np.zeros_like(partners)], phrases]


def _with_established(rows: np.ndarray, classes: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """The network knows few verbs, so in "take the facts into account" it may hang "into" on "facts". Where the corpus
    has a verb, a preposition and a noun side by side time and again, they are found across any short gap too."""
    adjacent = ids[rows[(rows[:, 1] == rows[:, 0] + 1) & (rows[:, 2] == rows[:, 0] + 2)]]
    group = equal_rows(adjacent)
    established = adjacent[first_of_each(group)[np.bincount(group) >= _ESTABLISHED]]
    open_ones = np.flatnonzero(are_among(classes[:-1], "ADP") & np.isin(ids[1:], established[:, 2]))
    found = []
    for distance in range(1, _LONGEST_GAP + 2):
        open_ones = open_ones[ids[open_ones - distance] != 0]
        triples = np.c_[open_ones - distance, open_ones, open_ones + 1]
        is_known = np.array(pc.is_in(packed_rows(ids[triples]), packed_rows(established)), bool)
        found.append(triples[is_known])
        open_ones = open_ones[~is_known]
    added = np.vstack(found)
    return np.r_[rows[~np.isin(rows[:, 1], added[:, 1])], added]
