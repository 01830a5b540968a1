"""The learned ranking of terms: a network of one hidden layer, whose score divides exactly among its inputs.

`python -m training.terms` rebuilds the weights. There is a set for each kind of language: with word classes or
without, and with general frequencies or without.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from phraseweave.core.runtime.kernels import unordered_kernel

WEIGHTS = Path(__file__).with_name("term_weights")


@dataclass(frozen=True)
class TermModel:
    """Its output is the logarithm to base 2 of the odds that a family is a term."""

    mean: np.ndarray  # by feature
    spread: np.ndarray
    inputs: np.ndarray  # feature × unit
    biases: np.ndarray  # by unit
    outputs: np.ndarray
    offset: np.ndarray

    def points(self, groups: Mapping[str, np.ndarray]) -> np.ndarray:
        """A column for the score of a candidate that is average in everything, and one for each group of features.

        What a unit adds beyond that is shared out in proportion to what each feature put into it (Shrikumar,
        Greenside and Kundaje's rescale rule).
        """
        features = np.ascontiguousarray((np.hstack(list(groups.values())) - self.mean) / self.spread, np.float32)
        column_of = 1 + np.repeat(np.arange(len(groups)), [each.shape[1] for each in groups.values()])
        points = np.zeros((len(features), 1 + len(groups)), np.float32)
        points[:, 0] = np.maximum(self.biases, 0) @ self.outputs + self.offset
        _share_out(features, column_of, np.ascontiguousarray(self.inputs), self.biases, self.outputs, points)
        return points


@unordered_kernel
def _share_out(
    features: np.ndarray, column_of: np.ndarray, inputs: np.ndarray, biases: np.ndarray, outputs: np.ndarray,
    points: np.ndarray,
) -> None:  # fmt: skip
    """Add each feature's share to its column of `points`. Unlike a product of matrices, this rounds a row in the same
    way whichever rows are scored with it."""
    given, passed = np.empty(len(biases), np.float32), np.empty(len(biases), np.float32)
    for row in range(len(features)):
        given[:] = 0
        for feature in range(len(inputs)):
            value = features[row, feature]
            for unit in range(len(given)):
                given[unit] += value * inputs[feature, unit]
        for unit in range(len(given)):
            added = max(given[unit] + biases[unit], np.float32(0)) - max(biases[unit], np.float32(0))
            passed[unit] = outputs[unit] * added / given[unit] if given[unit] else 0
        for feature in range(len(inputs)):
            worth = np.float32(0)
            for unit in range(len(passed)):
                worth += passed[unit] * inputs[feature, unit]
            points[row, column_of[feature]] += features[row, feature] * worth


def weights_file(groups: Collection[str]) -> Path:
    return WEIGHTS / f"{'tagged' if 'Word classes' in groups else 'untagged'}{'-keyed' * ('Keyness' in groups)}.npz"


@cache
def load_model(file: Path) -> TermModel:
    with np.load(file) as weights:
        return TermModel(**weights)


def chance_of(score: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp2(-score))
