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
from phraseweave.core.settings import Tokenizer, Unit


def as_forms(forms: Tokens, layers: Layers) -> Tokens:
    return _with_classes(forms, layers.classes)


def as_lemmas(corpus: Corpus, forms: Tokens, lemmas: Callable[[], Layers], *, tokenizer: Tokenizer) -> Tokens:
    if has_layer(corpus, "lemma"):
        return _as_annotated(corpus, forms, "lemma", tokenizer)
    return _with_classes(relabel(corpus, forms, lemmas().lemmas, are_lemmas=True), lemmas().classes)


def as_tags(corpus: Corpus, forms: Tokens, layers: Layers, spacy: Tagged, *, tokenizer: Tokenizer) -> Tokens:
    if has_layer(corpus, "tag"):
        return _as_annotated(corpus, forms, "tag", tokenizer)
    classes = layers.classes if len(layers.classes) else spacy().classes
    names = pa.DictionaryArray.from_arrays(classes.astype(np.int32), ["X", *UPOS[1:]])
    return _with_classes(relabel(corpus, forms, names, are_lemmas=False), classes)


def _as_annotated(corpus: Corpus, forms: Tokens, unit: Unit, tokenizer: Tokenizer) -> Tokens:
    """A contraction is then two tokens, so these stand at other positions than the forms."""
    tokens = tokenize(corpus, forms.language, unit, tokenizer=tokenizer)
    if not len(tokens.tags):
        return tokens
    classes = universal_classes(tokens.tag_names, tokens.tags, tokens.ids != BOUNDARY, lambda: tokens.classes)
    return replace(tokens, classes=classes)


def _with_classes(tokens: Tokens, classes: np.ndarray) -> Tokens:
    """They are the tags too, unless the corpus has its own."""
    tokens = replace(tokens, classes=classes)
    return tokens if len(tokens.tags) or not len(classes) else replace(tokens, tags=classes, tag_names=UPOS)
