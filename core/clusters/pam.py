"""Partitioning around medoids, without a distance matrix over all the points.

The swap is FasterPAM (Schubert and Rousseeuw 2021) with weights. It runs on the weighted sample, from
several starts, and each medoid is then improved against its whole cluster.
"""

import numpy as np

from phraseweave.core.clusters.points import Points, distances, nearest
from phraseweave.core.runtime.kernels import kernel
from phraseweave.core.runtime.threads import parallel_map

_STARTS = 6
_ROUNDS = 6
_CANDIDATES = 12  # for a cluster's medoid, in each round


def find_medoids(points: Points, k: int, seed: int) -> np.ndarray:
    """`k` distinct points, or all of them if there are fewer."""
    if k >= len(points.sample):
        return points.sample

    def start(number: int) -> tuple[float, np.ndarray]:
        random = np.random.default_rng([seed, number])
        medoids = _spread_out(points, k, random)
        _swap(points.sample_distances, points.sample_weights, medoids, random.permutation(len(points.sample)))
        return _loss(points, points.sample[medoids]), points.sample[medoids]

    tried = sorted(parallel_map(start, range(_STARTS)), key=lambda result: result[0])
    if len(points.sample) == len(points.weights):
        return tried[0][1]
    return min(parallel_map(lambda result: _refine(points, result[1]), tried[:2]), key=lambda result: result[0])[1]


def _loss(points: Points, medoids: np.ndarray) -> float:
    return float((nearest(points.columns, medoids)[1] * points.weights).sum())


def _spread_out(points: Points, k: int, random: np.random.Generator) -> np.ndarray:
    """First medoids, each likely to be far from the others."""
    medoids, gaps = np.zeros(k, np.int64), np.ones(len(points.sample))
    for number in range(k):
        chances = np.cumsum(gaps * points.sample_weights)
        medoids[number] = np.searchsorted(chances[:-1], random.random() * chances[-1], side="right")
        row = points.sample_distances[medoids[number]]
        gaps = np.minimum(gaps, row) if number else row
    return medoids


def _refine(points: Points, medoids: np.ndarray) -> tuple[float, np.ndarray]:
    """Try the members nearest to each cluster's geometric median as its medoid, until little is gained."""
    medoids, loss = medoids.copy(), np.inf
    for _ in range(_ROUNDS):
        labels, gaps = nearest(points.columns, medoids)
        before, loss = loss, float((gaps * points.weights).sum())
        if loss > 0.9995 * before:
            break
        for number, medoid in enumerate(medoids):
            members = np.flatnonzero(labels == number)
            columns, weights = points.columns[:, members], points.weights[members]
            away = _from_median(np.ascontiguousarray(columns.T), weights)
            central = members[np.argpartition(away, min(_CANDIDATES, len(away) - 1))[:_CANDIDATES]]
            candidates = np.r_[medoid, np.sort(central)]
            medoids[number] = candidates[
                (distances(points.columns, candidates, members) * weights).sum(axis=1).argmin()
            ]
    return _loss(points, medoids), medoids


@kernel
def _from_median(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each row's distance from the geometric median, which a few of Weiszfeld's steps approach.

    `rows` has the coordinates of a point in each, and `weights` a weight a point.
    """
    away, centre = np.ones(len(rows)), np.zeros(rows.shape[1])
    for _ in range(6):
        centre[:], total = 0, 0.0
        for i in range(len(rows)):
            pull = weights[i] / (away[i] + 1e-9)
            total += pull
            for j in range(len(centre)):
                centre[j] += pull * rows[i, j]
        for j in range(len(centre)):
            centre[j] /= total
        for i in range(len(rows)):
            square = 0.0
            for j in range(len(centre)):
                square += (rows[i, j] - centre[j]) ** 2
            away[i] = np.sqrt(square)
    return away


@kernel
def _swap(matrix: np.ndarray, weights: np.ndarray, medoids: np.ndarray, order: np.ndarray) -> None:
    """Replace a medoid by another point whenever that lowers the loss, until no swap does.

    `matrix` has the distances between the points. `medoids` are changed in place, and points are tried in `order`.
    """
    size, k = len(weights), len(medoids)
    label, first, second = np.zeros(size, np.int64), np.empty(size, np.float32), np.empty(size, np.float32)
    change, own, anyway = np.empty(k), np.empty(size), np.empty(size)
    turn, unchanged, stale, loss = 0, 0, True, 0.0
    while unchanged < size:
        if stale:  # each point's nearest and second-nearest medoid
            first[:], second[:] = np.inf, np.inf
            for number in range(k):
                row = matrix[medoids[number]]
                for i in range(size):
                    label[i] = number if row[i] < first[i] else label[i]
                    second[i] = min(second[i], max(row[i], first[i]))
                    first[i] = min(first[i], row[i])
            loss, stale = 0.0, False
            for i in range(size):
                loss += weights[i] * first[i]
        row = matrix[order[turn % size]]
        for i in range(size):
            # A point gains if the newcomer is nearer. Otherwise it loses only if its own medoid goes.
            anyway[i] = weights[i] * min(row[i] - first[i], np.float32(0))
            own[i] = weights[i] * max(min(row[i], second[i]) - first[i], np.float32(0))
        change[:], gain = 0, 0.0
        for i in range(size):
            change[label[i]] += own[i]
            gain += anyway[i]
        leaving = 0
        for number in range(k):
            leaving = number if change[number] < change[leaving] else leaving
        unchanged += 1
        if change[leaving] + gain < -1e-7 * loss:
            medoids[leaving], unchanged, stale = order[turn % size], 0, True
        turn += 1
