import numpy as np
import pytest
from hypothesis import given

from phraseweave.core import stages
from phraseweave.core.queries.completion import Predictor, keypad
from phraseweave.core.queries.frames import shared_frames
from tests.helpers import analyse, corpora, from_segments, harbour


def test_frames_are_listed_by_their_fillers():
    text = "".join(f"on {word} of. " * 2 for word in ("top", "behalf", "account")) + "in aid to. in reply to. " * 2
    frames = shared_frames(analyse(text, rule="relaxed").get(stages.EXPRESSIONS))
    assert [(each.query, each.fillers) for each in frames] == [("on * of", 3), ("in * to", 2)]


@given(corpora)
def test_next_word_probabilities_sum_to_one(segments):
    analysis = from_segments(segments)
    everything = np.arange(1, len(analysis.get(stages.TOKENS).words))
    context = analysis.get(stages.INDEX).encode("zebra " + " ".join(segments[0][:3]))
    assert Predictor(analysis.get(stages.INDEX)).probabilities(context, everything).sum() == pytest.approx(1)


def test_completion():
    analysis = harbour()
    predictor = Predictor(analysis.get(stages.INDEX))
    assert predictor.next_words("Ask the harbour ")[0].completed == "Ask the harbour master "
    assert predictor.next_words("Yes. the fish m")[0].completed == "Yes. the fish market "
    assert predictor.next_words("xyz") == []
    assert predictor.rests("Come as so", analysis.get(stages.EXPRESSIONS))[0].completed == "Come as soon as possible "


def test_context_resolves_keypad_digits_and_missing_accents():
    predictor = Predictor(
        analyse("go home. a good day. a good day. very good. ele é alto. pão e vinho. pão e água.").get(stages.INDEX)
    )
    assert keypad("home") == keypad("good") == "4663"
    assert [each.word for each in predictor.resolve(["46", "4663"], "keypad")] == ["go", "home"]
    assert [each.word for each in predictor.resolve(["ele", "e", "alto", "xyz", "pao", "e"], "accents")] == [
        "ele",
        "é",
        "alto",
        "xyz",
        "pão",
        "e",
    ]


def test_the_rests_of_expressions_are_shares_of_the_same_occurrences():
    analysis = analyse(
        "the American people. " * 3 + "American allies. " * 9 + "Thank the crew. " * 40 + "See the Amazon."
    )
    predictor, expressions = Predictor(analysis.get(stages.INDEX)), analysis.get(stages.EXPRESSIONS)
    assert {each.text: each.probability for each in predictor.rests("For the Ame", expressions)} == {
        "American people": 1
    }
    assert {each.text: each.probability for each in predictor.rests("For the Am", expressions)} == {
        "American people": 3 / 4
    }
