"""The spellings in which a family occurs, and the one that it is cited by."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.expressions.families import Families
from phraseweave.core.runtime.arrays import BASE, equal_rows, first_of_each, places_of

BETWEEN_VARIANTS = " | "
# What an occurrence counts for towards being the citation form:
_INFLECTED, _CAPITALISED, _OPENING, _HEADING, _ACRONYM = 0.12, 0.4, 0.2, 1e-5, 1e-12


@dataclass(frozen=True)
class Forms:
    """In the order of the families that were asked for, and within each the commonest first."""

    family: np.ndarray  # a place among those
    hit: np.ndarray  # of the pool
    count: np.ndarray
    openings: np.ndarray  # how many of those start a segment, where a capital says little


def forms_of(families: Families, wanted: np.ndarray) -> Forms:
    hits, runs = places_of(families.first[wanted], families.count[wanted])
    starts, lengths, tokens = families.starts[hits], families.lengths[hits], families.tokens
    keys, longer = tokens.spelled[starts].astype(np.uint64), np.arange(len(hits))
    for offset in range(1, lengths.max(initial=0)):
        longer = longer[lengths[longer] > offset]
        keys[longer] = keys[longer] * BASE + tokens.spelled[starts[longer] + offset].astype(np.uint64)
    codes = pa.array(keys).dictionary_encode().indices.to_numpy()
    firsts, count = first_of_each(codes), np.bincount(codes)
    openings = np.bincount(codes[tokens.ids[starts - 1] == BOUNDARY], minlength=len(count))
    order = np.argsort(runs[firsts].astype(np.int64) << 32 | (2**31 - count), kind="stable")
    return Forms(runs[firsts][order], hits[firsts][order], count[order], openings[order])


def citations(families: Families, wanted: np.ndarray, lexicon: Lexicon, shortest: int = 1) -> np.ndarray:
    """For each, a hit. It has the base form unless that is rare, and small letters unless those are."""
    forms, tokens = forms_of(families, wanted), families.tokens
    spelled = families.spelled(forms.hit)
    words, firsts = tokens.ids_of(spelled), np.searchsorted(forms.family, np.arange(len(wanted)))
    if not len(wanted):
        return firsts
    is_word, acronyms = words[:, 1] == BOUNDARY, families.hashes[tokens.ids_of(families.acronym[wanted])]
    is_heading = ~lexicon.has_small[spelled].any(axis=1) & (~is_word | lexicon.is_long[spelled[:, 0]])
    is_acronym = is_word & ((families.hashes[words[:, 0]] == acronyms[forms.family]) | (shortest > 1))
    inflected = families.endings[words].sum(axis=1)
    is_inflected = inflected > np.minimum.reduceat(inflected, firsts)[forms.family]
    weight = _HEADING**is_heading * _ACRONYM**is_acronym * _INFLECTED**is_inflected
    alike, is_capital = equal_rows(words), lexicon.starts_capital[spelled]
    of_words = np.bincount(alike, weight * forms.count)[alike]
    of_spelling = (
        weight
        * (forms.count - (1 - _OPENING) * forms.openings * is_capital[:, 0])
        * _CAPITALISED ** is_capital.any(axis=1)
    )
    return forms.hit[np.lexsort((-of_spelling, -of_words, forms.family))][firsts]


def variants(families: Families, wanted: np.ndarray, shown: pa.Array) -> pa.Array:
    """For each, its forms but the one that is `shown`, as one text."""
    forms = forms_of(families, wanted)
    texts = families.tokens.texts(families.spelled(forms.hit))
    is_other = pc.not_equal(texts, shown.take(forms.family)).to_numpy(zero_copy_only=False)
    offsets = np.searchsorted(forms.family[is_other], np.arange(len(wanted) + 1))
    return pc.binary_join(
        pa.LargeListArray.from_arrays(offsets, texts.filter(is_other)), pa.scalar(BETWEEN_VARIANTS, texts.type)
    )
