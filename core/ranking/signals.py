"""The signals that several rankers share."""

import numpy as np

from phraseweave.core.expressions.glue import MEASURES
from phraseweave.core.ranking.evidence import Evidence
from phraseweave.core.ranking.ranker import Signal


def _cohesion(evidence: Evidence) -> np.ndarray:
    glue = evidence.candidates.glue
    cohesion = glue if MEASURES[evidence.measure].grows_with_frequency else evidence.frequency * glue
    return np.log(np.maximum(cohesion, 1e-9))


def _spread(evidence: Evidence) -> np.ndarray:
    return np.log(np.maximum(1 - evidence.habits.dispersion, 1e-4))


COHESION = Signal(_cohesion, "The logarithm of frequency × glue.")
SPREAD = Signal(_spread, "Lower if it is bunched in few documents, as boilerplate is.")
