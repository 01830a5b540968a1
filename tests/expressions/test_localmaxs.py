import numpy as np
import pytest
from hypothesis import given, strategies

from phraseweave.core import stages
from phraseweave.core.expressions.glue import MEASURES
from phraseweave.core.queries.why import explain
from tests.helpers import analyse, corpora, found, from_segments
from tests.reference import localmaxs

choices = strategies.fixed_dictionaries(
    {
        "rule": strategies.sampled_from(["strict", "relaxed"]),
        "max_length": strategies.sampled_from([2, 3, 5, 7, 12]),
        "min_frequency": strategies.integers(1, 3),
    }
)


@pytest.mark.parametrize("measure", MEASURES)
@given(corpora, choices)
def test_equals_the_reference(measure, segments, settings):
    expected = localmaxs.extract(segments, measure=measure, **settings)
    analysis = from_segments(segments, measure=measure, **settings)
    assert found(analysis) == {text: frequency for text, (frequency, _) in expected.items()}
    glues = [expected[text][1] for text in found(analysis)]
    assert analysis.get(stages.EXPRESSIONS).glue == pytest.approx(glues, rel=1e-9, abs=1e-12)


@given(corpora, choices, strategies.sampled_from(list(MEASURES)), strategies.booleans())
def test_the_explanation_agrees_with_the_extractor_on_every_ngram(segments, settings, measure, fold_nested):
    analysis = from_segments(segments[:6], measure=measure, fold_nested=fold_nested, **settings)
    kept, counts = found(analysis), localmaxs.count_ngrams(segments[:6])
    for gram, frequency in counts.items():
        explanation = explain(analysis, " ".join(gram))
        assert (explanation.kept, explanation.frequency) == (" ".join(gram) in kept, frequency)
        if explanation.contest:
            glue = localmaxs.glue(gram, counts, analysis.get(stages.TOKENS).size, measure)
            assert explanation.contest.phrase.glue == pytest.approx(float(glue), rel=1e-9, abs=1e-12)
        if explanation.remedy:
            assert " ".join(gram) in found(analysis.change(explanation.remedy))


def test_a_tie_goes_to_the_longer_phrase():
    assert found(analyse("big red barn. big red barn.")) == {"big red barn": 2}


def test_one_word_more_than_the_longest_is_counted():
    assert found(analyse("big red barn. big red barn.", max_length=2)) == {}


def test_a_phrase_seen_once_still_competes():
    analysis = analyse("cost of the. of the. " + "of. the. " * 8)
    assert found(analysis) == {}
    assert "“cost of the”" in explain(analysis, "of the").reason


@pytest.mark.parametrize("measure", MEASURES)
def test_one_repeated_word_has_finite_scores(measure):
    analysis = analyse("tax tax tax tax", measure=measure, min_frequency=1)
    assert len(analysis.get(stages.CANDIDATES).glue) == 3
    assert np.isfinite(analysis.get(stages.CANDIDATES).glue).all()
    assert np.isfinite(analysis.get(stages.EXPRESSIONS).score).all()


def test_the_minimum_frequency_is_inclusive():
    assert found(analyse("low tide. " * 2 + "sea gate. " * 3, min_frequency=3)) == {"sea gate": 3}


def test_rule_frequency_and_k_never_recount():
    analysis = analyse("low tide. " * 2 + "sea gate. " * 3)
    assert analysis.change({"rule": "relaxed", "min_frequency": 3, "clusters": 2}).get(
        stages.CANDIDATES
    ) is analysis.get(stages.CANDIDATES)
    assert analysis.change({"measure": "mi", "min_frequency": 1}).get(stages.INDEX) is analysis.get(stages.INDEX)


def test_folding_shows_the_commonest_spelling_and_weighs_it_as_written():
    analysis = analyse("member states. Member States. Member States. a member. one member.", case="fold")
    assert found(analysis) == {"Member States": 3}
    assert analysis.get(stages.GROUP, length=2).features.importance == pytest.approx([(2 / 5 + 2 / 3) / 2])


def test_the_arithmetic_is_worked_out():
    contest = explain(analyse("sea gate. sea gate. sea. sea. gate."), "sea gate").contest
    assert contest.arithmetic()[1:] == [
        "P = 4 × 3 = 12  (mean product of the two)",
        "glue = f² / P = 2² / 12 = 0.333",
    ]


@pytest.mark.parametrize(
    ("phrase", "reason"),
    [
        ("sea", "at least two"),
        ("sea wall", "no word “wall”"),
        ("sea sea", "never in this order"),
        ("gate, sea", "in this order once, but with punctuation or a line's end after “gate”"),
        ("SEA gate", "“sea gate” does"),
    ],
)
def test_absence_is_explained(phrase, reason):
    explanation = explain(analyse("sea gate. sea gate."), phrase)
    assert not explanation.kept
    assert reason in explanation.reason


@given(corpora, strategies.integers(0, 9))
def test_phi_squared_stays_between_minus_one_and_one(segments, repeats):
    analysis = from_segments([["go"] * (3 + repeats), ["go"], *segments[:1]], measure="phi2", min_frequency=1)
    assert np.abs(analysis.get(stages.CANDIDATES).glue).max() <= 1
