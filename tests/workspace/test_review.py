from dataclasses import replace

import pytest
from scipy.stats import binomtest

from phraseweave.core.export.tables import Results
from phraseweave.core.workspace.cluster_names import new_name
from phraseweave.core.workspace.records import Decision
from phraseweave.core.workspace.review import Review
from tests.helpers import analyse, conllu, csv_rows, exported, found, harbour, listed


def test_decisions_follow_the_expression_through_retuning():
    decisions = [Decision("harbour master", "accepted"), Decision("coast guard", "rejected")]
    for settings in ({}, {"case": "fold"}, {"measure": "dice", "max_length": 4}):
        assert listed(Review(harbour(**settings), decisions), status="rejected") == ["coast guard"]
    assert [each.phrase for each in Review(harbour(min_frequency=3), decisions).left_out] == ["coast guard"]


def test_an_acceptance_is_never_lost_to_a_merge_and_the_conflict_is_shown():
    text = "Sea Gate. " * 2 + "SEA GATE. " * 3
    decisions = [Decision("Sea Gate", "accepted", "a name"), Decision("SEA GATE", "rejected", "a heading")]
    assert listed(Review(analyse(text), decisions), status="accepted") == ["Sea Gate"]
    for settings in ({}, {"min_frequency": 9}):  # whether or not the settings give it
        folded = Review(analyse(text, case="fold", **settings), decisions)
        assert (listed(folded, status="accepted"), listed(folded, status="rejected")) == (["Sea Gate"], [])
        files = exported(Results(folded), "csv", "tbx")
        (row,) = csv_rows(files["expressions.csv"])
        assert (row["frequency"], row["decision"], row["note"]) == ("5", "accepted", "a name | a heading")
        assert row["conflict"] == "accepted as “Sea Gate”, but rejected as “SEA GATE”"
        assert b"<term>Sea Gate</term>" in files["terms.tbx"]


def test_the_list_holds_what_was_accepted_whatever_the_settings():
    decisions = [
        Decision("red flag", "accepted"),
        Decision("coast guard", "accepted"),
        Decision("ferry office", "rejected"),
        Decision("gale warning", "rejected"),
        Decision("old lighthouse", "", "only a note"),
    ]
    review = Review(harbour(min_frequency=4), decisions)
    assert listed(review) == [*found(review.analysis), "coast guard", "red flag"]
    assert listed(review, status="rejected") == ["ferry office", "gale warning"]
    assert listed(review, status="undecided") == list(found(review.analysis))
    assert listed(review, search="flag") == ["red flag"]
    assert Results(review).summary().endswith("with 2 of yours that these settings leave out")


def test_a_decision_on_forms_finds_its_lemmas():
    text = conllu("milhões/milhão de/de contos/conto", "milhão/milhão de/de contos/conto")
    review = Review(analyse({"a.conllu": text}, unit="lemma"), [Decision("milhões de contos", "accepted")])
    assert listed(review, status="accepted") == listed(review, search="milhões de contos") == ["milhão de conto"]


def test_re_ranking_uses_the_users_function_words():
    """Rejecting “red boat” says nothing of “red tax” if “red” is a function word."""
    text = "red boat. red tax. tall mast. tall sail. " * 2

    def after_rejecting(**settings):
        review = Review(analyse(text, **settings), [Decision("red boat", "rejected")])
        return listed(review, sort="learned", status="undecided")

    assert after_rejecting() == ["tall mast", "tall sail", "red tax"]
    assert after_rejecting(function_words=["red", "tall"]) == ["red tax", "tall mast", "tall sail"]


def test_search_and_sort():
    review = Review(harbour())
    assert listed(review, search="OFFICE", sort="expression", descending=False) == [
        "ferry office",
        "in the ferry office",
    ]
    assert listed(review, search="soon * possible") == ["soon as possible"]
    assert listed(review, search="sea (.") == []


def test_precision_counts_only_the_random_sample():
    order = listed(Review(harbour()), sort="random")
    decisions = [Decision(text, "accepted" if number < 7 else "rejected") for number, text in enumerate(order[:10])]
    estimate = Review(harbour(), [*decisions, Decision(order[15], "accepted")]).precision()
    assert (estimate.accepted, estimate.reviewed) == (7, 10)
    assert (estimate.low, estimate.high) == pytest.approx(tuple(binomtest(7, 10).proportion_ci(method="wilson")))
    assert Review(harbour()).precision() is None


def test_a_name_stays_with_its_expressions_or_stays_listed():
    text = "".join(f"x{n} y{n}. " * 2 for n in range(6)) + "".join(
        f"p{n} q{n}. " * 5 + f"q{n}. " * 40 for n in range(3)
    )
    review = Review(analyse(text, cluster_by="statistics", clusters=2))
    names = [new_name(review.analysis, "Pairs", 2, 1), new_name(review.analysis, "Loose", 2, 2)]
    assert Review(review.analysis, [], names).cluster_names == {(2, 1): "Pairs", (2, 2): "Loose"}
    retuned = Review(analyse(text, cluster_by="statistics", clusters=1, min_frequency=3), [], names)
    assert (retuned.cluster_names, retuned.homeless_names) == ({(2, 1): "Loose"}, names[:1])
    merged = Review(analyse(text, cluster_by="statistics", clusters=1), [], names[1:])
    assert (merged.cluster_names, merged.homeless_names) == ({}, names[1:])  # it would describe a third


def test_a_name_saved_without_a_size_stays_off_a_much_larger_cluster():
    text = "".join(f"x{n} y{n}. " * 2 for n in range(900)) + "".join(
        f"p{n} q{n}. " * 2 + f"q{n}. " * 9 for n in range(450)
    )
    analysis = analyse(text, cluster_by="statistics", clusters=2)
    names = [replace(new_name(analysis, "Loose", 2, 2), size=None)]
    assert Review(analysis, [], names).cluster_names == {(2, 2): "Loose"}
    assert Review(analysis.change({"clusters": 1}), [], names).cluster_names == {}
