from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from scipy.special import softmax

from phraseweave.core import stages
from phraseweave.core.counting.habits import observe
from phraseweave.core.errors import InputError
from phraseweave.core.export.tables import Results
from phraseweave.core.expressions.clues import Clues
from phraseweave.core.grammar import spans
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.queries.kinds import judge_kinds
from phraseweave.core.queries.why import explain
from phraseweave.core.settings import FRAGMENT, KINDS, Settings
from phraseweave.core.workspace.listing import FOLDED, Listing
from phraseweave.core.workspace.records import Decision
from phraseweave.core.workspace.review import Review
from tests.helpers import analyse, corpora, csv_rows, exported, found, from_segments, harbour, listed

# Model-written. Each is a document.
LETTERS = [
    "We wrote to Costa Rica about the fiscal year. Gold and silver were scarce. Thank you very much. "
    "The mayor will take office in spring. Her plan is in accordance with the law. It has been said of the town.",
    "Ships from Costa Rica brought gold and silver. Each fiscal year ends in June. Thank you very much. "
    "Judges take office after an oath. We acted in accordance with custom. The roof of the barn has been mended.",
    "She flew to Costa Rica twice. They mined gold and silver there. Thank you very much. "
    "The terms are set forth below. At the same time, prices rose. They paid in accordance with our wishes.",
    "The coins are gold and silver. Our reasons were set forth clearly. At the same time, wages fell.",
    "Nobody can sing and whistle at the same time. Both trains left at the same time.",
]
PASSAGE = "Whoever lights a fire near the old granary after dusk shall pay ten crowns to the parish."


def letters(**settings):
    return analyse({f"{number}.txt": text for number, text in enumerate(LETTERS)}, **settings)


def judged(analysis, phrase):
    return judge_kinds(analysis, [analysis.get(stages.INDEX).encode(phrase)])[0]


@pytest.mark.parametrize(
    ("phrase", "kind"),
    [
        ("Costa Rica", "name"),
        ("fiscal year", "noun phrase"),
        ("set forth", "verb + particle"),
        ("take office", "verb + noun"),
        ("At the same time", "fragment"),  # twice is too seldom for four words
        ("gold and silver", "binomial"),
        ("Thank you very much", "formula"),
        ("has been", "grammar"),
        ("of the", "grammar"),
        ("accordance with", "fragment"),
        ("gold and", "fragment"),
        ("Rica about the", "fragment"),
    ],
)
def test_each_kind_is_found(phrase, kind):
    assert judged(letters(), phrase).kind == kind


def test_a_locution_is_found_when_it_recurs():
    assert judged(letters(case="fold"), "at the same time").kind == "locution"
    assert "comes after" in judged(letters(case="fold"), "the same time").reason


@pytest.mark.parametrize(
    ("language", "text", "kinds"),
    [
        (
            "pt",
            "A água potável chegou à aldeia. Faltou água potável no verão. Vendem pão e vinho. Trouxe pão e vinho.",
            {"água potável": "noun phrase", "pão e vinho": "binomial", "pão e": "fragment"},
        ),
        (
            "fr",
            "Le chemin de fer traverse la vallée. Il aime le chemin de fer. Nous avons pris le train.",
            {"chemin de fer": "noun phrase", "fer traverse la": "fragment"},
        ),
    ],
)
def test_other_languages_have_kinds(language, text, kinds):
    assert {phrase: judged(analyse(text, language=language), phrase).kind for phrase in kinds} == kinds


@pytest.mark.parametrize("language", ["en", "fi"])
def test_what_occurs_only_in_a_repeated_passage_is_a_fragment(language):
    text = f"Hear this. {PASSAGE} So be it. {PASSAGE}"
    phrase = "fire near the old granary"
    assert "repeated passage" in judged(analyse(text, language=language), phrase).reason
    assert "repeated passage" not in judged(analyse(f"{text} We saw a {phrase}.", language=language), phrase).reason


