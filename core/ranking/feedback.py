"""Lets the user's accept and reject decisions re-rank what is left.

Gaussian-process regression on the errors of the fixed score. Two expressions are alike if they share
words, above all in the same place, or if the parts of their scores are alike.
"""

import numpy as np

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.expressions.table import Expressions

_MOST_DECISIONS = 1000  # the latest; solving grows with the cube
_NOISE = 5.0  # the variance of one verdict, in points: 1 / (p (1 - p)) for a middling p


def rerank(expressions: Expressions, rows: np.ndarray, accepted: np.ndarray, lexicon: Lexicon) -> np.ndarray:
    """Points to add to each expression's score, given the verdicts on `rows`."""
    rows, accepted = rows[-_MOST_DECISIONS:], accepted[-_MOST_DECISIONS:]
    if not len(rows):
        return np.zeros(len(expressions))
    stems = np.where(lexicon.is_function, 0, lexicon.stems)
    words = stems[expressions.words()]
    ends = [words[:, 0], words[np.arange(len(words)), expressions.length - 1]]
    parts = expressions.points - expressions.points[rows].mean(axis=0)

    alike = 0.5 * _in_common(words[rows]) + sum(0.75 * _in_common(end[rows, None]) for end in ends)
    alike = alike + 0.05 * parts[rows] @ parts[rows].T
    score = expressions.score[rows]
    rate = (accepted.sum() + 1) / (len(rows) + 2)
    expected = 1 / (1 + (1 - rate) / rate * np.exp(0.5 * (score.mean() - score)))
    weights = np.linalg.solve(alike + _NOISE * np.eye(len(rows)), _NOISE * (accepted - expected))

    def pull(column: np.ndarray, reviewed: np.ndarray) -> np.ndarray:
        by_word = np.bincount(reviewed.ravel(), np.repeat(weights, reviewed.size // len(rows)), len(stems))
        by_word[0] = 0
        return by_word[column]

    points = 0.5 * pull(words, words[rows]).sum(axis=1) + sum(0.75 * pull(end, end[rows]) for end in ends)
    return 2 * (points + 0.05 * parts @ (parts[rows].T @ weights))


def _in_common(words: np.ndarray) -> np.ndarray:
    """For each pair of rows, how many words they share. 0 is no word."""
    used, columns = np.unique(words, return_inverse=True)
    bags = np.zeros((len(words), len(used)))
    np.add.at(bags, (np.arange(len(words))[:, None], columns), words > 0)
    return bags @ bags.T
