"""The clusters of one length, and how well separated they are."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core.clusters.pam import find_medoids
from phraseweave.core.clusters.points import Points, distances, nearest
from phraseweave.core.runtime.arrays import first_of_each

SILHOUETTE_SAMPLE = 1500


@dataclass(frozen=True)
class Clusters:
    """Numbered from 1, largest first. Members are rows of the features that were clustered."""

    labels: np.ndarray
    distances: np.ndarray  # from each member to its medoid
    medoids: np.ndarray

    def __len__(self) -> int:
        return len(self.medoids)


def form_clusters(points: Points, k: int, *, seed: int) -> Clusters:
    centres = find_medoids(points, k, seed)
    labels, gaps = (each[points.point_of] for each in nearest(points.columns, np.sort(centres)))
    medoids = first_of_each(points.point_of)[np.sort(centres)]
    order = np.lexsort((medoids, -np.bincount(labels)))
    return Clusters(np.argsort(order)[labels] + 1, gaps, medoids[order])


def silhouette(points: Points, clusters: Clusters, *, seed: int) -> float | None:
    """The mean silhouette width (Rousseeuw 1987), over a sample if there are many. None if undefined."""
    size, k = len(clusters.labels), len(clusters)
    if not 1 < k < size:
        return None
    random = np.random.default_rng(seed)
    shuffled = random.permutation(size)
    judged = shuffled[:SILHOUETTE_SAMPLE]
    # Every cluster is measured against, however small: by all its members, or by a sample of them.
    most = size if size <= SILHOUETTE_SAMPLE else max(100, SILHOUETTE_SAMPLE // k)
    means = np.empty((len(judged), k))
    for number in range(1, k + 1):
        members = shuffled[clusters.labels[shuffled] == number][:most]
        total = distances(points.columns, points.point_of[judged], points.point_of[members]).sum(axis=1)
        means[:, number - 1] = total / np.maximum(len(members) - np.isin(judged, members), 1)
    own = (np.arange(len(judged)), clusters.labels[judged] - 1)
    inside = means[own]
    means[own] = np.inf
    outside = means.min(axis=1)
    alone = np.bincount(clusters.labels)[clusters.labels[judged]] == 1
    return float(np.where(alone, 0, (outside - inside) / np.maximum(inside, outside)).mean())
