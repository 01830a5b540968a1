import numpy as np
import pytest
from hypothesis import given
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

from phraseweave.core import stages
from phraseweave.core.clusters import points as points_module
from phraseweave.core.clusters.clustering import form_clusters, silhouette
from phraseweave.core.clusters.coordinates import scale
from phraseweave.core.clusters.points import prepare_points
from phraseweave.core.clusters.summaries import fewer_clusters
from tests.helpers import analyse, corpora, from_segments, harbour
from tests.reference.localmaxs import count_ngrams


@given(corpora)
def test_features_follow_their_definitions(segments):
    analysis, counts, total = from_segments(segments, rule="relaxed"), count_ngrams(segments), sum(map(len, segments))
    for length in analysis.get(stages.LENGTHS):
        group = analysis.get(stages.GROUP, length=length)
        for row, text in enumerate(group.members.texts.to_pylist()):
            w = tuple(text.split())
            shares = [counts[(word,)] / (counts[(word.lower(),)] + counts[(word.upper(),)]) for word in w]
            framed = [
                sum(f for gram, f in counts.items() if len(gram) == 3 and gram[::2] == w[i : i + 3 : 2])
                for i in range(length - 2)
            ]
            expected = [
                np.mean(shares),
                *(counts[(word,)] / total for word in w),
                counts[w] / total,
                *(counts[w[i : i + 2]] / counts[w[i : i + 1]] for i in range(length - 1)),
                *(counts[w[i : i + 2]] / counts[w[i + 1 : i + 2]] for i in range(length - 1)),
                *(counts[w[i : i + 3]] / framed[i] for i in range(length - 2)),
            ]
            assert group.features.matrix()[row] == pytest.approx(expected)
            assert [column[row] for column in group.features.columns().values()] == pytest.approx(expected)


def scaled(features, scaling):
    return scale(features, features, scaling)


def test_scalings():
    features = np.array([[0.0, 0.1], [1, 0.1], [5, 0.1]])
    assert scaled(features, "range").tolist() == [[0, 0], [0.2, 0], [1, 0]]
    assert scaled(features, "standard").tolist() == [[0, 0], [0.5, 0], [2.5, 0]]


@pytest.mark.parametrize("k", [1, 2, 5])
@pytest.mark.parametrize("seed", range(3))
def test_no_swap_improves_the_medoids(k, seed):
    features = np.random.default_rng(seed).integers(0, 6, (60, 3)).astype(float)  # with repeats, so weights matter
    clusters = form_clusters(prepare_points(scaled(features, "range"), seed=0), k, seed=0)
    matrix = cdist(*[scaled(features, "range")] * 2)
    assert clusters.distances == pytest.approx(matrix[clusters.medoids].min(axis=0))
    assert clusters.labels[clusters.medoids].tolist() == list(range(1, k + 1))
    assert (np.diff(np.bincount(clusters.labels)[1:]) <= 0).all()
    for leaving in range(k):
        rest = matrix[np.delete(clusters.medoids, leaving)].min(axis=0, initial=np.inf)
        assert np.minimum(matrix, rest).sum(axis=1).min() >= clusters.distances.sum() - 1e-4


def test_the_sample_finds_a_lone_outlier_and_nearly_the_same_loss(monkeypatch):
    features = np.random.default_rng(0).beta(0.5, 2, (3000, 4))
    features[7] = 300
    sampled = form_clusters(prepare_points(scaled(features, "standard"), seed=0), 10, seed=0)
    monkeypatch.setattr(points_module, "ALL_UP_TO", 3000)
    full = form_clusters(prepare_points(scaled(features, "standard"), seed=0), 10, seed=0)
    assert (sampled.labels == sampled.labels[7]).sum() == 1
    assert sampled.distances.sum() <= 1.01 * full.distances.sum()


def test_silhouette_agrees_with_scikit_learn():
    features = np.random.default_rng(0).random((80, 3))
    features[0] = 9
    points = prepare_points(scaled(features, "range"), seed=0)
    clusters = form_clusters(points, 4, seed=0)
    assert silhouette(points, clusters, seed=0) == pytest.approx(
        silhouette_score(scaled(features, "range"), clusters.labels)
    )
    assert [silhouette(points, form_clusters(points, k, seed=0), seed=0) for k in (1, 80)] == [None, None]


def test_two_distinct_points_give_two_clusters_and_the_reason():
    group = analyse("".join(f"x{n} y{n}. " * (2 + n % 2) for n in range(10)), clusters=4, cluster_by="statistics").get(
        stages.GROUP, length=2
    )
    assert np.bincount(group.clusters.labels).tolist() == [0, 5, 5]
    assert "2 of the 4 clusters" in fewer_clusters(group, 4)


def test_neither_threshold_nor_ranking_moves_a_cluster():
    one, other = (
        harbour(clusters=4, cluster_by="statistics"),
        harbour(clusters=4, cluster_by="statistics", threshold=0.9, function_words=["harbour", "tide"]),
    )
    assert one.get(stages.GROUP, length=2).rows.tolist() != other.get(stages.GROUP, length=2).rows.tolist()
    assert (
        one.get(stages.GROUP, length=2).clusters.labels.tolist()
        == other.get(stages.GROUP, length=2).clusters.labels.tolist()
    )
