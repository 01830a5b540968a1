"""Lexical bundles: whatever is frequent and widespread, whole or not (Biber et al. 1999)."""

import numpy as np

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.counting.index import Index
from phraseweave.core.expressions.filtering import least_frequency
from phraseweave.core.expressions.glue import Candidates
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.ranking.evidence import gather_evidence, local_maxima
from phraseweave.core.ranking.ranker import WEIGHTS, Hearing, Ranker, Signal, every_ngram_if_wanted, keep_all, rank
from phraseweave.core.settings import MeasureName, Rule


def _shortlist(
    index: Index, candidates: Candidates, lexicon: Lexicon, *, min_per_million: float, rule: Rule, measure: MeasureName
) -> Expressions:
    """The rate is applied here too, as there is no use in ranking every repeated n-gram."""
    candidates = candidates.take(np.flatnonzero(candidates.frequency >= least_frequency(index.tokens, min_per_million)))
    evidence = gather_evidence(index, lexicon, candidates, local_maxima(candidates, [rule], measure), measure)
    return rank(evidence, _SIGNALS, WEIGHTS["bundles"], fragments_last=False)


def _judge(_: Hearing) -> tuple[bool, str]:
    return True, "It is frequent and widespread enough, which is all that a bundle need be."


_SIGNALS = {"Frequency": Signal(lambda evidence: np.log(evidence.frequency), "The logarithm of its frequency.")}
RANKER = Ranker(
    singles=every_ngram_if_wanted,
    shortlist=_shortlist,
    select=keep_all,
    signals=_SIGNALS,
    judge=_judge,
    method="frequency and range alone, as lexical bundles, whether or not they pass {localmaxs}",
    fragments_last=False,
)
