"""The paper's four patterns (section 4.2), read from how well each word predicts its neighbour."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


@dataclass(frozen=True)
class Pattern:
    name: str  # as exported
    title: str
    sentence: str  # about words {0} and {1}
    formula: str  # likewise
    meaning: str


MUTUAL, FORWARD, BACKWARD, INDEPENDENT = range(4)
# In the paper's order, patterns 1 to 4.
PATTERNS = (
    Pattern(
        "mutual",
        "Each predicts the other",
        "words {0} and {1} predict each other",
        "p({0}, {1}) = p({0}) p({1} | {0}) = p({1}) p({0} | {1})",
        "Each word predicts the other, as in “prima facie”. The network keeps the better-predicted direction; "
        "both directions give the same joint distribution.",
    ),
    Pattern(
        "forward",
        "First predicts second",
        "word {0} predicts word {1}",
        "p({0}, {1}) = p({0}) p({1} | {0})",
        "The first word predicts the second, but not the other way round, as in “insofar as”.",
    ),
    Pattern(
        "backward",
        "Second predicts first",
        "word {1} predicts word {0}",
        "p({0}, {1}) = p({1}) p({0} | {1})",
        "The second word predicts the first, but not the other way round, as in “in particular”.",
    ),
    Pattern(
        "independent",
        "Neither predicts the other",
        "neither word predicts the other",
        "p({0}, {1}) ≈ p({0}) p({1})",
        "Neither word predicts the other, as in “are not”. They may still occur together far more often "
        "than chance would have it.",
    ),
)


def link_patterns(forward: np.ndarray, backward: np.ndarray, threshold: float) -> np.ndarray:
    """For each link, its place in PATTERNS."""
    return 2 * (forward < threshold) + (backward < threshold)


def pattern_names(links: np.ndarray) -> pa.Array:
    """For each row of links, their names."""
    names = pa.array([pattern.name for pattern in PATTERNS])
    return pc.binary_join_element_wise(*(names.take(np.ascontiguousarray(column)) for column in links.T), " ")
