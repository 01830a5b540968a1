"""Which rows of a list hold a match of a query."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.grammar.layers import Layers
from phraseweave.core.runtime.stage import Later, Stage
from phraseweave.core.search.in_lists import holding, list_text
from phraseweave.core.search.syntax import parse
from phraseweave.core.search.text import Text


def _list_text(expressions: Expressions, forms: Tokens, lemmas: Callable[[], Layers], with_lemmas: bool) -> Text:
    rows = (expressions.example, expressions.length, expressions.classes)
    return list_text(expressions.tokens, forms, lemmas if with_lemmas else None, *rows)


_LIST_TEXT = Stage(_list_text, expressions=stages.FILTERED, forms=stages.FORMS, lemmas=Later(stages.LEMMAS))


def rows_holding(analysis: Analysis, typed: str, others: Sequence[tuple[int, int]]) -> np.ndarray:
    """For each expression, and then for each other phrase, which is given by where it occurs and its length."""
    query = parse(typed, analysis.get(_LIST_TEXT, with_lemmas=False))
    listed = holding(
        analysis.get(_LIST_TEXT, with_lemmas=query.needs_lemmas), len(analysis.get(stages.FILTERED)), query
    )
    if not others:
        return listed
    tokens, (examples, lengths) = analysis.get(stages.COUNTED), np.array(others).T
    lemmas = partial(analysis.get, stages.LEMMAS) if query.needs_lemmas else None
    text = list_text(tokens, analysis.get(stages.FORMS), lemmas, examples, lengths * (examples != 0), None)
    return np.r_[listed, holding(text, len(others), query)]
