"""The corpus as tables: a word a row, or a document a row."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.grammar import network
from phraseweave.core.grammar.layers import own_layer
from phraseweave.core.grammar.tagsets import UPOS


def word_table(analysis: Analysis) -> pa.Table:
    """Forms, whatever is counted. Lemmas and tags are null where neither the corpus nor a tagger gives them."""
    corpus, forms, classes = analysis.get(stages.CORPUS), analysis.get(stages.FORMS), analysis.get(stages.CLASSES)
    positions = np.flatnonzero(forms.ids != BOUNDARY)

    def at_words(values: pa.Array | None) -> pa.Array:
        found = pa.nulls(len(positions), pa.string()) if values is None else values.take(positions).cast(pa.string())
        return pc.if_else(pc.equal(found, ""), None, found)

    has_tagger = analysis.settings.tagger or forms.language in network.languages()
    lemmas = analysis.get(stages.LEMMAS).lemmas if has_tagger else own_layer(corpus, forms, "lemma")
    own_tags = at_words(own_layer(corpus, forms, "tag"))
    columns = {
        "document": pa.array(corpus.names).take(forms.document_of(positions)),
        "segment": positions - np.arange(len(positions)),  # the boundaries before it
        "form": forms.spelling_array.take(forms.spelled[positions]),
        "lemma": at_words(lemmas),
        "tag": at_words(pa.array(UPOS).take(classes.classes) if len(classes.classes) else None),
    }
    return pa.table(columns | {"own_tag": own_tags} if own_tags.null_count < len(own_tags) else columns)


def document_counts(expressions: Expressions) -> Any:
    """A sparse matrix, with a row a document and a column an expression."""
    from scipy.sparse import csc_array

    tokens = expressions.tokens
    columns, starts = expressions.occurrence_sets().hits()
    shape = (len(tokens.document_sizes), len(expressions))
    return csc_array((np.ones(len(starts), np.int64), (tokens.document_of(starts), columns)), shape)