def test_without_a_tagger_function_words_and_neighbours_find_the_fragments():
    text = "Kesä ja punainen talo palaa. Uusi punainen talo ja järvi. Iso musta koira juoksee. Hän ja iso musta koira."
    analysis = analyse(text, language="fi", case="fold", function_words=["ja", "hän"])
    kinds = {"punainen talo": "noun phrase", "talo ja": "fragment", "musta koira": "fragment", "hän ja": "grammar"}
    assert {phrase: judged(analysis, phrase).kind for phrase in kinds} == kinds
    assert "after “Iso”" in judged(analysis, "musta koira").reason.replace("iso", "Iso")
    assert judged(analysis, "punainen talo").tag_pattern == ""


def test_a_preposition_of_several_words_may_always_have_an_article_after_it():
    frames = ["They paid {} tax", "We met {} plan", "It was built {} law", "She wrote {} rules", "He came {} order"]
    text = ". ".join(each.format("in accordance with the") for each in frames)
    assert judged(analyse(text), "in accordance with").kind == "locution"


def test_what_only_completes_a_noun_is_no_locution():
    nouns = ["texto", "título", "autor", "fim", "tema"]
    text = " ".join(
        f"O {noun} do artigo {rest}."
        for noun, rest in zip(nouns, ["mudou", "é bom", "saiu", "veio", "caiu"], strict=True)
    )
    assert "completes a noun" in judged(analyse(text, language="pt"), "do artigo").reason


def test_a_corpus_with_its_own_tags_has_kinds_in_any_language():
    lines = ["Iso_ADJ koira_NOUN haukkuu_VERB", "Näin_VERB että_SCONJ Iso_ADJ koira_NOUN nukkui_VERB"] * 3
    analysis = analyse({"a.pos": "\n".join(lines)}, language="fi")
    assert (judged(analysis, "Iso koira").kind, judged(analysis, "Iso koira").tag_pattern) == (
        "noun phrase",
        "ADJ NOUN",
    )
    assert judged(analysis, "että Iso").kind == "fragment"


@pytest.mark.parametrize(
    "settings", [{}, {"rule": "relaxed", "min_frequency": 1}, {"ranking": "terms", "case": "fold"}]
)
def test_why_gives_the_kind_of_the_list_and_fragments_come_last(settings):
    analysis = harbour(**settings)
    rows = csv_rows(exported(Results(Review(analysis)), "csv")["expressions.csv"])
    phrases = [analysis.get(stages.INDEX).encode(row["expression"]) for row in rows]
    assert [(each.kind, each.tag_pattern) for each in judge_kinds(analysis, phrases)] == [
        (row["kind"], row["tag_pattern"]) for row in rows
    ]
    order = [(row["kind"] == "fragment", -float(row["score"])) for row in rows]
    assert order == sorted(order)
    assert not order[0][0] and order[-1][0]
    assert all((row["cluster"] == "0") == (row["kind"] == "fragment") for row in rows)


@given(corpora)
def test_clues_agree_with_a_plain_count(segments):
    analysis = from_segments(segments, rule="relaxed")
    expressions, lexicon = analysis.get(stages.EXPRESSIONS), analysis.get(stages.LEXICON)
    sets, tokens = expressions.occurrence_sets(), expressions.tokens
    clues = Clues(sets, observe(sets), lexicon)
    for row, length in enumerate(expressions.length.tolist()):
        starts = expressions.occurrences(row).firsts.tolist()
        patterns = Counter(tuple(tokens.classes[start : start + length]) for start in starts)
        assert patterns[tuple(expressions.classes[row, :length])] == max(patterns.values())
        shared = 0
        for side, offsets in enumerate([range(-1, -7, -1), range(length, length + 6)]):
            columns = [[tokens.ids[max(start + offset, 0)] for start in starts] for offset in offsets]
            alike = next((place for place, words in enumerate(columns) if len(set(words)) > 1), len(columns))
            shared += sum(words[0] != 0 for words in columns[:alike])
            neighbours = Counter(filter(None, columns[0]))
            assert neighbours[tokens.ids[clues.neighbour(side)[row]]] == max(neighbours.values(), default=0)
        assert clues.passage[row] == shared


