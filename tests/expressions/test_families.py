"""Terms as families: what they hold, what they are called, and what users can do to them."""

import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, strategies

from phraseweave.cli import main
from phraseweave.core import stages
from phraseweave.core.export.methods import methods_paragraph
from phraseweave.core.export.tables import Results
from phraseweave.core.expressions.contest import hold_contest
from phraseweave.core.queries.comparison import compare
from phraseweave.core.queries.over_time import trend_table
from phraseweave.core.queries.why import explain
from phraseweave.core.settings import PRESETS
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, Decision
from phraseweave.core.workspace.review import Review
from tests.helpers import addresses, analyse, exported, found, harbour


def terms(text, **settings):
    return analyse(text, **PRESETS["terms"] | settings)


def rows(analysis, *decisions):
    return {row["expression"]: row for row in Results(Review(analysis, decisions)).expressions().to_pylist()}


WORDS = ["gate", "gates", "Gate", "sea", "seas", "sea-gate", "seagates", "the"]


@given(strategies.lists(strategies.lists(strategies.sampled_from(WORDS), min_size=1, max_size=6), max_size=10))
def test_a_family_has_every_stretch_that_spells_the_same(segments):
    segments = [["gate"], ["sea"], ["seagate"], *segments]
    analysis = terms(". ".join(map(" ".join, segments)), max_length=3, function_words=["the"])
    stretches = [each[start:][:n] for each in segments for n in (1, 2, 3) for start in range(len(each) - n + 1)]

    def key(words):
        return "".join(part.lower().removesuffix("s") for word in words for part in word.split("-"))

    expected = Counter((key(each), " ".join(each)) for each in stretches if "the" not in (each[0], each[-1]))
    listed = rows(analysis)
    assert len({key(each.split()) for each in listed}) == len(listed)
    for name, row in listed.items():
        forms = {form: count for (own, form), count in expected.items() if own == key(name.split())}
        variants = list(filter(None, (row["variants"] or "").split(" | ")))
        assert (row["frequency"], {name, *variants}) == (sum(forms.values()), set(forms))
        assert [forms[each] for each in variants] == sorted((forms[each] for each in variants), reverse=True)
        assert (
            len(analysis.get(stages.FINDER).occurrences(analysis.get(stages.FINDER).encode(name))) == row["frequency"]
        )


@pytest.mark.parametrize(
    ("language", "frame", "forms"),
    [
        ("en", "We saw the {}.", ["harbour authority", "harbour authorities", "HARBOUR AUTHORITY", "harbor authority"]),
        ("en", "We saw the {}.", ["fisherman", "fishermen", "Fishermen"]),
        ("pt", "Vimos o {} aqui.", ["Estado-membro", "Estados-Membros", "Estados membros"]),
        ("pt", "Vimos a {} aqui.", ["embarcação costeira", "embarcações costeiras", "embarcação costeiras"]),
        ("fr", "Voici le {} ici.", ["canal latéral", "canaux latéraux", "Canal Latéral"]),
        ("de", "Wir sehen das {} hier.", ["kleine Schiff", "kleinen Schiffe", "kleinen Schiffes"]),
        ("ru", "Это {} и всё.", ["морской порт", "морского порта", "морские порты"]),
    ],
)
def test_forms_are_one_row_under_the_plain_one(language, frame, forms):
    text = " ".join(frame.format(each) for each in [forms[0], *forms, forms[1], forms[1]])
    row = rows(terms(text, language=language))[forms[0]]
    assert (row["frequency"], row["variants"]) == (len(forms) + 3, " | ".join(forms[1:]))


def test_a_rare_singular_is_not_the_name_and_other_words_stay_apart():
    listed = found(terms("Human rights matter. " * 12 + "It is a human right. The goods are good. The news is new."))
    assert listed["Human rights"] == 13
    assert [listed[each] for each in ("goods", "good", "news", "new")] == [1] * 4


