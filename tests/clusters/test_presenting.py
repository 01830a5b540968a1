"""Names, the map and the suggested number, on a real corpus: these say little about a toy."""

import io
import re
from collections import Counter

import numpy as np
import openpyxl
import pytest
from scipy.spatial.distance import cdist

from phraseweave.core import stages
from phraseweave.core.clusters.profile import distinctions
from phraseweave.core.export import xlsx
from phraseweave.core.export.tables import Results
from phraseweave.core.queries.cluster_search import all_clusters, clusters_of, most_cohesive_first
from phraseweave.core.queries.how_many import Trial, suggest, try_numbers
from phraseweave.core.settings import PRESETS
from phraseweave.core.workspace.records import ClusterName
from phraseweave.core.workspace.review import Review
from tests.helpers import addresses, analyse, exported, harbour


@pytest.mark.parametrize("change", [{}, PRESETS["paper"], {"clusters": 100, "max_length": 3}, {"threshold": 1}])
def test_no_two_names_of_a_length_are_alike_and_all_are_words(change):
    names = [(each.length, each.name) for each in all_clusters(addresses().change(change))]
    assert len(set(names)) == len(names)
    assert all(re.match(r"[A-Z][a-z]{3}", name) and not set(name) & set("○→←↔·") for _, name in names)


def test_clusters_say_what_they_hold():
    analysis = addresses()
    phrases = ["Costa Rica", "gold and silver", "based on", "accordance with"]
    rows = analysis.get(stages.EXPRESSIONS).rows_of(phrases)
    assert [each.name for each in clusters_of(analysis, rows[:3])] == [
        "Names whose words predict each other",
        "Binomials: noun and noun",
        "Verb + particle, the verb predicts the particle",
    ]
    overview = most_cohesive_first(all_clusters(analysis))
    assert overview[0].name == "Names whose words predict each other"
    assert [each.name for each in overview[-6:]] == ["Fragments"] * 6


def test_the_shares_of_a_cluster_are_those_of_its_rows():
    results = Results(Review(addresses()))
    rows = results.expressions().to_pandas().groupby(["length", "cluster"])
    for cluster in results.clusters().to_pylist():
        own = rows.get_group((cluster["length"], cluster["cluster"]))
        for column, share in {"kind": "kind_agreement", "tag_pattern": "tag_agreement"}.items():
            assert (own[column] == cluster[column]).sum() == max(Counter(own[column]).values())
            assert (own[column] == cluster[column]).mean() == pytest.approx(cluster[share], abs=1e-4)
        assert np.median(own.glue[:20]) == pytest.approx(cluster["best_glue"], abs=1e-4)
        assert not cluster["cluster"] or (own.pattern == cluster["pattern"]).mean() == pytest.approx(
            cluster["agreement"], abs=1e-4
        )


def test_a_name_claims_only_a_pattern_that_most_members_have():
    claims = {"loosely bound": "independent", "each other": "mutual", "first word predicts the second": "forward"}
    results = Results(Review(addresses().change(PRESETS["paper"])))
    rows = results.expressions().to_pandas().query("length == 2").groupby("cluster").pattern
    shares = [
        (rows.get_group(each.number) == pattern).mean()
        for each in all_clusters(results.analysis, 2)
        for words, pattern in claims.items()
        if words in each.name
    ]
    assert len(shares) > 10
    assert min(shares) >= 0.6


def test_what_sets_a_cluster_apart_is_said_in_words():
    (home,) = clusters_of(addresses(), addresses().get(stages.EXPRESSIONS).rows_of(["based on"]))
    said = " ".join(distinctions(addresses().get(stages.PROFILE, length=2, cluster=home.number)))
    assert "Word 1 predicts word 2 better than usual" in said
    assert "Word 2 is commoner than usual" in said


@pytest.mark.parametrize("change", [{}, PRESETS["paper"], {"clusters": 1}, {"clusters": 100}])
@pytest.mark.parametrize("length", [2, 5])
def test_islands_hold_their_own_members_and_never_overlap(change, length):
    analysis = addresses().change(change)
    islands, group = analysis.get(stages.ISLANDS, length=length), analysis.get(stages.GROUP, length=length)
    assert [each.number for each in islands] == list(range(1, analysis.settings.clusters + 1))
    centres, radii = np.array([each.centre for each in islands]), np.array([each.radius for each in islands])
    assert (cdist(centres, centres) + 99 * np.eye(len(radii)) > radii[:, None] + radii).all()
    assert np.ptp(centres, axis=0).max() < 3.5 * np.sqrt((radii**2).sum()), "the islands are too small to click"
    for each in islands:
        assert (group.clusters.labels[each.members] == each.number).all()
        assert (np.linalg.norm(each.places - each.centre, axis=1) < each.radius).all()


@pytest.mark.parametrize("cluster_by", ["grammar", "statistics"])
def test_the_suggested_number_is_worth_using(cluster_by):
    assert 8 <= suggest(try_numbers(addresses().change({"cluster_by": cluster_by}), 2)).clusters <= 25


def test_the_suggestion_looks_past_a_pause_in_the_gains():
    distances = {1: 1.0, 2: 0.7, 3: 0.695, 4: 0.4, 5: 0.395, 6: 0.39}
    assert suggest([Trial(k, distance, None) for k, distance in distances.items()]).clusters == 4


def test_a_length_with_only_fragments_is_exported_in_every_format():
    results = Results(Review(analyse("Roofs of the. Roofs of the.")))
    assert results.clusters().select(["cluster", "name", "medoid"]).to_pylist() == [
        {"cluster": 0, "name": "Fragments", "medoid": None}
    ]
    assert "clusters/length-3_cluster-00.csv" in exported(results, "csv", "xlsx", "html")
    assert try_numbers(results.analysis, 3) == results.analysis.get(stages.ISLANDS, length=3) == []


@pytest.mark.parametrize("number", [0, 1])
def test_a_clusters_workbook_holds_its_table(number):
    results = Results(Review(harbour(clusters=2)))
    header, *rows = openpyxl.load_workbook(io.BytesIO(xlsx.of_cluster(results, 2, number))).active.values
    table = results.cluster(2, number)
    assert list(header) == table.column_names
    assert [row[0] for row in rows] == table["expression"].to_pylist() != []


@pytest.mark.parametrize("ranking", ["phrases", "terms"])
def test_a_name_saved_without_a_size_finds_its_large_cluster_in_any_order(ranking):
    analysis = addresses().change({"cluster_by": "statistics", "ranking": ranking, "max_length": 2})
    group = analysis.get(stages.GROUP, length=2)
    samples = {
        number: group.members.take(np.random.default_rng(0).permutation(group.members_of(number))[:200]).texts
        for number in (1, 2, 3)
    }
    names = [ClusterName(str(number), tuple(texts.to_pylist())) for number, texts in samples.items()]
    assert Review(analysis, names=names).cluster_names == {(2, 1): "1", (2, 2): "2", (2, 3): "3"}
    assert Review(analysis.change({"clusters": 1}), names=names).cluster_names == {}
