"""Where each expression lies for PAM: its scaled features and, where grammar counts, its kind and word classes."""

import numpy as np

from phraseweave.core.clusters.features import Features
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.grammar.tagsets import BROAD_CLASSES, UPOS
from phraseweave.core.settings import DEFAULTS, FRAGMENT, KINDS, ClusterBy, Scaling

# In units of the features' mean distance from their centre, so that they suit either scaling.
_KIND_WEIGHT, _PATTERN_WEIGHT, _CLASS_WEIGHT = 7.0, 4.5, 0.8
_NOMINAL = ("name", "noun phrase", "binomial")
_COMPARED = ("NOUN", "ADJ", "VERB", "ADP", "DET", "CCONJ")
_BROAD = np.array([[BROAD_CLASSES.get(name, name) == each for each in _COMPARED] for name in UPOS])  # by code


def coordinates(
    members: Expressions, features: Features, clustered: np.ndarray, rows: np.ndarray, by: ClusterBy, scaling: Scaling
) -> np.ndarray:
    """Of these rows. The clustered ones set the scale."""
    if not len(clustered):
        return np.zeros((0, 1))
    matrix = features.matrix()
    basis = matrix if len(clustered) == len(matrix) else matrix[clustered]
    scaled = scale(basis if rows is clustered else matrix[rows], basis, scaling)
    if by == "statistics":
        return scaled
    spread = scaled if rows is clustered else scale(basis, basis, scaling)
    unit = np.linalg.norm(spread - spread.mean(axis=0), axis=1).mean() or 1
    length = members.length[0]
    if length == 2:  # by the default threshold, so that the user's moves no cluster
        grammar = _PATTERN_WEIGHT * (np.c_[features.forward[rows], features.backward[rows]] >= DEFAULTS["threshold"])
    else:
        grammar = _CLASS_WEIGHT * _BROAD[members.classes[rows, :length]].reshape(len(rows), -1)
    kinds = _KIND_WEIGHT * (members.kind[rows, None] == np.arange(FRAGMENT))
    # A kind that is too rare for a cluster of its own then joins one of its like.
    is_nominal = _KIND_WEIGHT / 3 * np.isin(KINDS, _NOMINAL)[members.kind[rows, None]]
    return np.hstack([scaled, unit * kinds, unit * is_nominal, unit * grammar])


def scale(features: np.ndarray, basis: np.ndarray, scaling: Scaling) -> np.ndarray:
    """By the columns of `basis`. One that is constant there counts for nothing."""
    span = np.ptp(basis, axis=0)
    divisor = span if scaling == "range" else np.abs(basis - basis.mean(axis=0)).mean(axis=0)
    varies = span > 1e-12 * np.abs(basis).max(axis=0)
    scaled = features - basis.min(axis=0)
    scaled *= np.divide(1, divisor, out=np.zeros(len(span)), where=varies)
    return scaled
