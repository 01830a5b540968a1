import textwrap
import unicodedata

import pytest
from hypothesis import given, settings, strategies

from phraseweave.core import stages
from phraseweave.core.corpus import words
from phraseweave.core.corpus.samples import FOLDER
from phraseweave.core.corpus.spelling import counted
from phraseweave.core.counting import concordance
from phraseweave.core.errors import InputError
from tests.helpers import analyse, count, found, segments

PROSE = (FOLDER / "harbour_en.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bring salt, pepper. Oil helps.", ["Bring salt", "pepper", "Oil helps"]),
        ("See Regulation No. 17 now.", ["See Regulation No. 17 now"]),
        ("the U.S. Senate", ["the U.S. Senate"]),
        ("Mr. Smith met George W. Bush", ["Mr. Smith met George W. Bush"]),
        ("They left the U.S. The rest stayed.", ["They left the U.S.", "The rest stayed"]),
        ("J. A. Smith met Mrs. May", ["J. A. Smith met Mrs. May"]),
        ("short-\nand long-term", ["short", "and long-term"]),
        ("He said no. Nobody came", ["He said no", "Nobody came"]),
        ("heavy-metal Bank's 2008/98/EC 3.5 1,000", ["heavy-metal Bank's 2008/98/EC 3.5 1,000"]),
        ("yes--no — maybe - so and/or glued.Words", ["yes", "no", "maybe", "so and", "or glued", "Words"]),
        ("ﬁnal report of 5 m²", ["final report of 5 m²"]),
        ("\ufeffco\u00adop\u200berate\u00a0well \u200b now", ["cooperate well now"]),
        ("A heading\nFirst item\nSecond item\tA cell", ["A heading", "First item", "Second item", "A cell"]),
        ("environ-\nmental law", ["environmental law"]),
        ("low-\nskilled and low-skilled", ["low-skilled and low-skilled"]),
        ("环境 保护 政策", ["环境 保护 政策"]),
        ("环境保护政策。EU的ルール", ["环 境 保 护 政 策", "EU 的 ル ー ル"]),
        ("मानव अधिकारों की रक्षा। सभी लोग", ["मानव अधिकारों की रक्षा", "सभी लोग"]),
        ("حُقوق الإنسان، كل الناس؟ نعم", ["حقوق الإنسان", "كل الناس", "نعم"]),
        ("ανθρώπινα δικαιώματα· όλοι\u037e ναι", ["ανθρώπινα δικαιώματα", "όλοι", "ναι"]),
        ("„околната среда“ и още", ["околната среда", "и още"]),
    ],
)
def test_words_and_segments(text, expected):
    assert segments(text) == expected


def test_the_vocabulary_has_only_words_that_occur():
    assert analyse("Mr. Smith").get(stages.TOKENS).words[1:] == ["Mr.", "Smith"]


def test_no_phrase_crosses_files():
    assert count(analyse({"a.txt": "They paid tax", "b.txt": "Rates went up"}), "tax Rates") == 0


def test_apostrophes_count_alike_and_show_as_written():
    analysis = analyse("the buyer's risk. the buyer’s risk.")
    assert list(found(analysis).values()) == [2]
    index = analysis.get(stages.INDEX)
    lines = concordance.lines(analysis.get(stages.CORPUS), index.occurrences(index.encode("buyer’s risk")))
    assert sorted(line.keyword for line in lines) == ["buyer's risk", "buyer’s risk"]


def test_french_elision():
    text = "l’eau potable, d'eau potable, aujourd’hui, qu’il. qu’il."
    assert segments(text, language="fr")[:3] == ["l’ eau potable", "d' eau potable", "aujourd’hui"]
    assert found(analyse(text, language="fr")) == {"eau potable": 2, "qu’il": 2}


@pytest.mark.parametrize(
    ("one", "other"),
    [("marché intérieur", unicodedata.normalize("NFD", "marché intérieur")), ("final report", "ﬁnal report")],
)
def test_spellings_that_look_alike_count_alike(one, other):
    assert found(analyse(f"{one}. {other}.")) == {one: 2}


