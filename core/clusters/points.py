"""Features as points to cluster, with a small weighted sample that stands in for them all.

The sample is drawn with probability proportional to the distance from the points already drawn, so
that a lone outlier such as "of the" is in it. It serves every k.
"""

from dataclasses import dataclass

import numpy as np

from phraseweave.core.runtime import progress
from phraseweave.core.runtime.arrays import equal_rows
from phraseweave.core.runtime.kernels import kernel
from phraseweave.core.runtime.threads import CORES, parallel_map, slices

ALL_UP_TO = 2000
SAMPLE_SIZE = 1500
_BLOCK = 512  # points whose coordinates fit the processor's nearest cache


@dataclass(frozen=True)
class Points:
    columns: np.ndarray  # a row a feature, a column for each distinct point
    weights: np.ndarray  # how many expressions lie on each
    point_of: np.ndarray  # by expression
    sample: np.ndarray
    sample_weights: np.ndarray  # the weight of the points nearest to each
    sample_distances: np.ndarray


def prepare_points(coordinates: np.ndarray, *, seed: int) -> Points:
    # Rounded, so that equal ratios reached by different sums are one point.
    scaled = np.ascontiguousarray(coordinates.round(11))
    point_of = equal_rows(scaled)
    weights = np.bincount(point_of).astype(float)
    columns = np.empty((scaled.shape[1], len(weights)))
    columns[:, point_of] = scaled.T
    del scaled
    if len(weights) <= ALL_UP_TO:
        sample, sample_weights = np.arange(len(weights)), weights
    else:
        sample, sample_weights = _draw(columns, weights, np.random.default_rng(seed))
    return Points(
        columns,
        weights,
        point_of,
        sample,
        sample_weights,
        distances(columns, sample, sample).astype(np.float32),
    )


def _draw(columns: np.ndarray, weights: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    coarse = columns.astype(np.float32)  # twice as fast, and precise enough to choose a sample
    squares, labels = np.full(len(weights), np.inf, np.float32), np.zeros(len(weights), np.int32)
    sample, chances = np.zeros(0, int), weights
    while len(sample) < SAMPLE_SIZE and chances.any():
        progress.report("Sampling for the clusters", len(sample) / SAMPLE_SIZE)
        # Batches grow with the sample, so that each changes the chances only a little.
        size = min(1 + len(sample) // 3, SAMPLE_SIZE - len(sample))
        cumulative = np.cumsum(chances)
        batch = np.unique(np.searchsorted(cumulative, random.random(size) * cumulative[-1], side="right"))
        _approach(coarse, batch, len(sample), squares, labels)
        sample, chances = np.r_[sample, batch], weights * np.sqrt(squares)
    return sample, np.bincount(labels, weights, len(sample))


def nearest(columns: np.ndarray, centres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each point, which of the `centres` is nearest, and how far it is."""
    squares, labels = np.full(columns.shape[1], np.inf), np.zeros(columns.shape[1], np.int32)
    _approach(columns, centres, 0, squares, labels)
    return labels, np.sqrt(squares)


def distances(columns: np.ndarray, these: np.ndarray, those: np.ndarray) -> np.ndarray:
    """A row for each of `these` points, a column for each of `those`."""
    squares = np.empty((len(these), len(those)))
    _all_squares(np.ascontiguousarray(columns[:, those]), np.ascontiguousarray(columns[:, these].T), squares)
    return np.sqrt(squares, out=squares)


def _approach(columns: np.ndarray, centres: np.ndarray, offset: int, squares: np.ndarray, labels: np.ndarray) -> None:
    """Move each point to one of these centres, numbered from `offset`, if that is nearer than its own."""
    places = np.ascontiguousarray(columns[:, centres].T)
    if columns.size * len(centres) < 5_000_000:  # too little to pay for threads
        _nearer(columns, places, offset, 0, len(labels), squares, labels)
    else:
        parallel_map(
            lambda part: _nearer(columns, places, offset, part.start, part.stop, squares, labels),
            slices(len(labels), CORES),
        )


@kernel
def _squares(columns: np.ndarray, place: np.ndarray, start: int, out: np.ndarray) -> None:
    """Fill `out` with the squared distances from `place` to the points from `start` on. `columns` is as in Points."""
    out[:] = 0
    for feature in range(len(place)):
        values, at = columns[feature, start : start + len(out)], place[feature]
        for i in range(len(out)):
            out[i] += (values[i] - at) * (values[i] - at)


@kernel
def _all_squares(columns: np.ndarray, places: np.ndarray, squares: np.ndarray) -> None:
    """Fill `squares`, with a row for each row of coordinates in `places` and a column for each point."""
    for start in range(0, columns.shape[1], _BLOCK):
        for row in range(len(places)):
            _squares(columns, places[row], start, squares[row, start : start + _BLOCK])


@kernel
def _nearer(
    columns: np.ndarray,
    places: np.ndarray,
    offset: int,
    low: int,
    high: int,
    squares: np.ndarray,
    labels: np.ndarray,
) -> None:
    """For the points `low` to `high`, lower `squares` to the distance from the nearest row of `places`, squared.
    Where that is nearer, `labels` gets the row's number plus `offset`."""
    for start in range(low, high, _BLOCK):
        end = min(start + _BLOCK, high)
        found, best, chosen = np.empty(end - start, columns.dtype), squares[start:end], labels[start:end]
        for row in range(len(places)):
            _squares(columns, places[row], start, found)
            for i in range(len(found)):
                chosen[i] = offset + row if found[i] < best[i] else chosen[i]
                best[i] = min(found[i], best[i])
