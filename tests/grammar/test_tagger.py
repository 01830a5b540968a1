import os

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, strategies

from phraseweave.core import stages
from phraseweave.core.errors import InputError
from phraseweave.core.grammar import network
from phraseweave.core.grammar.spacy_tagger import installed_model
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.grammar.word_features import HASHED_ROWS, hashed_rows, lexicon_rows
from phraseweave.core.queries.corpus_tables import word_table
from phraseweave.core.queries.why import explain
from phraseweave.core.settings import PRESETS
from tests.helpers import analyse, conllu, count, harbour

needs_model = pytest.mark.skipif(
    not installed_model("en") and not os.environ.get("CI"), reason="needs spaCy and en_core_web_sm"
)
# Model-written, each word with its lemma and class.
SENTENCES = {
    "en": "The/the/DET old/old/ADJ boats/boat/NOUN left/leave/VERB Lisbon/Lisbon/PROPN after/after/ADP "
    "the/the/DET meeting/meeting/NOUN",
    "pt": "As/o/DET casas/casa/NOUN antigas/antigo/ADJ ficavam/ficar/VERB em/em/ADP Lisboa/Lisboa/PROPN",
    "fr": "Les/le/DET bateaux/bateau/NOUN anciens/ancien/ADJ quittaient/quitter/VERB Marseille/Marseille/PROPN "
    "avec/avec/ADP la/le/DET marée/marée/NOUN",
    "es": "Los/el/DET barcos/barco/NOUN viejos/viejo/ADJ salieron/salir/VERB de/de/ADP Valencia/Valencia/PROPN",
    "de": "Die/der/DET alten/alt/ADJ Schiffe/Schiff/NOUN fuhren/fahren/VERB nach/nach/ADP Hamburg/Hamburg/PROPN",
    "nl": "De/de/DET oude/oud/ADJ schepen/schip/NOUN kwamen/komen/VERB uit/uit/ADP Rotterdam/Rotterdam/PROPN",
}


def words(content, *columns, **settings):
    table = word_table(analyse(content, **settings)).select(columns).to_pylist()
    return ["/".join(map(str, row.values())) for row in table]


@pytest.mark.parametrize("tokenizer", ["standard", "whitespace"])
@pytest.mark.parametrize("language", network.languages())
def test_each_language_is_tagged_and_lemmatised(language, tokenizer):
    expected = SENTENCES[language].split()
    text = " ".join(each.split("/")[0] for each in expected) + " ."
    assert words(text, "form", "lemma", "tag", language=language, tokenizer=tokenizer)[: len(expected)] == expected


def test_the_class_settles_a_lemma_and_a_name_keeps_its_form():
    found = words("They left the meeting. We are meeting on the left side of the United States.", "form", "lemma")
    assert {"left/leave", "left/left", "meeting/meeting", "meeting/meet", "States/States"} <= set(found)


@pytest.mark.parametrize(
    ("language", "text", "lemmas"),
    [
        ("en", "We don't know, and cannot say", "we don't know and cannot say"),
        ("en", "the lion and the dolphins near point (e)", "the lion and the dolphin near point e"),
        ("en", "the recycling of the packaging", "the recycling of the packaging"),
        ("pt", "As regras foram definidas pelo governo", "o regra ser definir pelo governo"),
    ],
)
def test_a_lemma_is_a_word_and_loses_no_part_of_a_contraction(language, text, lemmas):
    assert words(text, "lemma", language=language) == lemmas.split()


def test_a_name_has_one_lemma_however_it_is_tagged():
    text = (
        "Member States shall act. It binds the Member States. Two Member States agreed. The other Member States left."
    )
    assert count(analyse(text, language="en", unit="lemma"), "Member States") == 4
    assert words(text, "lemma", language="en").count("Member") == 4


@pytest.mark.parametrize("language", network.languages())
def test_an_invisible_token_is_no_error(language):
    assert len(words("the dog \u200b barks \xad", "lemma", language=language, tokenizer="whitespace")) == 5


def test_weights_are_small_plain_arrays():
    assert network.languages() == sorted(SENTENCES)
    for file in network.WEIGHTS.glob("*.npz"):
        assert file.stat().st_size <= 3_000_000
        assert all(array.dtype.kind in "iuf" for array in network.load_weights(file.stem).values())


@given(strategies.lists(strategies.sampled_from(["the", "Sea", "gate", "runs", "é", ".", "3.5", "\n"]), min_size=1))
def test_the_kernels_agree_with_the_plain_network(text):
    model, words = network.load_network("en"), pa.array(text, pa.large_string())
    rows = np.c_[hashed_rows(words), HASHED_ROWS + lexicon_rows(words, model.keys, model.rows)]
    vectors = np.pad((model.table[rows] * model.steps[rows, None]).sum(axis=1), ((3, 3), (0, 0)), "edge")
    units = model.hidden_bias + sum(vectors[place : place + len(text)] @ model.hidden[place] for place in range(7))
    scores = np.maximum(units, 0) @ model.output.T + model.output_bias
    chosen = model.tag(words, np.arange(len(text))) - 1
    assert scores[np.arange(len(text)), chosen] == pytest.approx(scores.max(axis=1), abs=1e-3)


