import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phraseweave.core import stages
from phraseweave.core.counting import concordance
from phraseweave.core.errors import QueryError
from phraseweave.core.queries.search import fillers_of, read_query, search
from phraseweave.core.search import matching
from phraseweave.core.search.fillers import open_items
from phraseweave.core.search.syntax import as_typed
from phraseweave.core.workspace.records import Decision
from phraseweave.core.workspace.review import Review
from tests.helpers import analyse, from_segments, harbour, listed
from tests.reference.search import shortest_matches

# A token is a word, a lemma and a tag.
tokens = st.tuples(
    st.sampled_from(["a", "A", "ab", "b", "é"]), st.sampled_from("xy"), st.sampled_from(["NOUN", "VERB"])
)
corpora = st.lists(st.lists(tokens, min_size=1, max_size=8), min_size=1, max_size=5)


def _test(attribute, pattern, sign, flag):
    column, flags = ["word", "lemma", "tag"].index(attribute), re.I if flag else 0
    return (
        f'{attribute}{sign}"{pattern}"{flag}',
        lambda t: bool(re.fullmatch(pattern, t[column], flags)) == (sign == "="),
    )


def _joined(first, second, sign):
    combine = all if sign == "&" else any
    return f"({first[0]} {sign} {second[0]})", lambda token: combine([first[1](token), second[1](token)])


signs, flags = st.sampled_from(["=", "!="]), st.sampled_from(["", "%c"])
tests = st.one_of(
    st.builds(_test, st.just("word"), st.sampled_from(["a", "É", "a.*", ".*b", "a|b", r"\w"]), signs, flags),
    st.builds(_test, st.just("lemma"), st.sampled_from(["x", "Y"]), signs, flags),
    st.builds(_test, st.just("tag"), st.sampled_from(["NOUN", "V.*"]), signs, st.just("")),
)
conditions = st.recursive(tests, lambda inner: st.builds(_joined, inner, inner, st.sampled_from("&|")), max_leaves=3)
REPEATS = {"": (1, 1), "?": (0, 1), "{2}": (2, 2), "{0,3}": (0, 3), "{1,2}": (1, 2), "+": (1, 12)}
items = st.tuples(conditions | st.just(("", lambda _: True)), st.sampled_from(list(REPEATS)))
anchors = st.tuples(conditions, st.just(""))
queries = st.builds(lambda a, b, c: [*a, b, *c], st.lists(items, max_size=2), anchors, st.lists(items, max_size=2))


def annotated(sentences):
    rows = ("".join(f"{n}\t" + "\t".join(t) + "\t_\t_\t0\tdep\t_\t_\n" for n, t in enumerate(s, 1)) for s in sentences)
    return analyse({"a.conllu": "\n".join(rows) + "\n"}, encoding="utf-8")


def matches(analysis, query):
    found = search(analysis, query).occurrences
    return [line.keyword for line in concordance.lines(analysis.get(stages.CORPUS), found)]


@given(corpora, queries)
def test_cql_finds_what_a_regular_expression_does(sentences, query):
    text = [token for sentence in sentences for token in [None, *sentence]]
    hits = search(annotated(sentences), " ".join(f"[{cql}]{repeat}" for (cql, _), repeat in query))
    spans = shortest_matches(text, [(test, *REPEATS[repeat]) for (_, test), repeat in query])
    assert [row[row > 0].tolist() for row in hits.occurrences.positions] == [list(range(*span)) for span in spans]
    for item, ((_, test), repeat) in enumerate(query):
        for row in hits.occurrences.positions[:, hits.slots_of(item)]:
            assert all(test(text[position]) for position in row[row > 0])
            assert REPEATS[repeat][0] <= (row > 0).sum() <= REPEATS[repeat][1]


