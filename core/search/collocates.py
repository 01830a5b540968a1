"""The words that stand near some hits, and how strongly each is drawn to them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.kernels import kernel

WIDEST = 20


@dataclass(frozen=True)
class Window:
    left: int = 4
    right: int = 4

    def __post_init__(self) -> None:
        sides = (self.left, self.right)
        if not all(isinstance(each, int) and 0 <= each <= WIDEST for each in sides) or not any(sides):
            raise InputError(f"A window has from 0 to {WIDEST} words on each side, and at least one in all.")


def collocates(found: Occurrences, counted: Tokens, window: Window) -> pa.Table:
    """The strongest by logDice first. `counted` has the hits' positions, with the words to count there. A word counts
    once for each hit in whose window it stands. `id` is its id."""
    together = np.zeros(len(counted.words), np.int64)
    _visit(
        counted.ids,
        found.firsts,
        found.lasts,
        window.left,
        window.right,
        BOUNDARY,
        together,
        np.zeros((0, 2), np.int32),
    )
    ids = np.flatnonzero(together)
    f, x, y, size = together[ids], len(found), counted.counts[ids], counted.size
    table = pa.table(
        {
            "collocate": pa.array([counted.shown[each] for each in ids.tolist()], pa.string()),
            "frequency": f,
            "log_dice": log_dice(f, x, y),
            "mi": np.log2(f * size / (x * y)),
            "g2": g2(f, x, y, size),
            "corpus_frequency": y,
            "id": ids,
        }
    )
    return table.sort_by([("log_dice", "descending"), ("id", "ascending")])


def beside(found: Occurrences, counted: Tokens, window: Window, word: int) -> tuple[Occurrences, np.ndarray]:
    """A hit for each time that the word counts as its collocate, and where the word then stands."""
    arguments = (counted.ids, found.firsts, found.lasts, window.left, window.right, word)
    together = np.zeros(len(counted.words), np.int64)
    _visit(*arguments, together, np.zeros((0, 2), np.int32))
    pairs = np.empty((together[word], 2), np.int32)
    _visit(*arguments, together, pairs)
    return found.take(pairs[:, 0]), pairs[:, 1]


def log_dice(together: np.ndarray, first: int | np.ndarray, second: np.ndarray) -> np.ndarray:
    """Rychlý (2008)."""
    return 14 + np.log2(2 * together / (first + second))


def g2(together: np.ndarray, first: int | np.ndarray, second: np.ndarray, size: int) -> np.ndarray:
    """Of the two-by-two tables with these cells and margins. A negative cell counts as 0."""
    cells = (
        np.array([[together, first - together], [second - together, size - first - second + together]]).clip(0) + 0.0
    )
    expected = cells.sum(axis=1, keepdims=True) * cells.sum(axis=0) / cells.sum(axis=(0, 1))
    return np.abs(
        2 * (cells * np.log(np.divide(cells, expected, np.ones_like(cells), where=cells > 0))).sum(axis=(0, 1))
    )


@kernel
def _visit(
    ids: np.ndarray, firsts: np.ndarray, lasts: np.ndarray, left: int, right: int, wanted: int,
    together: np.ndarray, pairs: np.ndarray,
) -> None:  # fmt: skip
    """Add each word in a window to `together`, by id. If `pairs` has rows, it gets the hit and the position of each
    `wanted` one."""
    found = 0
    for hit in range(len(firsts)):
        for edge, step, reach in ((np.int64(firsts[hit]), -1, left), (np.int64(lasts[hit]), 1, right)):
            for distance in range(1, reach + 1):
                word = ids[edge + step * distance]
                if word == BOUNDARY:
                    break
                together[word] += 1
                if word == wanted and len(pairs):
                    pairs[found, 0], pairs[found, 1] = hit, edge + step * distance
                    found += 1
