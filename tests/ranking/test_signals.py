"""For each signal, two phrases that would stand the other way round without it."""

import re

import numpy as np
import pytest

from phraseweave.core.queries.why import explain
from phraseweave.core.ranking import RANKERS
from phraseweave.core.ranking.ranker import WEIGHTS
from phraseweave.core.ranking.term_model import WEIGHTS as TERM_WEIGHTS
from phraseweave.core.ranking.term_model import load_model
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
}
# The term ranking is learned, so its signals are not independent: each must favour the first of its pair.
TERM_PAIRS = {
    "Use": ("zulpo zarvik. " * 9 + "brelka bormik. " + "brelka. bormik. " * 8, "zulpo zarvik", "brelka bormik"),
    "Keyness": ("zinc alloy. good day. " * 2, "zinc alloy", "good day"),
    "Cohesion": ("zulpo zarvik. brelka bormik. " * 3 + "brelka. bormik. " * 40, "zulpo zarvik", "brelka bormik"),
    "Freedom": ("zulpo zarvik. brelka bormik dravo. " * 5, "zulpo zarvik", "brelka bormik"),
    "Capitals": ("of Zulpo Zarvik. of brelka bormik. " * 2, "Zulpo Zarvik", "brelka bormik"),
    "Wording": ("zulpo zarvik. brelka and bormik. " * 2, "zulpo zarvik", "brelka and bormik"),
}


def test_every_signal_has_its_pair():
    assert set(PAIRS) == {
        (name, signal) for name, ranker in RANKERS.items() for signal in ranker.signals if not ranker.chance
    }
    assert set(PAIRS) == {(name, signal) for name, weights in WEIGHTS.items() for signal in weights}


@pytest.mark.parametrize(("ranker", "signal"), PAIRS)
def test_a_signal_alone_orders_its_pair(ranker, signal):
    corpus, winner, loser = PAIRS[ranker, signal]
    analysis = analyse(corpus, ranking=ranker, case="fold")
    order = list(found(analysis))
    assert order.index(winner) < order.index(loser)
    ahead, behind = (explain(analysis, phrase).parts for phrase in (winner, loser))
    assert ahead.pop(signal) > behind.pop(signal)
    assert ahead == pytest.approx(behind)
    assert loser.lower() < winner.lower()


@pytest.mark.parametrize("signal", TERM_PAIRS)
def test_a_learned_signal_favours_what_it_says(signal):
    text, winner, loser = TERM_PAIRS[signal]
    # As nouns, so that the tagger's guesses at made-up words set no pair apart.
    tagged = re.sub(r"\w+", r"\g<0>_NOUN", text + "filler. " * 5000).replace(". ", "\n")
    analysis = analyse({"a.pos": tagged}, ranking="terms", case="fold", min_frequency=1)
    assert explain(analysis, winner).parts[signal] > explain(analysis, loser).parts[signal]


@pytest.mark.parametrize("file", sorted(TERM_WEIGHTS.glob("*.npz")))
def test_the_points_add_up_to_the_networks_output(file):
    model = load_model(file)
    features = model.mean + model.spread * np.random.default_rng(0).normal(size=(50, len(model.mean)))
    hidden = np.maximum((features - model.mean) / model.spread @ model.inputs + model.biases, 0)
    points = model.points({"some": features[:, :7], "others": features[:, 7:]})
    assert points.sum(axis=1) == pytest.approx(hidden @ model.outputs + model.offset, abs=1e-3)
    alone = [model.points({"some": row[None, :7], "others": row[None, 7:]})[0] for row in features]
    assert np.array_equal(alone, points)  # to the last digit, so that no division of the work moves a term
    assert model.points({"all": model.mean[None]})[0, 1] == 0
