"""Phrases are exactly what LocalMaxs keeps. The score only puts the recognisable ones first."""

from typing import Any, get_args

import numpy as np

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.counting.index import Index
from phraseweave.core.expressions.contest import hold_contest
from phraseweave.core.expressions.glue import MEASURES, Candidates
from phraseweave.core.expressions.localmaxs import is_local_maximum
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.ranking.evidence import Evidence, gather_evidence, local_maxima
from phraseweave.core.ranking.ranker import WEIGHTS, Hearing, Ranker, Signal, every_ngram_if_wanted, rank
from phraseweave.core.ranking.signals import COHESION, SPREAD
from phraseweave.core.settings import MeasureName, Rule, Settings


def _shortlist(index: Index, candidates: Candidates, lexicon: Lexicon, *, measure: MeasureName) -> Expressions:
    """Under either rule, so that the rule is only a mask."""
    winners = candidates.take(np.flatnonzero(local_maxima(candidates, get_args(Rule), measure)))
    evidence = gather_evidence(index, lexicon, winners, np.ones(len(winners), bool), measure)
    return rank(evidence, _SIGNALS, WEIGHTS["phrases"])


def _select(shortlist: Expressions, *, rule: Rule, measure: MeasureName) -> Expressions:
    wins = is_local_maximum(shortlist.glue, shortlist.down, shortlist.up, rule=rule, measure=measure)
    return shortlist.take(np.flatnonzero(wins))


def _freedom(evidence: Evidence) -> np.ndarray:
    return np.log(1 - (evidence.same_neighbour / (evidence.frequency + 0.5)) ** 2)


def _wording(evidence: Evidence) -> np.ndarray:
    lexicon, length = evidence.lexicon, evidence.length
    function = lexicon.is_function[evidence.words]
    ends = function[:, 0].astype(int) + evidence.last(function)
    content = length - function.sum(axis=1)
    # One function word at an end usually dangles ("the Commission"); two frame an idiom ("in view of").
    dangling = np.select([content == 0, (ends > 0) & (length == 2), ends == 1, ends == 2], [6, 2, 1, 0.5])
    return -dangling - 2.0 * lexicon.is_code[evidence.words].any(axis=1) - 0.5 * np.maximum(length - 4, 0)


def _judge(hearing: Hearing) -> tuple[bool, str]:
    assert hearing.contest
    return hearing.contest.won(hearing.rule), hearing.contest.verdict(hearing.rule)


def winning_settings(index: Index, ids: list[int], settings: Settings) -> dict[str, Any] | None:
    """The measure and rule nearest to these settings' that make the phrase a local maximum."""
    for measure in dict.fromkeys([settings.measure, *MEASURES]):
        contest = hold_contest(index, ids, measure)
        for rule in (settings.rule, *get_args(Rule)):
            if contest.won(rule):
                return {"measure": measure, "rule": rule}
    return None


_SIGNALS = {
    "Cohesion": COHESION,
    "Freedom": Signal(
        _freedom, "Lower if the same word nearly always comes before or after: a fragment of a longer passage."
    ),
    "Spread": SPREAD,
    "Wording": Signal(
        _wording, "Lower for function words at its ends or throughout, for numbers, and past four words."
    ),
}
RANKER = Ranker(
    singles=every_ngram_if_wanted,
    shortlist=_shortlist,
    select=_select,
    signals=_SIGNALS,
    judge=_judge,
    method="{localmaxs}",
    by_localmaxs=True,
)
