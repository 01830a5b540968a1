import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency

import phraseweave as pw
from phraseweave.core import stages
from phraseweave.core.networks.learning import bic_gain
from phraseweave.core.queries.networks import CLUSTER_NETWORK
from tests.helpers import analyse


def network_of(plant, seed, size=3000):
    """Fillers follow Zipf's law, and a planted link holds three times in ten."""
    random, zipf = np.random.default_rng(seed), 1 / np.arange(1, 201)
    a, b = random.choice(200, (2, size), p=zipf / zipf.sum())
    year, holds = 1900 + random.integers(100, size=size), random.random(size) < 0.3
    b = np.where(holds, {"slot": (a + 3) % 200, "field": (year >= 1960) + 5, "none": b}[plant], b)
    texts = pd.DataFrame({"year": year, "text": [f"as a{x} as b{y}" for x, y in zip(a, b, strict=True)]})
    return pw.analyze(texts, language="fi", text_column="text", duplicates="keep").search_network(
        "as * as *", by="Year"
    )


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("plant", "parents"), [("slot", ["slot 2"]), ("field", ["year"]), ("none", [])])
def test_a_planted_dependence_is_found_and_none_is_invented(plant, parents, seed):
    network = network_of(plant, seed)
    assert network.parents == {"year": [], "slot 2": [], "slot 4": parents}
    assert ("Slot 4 depends on" in repr(network)) == bool(parents) == bool(len(network.pairs()))


def test_the_strongest_pair_has_scipys_figure_and_the_model_its_share():
    network = network_of("slot", 0)
    first = network.pairs().iloc[0]
    given_first, given_second = (network.ask(each).set_index(["position", "word"]) for each in ({2: "a0"}, {4: "b3"}))
    f, x, y = given_first.loc[4, "b3"]["count"], given_first.loc[4]["count"].sum(), given_second.loc[2]["count"].sum()
    table = [[f, x - f], [y - f, 3000 - x - y + f]]
    assert (first["first"], first.second, first.frequency) == ("a0", "b3", f)
    assert first.g2 == pytest.approx(chi2_contingency(table, False, "log-likelihood").statistic)
    assert given_first.loc[4, "b3"].network == pytest.approx(f / x)
    assert network.ask({"Year": "1900-1919"}).groupby("position").network.sum().tolist() == pytest.approx([1, 1])


def test_the_score_is_pgmpys():
    from pgmpy.structure_score import BIC

    data = pd.DataFrame(np.random.default_rng(0).integers((3, 4, 2), size=(500, 3)), columns=list("abc"))
    score = BIC(data.astype("category")).local_score
    assert bic_gain(list(data.to_numpy().T)) == pytest.approx(score("c", ("a", "b")) - score("c", ()))


def test_a_tag_is_found_to_follow_one_across_a_free_word():
    random = np.random.default_rng(0)
    lines = [
        f"u{n}_{a} v{n}_{random.choice(['P', 'Q'])} w{n}_{a}{a}"
        for n in range(60)
        for a in random.choice(["M", "N"], 3)
    ]
    analysis = analyse("\n".join(lines), clusters=1, cluster_by="statistics")
    assert 3 in analysis.get(stages.LENGTHS)
    assert analysis.get(CLUSTER_NETWORK, length=3, number=1).of_tags.parents == {0: (), 1: (), 2: (0,)}


@pytest.mark.parametrize(
    ("query", "message"),
    [("sea gate", "two open slots"), ("zebra * *", "Nothing matches"), ("the" + " *" * 9, "up to 8")],
)
def test_a_query_that_has_no_network_is_told_why(query, message):
    with pytest.raises(pw.InputError, match=message):
        pw.analyze("sample:harbour").search_network(query)
