import numpy as np
import pytest
from hypothesis import given, strategies
from scipy.stats import chi2_contingency

from phraseweave.core import stages
from phraseweave.core.queries.changes import changes
from phraseweave.core.queries.comparison import cluster_shares, compare
from tests.corpus.fixtures import written
from tests.helpers import analyse, corpora, count, found, from_segments, harbour


def test_both_sides_are_recounted_and_the_statistics_agree_with_scipy():
    whole = analyse({"a.csv": written("csv")}, clusters=3)
    a, b = whole.change({"where": "year=1990"}), analyse(written("txt")[900:] + b" zebra crossing. zebra crossing.")
    comparison = compare(a, b)
    rows = comparison.table(comparison.rows()).to_pylist()
    assert {row["expression"] for row in rows} == found(a).keys() | found(b).keys()
    assert any(row["frequency_a"] and not row["selected_a"] for row in rows)
    sizes = np.array([a.get(stages.TOKENS).size, b.get(stages.TOKENS).size])
    for row in rows:
        counts = np.array([count(a, row["expression"]), count(b, row["expression"])])
        assert [row["frequency_a"], row["frequency_b"]] == counts.tolist()
        assert row["g2"] == pytest.approx(chi2_contingency([counts, sizes - counts], False, "log-likelihood").statistic)
        rates = np.where(counts, counts / sizes, 0.5 / sizes.max())
        assert row["log_ratio"] == pytest.approx(np.log2(rates[0] / rates[1]))
    shares = np.array([each[1:] for each in cluster_shares(a, b, 2)])
    assert shares.shape == (4, 2)  # with the fragments
    assert shares.sum(axis=0) == pytest.approx([1, 1])


@pytest.mark.parametrize("change", [{"rule": "relaxed"}, {"min_frequency": 3}, {"max_length": 3}, {"measure": "mi"}])
def test_gained_and_lost(change):
    before, after = harbour(), harbour(**change)
    gained, lost = (set(each.texts.to_pylist()) for each in changes(before, after))
    assert gained | lost
    assert (gained, lost) == (found(after).keys() - found(before), found(before).keys() - found(after))


def test_the_log_ratio_has_the_sign_of_the_rates():
    large, small = analyse("sea gate. " * 3 + "word. " * 900), analyse("low tide. " * 2)
    for a, b in ((large, small), (small, large)):
        comparison = compare(a, b)
        for row in comparison.table(comparison.rows()).to_pylist():
            assert np.sign(row["log_ratio"]) == np.sign(row["per_million_a"] - row["per_million_b"])


@given(corpora, strategies.booleans())
def test_gained_and_lost_add_up_across_a_change_of_case(segments, backwards):
    sides = [from_segments([*segments, ["a", "b"], ["A", "b"]] * 2, case=case) for case in ("keep", "fold")]
    before, after = sides[::-1] if backwards else sides
    gained, lost = changes(before, after)
    assert len(found(before)) + len(gained) - len(lost) == len(found(after))
    assert not set(lost.texts.to_pylist()) & found(after).keys()


def test_terms_that_differ_equally_stand_in_alphabetical_order():
    nouns = ["zebra", "apple", "mango", "harbour", "cable", "tunnel", "orange"]
    a, b = (
        analyse(text, ranking="terms", min_length=1, min_frequency=1)
        for text in (" ".join(f"The {each} is here." for each in nouns), "The boat is here.")
    )
    comparison = compare(a, b)
    assert [each for each in comparison.union.texts.to_pylist() if each in nouns] == sorted(nouns)
