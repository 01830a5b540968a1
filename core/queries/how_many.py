"""How many clusters are worth forming."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis

_KS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40)
WORTHWHILE = 0.01  # for one more cluster: of the mean distance when there is only one
_SMALLEST = 4  # distinct points, in the average cluster


@dataclass(frozen=True)
class Trial:
    clusters: int
    distance: float  # the mean, from a member to its medoid
    silhouette: float | None


def try_numbers(analysis: Analysis, length: int) -> list[Trial]:
    points, trials = len(analysis.get(stages.POINTS, length=length).weights), []
    for k in (each for each in _KS if each * _SMALLEST <= points):
        changed = analysis.change({"clusters": k})
        distance = float(np.nanmean(changed.get(stages.FORMED, length=length).clusters.distances))
        trials.append(Trial(k, distance, changed.get(stages.SILHOUETTE, length=length)))
    return trials


def suggest(trials: list[Trial]) -> Trial:
    """The fewest clusters beyond which more bring their members little nearer, however many are added.

    The best silhouette is no guide: on statistics alone, that is nearly always at two clusters.
    """

    def is_enough(trial: Trial) -> bool:
        more = (each for each in trials if each.clusters > trial.clusters)
        gain = WORTHWHILE * trials[0].distance
        return all(trial.distance - each.distance < gain * (each.clusters - trial.clusters) for each in more)

    return next(filter(is_enough, trials))
