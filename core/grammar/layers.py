"""Each word's class and lemma: the corpus's own where it brings them, and otherwise a tagger's.

A tagger is a function from a corpus and its forms to `Layers`: ours here, or spaCy's.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.tokenizing import has_layer
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.grammar import network
from phraseweave.core.grammar.lemmas import built_in_lemmas
from phraseweave.core.grammar.running_text import running_text
from phraseweave.core.grammar.tagsets import UPOS, possible_classes
from phraseweave.core.runtime.arrays import frozen


@dataclass(frozen=True)
class Layers:
    classes: np.ndarray  # by position of the forms: a code of UPOS. Empty if none is known.
    lemmas: pa.Array  # by position, as a dictionary array. Empty if they were not asked for.


Tagged = Callable[[], Layers]
_NO_LEMMAS = pa.array([], pa.string())


def built_in_layers(corpus: Corpus, forms: Tokens) -> Layers:
    """Lemmas need the library's dictionary, which is slow to load, so they are left for `find_lemmas`."""
    if forms.language not in network.languages():
        return Layers(np.zeros(0, np.uint8), _NO_LEMMAS)
    classes = network.load_network(forms.language).tag(*running_text(corpus, forms))
    classes[forms.ids == BOUNDARY] = 0
    return Layers(frozen(classes), _NO_LEMMAS)


def find_classes(corpus: Corpus, forms: Tokens, built_in: Tagged, spacy: Tagged, *, tagger: bool) -> Layers:
    def guess() -> np.ndarray:
        return (spacy() if tagger and not brings_layers(corpus) else built_in()).classes

    if not corpus.annotated.any():
        return Layers(guess(), _NO_LEMMAS)
    own = own_layer(corpus, forms, "tag")
    tags = own.dictionary.to_pylist()
    return Layers(universal_classes(tags, own.indices.to_numpy(), forms.ids != BOUNDARY, guess), _NO_LEMMAS)


def universal_classes(
    tags: list[str], codes: np.ndarray, is_word: np.ndarray, guess: Callable[[], np.ndarray]
) -> np.ndarray:
    """By position, from the code of its own tag. Where that leaves a choice, or says nothing, the guess decides."""
    counts = np.bincount(codes[is_word], minlength=len(tags))
    possible = possible_classes(tags, np.where([bool(tag) for tag in tags], counts, 0))
    classes = np.array([each[0] if each else 0 for each in possible], np.uint8)[codes]
    if any(count and len(each) != 1 for count, each in zip(counts, possible, strict=True)) and len(guessed := guess()):
        allowed = np.array([[not each or code in each for code in range(len(UPOS))] for each in possible])
        classes = np.where(allowed[codes, guessed], guessed, classes)
    return frozen(classes if classes.any() else classes[:0])


def find_lemmas(corpus: Corpus, forms: Tokens, classes: Layers, spacy: Tagged, *, tagger: bool) -> Layers:
    own = own_layer(corpus, forms, "lemma") if corpus.annotated.any() else None
    if own is not None and has_layer(corpus, "lemma"):
        return Layers(classes.classes, own)
    is_built_in = not tagger and forms.language in network.languages()
    lemmas = built_in_lemmas(forms, classes.classes) if is_built_in else spacy().lemmas
    if own is not None:  # some documents bring theirs
        lemmas = pc.if_else(pc.equal(own, ""), lemmas.dictionary_decode(), own.dictionary_decode()).dictionary_encode()
    return Layers(classes.classes, lemmas)


def own_layer(corpus: Corpus, forms: Tokens, name: Literal["lemma", "tag"]) -> pa.Array:
    """By position, as a dictionary array, with "" where there is none. The parts of a contraction are joined by +."""
    table = corpus.annotations.filter(pc.not_equal(corpus.annotations[name], ""))
    starts, firsts = np.unique(table["start"].to_numpy(), return_index=True)
    joined = pc.binary_join(pa.LargeListArray.from_arrays(np.r_[firsts, len(table)], table[name].combine_chunks()), "+")
    places = np.where(forms.ids != BOUNDARY, forms.starts.astype(np.int64), -1)
    return joined.take(pc.index_in(places, pa.array(starts))).fill_null("").dictionary_encode()


def brings_layers(corpus: Corpus) -> bool:
    return has_layer(corpus, "lemma") and has_layer(corpus, "tag")