SIMPLE = {
    "a": (lambda t: t[0].lower() == "a", 1, 1),
    "É": (lambda t: t[0] == "é", 1, 1),
    "a*": (lambda t: t[0].lower().startswith("a"), 1, 1),
    "b|{X}": (lambda t: t[0] == "b" or t[1] == "x", 1, 1),
    "{y}_VERB": (lambda t: t[1:] == ("y", "VERB"), 1, 1),
    "*b_noun": (lambda t: t[0].endswith("b") and t[2] == "NOUN", 1, 1),
    "*": (lambda _: True, 1, 1),
    "...": (lambda _: True, 0, 4),
}


@given(corpora, st.lists(st.sampled_from(list(SIMPLE)), min_size=1, max_size=4).filter(lambda q: set(q) - {"*", "..."}))
def test_the_simple_syntax_finds_what_a_regular_expression_does(sentences, query):
    text = [token for sentence in sentences for token in [None, *sentence]]
    found = search(annotated(sentences), " ".join(query)).occurrences
    assert list(zip(found.firsts, found.lasts + 1, strict=True)) == shortest_matches(text, map(SIMPLE.get, query))


@pytest.mark.parametrize(
    ("simple", "cql"),
    [
        ("power", '[word="power"%c]'),
        ("on the * of", '"on"%c "the"%c [] "of"%c'),
        ("tak*", '[word="tak.*"%c]'),
        ("big | large", '[word="big|large"%c]'),
        ("_NOUN", '[tag="NOUN"]'),
        ("{light}_VERB", '[lemma="light"%c & tag="VERB"]'),
        ("{take}...into account", '[lemma="take"%c] []{0,4} "into"%c "account"%c'),
        ("“sea”", '"sea"'),
    ],
)
def test_the_cql_that_a_query_means(simple, cql):
    assert read_query(harbour(), simple).cql == cql


def test_a_match_crosses_only_the_punctuation_that_the_query_has():
    analysis = analyse(
        {
            "a.txt": "Mr. Speaker, Mr. President. Mr. Speaker; Vice President. Thanks, Mr. Speaker,",
            "b.txt": "Our President",
        }
    )
    assert matches(analysis, "mr. speaker, * president") == ["Mr. Speaker, Mr. President"]
    assert matches(analysis, "speaker * president") == []
    assert matches(analysis, "speaker,") == ["Speaker", "Speaker"]
    assert matches(analysis, '","? "Mr\\."') == ["Mr."] * 4


@pytest.mark.parametrize(
    ("text", "settings", "query", "expected"),
    [
        ("L’eau monte. Il boit de l'eau.", {"language": "fr"}, "l'eau", ["L’eau", "l'eau"]),
        ("Die Straße. DIE STRASSE.", {"language": "de"}, "strasse", ["Straße", "STRASSE"]),
        ("cafe\u0301 noir, café noir", {}, "CAFÉ", ["cafe\u0301", "café"]),
        ("我们今天去北京。我们明天去上海。", {"language": "zh"}, "我们 * 天", ["我们今天", "我们明天"]),
        ("yes , no\nyes no", {"tokenizer": "whitespace"}, "yes , no", ["yes , no"]),
        ("the old boats sank", {"unit": "character"}, "{boat}", ["boats"]),
        ({"a.pos": "old_JJ boats_NNS sank_VBD"}, {}, "_ADJ _NNS", ["old boats"]),
        ({"a.pos": "her_PRP$ two_CD boats_NNS"}, {}, "_PRP$", ["her"]),
        ({"a.pos": "her_PRP$ two_CD boats_NNS"}, {}, '[tag="N.*"]', ["boats"]),
        ({"a.pos": "her_PRP$ two_CD boats_NNS"}, {}, '[tag="num"]', ["two"]),
        ("Il lit l'article de l’artiste.", {"language": "fr"}, "l'art*", ["l'article", "l’artiste"]),
        ("It costs $ 5, or 6.", {}, "$ *", ["5"]),
    ],
)
def test_a_query_is_read_as_the_corpus_was(text, settings, query, expected):
    assert matches(analyse(text, **settings), query) == expected


@given(st.lists(st.text('a*{}|_."[]\\%,…', min_size=1, max_size=5), min_size=1, max_size=3))
def test_any_word_can_be_typed_literally(words):
    analysis = from_segments([[*words, "x"]])
    assert len(search(analysis, " ".join(map(as_typed, [*words, "x"])))) == 1


