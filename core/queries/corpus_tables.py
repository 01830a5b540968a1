"""The corpus as tables: a word a row, or a document a row."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.grammar.tagger import brings_layers


def word_table(analysis: Analysis) -> pa.Table:
    """Forms, whatever is counted. Lemmas and tags are null where the corpus has none."""
    corpus = analysis.get(stages.CORPUS)
    tokens = analysis.change({"unit": "form", "tagger": brings_layers(corpus)}).get(stages.TOKENS)
    positions = np.flatnonzero(tokens.ids != BOUNDARY)
    columns = {
        "document": pa.array(corpus.names).take(tokens.document_of(positions)),
        "segment": positions - np.arange(len(positions)),  # the boundaries before it
        "form": pa.array(tokens.spellings).take(tokens.spelled[positions]),
    }
    # A contraction has several annotations, at one place.
    starts, firsts = np.unique(corpus.annotations["start"].to_numpy(), return_index=True)
    rows = pc.index_in(tokens.starts[positions].astype(np.int64), pa.array(starts))
    for layer in ("lemma", "tag"):
        parts = pa.LargeListArray.from_arrays(
            np.r_[firsts, len(corpus.annotations)], corpus.annotations[layer].combine_chunks()
        )
        values = pc.binary_join(parts, "+").take(rows)
        columns[layer] = pc.if_else(pc.equal(values, ""), None, values)
    return pa.table(columns)


def document_counts(expressions: Expressions) -> Any:
    """A sparse matrix, with a row a document and a column an expression."""
    from scipy.sparse import csc_array

    tokens = expressions.tokens
    columns, starts = expressions.occurrence_sets().hits()
    shape = (len(tokens.document_sizes), len(expressions))
    return csc_array((np.ones(len(starts), np.int64), (tokens.document_of(starts), columns)), shape)