def test_spans_are_read_as_the_plain_formula_says():
    tokens, network = harbour().get(stages.TOKENS), spans.load_network("spans", "en")
    cues = len(UPOS) + spans.cues_of(pa.array(tokens.spellings), network.cues.tolist())
    random = np.random.default_rng(0)
    starts, lengths = random.integers(1, tokens.size, 200, np.int32), random.integers(2, 13, 200, np.uint8)
    for first, length, chances in zip(starts, lengths, spans.read_spans("spans", tokens, starts, lengths), strict=True):
        last = first + length - 1
        places = [at if at <= last else None for at in first + spans.FROM_FIRST]
        places += [at if at >= first else None for at in last + spans.FROM_LAST]
        units = network.by_length[length] + sum(
            network.rows[slot, [tokens.classes[max(at, 0)], cues[tokens.spelled[max(at, 0)]]]].sum(axis=0)
            for slot, at in enumerate(places)
            if at is not None
        )
        assert chances == pytest.approx(softmax(network.output @ units.clip(0) + network.output_bias), abs=1e-4)


def test_fragments_are_folded_unless_accepted_or_asked_for():
    review = Review(harbour())
    everything, fragments = listed(review), listed(review, kind="fragment")
    assert listed(review, kind=FOLDED) + fragments == everything
    assert Listing(kind=FOLDED).folded(review) == len(fragments) > 2
    assert fragments[0] in listed(review, kind=FOLDED, search=fragments[0])
    kept = Review(review.analysis, [Decision(fragments[1], "accepted")])
    assert set(listed(kept, kind=FOLDED)) & set(fragments) == {fragments[1]}
    assert "fish market" in listed(review, tag_pattern="NOUN NOUN")
    assert {len(each.split()) for each in listed(review, tag_pattern="NOUN NOUN")} == {2}


def test_a_phrase_that_the_user_adds_has_a_kind_too():
    review = Review(harbour(min_frequency=3), [Decision("coast guard", "accepted"), Decision("no such", "accepted")])
    rows = {row["expression"]: row for row in Results(review).expressions().to_pylist()}
    assert (rows["coast guard"]["kind"], rows["no such"]["kind"]) == ("noun phrase", None)


def test_a_corrected_kind_moves_that_expression_alone():
    before = harbour(clusters=3)
    old = {row["expression"]: row for row in Results(Review(before)).expressions().to_pylist()}
    fragment, unit = (
        next(
            text
            for text, row in old.items()
            if row["length"] == 2 and not row["is_medoid"] and (row["cluster"] == 0) == is_fragment
        )
        for is_fragment in (True, False)
    )
    after = before.change({"corrected_kinds": {fragment: "Noun Phrase", unit: "fragment"}})
    new = {row["expression"]: row for row in Results(Review(after)).expressions().to_pylist()}
    assert {text for text in old if old[text] != new[text]} == {fragment, unit}
    assert (new[unit]["kind"], new[unit]["cluster"], new[fragment]["kind"]) == ("fragment", 0, "noun phrase")
    assert after.get(stages.SUMMARIES, length=2)[new[fragment]["cluster"] - 1].kind == "noun phrase"
    assert list(new).index(fragment) < list(new).index(unit)
    assert "You chose this kind" in repr(explain(after, fragment))
    assert before.get(stages.EXPRESSIONS).kind[before.get(stages.EXPRESSIONS).rows_of([fragment])] == FRAGMENT


@pytest.mark.parametrize("entry", ["bona fide", "bona fide=idiom", "=name"])
def test_a_wrong_correction_lists_the_kinds(entry):
    with pytest.raises(InputError, match=KINDS[1]):
        Settings().change({"corrected_kinds": [entry]})


def test_a_correction_may_be_typed_loosely():
    assert Settings().change({"corrected_kinds": " a = b = Verb+Noun"}).corrected_kinds == ("a = b=verb + noun",)


@pytest.mark.parametrize(("setting", "column"), [("min_documents", "documents"), ("min_length", "length")])
def test_the_least_documents_and_length_are_filters_that_why_explains(setting, column):
    everything, analysis = letters().get(stages.EXPRESSIONS), letters(**{setting: 3})
    passes = getattr(everything, column) >= 3
    assert list(found(analysis)) == everything.take(passes).texts.to_pylist() != []
    assert analysis.get(stages.FREQUENCY_CURVE)[1][0] == passes.sum()
    why = explain(analysis, "take office")
    assert (why.kept, why.remedy) == (False, {setting: 2})
