import pytest
from scipy.stats import binomtest

from core.workspace.listing import Listing
from core.workspace.records import Decision
from core.workspace.review import Review
from tests.helpers import analyse, harbour


def listed(review, **filters):
    return review.analysis.expressions().take(Listing(**filters).rows(review)).texts.to_pylist()


def test_decisions_follow_the_expression_through_retuning():
    decisions = [Decision("harbour master", "accepted"), Decision("coast guard", "rejected")]
    for settings in ({}, {"case": "fold"}, {"measure": "dice", "max_length": 4}):
        assert listed(Review(harbour(**settings), decisions), status="rejected") == ["coast guard"]
    assert Review(harbour(min_frequency=3), decisions).unlisted == decisions[1:]


def test_spellings_keep_their_own_decisions_until_case_is_ignored():
    text, decisions = (
        "Sea Gate. sea gate. " * 2,
        [Decision("Sea Gate", "accepted", "a name"), Decision("sea gate", "rejected")],
    )
    assert listed(Review(analyse(text), decisions), status="accepted") == ["Sea Gate"]
    folded = Review(analyse(text, case="fold"), decisions)
    assert folded.decision_on("SEA GATE") == Decision("sea gate", "rejected", "a name")
    assert folded.spellings(["sea gate"]) == ["sea gate", "Sea Gate"]


def test_search_and_sort():
    review = Review(harbour())
    assert listed(review, search="OFFICE", sort="expression", descending=False) == [
        "ferry office",
        "in the ferry office",
    ]
    assert listed(review, search="soon*possible") == ["soon as possible"]
    assert listed(review, search="(.") == []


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
    review = Review(analyse(text, clusters=2))
    names = [review.new_name("Pairs", 2, 1), review.new_name("Loose", 2, 2)]
    assert Review(review.analysis, [], names).cluster_names == {(2, 1): "Pairs", (2, 2): "Loose"}
    retuned = Review(analyse(text, clusters=1, min_frequency=3), [], names)
    assert (retuned.cluster_names, retuned.homeless_names) == ({(2, 1): "Loose"}, names[:1])
