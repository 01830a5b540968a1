"""All the expressions of one length, with their features and clusters."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core.clusters.clustering import Clusters, form_clusters, silhouette
from phraseweave.core.clusters.features import Features, measure_features
from phraseweave.core.clusters.points import Points, prepare_points
from phraseweave.core.counting.local_counts import LocalCounts
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.runtime import progress
from phraseweave.core.settings import Scaling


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

    def members_of(self, cluster: int) -> np.ndarray:
        """Best first."""
        found = np.flatnonzero(self.clusters.labels == cluster)
        return found[np.argsort(self.rows[found])]

    def examples(self, cluster: int, among: np.ndarray, most: int) -> list[str]:
        """Of the members flagged in `among`, the best-ranked in the half that lies nearest to the medoid."""
        found = self.members_of(cluster)
        found = found[among[found]]
        distances = self.clusters.distances[found]
        central = found if len(found) <= most else found[distances <= np.median(distances)]
        return self.members.take(central[:most]).texts.to_pylist()

    def profile(self, cluster: int) -> dict[str, tuple[float, float]]:
        """For each feature, the cluster's median and the share of the group that lies below it."""
        inside = self.clusters.labels == cluster
        columns = self.features.columns()
        medians = {name: float(np.median(column[inside])) for name, column in columns.items()}
        return {
            name: (median, float((columns[name] < median).mean() + (columns[name] == median).mean() / 2))
            for name, median in medians.items()
        }


def gather_members(expressions: Expressions, local: LocalCounts, length: int) -> Members:
    rows = expressions.rows_of_length(length)
    members = expressions.take(rows)
    return Members(length, rows, members, measure_features(members, local, length))


def place_members(members: Members, *, scaling: Scaling, seed: int) -> Points:
    return prepare_points(members.features.matrix(), scaling=scaling, seed=seed)


def form_group(members: Members, points: Points, *, clusters: int, seed: int) -> Group:
    progress.report(f"Clustering expressions of {members.length} words")
    formed = form_clusters(points, clusters, seed=seed)
    return Group(members.length, members.rows, members.expressions, members.features, formed)


def group_silhouette(points: Points, group: Group, *, seed: int) -> float | None:
    return silhouette(points, group.clusters, seed=seed)
