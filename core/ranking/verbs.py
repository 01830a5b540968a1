"""Verbs with a particle, an object or a prepositional phrase, split or not, by how strongly they hold together."""

import numpy as np

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.counting.index import Index
from phraseweave.core.expressions.glue import Candidates
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.ranking.evidence import gather_evidence, local_maxima
from phraseweave.core.ranking.ranker import WEIGHTS, Hearing, Ranker, every_ngram_if_wanted, keep_all, rank
from phraseweave.core.ranking.signals import COHESION, SPREAD
from phraseweave.core.settings import MeasureName, Rule


def _shortlist(
    index: Index, candidates: Candidates, lexicon: Lexicon, *, rule: Rule, measure: MeasureName
) -> Expressions:
    """Those that mostly fill their segment: "take into" and "into account" are only parts of one."""
    sets, ids = candidates.occurrences(index), index.tokens.ids
    whole = np.zeros(len(sets), int)
    for length in (2, 3):
        rows = np.flatnonzero(sets.length == length)
        whole[rows] = sets.take(rows).count_where(
            (ids[sets.starts - 1] == BOUNDARY) & (ids[sets.starts + length] == BOUNDARY)
        )
    candidates = candidates.take(np.flatnonzero(2 * whole >= candidates.frequency))
    evidence = gather_evidence(index, lexicon, candidates, local_maxima(candidates, [rule], measure), measure)
    return rank(evidence, _SIGNALS, WEIGHTS["verbs"])


def _judge(hearing: Hearing) -> tuple[bool, str]:
    if hearing.is_ranked or hearing.frequency == 1:
        return True, "It is a verb with its particle, its object or a prepositional phrase."
    return False, "It is mostly a part of a verb with a prepositional phrase."


_SIGNALS = {"Cohesion": COHESION, "Spread": SPREAD}
RANKER = Ranker(
    singles=every_ngram_if_wanted,
    shortlist=_shortlist,
    select=keep_all,
    signals=_SIGNALS,
    judge=_judge,
    method="listing each verb with its particle, object or prepositional phrase, adjacent or not, whether or not "
    "they pass {localmaxs}",
    links_verbs=True,
)
