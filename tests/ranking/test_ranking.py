from collections import Counter

import numpy as np
import pytest
from hypothesis import given, strategies

from phraseweave.core import stages
from phraseweave.core.corpus.word_lists import list_text, parse_function_words, parse_glossary
from phraseweave.core.queries.why import explain, folded_under
from phraseweave.core.ranking.feedback import rerank
from phraseweave.core.settings import PRESETS
from tests.helpers import analyse, conllu, corpora, count, found, from_segments, harbour
from tests.reference.localmaxs import count_ngrams

MOVEMENT = "We want freedom of movement. Freedom of movement is the aim of the law, and of the court."


def test_terms_have_no_function_word_at_an_edge():
    terms = {text.lower(): frequency for text, frequency in found(analyse(MOVEMENT, **PRESETS["terms"])).items()}
    assert terms["freedom of movement"] == 2
    assert not [text for text in terms if {text.split()[0], text.split()[-1]} & {"of", "the"}]


def test_terms_may_occur_once_and_say_whether_they_are_local_maxima():
    analysis = harbour(**PRESETS["terms"])
    flags = dict(zip(found(analysis), analysis.get(stages.EXPRESSIONS).local_maximum, strict=True))
    exact = found(harbour(case="fold", min_frequency=1))
    assert found(analysis)["red flag"] == 1
    assert flags == {text: text.lower() in map(str.lower, exact) for text in flags}
    assert not all(flags.values())
    assert list(flags).index("harbour master") < 10


@given(corpora)
def test_the_explanation_agrees_for_terms(segments):
    text = ". ".join(" ".join({"a": "of", "A": "the"}.get(word, word * 3) for word in each) for each in segments[:5])
    analysis = analyse(text, **PRESETS["terms"])
    kept = found(analysis)
    for gram in count_ngrams([each.split() for each in text.split(". ")]):
        assert explain(analysis, " ".join(gram)).kept == (" ".join(gram) in kept)


def test_a_score_follows_the_documented_formulas():
    files = {"a.txt": "old sea gate. sea gate. " + "sea. old. " * 2, "b.txt": "sea gate. ship. ship. ship. ship."}
    parts = {"Cohesion": np.log(3 * 9 / 15), "Freedom": np.log(1 - (1 / 3.5) ** 2), "Wording": 0}
    parts["Spread"] = np.log(1 - (2 / 3 - 9 / 15)) / 2
    analysis = analyse(files)
    assert explain(analysis, "sea gate").parts == pytest.approx(parts)
    assert analysis.get(stages.EXPRESSIONS).score.tolist() == [round(sum(parts.values()), 4)]


def test_boilerplate_of_one_document_ranks_below_a_spread_phrase():
    files = {f"{number}.txt": f"word{number}. sea gate. " + "filler. " * 20 for number in range(6)}
    files["0.txt"] += "all rights. " * 3 + "page footer. " * 8
    assert next(iter(found(analyse(files)))) == "sea gate"


def test_a_stop_list_with_a_byte_order_mark_keeps_its_first_word():
    words = parse_function_words(list_text("\ufefffreedom\r\nthe\r\n".encode(), "stop.txt"))
    assert words == ("freedom", "the")
    terms = found(analyse(MOVEMENT, **PRESETS["terms"], function_words=words))
    assert "movement" in terms
    assert not [text for text in terms if text.lower().startswith("freedom")]


def test_function_words_are_induced_where_there_is_no_list():
    random = np.random.default_rng(0)
    text = " ".join(
        f"{random.choice(['ka', 'te'])} longword{random.integers(200)} otherword{random.integers(200)}"
        for _ in range(2000)
    )
    assert analyse(text, language="mi").get(stages.LEXICON).function_words == ["ka", "te"]


def test_a_glossary_hides_known_terms_whatever_their_case():
    glossary = parse_glossary('Harbour  Master;a note\r\n\r\n"coast guard",x\n')
    assert set(found(harbour())) - set(found(harbour(glossary=glossary))) == {"harbour master", "coast guard"}
    assert "glossary" in explain(harbour(glossary=glossary), "coast guard").reason


def test_nested_expressions_fold_under_their_longest_form():
    text = "the old red sea gate. " * 4 + "the. old. red. old red. the old. " * 3
    analysis = analyse(text, ranking="terms", function_words=["zzz"], rule="relaxed")
    folded = analysis.change({"fold_nested": True})
    assert "sea gate" in found(analysis)
    assert "sea gate" not in found(folded)
    assert "sea gate" in folded_under(folded, "old red sea gate")


@given(corpora, strategies.booleans(), strategies.sampled_from([(), ("a b", "b c d")]))
def test_the_curve_foretells_each_minimum_frequency(segments, fold_nested, glossary):
    analysis = from_segments(segments * 2, rule="relaxed", fold_nested=fold_nested, glossary=glossary)
    for step, left in zip(*analysis.get(stages.FREQUENCY_CURVE), strict=True):
        assert len(found(analysis.change({"min_frequency": step}))) == left


def test_the_remedy_for_a_hidden_term_keeps_the_rest_of_the_glossary():
    explanation = explain(harbour(glossary=["Coast Guard", "harbour master", "zebra"]), "coast guard")
    assert explanation.remedy == {"glossary": ("harbour master", "zebra")}
    assert explanation.advice == "It would be kept if it were taken out of the glossary."


def test_forms_may_be_typed_where_lemmas_are_counted():
    text = conllu("they/they left/leave home/home", "the/the left/left hands/hand", "we/we left/leave home/home")
    analysis = analyse({"a.conllu": text}, unit="lemma")
    assert [count(analysis, each) for each in ("left home", "leave home", "left hands", "hands left")] == [2, 2, 1, 0]
    assert explain(analysis, "left home").kept
    assert found(analysis.change({"glossary": ["left home"]})) == {}


@given(strategies.lists(corpora, min_size=1, max_size=4))
def test_documents_and_dispersion_follow_their_definitions(documents):
    files = {f"{number}.txt": "\n".join(map(" ".join, each)) for number, each in enumerate(documents)}
    expressions = analyse(files, tokenizer="whitespace", duplicates="keep").get(stages.EXPRESSIONS)
    sizes = np.array([sum(map(len, each)) for each in documents])
    for row, text in enumerate(expressions.texts.to_pylist()):
        counts = np.array([Counter(count_ngrams(each))[tuple(text.split())] for each in documents])
        assert expressions.documents[row] == (counts > 0).sum()
        assert expressions.dispersion[row] == pytest.approx(abs(counts / counts.sum() - sizes / sizes.sum()).sum() / 2)


def test_verdicts_move_expressions_that_share_a_word():
    text = " ".join(f"{kind} {head}." for kind in ("red", "blue", "green", "brown") for head in ("boat", "tax")) * 2
    analysis = analyse(text.replace(".", ". "), ranking="terms")
    expressions = analysis.get(stages.EXPRESSIONS)
    points = rerank(
        expressions,
        expressions.rows_of(["red boat", "blue tax"]),
        np.array([1.0, 0.0]),
        analysis.get(stages.LEXICON),
    )
    boat, tax = points[expressions.rows_of(["green boat", "green tax"])]
    assert boat > 0 > tax
