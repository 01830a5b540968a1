"""Which word each word hangs on, for the relations that a word sketch shows.

They are the corpus's own dependencies where it brings them. Otherwise the network of `spans.py` reads each pair of
nearby words whose classes allow a link, and a word takes the likeliest.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.languages import language
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.errors import PhraseError
from phraseweave.core.grammar.spans import load_weights, read_spans
from phraseweave.core.grammar.tagsets import are_among
from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.runtime.threads import CORES, parallel_map, slices

NO_LINK, MODIFIER, ADVERB, SUBJECT, OBJECT, PARTICLE, CONJUNCT, PREPOSITION, AFTER_PREPOSITION = range(9)
LINKS = AFTER_PREPOSITION + 1
REACH = 8  # words, within a segment
_LEAST_CHANCE = 0.42
_AT_ONCE = 200_000  # words
_UNIVERSAL = {
    **{"amod": MODIFIER, "compound": MODIFIER, "advmod": ADVERB, "nsubj": SUBJECT, "obj": OBJECT, "dobj": OBJECT},
    **{"compound:prt": PARTICLE, "prt": PARTICLE, "conj": CONJUNCT, "prep": PREPOSITION, "pobj": AFTER_PREPOSITION},
}
_OBLIQUE = ("obl", "nmod", "obj", "iobj")  # some treebanks call a verb's prepositional complement its object


@dataclass(frozen=True)
class Links:
    """By position of the forms. Unlike in Universal Dependencies, a noun hangs on its preposition."""

    kinds: np.ndarray
    heads: np.ndarray  # 0 where there is no link


def find_links(corpus: Corpus, forms: Tokens) -> Links:
    """The forms have their classes."""
    if not len(forms.classes):
        raise PhraseError("Grammatical relations need word classes, which this language lacks. See the Corpus page.")
    has_own = np.zeros(len(corpus.names), bool)
    parsed = corpus.annotations.filter(pc.not_equal(corpus.annotations["head"], 0))
    has_own[corpus.document_at(parsed["start"].to_numpy())] = True
    kinds, heads = np.zeros(len(forms.ids), np.uint8), np.zeros(len(forms.ids), np.int32)
    if not has_own.all():
        parts = slices(len(kinds), max(CORES, len(kinds) // _AT_ONCE))
        parallel_map(lambda part: _guess(forms, part, kinds, heads), parts, "Finding grammatical relations")
        _settle_particles(forms, kinds, heads)
    if has_own.any():
        own, is_own = _own_links(parsed, forms), has_own[forms.documents_by_position()]
        kinds[is_own], heads[is_own] = own.kinds[is_own], own.heads[is_own]
    return Links(frozen(kinds), frozen(heads))


def from_dependencies(heads: np.ndarray, relations: Sequence[str], classes: np.ndarray) -> Links:
    """All three are by position. A head is a position, or 0."""
    encoded = pa.array(relations, pa.string()).dictionary_encode()
    names, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    broad = np.array([name.partition(":")[0] for name in names])[codes]
    kinds = np.array([_UNIVERSAL.get(name, _UNIVERSAL.get(name.partition(":")[0], NO_LINK)) for name in names])[codes]
    markers = np.flatnonzero((broad == "case") & np.isin(broad[heads], _OBLIQUE) & are_among(classes, "ADP"))
    nouns, heads = heads[markers], heads.copy()
    kinds[markers], kinds[nouns] = PREPOSITION, AFTER_PREPOSITION
    heads[markers], heads[nouns] = heads[nouns], markers
    kinds[heads == 0] = NO_LINK
    return Links(kinds.astype(np.uint8), np.where(kinds == NO_LINK, 0, heads).astype(np.int32))


def candidate_pairs(tokens: Tokens, part: slice, allowed: np.ndarray) -> list[np.ndarray]:
    """For each distance from 1 up, where those pairs start. `allowed` is by distance and the two classes."""
    starts, pairs = part.start + np.flatnonzero(tokens.ids[part] != BOUNDARY), []
    for distance in range(1, REACH + 1):
        starts = starts[tokens.ids[starts + distance] != BOUNDARY]
        pairs.append(starts[allowed[distance][tokens.classes[starts], tokens.classes[starts + distance]]])
    return pairs


def _guess(forms: Tokens, part: slice, kinds: np.ndarray, heads: np.ndarray) -> None:
    """For the words of this part. The network's outputs are no link, then each link with the last word hanging on
    the first, and then each the other way round."""
    low = max(0, part.start - REACH)
    pairs = candidate_pairs(forms, slice(low, part.stop), load_weights("links", forms.language)["allowed"])
    lengths = np.repeat(np.arange(2, REACH + 2, dtype=np.uint8), list(map(len, pairs)))
    chances = read_spans("links", forms, np.concatenate(pairs, dtype=np.int32), lengths)
    labels = 1 + chances[:, 1:].argmax(axis=1)
    chances = chances[np.arange(len(labels)), labels]
    best, done = np.full(part.stop - low + REACH, _LEAST_CHANCE), 0
    for distance, starts in enumerate(pairs, 1):
        own = slice(done, done := done + len(starts))
        for is_leftward in (False, True):
            words = starts + distance * (not is_leftward)
            wins = ((labels[own] >= LINKS) == is_leftward) & (chances[own] > best[words - low])
            wins &= (part.start <= words) & (words < part.stop)
            best[words[wins] - low] = chances[own][wins]
            kinds[words[wins]] = labels[own][wins] - is_leftward * (LINKS - 1)
            heads[words[wins]] = starts[wins] + distance * is_leftward


def _settle_particles(forms: Tokens, kinds: np.ndarray, heads: np.ndarray) -> None:
    """A word that is mostly a particle is one right after a verb, or else "laid down in" would lose its own."""
    is_particle = forms.among(load_weights("links", forms.language)["particles"].tolist())
    found = np.flatnonzero(is_particle[forms.ids])
    is_link = forms.among(language(forms.language).links)  # as in "come out of"
    found = found[are_among(forms.classes[found - 1], "VERB") & ~is_link[forms.ids[found + 1]]]
    kinds[found], heads[found] = PARTICLE, found - 1
    kinds[(kinds == AFTER_PREPOSITION) & (kinds[heads] == PARTICLE)] = OBJECT
    objects = np.flatnonzero((kinds == OBJECT) & (kinds[heads] == PARTICLE))
    heads[objects] = heads[heads[objects]]


def _own_links(parsed: pa.Table, forms: Tokens) -> Links:
    """A contraction has the link of its first word."""
    starts, firsts = np.unique(parsed["start"].to_numpy(), return_index=True)
    positions, targets = forms.position_at(starts), starts + parsed["head"].to_numpy()[firsts]
    heads, relations = np.zeros(len(forms.ids), np.int32), np.full(len(forms.ids), "", object)
    heads[positions], relations[positions] = forms.position_at(targets), parsed["relation"].take(firsts).to_pylist()
    return from_dependencies(heads, relations.tolist(), forms.classes)
