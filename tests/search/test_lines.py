import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import phraseweave as pw
from phraseweave.core import stages
from phraseweave.core.counting import concordance
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.queries.search import arranged, search
from phraseweave.core.search.arranging import Arrangement, context_positions
from tests.helpers import analyse, csv_rows


def lines(analysis, query, **arrangement):
    found = search(analysis, query).occurrences
    return concordance.lines(
        analysis.get(stages.CORPUS), found.take(arranged(analysis, found, Arrangement(**arrangement)))
    )


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("fr", ["eau", "École", "écume", "elle", "été", "Zoé"]),
        ("es", ["nube", "ñandú", "oso"]),
        ("sv", ["apa", "zon", "år", "öl"]),
        ("de", ["Apfel", "Äpfel", "Arm", "Zug"]),
    ],
)
def test_accents_stand_in_their_alphabetical_place(language, words):
    analysis = analyse("".join(f"xx {word}. " for word in reversed(words)), language=language, encoding="utf-8")
    assert [line.right.split()[0].rstrip(".") for line in lines(analysis, "xx", sort=("R1",))] == words


def test_lines_are_sorted_by_three_positions_across_punctuation_but_not_documents():
    analysis = analyse({"a.txt": "b key, y q. a key z. b key y p", "b.txt": "key a"})
    found = lines(analysis, "key", sort=("L1", "R1", "R2"))
    assert [line.right.split()[:3] for line in found] == [["a"], ["z.", "b", "key"], ["y", "p"], [",", "y", "q."]]
    assert [line.keyword for line in lines(analysis, "key *", sort=("match",))] == ["key a", "key y", "key z"]


def test_the_sorted_words_are_marked():
    analysis = analyse("So  très\tbon, key;  à\nvous", encoding="utf-8")
    forms, found = analysis.get(stages.FORMS), search(analysis, "key").occurrences
    spans = [
        (forms.starts[at], forms.ends[at]) for key in ("L2", "R2", "L5") for at in context_positions(found, forms, key)
    ]
    assert concordance.marked(analysis.get(stages.CORPUS), lines(analysis, "key")[0], spans) == (
        [("So ", 0), ("très", 1), (" bon, ", 0)],
        [("; à ", 0), ("vous", 2), ("", 0)],
    )


@given(st.lists(st.lists(st.sampled_from(["k", "n", "x", "x", "x,"]), min_size=1, max_size=25), min_size=1, max_size=3))
def test_the_filter_keeps_the_lines_with_a_match_within_eight_words(documents):
    analysis = analyse({f"{n}.txt": " ".join(words) for n, words in enumerate(documents)}, duplicates="keep")
    near = [
        "n" in words[max(0, at - 8) : at + 9] for words in documents for at, word in enumerate(words) if word == "k"
    ]
    found = search(analysis, "k").occurrences
    for without in (False, True):
        rows = arranged(analysis, found, Arrangement(near="n", without=without))
        assert rows.tolist() == [row for row, each in enumerate(near) if each != without]


def test_a_sample_is_seeded_and_in_text_order():
    analysis = analyse("key word. " * 100)
    one, again, other = ([line.start for line in lines(analysis, "key", sample=10, seed=seed)] for seed in (1, 1, 2))
    assert sorted(set(one)) == one == again != other
    assert len(one) == 10


@given(st.lists(st.text("aé€-", min_size=1, max_size=70), min_size=1, max_size=30), st.integers(0, 30))
def test_context_is_never_cut_inside_a_word(words, at):
    before, after = words[:at], words[at:]
    (line,) = lines(analyse(" ".join([*before, "key", *after]), encoding="utf-8"), "key")
    left, right = line.left.split(), line.right.split()
    assert (left, right) == (before[len(before) - len(left) :], after[: len(right)])
    assert len(line.left) <= 100
    assert right == after or len(" ".join(["", *after[: len(right) + 1]])) > 100


def test_a_download_carries_the_fields_whatever_they_are_called():
    analysis = analyse({"a.csv": 'text,match,"=x, y"\nthe old sea gate is shut now,1,b\nour new sea gate is open,2,\n'})
    table = concordance.table(analysis.get(stages.CORPUS), search(analysis, "sea gate").occurrences)
    assert csv_rows(to_csv(table))[0] == {
        "document": "a.csv, row 1",
        "left": "the old ",
        "match": "sea gate",
        "right": " is shut now",
        "field match": "1",
        "'=x, y": "b",
    }


def test_no_hits_give_empty_tables():
    study = pw.analyze("sample:harbour")
    for table in (study.search("zebra"), study.fillers("zebra *"), study.collocates("zebra"), study.relations("zebra")):
        assert table.empty
        assert re.fullmatch("document|filler|collocate|relation", table.columns[0])


def test_a_line_widens_to_its_paragraph():
    analysis = analyse("First.\nThe zebra sea gate opens late.\nAn apple.")
    (line,) = concordance.paragraphs(analysis.get(stages.CORPUS), search(analysis, "sea gate").occurrences)
    assert (line.left, line.keyword, line.right, line.document) == (
        "The zebra ",
        "sea gate",
        " opens late.",
        "text.txt",
    )
