from collections import Counter
from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from phraseweave.core import stages
from phraseweave.core.errors import InputError
from phraseweave.core.export.tables import Results
from phraseweave.core.queries.search import collocates_of, counted_as, search
from phraseweave.core.queries.sketch import sketch
from phraseweave.core.queries.why import explain
from phraseweave.core.search.collocates import Window, beside
from phraseweave.core.settings import PRESETS
from phraseweave.core.workspace.review import Review
from tests.helpers import analyse, corpora, exported, found, from_segments

# Model-written.
NOTES = (
    "We take the costs into account. She took it into account. " + "They take into account the weather. " * 5
    + "He gave up smoking. She gave it up. Old boats need fresh paint. The crew painted the old boat. "
    + "They sell bread and cheese. We painted a boat."
)  # fmt: skip


@given(corpora, st.integers(0, 3), st.integers(1, 3))
def test_collocates_equal_a_plain_count_and_scipy(segments, left, right):
    analysis, window = from_segments(segments), Window(left, right)
    segments = [[word.lower() for word in words] for words in segments]
    counts = Counter(word for words in segments for word in words)
    together = Counter(
        other
        for words in segments
        for at, word in enumerate(words)
        if word == "a"
        for other in words[max(0, at - left) : at] + words[at + 1 : at + 1 + right]
    )
    rows = collocates_of(analysis, "a", window, "form").to_pylist()
    assert {row["collocate"].lower(): row["frequency"] for row in rows} == together
    for row in rows:
        f, x, y, size = row["frequency"], counts["a"], counts[row["collocate"].lower()], counts.total()
        assert (row["log_dice"], row["mi"]) == pytest.approx((14 + log2(2 * f / (x + y)), log2(f * size / (x * y))))
        cells = [[f, x - f], [y - f, size - x - y + f]]
        if min(*cells[0], *cells[1]) >= 0 and max(x, y) < size:
            assert row["g2"] == pytest.approx(chi2_contingency(cells, False, "log-likelihood").statistic, abs=1e-9)
        lines, positions = beside(search(analysis, "a").occurrences, counted_as(analysis, "form"), window, row["id"])
        assert len(lines) == f
        assert (lines.tokens.ids[positions] == row["id"]).all()


@pytest.mark.parametrize("sides", [(0, 0), (-1, 4), (4, 21), (1.5, 1)])
def test_a_window_out_of_bounds_is_refused(sides):
    with pytest.raises(InputError, match="window"):
        Window(*sides)


def relations(analysis, word):
    return {(row["relation"], row["collocate"].lower()): row for row in sketch(analysis, word).table().to_pylist()}


def test_a_sketch_of_raw_text():
    analysis = analyse(NOTES)
    boat = relations(analysis, "boats")
    assert (boat["modifier", "old"]["frequency"], boat["verb that takes it", "paint"]["frequency"]) == (2, 2)
    assert boat["modifier", "old"]["log_dice"] == 14  # neither has any other partner in that relation
    assert relations(analysis, "give")["particle", "up"]["frequency"] == 2
    assert ("and/or", "bread") in relations(analysis, "cheese")
    for (relation, _), row in boat.items():
        assert len(sketch(analysis, "boats").lines(relation, row["id"])[0]) == row["frequency"]


def test_a_corpus_that_brings_dependencies_has_those_used():
    # No tagger would link these: the object stands first, and beyond a comma.
    words = [
        "Boats boat NOUN 4 obj", ", , PUNCT 4 punct", "we we PRON 4 nsubj", "paint paint VERB 0 root",
        "at at ADP 6 case", "night night NOUN 4 obl",
    ]  # fmt: skip
    rows = ["{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t_".format(n, *each.split()) for n, each in enumerate(words, 1)]
    files = {"a.conllu": "\n".join(rows) + "\n\n", "b.txt": "They sell fresh bread."}
    assert relations(analyse(files), "paint").keys() == {("object", "boat"), ("preposition", "at")}
    assert ("modifier", "fresh") in relations(analyse(files), "bread")
    verbs = analyse({"a.conllu": files["a.conllu"] * 2}, **PRESETS["verbs"])
    assert found(verbs) == {"paint boat": 2, "paint at night": 2}


def test_verbs_are_listed_by_lemma_split_or_not():
    analysis = analyse(NOTES, **PRESETS["verbs"])
    results = Results(Review(analysis))
    rows = {row["expression"]: row for row in results.expressions().to_pylist()}
    assert {"take into", "into account"}.isdisjoint(rows)
    figures = {
        text: (rows[text]["frequency"], rows[text]["split"], rows[text]["kind"])
        for text in ("take into account", "give up")
    }
    assert figures == {"take into account": (7, 0.2857, "verb + noun"), "give up": (2, 0.5, "verb + particle")}
    assert rows["give up"]["per_million"] == pytest.approx(2e6 / analysis.get(stages.FORMS).size, abs=1e-3)
    group = analysis.get(stages.GROUP, length=2)
    paint = group.members.texts.to_pylist().index("paint boat")
    assert (group.features.forward[paint], group.features.backward[paint]) == pytest.approx((2 / 3, 2 / 3))
    assert explain(analysis, "gave up").kept
    files = exported(results, "csv", "xlsx", "tbx", "html")
    assert b"gave up smoking" in files["terms.tbx"] or b"gave it up" in files["terms.tbx"]


def test_verbs_need_word_classes():
    with pytest.raises(InputError, match="word classes"):
        found(analyse("iso koira", language="fi", ranking="verbs"))


@given(st.lists(corpora, min_size=1, max_size=4), st.sampled_from([20, 50_000]))
def test_bundles_are_every_ngram_that_is_frequent_and_widespread(documents, rate):
    files = {f"{n}.txt": "\n".join(map(" ".join, segments)) for n, segments in enumerate(documents)}
    settings = PRESETS["bundles"] | {"min_per_million": rate, "min_documents": 2}
    analysis = analyse(files, tokenizer="whitespace", duplicates="keep", **settings)
    grams = [
        [
            " ".join(words[at : at + n]).lower()
            for words in segments
            for n in range(3, 7)
            for at in range(len(words) - n + 1)
        ]
        for segments in documents
    ]
    counts, size = Counter(gram for each in grams for gram in each), analysis.get(stages.TOKENS).size
    expected = {g: f for g, f in counts.items() if f * 1e6 >= rate * size and sum(g in each for each in grams) >= 2}
    assert {text.lower(): frequency for text, frequency in found(analysis).items()} == expected
    assert list(found(analysis).values()) == sorted(expected.values(), reverse=True)


def test_a_form_is_sketched_as_its_commonest_lemma():
    rows = [("powers", "power")] * 3 + [("Powers", "Powers"), ("power", "power")]
    text = "".join(f"1\t{form}\t{lemma}\tNOUN\t_\t_\t0\troot\t_\t_\n\n" for form, lemma in rows)
    found = sketch(analyse({"a.conllu": text}, language="en"), "powers")
    assert (found.lemma, len(found.found)) == ("power", 4)


@pytest.mark.parametrize("least", [1, 2])
def test_a_text_with_no_verb_expression_has_an_empty_list(least):
    analysis = analyse("The cat sat. The cat sat.", **PRESETS["verbs"] | {"min_frequency": least})
    assert not found(analysis)
    assert not len(Results(Review(analysis)).clusters())
