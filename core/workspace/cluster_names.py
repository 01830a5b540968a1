"""The names that users give to clusters, and which cluster each belongs to after a retune."""

from collections.abc import Sequence

import numpy as np

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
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
        # Where the size was not saved, only the same sample shows that the cluster is the one that was named.
        is_same = not each.size and new_name(analysis, "", group.length, cluster).members == each.members
        described = 1.0 if is_same else min(1.0, share * (each.size or len(each.members)) / size)
        if 2 * votes.max() > votes.sum() and described >= 0.5:
            claims.append((share * described, age, (group.length, cluster), each.name))
    return {cluster: name for _, _, cluster, name in sorted(claims)}
