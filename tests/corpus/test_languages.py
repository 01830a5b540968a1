import pytest
import wordfreq

from phraseweave.core import stages
from phraseweave.core.corpus import languages
from phraseweave.core.corpus.general_use import general_shares
from phraseweave.core.queries.search import search
from tests.helpers import analyse, count, found, segments


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ca", "una novel·la i una noveŀla · prou", ["una novel·la i una novel·la", "prou"]),
        ("he", 'חיילי צה"ל אמרו "שלום" וגם ה"בית', ['חיילי צה"ל אמרו', "שלום", "וגם ה", "בית"]),
        ("nl", "Zij komt ’s avonds naar 's-Hertogenbosch", ["Zij komt 's avonds naar 's-Hertogenbosch"]),
        (
            "de",
            "Am 3. Mai kam der 2. Zug nach Gleis 4. Alle stiegen ein",
            ["Am 3. Mai kam der 2. Zug nach Gleis 4", "Alle stiegen ein"],
        ),
        ("cs", "ve 20. století", ["ve 20. století"]),
        ("en", "He won 20. then left", ["He won 20", "then left"]),
        ("en", "the pilots' union and the ships’ crews", ["the pilots' union and the ships’ crews"]),
        ("en", "the 'old pilots' left the ships' crews", ["the", "old pilots", "left the ships' crews"]),
        ("en", "a ‘pilots’ union’ met", ["a", "pilots’ union", "met"]),
        (
            "en",
            "Reed et al. saw it, as did Reed et al. The end",
            ["Reed et al. saw it", "as did Reed et al.", "The end"],
        ),
        ("nl", "dat wist ik al. niemand kwam", ["dat wist ik al", "niemand kwam"]),
        ("ar", "مَدِينَة قديـمة ﻻ", ["مدينة قديمة لا"]),
        ("en", "see https://a.example/x-y?z=1 or www.a.example and pic.a.io/b now", ["see", "or", "and", "now"]),
        ("en", "write to first.last@a.example today", ["write to", "today"]),
        ("en", "ask @old_pilot about #SeaFog and C# or #1", ["ask @old_pilot about #SeaFog and C", "or", "1"]),
        (
            "en",
            "#fog#COVID-19 at @ana's on a.com or in mg.kg/day",
            ["#fog #COVID-19 at @ana's on", "or in mg", "kg", "day"],
        ),
        ("en", "salt &amp; oil &lt;3 R&D; ok", ["salt", "oil", "3 R", "D", "ok"]),
    ],
)
def test_words_and_segments(language, text, expected):
    assert segments(text, language=language) == expected


@pytest.mark.parametrize(
    ("language", "text", "phrase"),
    [
        ("tr", "İnce ışık. İNCE IŞIK. ince ışık.", "ince ışık"),
        ("he", 'דובר צה"ל. דובר צה״ל. דובר צה”ל.', 'דובר צה"ל'),
        ("bo", "བོད་ཡིག་སློབ། ང་བོད་ཡིག་ཤེས། བོད་ཡིག།", "བོད་ཡིག"),
        ("ar", "مدينة قديمة. مَدِينَةٌ قَدِيمَةٌ. مدينـة قديمة.", "مدينة قديمة"),
        ("nl", "laat 's avonds. laat ’s avonds. laat 's avonds.", "laat 's avonds"),
        ("de", "im 3. Jahrhundert. Ein 3. Jahrhundert. Das 3. Jahrhundert.", "3. Jahrhundert"),
        ("en", "pilots' union. Pilots’ union. pilots' union.", "pilots' union"),
        ("en", "#fog alert. #Fog alert. #fog alert.", "#fog alert"),
    ],
)
def test_a_phrase_is_listed_counted_and_found_as_it_is_typed(language, text, phrase):
    analysis = analyse(text, language=language, case="fold")
    assert count(analysis, phrase) == len(search(analysis, phrase)) == 3
    assert analysis.get(stages.EXPRESSIONS).rows_of([phrase])[0] >= 0


def test_tibetan_is_shown_with_its_dots():
    assert "བོད་ཡིག" in found(analyse("བོད་ཡིག་སློབ། ང་བོད་ཡིག་ཤེས།", language="bo"))


@pytest.mark.parametrize(
    ("language", "term", "before"),
    [
        ("el", "παλιό φάρο", "και για τον"),
        ("he", "מגדלור ישן", "גם של"),
        ("ro", "farul vechi", "și în"),
        ("ru", "свободное время", "и в"),
        ("sk", "pracovný čas", "a na"),
    ],
)
def test_terms_have_no_function_word_and_lose_no_noun(language, term, before):
    assert list(found(analyse(f"{before} {term}. " * 3, language=language, ranking="terms"))) == [term]


def test_every_language_that_is_detected_can_be_chosen_by_name():
    for code in set(languages._identifier().nb_classes) - {"zxx"}:
        code = languages._DETECTED_AS.get(code, code)
        assert languages.language_code(languages.language_names()[code]) == languages.language_code(code) == code


def test_a_corpus_with_no_text_has_no_language():
    assert analyse({"a.txt": b""}).get(stages.LOADED).language == languages.NO_LANGUAGE
    assert languages.language_name(analyse("12 34. 12 34.", language="auto").get(stages.LANGUAGE)) == "No language"


@pytest.mark.parametrize(
    ("language", "word"),
    [
        ("hr", "Grad"),
        ("sr", "Град"),
        ("tl", "bahay"),
        ("tr", "IŞIK"),
        ("el", "λόγος"),
        ("ro", "ţară"),
        ("de", "Straße"),
    ],
)
def test_words_are_looked_up_as_wordfreq_files_them(language, word):
    assert general_shares([word], language)[0] == pytest.approx(wordfreq.word_frequency(word, language), rel=0.01)
    assert general_shares([word], language)[0] > 0
