"""All the expressions of one length, with their features and clusters."""

from dataclasses import dataclass

import numpy as np

from core.clusters.clustering import Clusters
from core.clusters.features import Features
from core.expressions.expressions import Expressions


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