@pytest.mark.parametrize("width", [50, 70, 100])
def test_hard_wrapped_prose_reads_as_unwrapped(width):
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PROSE.split("\n\n"))
    assert segments(wrapped) == segments(PROSE)
    assert len(segments(wrapped, line_breaks="lines")) > len(segments(PROSE))


def test_a_long_item_on_each_line_is_not_wrapped_prose():
    lines = [f"Rules on the use of the harbour by vessels of class {letter}" for letter in "ABCDEF"]
    assert segments("\n".join(lines)) == lines


def test_wrapped_lines_may_start_with_capitals():
    text = (
        "Der Schutz der öffentlichen Ordnung obliegt den Behörden der Mitgliedstaaten "
        "und den Organen der Union in allen Fragen der Sicherheit."
    )
    assert segments(textwrap.fill(text, 36)) == segments(textwrap.fill(text, 50)) == segments(text)


def test_every_listed_phrase_can_be_typed():
    vertical = analyse({"a.vert": "<s>\nNew York\tNP\ncity\tNN\n</s>\n" * 2})
    assert count(vertical, "New York city") == 2
    assert count(analyse("the U.S. Senate"), '"U.S. Senate"') == 1


def test_letter_spaced_chinese_reads_as_unspaced():
    assert found(analyse("环 境 保 护。" * 20)) == {"环境保护": 20}


def test_the_whitespace_tokenizer_alters_nothing():
    assert segments("ﬁnal , l’eau U.S.\nword_NN x", tokenizer="whitespace") == ["ﬁnal , l’eau U.S.", "word_NN x"]


def test_characters_combine_within_words():
    assert segments("ab cd, e", unit="character") == ["a b", "c d", "e"]
    assert found(analyse("xing ying zing", unit="character")) == {"ing": 3}


def test_where_blocks_are_cut_changes_nothing(monkeypatch):
    text = PROSE + "Mr. smith of the U.S. saw environ-\nmental law.\n\n“Yes” he said"
    whole = segments(text)
    monkeypatch.setattr(words, "_BLOCK", 3)
    assert segments(text) == whole


@pytest.mark.parametrize(("file", "code"), [("harbour_en", "en"), ("horta_pt", "pt"), ("eau_fr", "fr")])
def test_the_language_is_detected(file, code):
    assert analyse((FOLDER / f"{file}.txt").read_bytes(), language="auto").get(stages.LANGUAGE) == code


@pytest.mark.parametrize("typed", ["pt", "PT", "pt-BR", "pt_PT", "por", "Portuguese"])
def test_a_language_may_be_named_in_any_usual_way(typed):
    assert analyse("olá", language=typed).get(stages.LANGUAGE) == "pt"


awkward = strategies.sampled_from([*" \n.,-'’/a1Z中\u00ad\u200b\u0301", "Mr.", "l'", "-\n", "U.S."])


@settings(max_examples=300)
@given(
    strategies.lists(awkward | strategies.characters(codec="utf-8"), max_size=30).map("".join),
    strategies.sampled_from([{}, {"language": "fr"}, {"unit": "character"}, {"tokenizer": "whitespace"}]),
)
def test_every_token_maps_back_to_its_place(text, options):
    analysis = analyse("x " + text, encoding="utf-8", **options)
    corpus, tokens = analysis.get(stages.CORPUS), analysis.get(stages.TOKENS)
    end = 0
    for position in tokens.ids.nonzero()[0]:
        assert end <= tokens.starts[position] < tokens.ends[position]
        assert "tokenizer" in options or not any(
            map(str.isalnum, corpus.excerpt(end, tokens.starts[position]).replace("ʼ", ""))
        )
        end = tokens.ends[position]
        written, word = (
            corpus.text[tokens.starts[position] : end].tobytes().decode(),
            tokens.words[tokens.ids[position]],
        )
        if "tokenizer" in options:
            assert word == written
        elif "\n" in written:
            assert word.replace("-", "") == counted("".join(written.split())).replace("-", "")
        else:
            assert word == counted(written)
    analysis.get(stages.EXPRESSIONS)


def test_text_without_words_names_the_file():
    with pytest.raises(InputError, match=r"no words in text\.txt"):
        analyse("... !!!").get(stages.TOKENS)
