"""The tokens that are counted, for each unit, with their word classes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.tokenizing import has_layer, relabel, tokenize
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.grammar.layers import Layers, Tagged, universal_classes
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.settings import Tokenizer


def as_forms(forms: Tokens, layers: Layers) -> Tokens:
    return _with_classes(forms, layers.classes)


def as_lemmas(
    corpus: Corpus, forms: Tokens, lemmas: Callable[[], Layers], built_in: Tagged, *, tokenizer: Tokenizer
) -> Tokens:
    if has_layer(corpus, "lemma"):
        return _as_annotated(tokenize(corpus, forms.language, "lemma", tokenizer=tokenizer), forms, built_in)
    layers = lemmas()
    return _with_classes(relabel(corpus, forms, layers.lemmas, are_lemmas=True), layers.classes)


def as_tags(corpus: Corpus, forms: Tokens, layers: Layers, spacy: Tagged, *, tokenizer: Tokenizer) -> Tokens:
    if has_layer(corpus, "tag"):
        return _as_annotated(tokenize(corpus, forms.language, "tag", tokenizer=tokenizer), forms, lambda: layers)
    classes = layers.classes if len(layers.classes) else spacy().classes
    names = pa.DictionaryArray.from_arrays(classes.astype(np.int32), ["X", *UPOS[1:]])
    return _with_classes(relabel(corpus, forms, names, are_lemmas=False), classes)


def _as_annotated(tokens: Tokens, forms: Tokens, tagged: Tagged) -> Tokens:
    """A contraction is two of these tokens, so they stand at other positions than the forms that were tagged."""
    is_word = tokens.ids != BOUNDARY

    def guess() -> np.ndarray:
        classes, words = tagged().classes, np.flatnonzero(forms.ids != BOUNDARY)
        if not len(classes) or not len(words):
            return classes[:0]
        return classes[words[np.searchsorted(forms.starts[words], tokens.starts, "right") - 1]] * is_word

    if not len(tokens.tags):
        return _with_classes(tokens, guess())
    return replace(tokens, classes=universal_classes(tokens.tag_names, tokens.tags, is_word, guess))


def _with_classes(tokens: Tokens, classes: np.ndarray) -> Tokens:
    """They are the tags too, unless the corpus has its own."""
    tokens = replace(tokens, classes=classes)
    return tokens if len(tokens.tags) or not len(classes) else replace(tokens, tags=classes, tag_names=UPOS)