SHIPPING = """Ships carry an automatic identification system (AIS). The AIS is on. Each AIS reports. We like the AIS.
The VTS (vessel traffic service) calls. The United States (US) told us so, and asked us to go with us.
They saw the harbour (XQ) and the Coastal Pilots Union (hereinafter "CPU").
A sea gate is painted every spring by the men of the town before the boats come in.
"Sea gate" means a door that holds back the tide. The outer sea gate means trouble for all who sail late at night.
The lock opens. The locks leak. A sluice opens. The sluices leak."""


def test_an_acronym_joins_the_term_that_defines_it():
    listed = rows(terms(SHIPPING))
    own = {name: (row["acronym"], row["frequency"]) for name, row in listed.items() if row["acronym"]}
    assert own == {
        "automatic identification system": ("AIS", 5),
        "vessel traffic service": ("VTS", 2),
        "United States": ("US", 1),
        "Coastal Pilots Union": ("CPU", 2),
    }
    assert "AIS" not in listed and listed["automatic identification system"]["variants"] == "AIS"


def test_the_example_is_a_whole_sentence_that_defines_it():
    listed = rows(terms(SHIPPING))
    assert listed["sea gate"]["example"] == '"Sea gate" means a door that holds back the tide.'
    assert (
        listed["automatic identification system"]["example"] == "Ships carry an automatic identification system (AIS)."
    )


def test_merging_splitting_and_renaming():
    def counts(**changes):
        return {
            name: count
            for name, count in found(terms(SHIPPING, **changes)).items()
            if name.startswith(("lock", "sluice", "weir")) and " " not in name
        }

    assert counts() == {"lock": 2, "sluice": 2}
    assert counts(regroup="locks=sluice") == {"lock": 4}
    assert counts(regroup="Locks") == {"lock": 1, "locks": 1, "sluice": 2}
    assert counts(regroup=["locks", "locks=sluice"], rename="sluices=weir") == {"lock": 1, "weir": 3}
    assert counts(regroup=["locks=sluice", "locks"], rename="sluice=weir") == {"locks": 1, "weir": 3}
    assert counts(regroup=["lock=kraken", "kraken"], rename="kraken=weir") == counts()
    assert found(terms(SHIPPING, regroup="gate=sea gate", rename="gate=weir"))["weir"] == 3  # and not 6
    assert rows(terms(SHIPPING, regroup="AIS"))["automatic identification system"]["acronym"] is None


def test_a_decision_on_any_form_is_on_the_family():
    decisions = [Decision("sluices", ACCEPTED), Decision("ais", ACCEPTED)]
    listed = rows(terms(SHIPPING, regroup="lock=sluice", rename="lock=weir"), *decisions)
    assert {name for name, row in listed.items() if row["decision"]} == {"weir", "automatic identification system"}


def test_the_score_is_the_sum_of_its_signals_and_the_glue_is_the_citation_forms():
    analysis = harbour(**PRESETS["terms"], regroup="sea gate=harbour master")
    expressions = analysis.get(stages.EXPRESSIONS)
    assert (np.diff(expressions.score) <= 0).all()
    for row, name in enumerate(expressions.texts.to_pylist()):
        why = explain(analysis, name)
        assert why.kept and sum(why.parts.values()) == pytest.approx(expressions.score[row], abs=1e-3)
        if expressions.length[row] > 1:
            index = analysis.get(stages.INDEX)
            assert expressions.glue[row] == pytest.approx(hold_contest(index, index.encode(name), "scp").phrase.glue)


def test_single_words_form_one_group_and_can_be_left_out():
    analysis = harbour(**PRESETS["terms"])
    (group,) = analysis.get(stages.SUMMARIES, length=1)
    assert (group.name, group.size) == ("Single words", analysis.get(stages.LENGTHS)[1])
    longer = analysis.change({"min_length": 2})
    assert 1 not in longer.get(stages.LENGTHS)
    assert explain(longer, "harbour").remedy == {"min_length": 1}
    assert "function word" in explain(analysis, "the").reason


def test_two_sides_are_compared_by_family():
    a, b = terms("The sea gate opens. A sea gate shuts."), terms("The sea gates leak. The sea-gates rust.")
    comparison = compare(a, b)
    table = comparison.table(comparison.rows()).to_pylist()
    assert [
        (each["frequency_a"], each["frequency_b"])
        for each in table
        if "sea" in each["expression"] and each["expression"].endswith(("gate", "gates"))
    ] == [(2, 2)]


