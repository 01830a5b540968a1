"""For each signal, two phrases that would stand the other way round without it."""

import re

import pytest

from phraseweave.core.queries.why import explain
from phraseweave.core.ranking import RANKERS
from phraseweave.core.ranking.ranker import WEIGHTS
from tests.helpers import analyse, found

FILLER = "filler. " * 20
# By ranker and signal: a corpus, and the phrase that the signal puts ahead of another. Words that no language has
# are all equally rare.
PAIRS = {
    ("phrases", "Cohesion"): ("zinc roof. " * 3 + "ash tree. " * 3 + "ash. tree. " * 2, "zinc roof", "ash tree"),
    ("phrases", "Freedom"): (
        "old zinc roof. big zinc roof. zinc roof. " + "old ash tree. " * 2 + "ash tree. " + "old. big. " * 9,
        "zinc roof",
        "ash tree",
    ),
    ("phrases", "Spread"): (
        {"a.txt": "zinc roof. " + "ash tree. " * 2 + FILLER, "b.txt": "zinc roof. " + FILLER},
        "zinc roof",
        "ash tree",
    ),
    ("phrases", "Wording"): ("zinc roof. at once. " * 2, "zinc roof", "at once"),
    ("bundles", "Frequency"): ("zinc roof. " * 3 + "ash tree. " * 2, "zinc roof", "ash tree"),
    ("verbs", "Cohesion"): ("We sell fish. " * 3 + "We buy milk. " * 2, "sell fish", "buy milk"),
    ("verbs", "Spread"): (
        {"a.txt": "We sell fish. " + "We buy milk. " * 2 + FILLER, "b.txt": "We sell fish. " + FILLER},
        "sell fish",
        "buy milk",
    ),
    ("terms", "Use"): (
        "zulpo zarvik. " * 5 + "brelka bormik. zulpo. zarvik. " * 2 + "brelka. bormik. " * 5,
        "zulpo zarvik",
        "brelka bormik",
    ),
    ("terms", "Variants"): (
        "zulpo zarvik. brelka bormik. zulpo zarviks. brelka. " * 2,
        "zulpo zarvik",
        "brelka bormik",
    ),
    ("terms", "Keyness"): ("zinc alloy. good day. " * 2, "zinc alloy", "good day"),
    ("terms", "Ending"): ("zulpo zarvik. brelka bormik. " * 2 + "zarvik. bormik is. ", "zulpo zarvik", "brelka bormik"),
    ("terms", "Capitals"): ("Zulpo Zarvik. brelka bormik. " * 2, "Zulpo Zarvik", "brelka bormik"),
    ("terms", "Wording"): ("zulpo zarvik. brelka bulvok bormik. " * 2, "zulpo zarvik", "brelka bulvok bormik"),
    ("terms", "Local maximum"): (
        "zulpo zarvik of. brelka bormik to. " * 2 + "of. " * 9,
        "zulpo zarvik",
        "brelka bormik",
    ),
    ("terms", "Word classes"): (
        {"a.pos": "zulpo_ADJ zarvik_NOUN\nbrelka_ADV bormik_VERB\n" * 2},
        "zulpo zarvik",
        "brelka bormik",
    ),
}


def as_nouns(text):
    """So that the tagger's guesses at made-up words set no pair apart."""
    return {"a.pos": re.sub(r"\w+", r"\g<0>_NOUN", text).replace(". ", "\n")}


def test_every_signal_has_its_pair():
    assert set(PAIRS) == {(name, signal) for name, ranker in RANKERS.items() for signal in ranker.signals}
    assert set(PAIRS) == {(name, signal) for name, weights in WEIGHTS.items() for signal in weights}


@pytest.mark.parametrize(("ranker", "signal"), PAIRS)
def test_a_signal_alone_orders_its_pair(ranker, signal):
    corpus, winner, loser = PAIRS[ranker, signal]
    if ranker == "terms" and isinstance(corpus, str):
        corpus = as_nouns(corpus)
    analysis = analyse(corpus, ranking=ranker, case="fold")
    order = list(found(analysis))
    assert order.index(winner) < order.index(loser)
    ahead, behind = (explain(analysis, phrase).parts for phrase in (winner, loser))
    assert ahead.pop(signal) > behind.pop(signal)
    assert ahead == pytest.approx(behind)
    assert loser.lower() < winner.lower()
