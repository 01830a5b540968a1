"""Which expressions of a list hold a match of a query. The list is searched as a text, with a segment a row."""

from collections.abc import Callable

import numpy as np

from phraseweave.core.corpus.tokenizing import Layer
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.grammar.layers import Layers
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.search.matching import match
from phraseweave.core.search.query import Query
from phraseweave.core.search.text import Text, lemma_layer, tag_layers


def list_text(
    tokens: Tokens,
    forms: Tokens,
    lemmas: Callable[[], Layers] | None,
    examples: np.ndarray,
    lengths: np.ndarray,
    classes: np.ndarray | None,
) -> Text:
    """Each row is read where it occurs once in `tokens`, but with its usual `classes` if those are given."""
    offsets = np.arange(lengths.max(initial=1) + 1, dtype=np.int32)
    is_word = offsets < lengths[:, None]
    positions = np.where(is_word, examples[:, None] + offsets, 0).ravel()
    layers: dict[str, Layer] = {"word": (tokens.spellings, tokens.spelled[positions])} | tag_layers(tokens, positions)
    if classes is not None and "tag" in layers:
        layers["tag"] = (UPOS, np.pad(classes, ((0, 0), (0, 1)))[:, : len(offsets)].ravel())
    if lemmas and tokens.lemmas:
        layers["lemma"] = layers["word"]
    elif lemmas:
        layers["lemma"] = lemma_layer(lemmas(), forms.position_at(tokens.starts[positions]))
    return Text.of(tokens, tokens.ids[positions] != BOUNDARY, layers)


def holding(text: Text, rows: int, query: Query) -> np.ndarray:
    """By row of the list."""
    holds = np.zeros(rows, bool)
    if rows:
        holds[match(text, query)[0].max(axis=1) // (len(text.types) // rows)] = True
    return holds