def test_where_blocks_are_cut_changes_nothing(monkeypatch):
    whole = harbour().get(stages.TOKENS).classes
    monkeypatch.setattr(network, "_BLOCK", 5)
    assert harbour().get(stages.TOKENS).classes.tolist() == whole.tolist()


@pytest.mark.parametrize("tagger", [False, pytest.param(True, marks=needs_model)])
def test_lemmas_and_tags_lie_over_our_own_words(tagger):
    analysis = analyse(
        "The old boats sailed. An old boat sails to the U.S. coast, with low-skilled crews.", tagger=tagger
    )
    tokens = analysis.get(stages.TOKENS)
    assert count(analysis.change({"unit": "lemma"}), "old boat sail") == 2
    assert count(analysis.change({"unit": "lemma", "case": "fold"}), "Old Boats sailed") == 2
    assert count(analysis.change({"unit": "tag"}), "DET ADJ NOUN") == 2
    assert (analysis.change({"unit": "lemma"}).get(stages.TOKENS).starts == tokens.starts).all()
    assert analysis.is_ready(stages.SPACY) == tagger


def test_capitals_and_units_do_not_tag_again():
    analysis = harbour()
    classes = analysis.get(stages.TOKENS).classes
    assert analysis.change({"case": "fold", "unit": "lemma"}).get(stages.TOKENS).classes is classes


def test_classes_reward_noun_phrases():
    assert explain(harbour(**PRESETS["terms"]), "harbour master").parts["Word classes"] > 0


@pytest.mark.parametrize(
    ("language", "tagged", "classes"),
    [
        (
            "en",
            "She_PRP has_VBZ seen_VBN that_IN it_PRP has_VBZ roofs_NNS in_IN Leeds_NNP",
            "PRON AUX VERB SCONJ PRON VERB NOUN ADP PROPN",
        ),
        ("en", "The_AT0 old_AJ0 boats_NN2 sank_VVD-VVN off_PRP Hull_NP0", "DET ADJ NOUN VERB ADP PROPN"),
        ("en", "The_AT old_JJ boats_NN2 sank_VVD off_II Hull_NP1", "DET ADJ NOUN VERB ADP PROPN"),
        ("de", "Die_ART alten_ADJA Schiffe_NN sind_VAFIN im_APPRART Hafen_NN", "DET ADJ NOUN AUX ADP NOUN"),
        ("fr", "Le_DET:ART port_NOM de_PRP Brest_NAM ferme_VER:pres", "DET NOUN ADP PROPN VERB"),
        ("fi", "hyvää_ADJ päivää_NOUN vaan_ADV", "ADJ NOUN ADV"),
        ("en", "The_q1 old_q2 boats_q3 arrived_q4", "DET ADJ NOUN VERB"),  # no known set, so it is tagged as well
    ],
)
def test_annotated_input_keeps_its_tags_and_gains_classes(language, tagged, classes):
    files, own = {"a.pos": tagged}, [each.partition("_")[2] for each in tagged.split()]
    assert words(files, "tag", language=language) == classes.split()
    assert words(files, "own_tag", language=language) == own
    as_tags = analyse(files, language=language, unit="tag")
    assert count(as_tags, " ".join(own)) == 1
    assert [UPOS[each] for each in as_tags.get(stages.TOKENS).classes if each] == classes.split()


def test_own_lemmas_stay_whole_and_gain_classes():
    files = {
        "a.vert": "<s>\nWe\tPP\twe\nsay\tVVP\tsay\nthat\tIN\tthat\nit\tPP\tit\nis\tVBZ\tC++\ngood\tJJ\tgood\n</s>\n"
    }
    assert "C++" in words(files, "lemma", language="en")
    classes = analyse(files, language="en", unit="lemma").get(stages.TOKENS).classes
    assert [UPOS[each] for each in classes if each] == ["PRON", "VERB", "SCONJ", "PRON", "AUX", "ADJ"]


def test_without_a_tagger_only_own_layers_are_shown():
    files = {"a.conllu": conllu("boats/BOAT"), "b.txt": "vanhat veneet"}
    assert words(files, "lemma", "own_tag", language="fi") == ["BOAT/X", "None/None", "None/None"]
    assert words({"a.pos": "vanhat_ZQ veneet_ZR\n" * 2}, "tag", "own_tag", language="fi") == ["None/ZQ", "None/ZR"] * 2


def test_in_a_mixed_corpus_each_document_keeps_what_it_brings():
    files = {"a.conllu": conllu("boats/BOAT sank/SINK"), "b.txt": "The old boats arrived."}
    assert words(files, "lemma", "tag") == ["BOAT/X", "SINK/X", "the/DET", "old/ADJ", "boat/NOUN", "arrive/VERB"]


@pytest.mark.parametrize(
    ("language", "advice"),
    [("fi", "spacy download fi_core_news_sm"), ("bg", "Neither Phraseweave nor spaCy has a tagger")],
)
@pytest.mark.parametrize("unit", ["lemma", "tag"])
def test_only_a_model_that_exists_is_recommended(language, advice, unit):
    analysis = analyse("hyvää päivää", language=language)
    assert not len(analysis.get(stages.TOKENS).classes)
    with pytest.raises(InputError, match=advice):
        analysis.change({"unit": unit}).get(stages.TOKENS)
