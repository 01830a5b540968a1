"""A map on which each cluster is an island. No two overlap, and alike ones lie near each other.

No flat picture of so many features keeps every distance, and a plain projection runs the clusters together.
"""

from dataclasses import dataclass

import numpy as np

from phraseweave.core.clusters.coordinates import coordinates
from phraseweave.core.clusters.group import FRAGMENTS, Group
from phraseweave.core.settings import ClusterBy, Scaling

_DOTS = 500  # on a map, of which every cluster gets a few
_CLEARING = 0.55  # around the ring of the medoid. The smallest island has a radius of 1.


@dataclass(frozen=True)
class Island:
    number: int
    centre: np.ndarray
    radius: float
    members: np.ndarray  # a random sample of them
    places: np.ndarray  # a row each


def lay_out(group: Group, *, cluster_by: ClusterBy, scaling: Scaling, seed: int) -> list[Island]:
    """Fragments that are set aside have none."""
    labels, medoids = group.clusters.labels, group.clusters.medoids
    if not len(medoids):
        return []
    clustered, random = np.flatnonzero(labels != FRAGMENTS), np.random.default_rng(seed)
    sizes = np.bincount(labels)[1:]
    radii = 1 + 1.3 * np.sqrt(sizes / sizes.max())
    dots = np.ceil(_DOTS * radii**2 / (radii**2).sum()).astype(int)
    samples = [
        random.permutation(np.setdiff1d(np.flatnonzero(labels == number), medoid))[: dots[number - 1]]
        for number, medoid in enumerate(medoids, 1)
    ]
    rows = np.concatenate([medoids, *samples])
    places = coordinates(group.members, group.features, clustered, rows, cluster_by, scaling)
    middles, *around = np.split(places, np.cumsum([len(medoids), *map(len, samples)])[:-1])
    centres = _pack(_flatten(middles - middles.mean(axis=0)), radii)
    return [
        Island(number + 1, centres[number], radii[number], sample, centres[number] + _scatter(own - middle, radius))
        for number, (sample, own, middle, radius) in enumerate(zip(samples, around, middles, radii, strict=True))
    ]


def _flatten(offsets: np.ndarray) -> np.ndarray:
    """Along their two main directions."""
    directions = np.linalg.svd(np.vstack([offsets, np.zeros((2, offsets.shape[1]))]), full_matrices=False)[2][:2]
    return offsets @ directions.T


def _scatter(offsets: np.ndarray, radius: float) -> np.ndarray:
    """Members keep their order around the medoid and their order of distance from it, and fill the island evenly."""
    flat = _flatten(offsets)
    bearing = np.argsort(np.argsort(np.arctan2(flat[:, 1], flat[:, 0]))) * 2 * np.pi / max(1, len(flat))
    share = (np.argsort(np.argsort(np.linalg.norm(offsets, axis=1), kind="stable")) + 0.5) / max(1, len(flat))
    reach = np.sqrt(_CLEARING**2 * (1 - share) + (radius - 0.15) ** 2 * share)
    return reach[:, None] * np.c_[np.cos(bearing), np.sin(bearing)]


def _pack(wanted: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Centres near the wanted ones, drawn together until the islands almost touch."""
    turns = np.arange(len(radii)) * 2.4
    centres = (
        wanted / (np.abs(wanted).max() or 1) * np.sqrt((radii**2).sum()) + 0.1 * np.c_[np.cos(turns), np.sin(turns)]
    )
    room = radii[:, None] + radii + 0.3
    for step in range(300):
        centres *= 0.98 if step < 200 else 1
        offsets = centres[:, None] - centres
        gaps = np.linalg.norm(offsets, axis=2) + 1e9 * np.eye(len(radii))
        centres += 0.4 * (offsets * np.maximum(room / gaps - 1, 0)[..., None]).sum(axis=1)
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2) + 1e9 * np.eye(len(radii))
    return centres * max(1, (room / gaps).max())
