"""A query's hits in the corpus, and the lines and collocates of any occurrences."""

import numpy as np
import pyarrow as pa

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.tokenizing import fold_case, has_layer, relabel
from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.errors import InputError
from phraseweave.core.grammar import network
from phraseweave.core.grammar.layers import Layers
from phraseweave.core.runtime.stage import Later, Stage
from phraseweave.core.search.arranging import Arrangement, arrange
from phraseweave.core.search.collocates import Window, collocates
from phraseweave.core.search.fillers import Fillers, count_fillers
from phraseweave.core.search.matching import Hits, find_hits
from phraseweave.core.search.query import Query
from phraseweave.core.search.syntax import parse
from phraseweave.core.search.text import Text, corpus_text


def _hits(text: Text, cql: str) -> Hits:
    return find_hits(text, parse(cql, text))


def _lemma_tokens(corpus: Corpus, forms: Tokens, lemmas: Layers) -> Tokens:
    return fold_case(relabel(corpus, forms, lemmas.lemmas, are_lemmas=False), case="fold")


TEXT = Stage(corpus_text, corpus=stages.CORPUS, forms=stages.TAGGED_FORMS, lemmas=Later(stages.LEMMAS))
LEMMA_TOKENS = Stage(_lemma_tokens, corpus=stages.CORPUS, forms=stages.FORMS, lemmas=stages.LEMMAS)  # as the forms lie
HITS = Stage(_hits, text=TEXT)
_FILLERS = Stage(count_fillers, hits=HITS)


def read_query(analysis: Analysis, typed: str) -> Query:
    return parse(typed, analysis.get(TEXT, with_lemmas=False))


def search(analysis: Analysis, typed: str) -> Hits:
    query = read_query(analysis, typed)
    return analysis.get(HITS, cql=query.cql, with_lemmas=query.needs_lemmas)


def fillers_of(analysis: Analysis, query: Query, items: list[int]) -> Fillers:
    return analysis.get(_FILLERS, cql=query.cql, with_lemmas=query.needs_lemmas, items=items)


def has_lemmas(analysis: Analysis) -> bool:
    """Without waiting for spaCy, unless the user has chosen it."""
    is_built_in = analysis.get(stages.LANGUAGE) in network.languages()
    return is_built_in or analysis.settings.tagger or has_layer(analysis.get(stages.CORPUS), "lemma")


def counted_as(analysis: Analysis, unit: str) -> Tokens:
    """Forms or lemmas without their case, at the positions that hits have."""
    if unit not in ("form", "lemma"):
        raise InputError(f"Collocates are counted by form or by lemma, not by “{unit}”.")
    return analysis.get(LEMMA_TOKENS) if unit == "lemma" else analysis.get(TEXT, with_lemmas=False).tokens


def collocates_of(analysis: Analysis, typed: str, window: Window, unit: str) -> pa.Table:
    return collocates(search(analysis, typed).occurrences, counted_as(analysis, unit), window)


def arranged(analysis: Analysis, found: Occurrences, arrangement: Arrangement) -> np.ndarray:
    """Rows of `found`."""
    near = search(analysis, arrangement.near).occurrences if arrangement.near else None
    return arrange(found, analysis.get(stages.FORMS), arrangement, near)
