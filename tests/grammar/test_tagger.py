import os

import pytest

from phraseweave.core import stages
from phraseweave.core.errors import InputError
from phraseweave.core.grammar import tagger
from phraseweave.core.queries.why import explain
from phraseweave.core.settings import PRESETS
from tests.helpers import analyse, count, harbour

needs_model = pytest.mark.skipif(
    not tagger.installed_model("en") and not os.environ.get("CI"), reason="needs spaCy and en_core_web_sm"
)


@needs_model
def test_tags_and_lemmas_lie_over_our_own_words_and_are_made_once(monkeypatch):
    runs = []
    monkeypatch.setattr(stages.TAGGED, "function", lambda **given: runs.append(1) or tagger.tag_corpus(**given))
    analysis = analyse("The old boats sailed. An old boat sails to the U.S. coast, with low-skilled crews.")
    assert count(analysis.change({"unit": "lemma"}), "old boat sail") == 2
    assert count(analysis.change({"unit": "tag"}), "DET ADJ NOUN") == 2
    tagged = analysis.change({"tagger": True}).get(stages.TOKENS)
    assert tagged.opening(0) == analysis.get(stages.TOKENS).opening(0)
    assert (tagged.starts == analysis.get(stages.TOKENS).starts).all()
    assert len(runs) == 1


@needs_model
def test_tags_reward_noun_phrases():
    assert explain(harbour(**PRESETS["terms"], tagger=True), "harbour master").parts["Word classes"] > 0


def test_without_a_model_the_message_says_how_to_get_one():
    with pytest.raises(InputError, match="spacy download fi_core_news_sm"):
        analyse("hyvää päivää", language="fi", unit="lemma").get(stages.TOKENS)
