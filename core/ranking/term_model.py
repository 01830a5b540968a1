"""The learned ranking of terms: a network of one hidden layer, whose score divides exactly among its inputs.

`python -m training.terms` rebuilds the weights. There is a set for each kind of language: with word classes or
without, and with general frequencies or without.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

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
        features = (np.hstack(list(groups.values())) - self.mean) / self.spread
        given, resting = features @ self.inputs, np.maximum(self.biases, 0)
        passed = (np.maximum(given + self.biases, 0) - resting) / np.where(given == 0, 1, given)
        shares = features * (passed @ (self.inputs * self.outputs).T)
        firsts = np.cumsum([0, *(each.shape[1] for each in groups.values())])[:-1]
        start = np.full(len(features), resting @ self.outputs + self.offset)
        return np.column_stack([start, np.add.reduceat(shares, firsts, axis=1)]).astype(np.float32)


def weights_file(groups: Collection[str]) -> Path:
    return WEIGHTS / f"{'tagged' if 'Word classes' in groups else 'untagged'}{'-keyed' * ('Keyness' in groups)}.npz"


@cache
def load_model(file: Path) -> TermModel:
    with np.load(file) as weights:
        return TermModel(**weights)


def chance_of(score: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp2(-score))
