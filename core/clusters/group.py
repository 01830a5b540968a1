"""All the expressions of one length, with their features and clusters."""

from dataclasses import dataclass, replace

import numpy as np

from phraseweave.core.clusters.clustering import Clusters, form_clusters, silhouette
from phraseweave.core.clusters.coordinates import coordinates
from phraseweave.core.clusters.features import Features, measure_features
from phraseweave.core.clusters.points import Points, prepare_points
from phraseweave.core.counting.local_counts import LocalCounts
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.runtime import progress
from phraseweave.core.settings import FRAGMENT, ClusterBy, Scaling

FRAGMENTS = 0  # the number of their cluster, which has no medoid


@dataclass(frozen=True)
class Members:
    """A group before it is clustered."""

    length: int
    rows: np.ndarray
    expressions: Expressions
    features: Features


@dataclass(frozen=True)
class Group:
    """Members stand in alphabetical order, so that no change of ranking moves a cluster."""

    length: int
    rows: np.ndarray  # of each member, among all the expressions
    members: Expressions
    features: Features
    clusters: Clusters

    def numbers(self) -> list[int]:
        """Of the clusters. Fragments come last."""
        return [*range(1, len(self.clusters) + 1), *([FRAGMENTS] if FRAGMENTS in self.clusters.labels else [])]

    def members_of(self, cluster: int) -> np.ndarray:
        """Best first, and fragments last."""
        found = np.flatnonzero(self.clusters.labels == cluster)
        return found[np.lexsort((-self.members.score[found], self.members.kind[found] == FRAGMENT))]

    def medoid_of(self, cluster: int) -> int:
        """The best of the fragments stands in for the medoid that they lack."""
        return int(self.members_of(cluster)[0] if cluster == FRAGMENTS else self.clusters.medoids[cluster - 1])


def gather_members(expressions: Expressions, local: LocalCounts, length: int) -> Members:
    rows = expressions.rows_of_length(length)
    members = expressions.take(rows)
    return Members(length, rows, members, measure_features(members, local, length))


def place_members(members: Members, *, cluster_by: ClusterBy, scaling: Scaling, seed: int) -> Points:
    """Of those that PAM is to cluster."""
    clustered = _are_clustered(members.expressions, cluster_by)
    places = coordinates(members.expressions, members.features, clustered, clustered, cluster_by, scaling)
    return prepare_points(places, seed=seed)


def form_group(members: Members, points: Points, *, cluster_by: ClusterBy, clusters: int, seed: int) -> Group:
    progress.report(f"Clustering expressions of length {members.length}")
    clustered, formed = _are_clustered(members.expressions, cluster_by), form_clusters(points, clusters, seed=seed)
    labels, distances = (
        np.full(len(members.rows), FRAGMENTS if members.length > 1 else 1),
        np.full(len(members.rows), np.nan),
    )
    labels[clustered], distances[clustered] = formed.labels, formed.distances
    everyone = Clusters(labels, distances, clustered[formed.medoids])
    return Group(members.length, members.rows, members.expressions, members.features, everyone)


def move_corrected(group: Group, corrected: Expressions, *, cluster_by: ClusterBy, scaling: Scaling) -> Group:
    """An expression whose kind the user has corrected joins the nearest medoid. No other moves, so that no cluster
    changes its number while it is being read. A medoid stays with its cluster."""
    members, medoids = replace(group.members, kind=corrected.kind[group.rows]), group.clusters.medoids
    moved = np.setdiff1d(np.flatnonzero(members.kind != group.members.kind), medoids)
    if cluster_by == "statistics" or group.length == 1 or not len(moved):
        return replace(group, members=members)
    labels, distances = group.clusters.labels.copy(), group.clusters.distances.copy()
    labels[moved], distances[moved] = FRAGMENTS, np.nan
    if len(medoids) and len(moved := moved[members.kind[moved] != FRAGMENT]):
        clustered = np.flatnonzero(group.clusters.labels != FRAGMENTS)
        places = coordinates(members, group.features, clustered, np.r_[moved, medoids], cluster_by, scaling)
        gaps = np.linalg.norm(places[: len(moved), None] - places[len(moved) :], axis=2)
        labels[moved], distances[moved] = gaps.argmin(axis=1) + 1, gaps.min(axis=1)
    return replace(group, members=members, clusters=Clusters(labels, distances, medoids))


def _are_clustered(members: Expressions, cluster_by: ClusterBy) -> np.ndarray:
    """Single words have no links to differ by, so they form one group around the best of them."""
    if len(members) and members.length[0] == 1:
        return np.array([members.score.argmax()])
    return np.flatnonzero((members.kind != FRAGMENT) | (cluster_by == "statistics"))


def group_silhouette(points: Points, group: Group, *, seed: int) -> float | None:
    """`group` is as PAM formed it."""
    clusters = group.clusters
    return silhouette(points, replace(clusters, labels=clusters.labels[clusters.labels != FRAGMENTS]), seed=seed)
