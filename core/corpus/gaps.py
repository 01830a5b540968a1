"""A text's words, and what the gaps between them mean."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core.corpus.scanner import INVISIBLE, Mode

SPACE, LINE_BREAK, CLOSING = range(3)
TSHEG = "་"  # between Tibetan's syllables
_AS_SEEN = str.maketrans(dict.fromkeys(INVISIBLE) | dict.fromkeys(f"{TSHEG}༌፡", " "))  # and Ethiopic's words


@dataclass(frozen=True)
class Words:
    types: list[str]  # may hold one spelling twice
    codes: np.ndarray  # each word's type
    starts: np.ndarray
    ends: np.ndarray
    closes: np.ndarray  # whether a segment ends after the word
    mode: Mode  # of the scanner


def gap_kind(gap: str) -> int:
    gap = gap.translate(_AS_SEEN)
    if gap.strip() or gap.count("\n") > 1 or (any(mark in gap for mark in "\t\f\u2029") and "\n" not in gap):
        return CLOSING
    return LINE_BREAK if "\n" in gap or "\u2028" in gap else SPACE
