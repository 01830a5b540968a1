"""Orders LocalMaxs's expressions so that recognisable phrases come first. The score is a sum of points."""

import numpy as np

from core.expressions.habits import Habits
from core.expressions.lexicon import Lexicon

PARTS = {
    "Cohesion": "The logarithm of frequency × glue.",
    "Freedom": "Lower if the same word nearly always comes before or after: a fragment of a longer passage.",
    "Spread": "Lower if it is bunched in few documents, as boilerplate is.",
    "Wording": "Lower for function words at its ends or throughout, for numbers, and past four words.",
}


def phrase_parts(
    words: np.ndarray,
    length: np.ndarray,
    frequency: np.ndarray,
    cohesion: np.ndarray,
    habits: Habits,
    lexicon: Lexicon,
) -> list[np.ndarray]:
    """One array for each of PARTS."""
    bound = np.maximum(habits.same_before, habits.same_after) / (frequency + 0.5)
    function = lexicon.is_function[words]
    ends = function[:, 0].astype(int) + function[np.arange(len(words)), length - 1]
    content = length - function.sum(axis=1)
    # One function word at an end usually dangles ("the Commission"); two frame an idiom ("in view of").
    dangling = np.select([content == 0, (ends > 0) & (length == 2), ends == 1, ends == 2], [6, 2, 1, 0.5])
    return [
        np.log(np.maximum(cohesion, 1e-9)),
        np.log(1 - bound**2),
        0.5 * np.log(np.maximum(1 - habits.dispersion, 1e-4)),
        -dangling - 2.0 * lexicon.is_code[words].any(axis=1) - 0.5 * np.maximum(length.astype(int) - 4, 0),
    ]