@given(st.text('ab *{}|_."[]\\=&!?,()%c12', max_size=14))
def test_any_typing_gets_hits_or_a_message(typed):
    try:
        assert search(ANY, typed).query.items
    except QueryError as error:
        assert str(error).partition("\n")[0].endswith(".")


ANY = analyse("a b, ab. 1 2")


@pytest.mark.parametrize(
    ("query", "pointer"),
    [
        ("in {take", "in ▶{take"),
        ('[word="a"', '[word="a"▶'),
        ('[wrod="a"]', '[▶wrod="a"]'),
        ('[word="(a"]', '[word="(a▶"]'),
        ('"a" []{0,13}', "[]▶{0,13}"),
        ("sea_NOUM", "sea▶_NOUM"),
        ('"sea gate"', '"sea▶ gate"'),
        ("* ... *", "too wide"),
        ("sea ,|;", "one mark at a time"),
        ('"sea" [word="[,;]"]', "one mark at a time"),
        ('"sea" [tag="PUNCT"]', "one mark at a time"),
        ("[" + "!" * 1500 + 'word="a"]', "inside one another"),
    ],
)
def test_a_mistake_is_pointed_at(query, pointer):
    with pytest.raises(QueryError, match=re.escape(pointer)):
        search(harbour(), query)


@pytest.mark.parametrize(("text", "language", "query"), [("d'un coup", "fr", "d'un|une"), ("人人有权", "zh", "人*权")])
def test_a_wildcard_or_a_choice_over_several_words_is_explained(text, language, query):
    with pytest.raises(QueryError, match="several words"):
        search(analyse(text, language=language), query)


def test_too_many_matches_and_a_runaway_pattern_are_refused(monkeypatch):
    monkeypatch.setattr(matching, "MOST_CELLS", 20)
    monkeypatch.setattr(matching, "_SECONDS", 0.05)
    with pytest.raises(QueryError, match="too wide"):
        search(harbour(), "the ... *")
    with pytest.raises(QueryError, match="takes too long"):
        search(analyse("a" * 60 + "c"), r'"(a|aa|a?)+\1(?=b)."')


def test_a_language_without_a_tagger_says_so():
    with pytest.raises(QueryError, match="no built-in tagger"):
        search(analyse("iso koira", language="fi"), "_NOUN")


def test_fillers_are_counted_together_or_by_slot():
    analysis = analyse("As soon as possible. as soon as we can. as well as possible. Take it in. take in.")
    hits = search(analysis, "as * as *")
    assert open_items(hits) == [1, 3]
    assert fillers_of(analysis, hits.query, [1]).table().to_pydict() == {
        "filler": ["soon", "well"],
        "frequency": [2, 1],
        "share": [2 / 3, 1 / 3],
    }
    assert fillers_of(analysis, hits.query, [1, 3]).table()["filler"][0].as_py() == "soon … possible"
    gap = fillers_of(analysis, read_query(analysis, "take ... in"), [1])
    assert gap.table()["filler"].to_pylist() == ["(nothing)", "it"]
    assert gap.filler_of.tolist() == [1, 0]


@pytest.mark.parametrize("settings", [{}, {"unit": "lemma"}, {"case": "fold"}])
def test_a_list_is_searched_by_the_same_queries(settings):
    text = "power plants. " * 2 + "empowerment zones. " * 2 + "take it into account. " * 2 + "A red flag."
    review = Review(analyse(text, **settings), [Decision("red flag", "accepted"), Decision("no such", "accepted")])

    def holding(query):
        return [each.split()[0] for each in listed(review, search=query)]

    assert holding("Power") == holding("{plant}") == ["power"]
    assert holding("*power*") == ["empowerment", "power"]
    assert holding("take * into account") == ["take"]
    assert holding("take * * into account") == []
    assert holding("_ADJ flag") == ["red"]
    assert holding("no such") == ["no"]
