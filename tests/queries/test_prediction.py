from collections import Counter

import numpy as np
import pytest
from hypothesis import given

from phraseweave.core import stages
from phraseweave.core.errors import InputError
from phraseweave.core.queries.completion import Predictor, keypad
from tests.helpers import analyse, corpora, from_segments, harbour
from tests.reference.networks import windows


@given(corpora)
def test_open_slots_equal_a_count_of_windows(segments):
    segments = [*segments, ["a", "d", "b", "c"]]
    analysis = from_segments(segments)
    filled, words = fill_frame(analysis.get(stages.INDEX), "a * b *"), analysis.get(stages.TOKENS).words
    expected = Counter(each[1::2] for each in windows(segments, 4) if each[::2] == ("a", "b") and None not in each)
    assert {
        tuple(words[each] for each in row): n for row, n in zip(filled.words, filled.counts, strict=True)
    } == expected
    assert [len(filled.occurrences_of(row)) for row in range(len(expected))] == sorted(expected.values(), reverse=True)


@pytest.mark.parametrize("frame", ["no slot", "* *", "zebra * of"])
def test_a_frame_without_an_answer_gets_a_sentence(frame):
    with pytest.raises(InputError):
        fill_frame(harbour().get(stages.INDEX), frame)


def test_frames_are_listed_by_their_fillers():
    text = "".join(f"on {word} of. " * 2 for word in ("top", "behalf", "account")) + "in aid to. in reply to. " * 2
    frames = shared_frames(analyse(text, rule="relaxed").get(stages.EXPRESSIONS))
    assert [(each.text, each.fillers, each.frequency) for each in frames] == [("on * of", 3, 6), ("in * to", 2, 4)]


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