def test_an_acronym_with_two_meanings_is_named_but_not_counted():
    listed = rows(terms("The mean sea (MS) rises. A motor ship (MS) sails. The MS sinks."))
    assert [(listed[each]["acronym"], listed[each]["frequency"]) for each in ("mean sea", "motor ship")] == [
        ("MS", 1)
    ] * 2


def test_part_of_a_name_is_no_expansion():
    listed = rows(terms("Le dioxyde de carbone (CO2) monte. Le CO2 chauffe. Le carbone brûle.", language="fr"))
    assert (listed["carbone"]["frequency"], listed["CO2"]["frequency"]) == (2, 2)


def test_a_term_that_is_also_written_solid_is_no_single_word():
    text = "The sea gate is shut. The seagate is open. We saw the seagate. We like the seagate."
    assert (found(terms(text))["seagate"], found(terms(text, min_length=2))["sea gate"]) == (4, 4)


@pytest.mark.parametrize(
    ("text", "pair"),
    [
        ("The rat ran. The rates rose.", {"rat", "rates"}),
        ("AIDS kills. AIDS spreads. We fear AIDS. The aid came.", {"AIDS", "aid"}),
    ],
)
def test_other_words_stay_apart(text, pair):
    assert pair <= found(terms(text)).keys()


def test_a_name_outlasts_conflicts_and_filters_and_takes_no_other_terms():
    changes = {"regroup": "lock=sluice", "rename": ["lock=weir", "tide=harbour"]}
    decisions = [Decision("lock", ACCEPTED), Decision("sluices", REJECTED)]
    assert {"weir", "tide", "harbour"} <= rows(terms(SHIPPING, **changes), *decisions).keys()
    assert list(rows(terms(SHIPPING, **changes, min_frequency=99), *decisions)) == ["weir"]
    assert rows(terms(SHIPPING, regroup="XQ=sea gate"))["sea gate"]["acronym"] == "XQ"


def test_a_term_in_quotes_that_opens_an_item_is_being_defined():
    rest = "a door that the crew will shut before they sail out on the tide."
    text = f'The sea gate, {rest}\n4. "Sea gate", {rest}'
    assert rows(terms(text))["sea gate"]["example"].endswith(f'"Sea gate", {rest}')


def test_a_family_is_folded_under_the_longer_one_that_holds_any_of_its_forms():
    text = "The crew lists committee met. " * 18 + "The crew list committee met. " * 2 + "The crew list is long."
    pair = {"crew list", "crew lists committee"}
    assert pair <= found(terms(text)).keys()
    assert pair & found(terms(text, fold_nested=True)).keys() == {"crew lists committee"}


def test_single_words_have_no_medoid_and_are_not_called_1_words():
    results = Results(Review(harbour(**PRESETS["terms"])))
    assert {row["length"] > 1 for row in results.expressions().to_pylist() if row["is_medoid"]} == {True}
    assert not re.search(r"\b1 words", exported(results, "html")["report.html"].decode())


def test_the_methods_paragraph_names_only_changes_that_had_an_effect():
    changes = {"regroup": "sea gate=fish market", "corrected_kinds": "no such=name"}
    assert "by hand" not in methods_paragraph(harbour(**changes))
    assert "made by hand: 1." in methods_paragraph(harbour(**PRESETS["terms"] | changes))


def test_a_change_to_a_family_that_is_not_there_is_remarked_on(tmp_path, capsys):
    changes = ["--regroup", "kraken=sea gate", "--rename", "harbour=haven", "--rename", "tide=fish market"]
    main(["analyze", "sample:harbour", "--preset", "terms", *changes, "--out", str(tmp_path)])
    assert re.findall("“(.*)” (?:is no term here|was not renamed)", capsys.readouterr().err) == ["kraken", "tide"]


def test_single_words_rise_among_the_phrases_and_ahead_of_fragments():
    kinds = trend_table(addresses().change(PRESETS["terms"]), "year", 10, 1)["kind"].to_pylist()
    assert kinds.index("single word") < kinds.index("noun phrase") + 10 < kinds.index("fragment")
