"""The names that users give to clusters, and which cluster each belongs to after a retune."""

from collections.abc import Sequence

import numpy as np

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.group import Group
from phraseweave.core.workspace.records import ClusterName

_SAMPLE = 200


def new_name(analysis: Analysis, name: str, length: int, cluster: int) -> ClusterName:
    group = analysis.get(stages.GROUP, length=length)
    members = group.members_of(cluster)
    # Evenly from best to worst, so that some outlast a higher minimum frequency.
    sample = members[np.unique(np.linspace(0, len(members) - 1, _SAMPLE).astype(int))]
    return ClusterName(name, tuple(group.members.take(sample).texts.to_pylist()), len(members))


def place_names(analysis: Analysis, names: Sequence[ClusterName]) -> dict[tuple[int, int], str]:
    """By length and cluster. A name goes to the cluster that holds most of its surviving expressions, if
    those are at least half of that cluster. Of two names, the better fit stays, or else the later."""
    expressions, claims = analysis.get(stages.EXPRESSIONS), []
    for age, each in enumerate(names):
        rows = expressions.rows_of(each.members)
        if not len(rows := rows[rows >= 0]):
            continue
        group = analysis.get(stages.GROUP, length=int(expressions.length[rows[0]]))
        votes = np.bincount(group.clusters.labels[np.isin(group.rows, rows)])
        cluster, share = int(votes.argmax()), votes.max() / len(each.members)
        size = (group.clusters.labels == cluster).sum()
        is_same = not each.size and share == 1 and _is_fair_sample(group, cluster, np.isin(group.rows, rows))
        described = 1.0 if is_same else min(1.0, share * (each.size or len(each.members)) / size)
        if 2 * votes.max() > votes.sum() and described >= 0.5:
            claims.append((share * described, age, (group.length, cluster), each.name))
    return {cluster: name for _, _, cluster, name in sorted(claims)}


def _is_fair_sample(group: Group, cluster: int, sample: np.ndarray) -> bool:
    """Where a name has no size, this tells its own cluster from a larger one that has swallowed it: the sample lies
    on each side of every feature's median as the cluster does."""
    features, inside = group.features.matrix(), group.clusters.labels == cluster
    is_above = features > np.median(features[inside], axis=0)
    is_below = features < np.median(features[inside], axis=0)
    return all(
        np.abs(side[sample].mean(axis=0) - side[inside].mean(axis=0)).max() < 0.15 for side in (is_above, is_below)
    )
