"""The clusters of every length at once, and the cluster that an expression is in."""

from collections.abc import Sequence

import numpy as np

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.group import FRAGMENTS
from phraseweave.core.clusters.summaries import BEST, ClusterSummary
from phraseweave.core.runtime.threads import parallel_map


def all_clusters(analysis: Analysis, length: int | None = None) -> list[ClusterSummary]:
    """Of this length, or else of each in turn."""
    lengths = [length] if length else analysis.get(stages.LENGTHS)
    found = parallel_map(lambda each: analysis.get(stages.SUMMARIES, length=each), lengths, "Clustering")
    return [summary for each in found for summary in each]


def most_cohesive_first(summaries: Sequence[ClusterSummary]) -> list[ClusterSummary]:
    """Single words come first and fragments last. Before those stand small clusters, whose glue says little."""
    return sorted(
        summaries,
        key=lambda each: (
            each.length > 1,
            each.number == FRAGMENTS or each.kind == "fragment",
            each.size < BEST,
            -each.glue,
        ),
    )


def clusters_of(analysis: Analysis, rows: Sequence[int]) -> list[ClusterSummary]:
    """For each of these rows of the expressions."""
    found = []
    for row in rows:
        length = int(analysis.get(stages.EXPRESSIONS).length[row])
        group = analysis.get(stages.GROUP, length=length)
        number = group.clusters.labels[np.argmax(group.rows == row)]
        found.append(next(each for each in analysis.get(stages.SUMMARIES, length=length) if each.number == number))
    return found
