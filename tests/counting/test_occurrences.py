"""Occurrences may have gaps and differ in their words, and all that takes them still works."""

from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given

from phraseweave.core import stages
from phraseweave.core.counting import concordance
from phraseweave.core.counting.habits import dispersion_of, observe
from phraseweave.core.counting.occurrences import Occurrences, OccurrenceSets
from phraseweave.core.counting.windows import find_windows
from phraseweave.core.queries.search import arranged
from phraseweave.core.search.arranging import Arrangement
from tests.helpers import analyse, corpora, found, from_segments
from tests.reference.networks import windows

FILES = {
    "a.txt": "we take the cost into account here. they take into account costs.",
    "b.txt": "we took it into account",
}


@pytest.fixture
def split_verb():
    """Three hits of take … into account."""
    analysis = analyse(FILES)
    index = analysis.get(stages.INDEX)
    verbs = np.sort(np.r_[index.starts(index.encode("take")), index.starts(index.encode("took"))])
    tails = index.occurrences(index.encode("into account"))
    return analysis, Occurrences(index.tokens, np.c_[verbs, np.sort(tails.positions, axis=0)])


def test_a_split_verb_has_lines_and_habits(split_verb):
    analysis, hits = split_verb
    lines = concordance.lines(analysis.get(stages.CORPUS), hits.take(arranged(analysis, hits, Arrangement(("R1",)))))
    assert [line.keyword for line in lines] == [
        "took it into account",
        "take into account",
        "take the cost into account",
    ]
    assert dispersion_of(hits) == (2, pytest.approx(12 / 17 - 2 / 3))
    habits = observe(OccurrenceSets.of(hits.tokens, [hits, hits.take([1])]))
    assert (habits.same_before.tolist(), habits.same_after.tolist()) == ([2, 1], [1, 1])


def test_a_table_of_expressions_needs_no_index(split_verb):
    analysis, hits = split_verb
    index = analysis.get(stages.INDEX)
    finder = SimpleNamespace(
        tokens=index.tokens, encode=index.encode, texts=index.texts, occurrences=lambda words: hits
    )
    row = analysis.get(stages.EXPRESSIONS).take([0])
    table = replace(row, finder=finder, spelled=index.tokens.spelled[hits.positions[:1]], length=np.array([3]))
    assert table.texts.to_pylist() == ["take into account"]
    assert table.rows_of(["take into account", "take into", "took into account"]).tolist() == [0, -1, -1]
    assert len(table.occurrences(0)) == 3


@given(corpora)
def test_windows_equal_those_of_padded_segments(segments):
    index = from_segments([*segments, ["a", "b"]]).get(stages.INDEX)
    hits = find_windows(index, {2: index.tokens.id_of("a")}, range(5))
    ours = Counter(tuple(index.tokens.words[word] or None for word in row) for row in hits.words())
    assert ours == Counter(each for each in windows([*segments, ["a", "b"]], 5) if each[2] == "a")
    assert (hits.firsts == np.where(hits.positions, hits.positions, 999).min(axis=1)).all()


@given(corpora)
def test_an_expression_is_found_by_its_words(segments):
    analysis = from_segments(segments, case="fold", rule="relaxed")
    expressions, listed = analysis.get(stages.EXPRESSIONS), list(found(analysis))
    grams = [" ".join(words[start:end]) for words in segments for start in range(3) for end in range(start + 1, 10)]
    lowered = [each.lower() for each in listed]
    assert expressions.rows_of(grams).tolist() == [
        lowered.index(g.lower()) if g.lower() in lowered else -1 for g in grams
    ]
    assert [len(expressions.occurrences(row)) for row in range(len(listed))] == expressions.frequency.tolist()
