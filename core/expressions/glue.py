"""Glue: how strongly an n-gram holds together, and the best glue among its competitors.

Silva and Lopes (1999), "A Local Maxima method and a Fair Dispersion Normalization for extracting
multi-word units from corpora". To add a measure, give it a branch in `glue`, an entry in MEASURES
and a name in the settings.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.counting.index import Index
from phraseweave.core.counting.occurrences import OccurrenceSets
from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.runtime.kernels import AHEAD, inlined, kernel, prefetch
from phraseweave.core.runtime.limits import require_memory
from phraseweave.core.runtime.threads import parallel_map
from phraseweave.core.settings import LONGEST, MeasureName


@dataclass(frozen=True)
class Measure:
    code: int
    formula: str  # over f, N, X, Y and P, for showing the arithmetic
    grows_with_frequency: bool = False
    never_negative: bool = False  # then a phrase with no longer one to beat competes with 0


SCP, DICE, MI, PHI2, LOGLIKE = range(5)
MEASURES: dict[MeasureName, Measure] = {
    "scp": Measure(SCP, "{f}² / {P}", never_negative=True),
    "dice": Measure(DICE, "2 × {f} / ({X} + {Y})", never_negative=True),
    "mi": Measure(MI, "log₂({N} × {f} / {P})"),
    "phi2": Measure(PHI2, "± ({N} × {f} − {P})² / ({P} × ({N} − {X}) × ({N} − {Y}))"),
    "loglike": Measure(LOGLIKE, "± G²(together {f}, left {X}, right {Y}, total {N})", grows_with_frequency=True),
}


@dataclass(frozen=True)
class Candidates:
    """Scored n-grams, in alphabetical order."""

    first: np.ndarray  # rank
    length: np.ndarray
    frequency: np.ndarray
    glue: np.ndarray
    down: np.ndarray  # the higher glue of its two shorter n-grams; -inf for a bigram
    up: np.ndarray  # the highest glue of the longer n-grams that contain it; -inf if there is none

    def __len__(self) -> int:
        return len(self.glue)

    def occurrences(self, index: Index) -> OccurrenceSets:
        return index.runs(self.first, self.frequency, self.length)

    def take(self, rows: np.ndarray) -> "Candidates":
        return Candidates(**{name: column[rows] for name, column in vars(self).items()})


def score_candidates(index: Index, singles: np.ndarray | None, *, measure: MeasureName) -> Candidates:
    """Score every repeated n-gram. One seen once is scored too if bit n of `singles` is set at its position."""
    ids, parts = index.tokens.ids, index.parts()
    rare = frozen(np.zeros(0, np.uint16) if singles is None else singles)
    occurs = np.zeros(int(np.diff(index.word_starts).max(initial=1)) + 1, bool)
    occurs[1] = True
    sizes = parallel_map(lambda part: _census(index.positions, index.shared, *part, index.depth, rare, occurs), parts)
    require_memory(35 * sum(sizes) + 2 * index.depth * len(ids), index.tokens.size, "words")

    # Few distinct counts occur, so the table of all counts holds two-byte codes for them.
    values = np.flatnonzero(occurs)
    code_of = (np.cumsum(occurs) - 1).astype(np.uint16 if len(values) <= 2**16 else np.uint32)
    codes = np.zeros((len(ids), index.depth), code_of.dtype)
    parallel_map(
        lambda part: _fill_counts(index.positions, index.shared, *part, code_of, codes),
        parts,
        "Counting phrases",
    )

    ends = np.cumsum(sizes)
    columns = [np.empty(sum(sizes), kind) for kind in (np.int32, np.uint8, np.int32, float, float, float)]
    counts, code, total = values.astype(float), MEASURES[measure].code, float(index.tokens.size)

    def score_part(number: int) -> None:
        out = [column[ends[number] - sizes[number] : ends[number]] for column in columns]
        _score(ids, index.positions, index.shared, *parts[number], rare, codes, counts, code, total, *out)

    parallel_map(score_part, range(len(parts)), "Measuring glue")
    return Candidates(*map(frozen, columns))


def every_ngram(tokens: Tokens) -> np.ndarray:
    """The `singles` that make every n-gram a candidate."""
    bits, fits = np.zeros(len(tokens.ids), np.uint16), tokens.ids != BOUNDARY
    for n in range(2, LONGEST + 1):
        fits[:-1] &= fits[1:]
        bits[fits] |= 1 << n
    return bits


@kernel
def signed_g2(f: float, x: float, y: float, total: float) -> float:
    """G² of the two-by-two table with cell `f` and margins `x` and `y`; negative for repulsion."""
    a, b, c, d = f, max(x - f, 0.0), max(y - f, 0.0), max(total - x - y + f, 0.0)
    size, sum_ = a + b + c + d, 0.0
    for cell, row, column in ((a, a + b, a + c), (b, a + b, b + d), (c, c + d, a + c), (d, c + d, b + d)):
        if cell > 0:  # log1p keeps its precision where a cell is close to its expected value
            sum_ += cell * np.log1p((cell * size - row * column) / (row * column))
    return 2 * sum_ * np.sign(total * f - x * y)


@inlined
def glue(measure: int, f: float, left: float, right: float, product: float, gaps: int, total: float) -> float:
    """From sums, over an n-gram's gaps, of the left part's count, the right part's and their product."""
    if measure == SCP:
        return f * f * gaps / product
    if measure == DICE:
        return 2 * f * gaps / (left + right)
    if measure == MI:
        return np.log1p((total * f * gaps - product) / product) / np.log(2.0)
    if measure == PHI2:
        # In "go go go" the parts overlap, and the table's last cell would be negative.
        size = max(total * gaps, left + right - f * gaps)
        excess, margins = size * f - product, product * (size - left) * (size - right)
        return excess * abs(excess) * gaps / margins if margins else 0.0
    return signed_g2(f * gaps, left, right, total * gaps) / gaps  # in whole numbers, so that ties are exact


@inlined
def _glue_at(codes: np.ndarray, counts: np.ndarray, position: Any, n: int, measure: int, total: float) -> float:
    """Of the n-gram at this position. `codes` and `counts` are as in `_score`."""
    left = right = product = 0.0
    for cut in range(1, n):
        before, after = counts[codes[position, cut - 1]], counts[codes[position + cut, n - cut - 1]]
        left += before
        right += after
        product += before * after
    return glue(measure, counts[codes[position, n - 1]], left, right, product, n - 1, total)


@inlined
def _run(shared: np.ndarray, rank: int, n: int) -> int:
    """The count of the n-gram whose slice starts at `rank`."""
    end = rank + 1
    while shared[end] >= n:
        end += 1
    return end - rank


@kernel
def _census(
    positions: np.ndarray,
    shared: np.ndarray,
    low: int,
    high: int,
    depth: int,
    rare: np.ndarray,
    occurs: np.ndarray,
) -> int:
    """For the ranks `low` to `high`: set `occurs` at each count that occurs, and return the number of candidates.

    The other arrays are as in `_score`.
    """
    candidates = 0
    for rank in range(low, high):
        for n in range(shared[rank] + 1, shared[rank + 1] + 1):
            count = _run(shared, rank, n)
            if not occurs[count]:
                occurs[count] = True
            candidates += 2 <= n < depth
        if len(rare):
            prefetch(rare, positions[min(rank + AHEAD, high - 1)])
            for n in range(max(shared[rank], shared[rank + 1], 1) + 1, depth):
                candidates += rare[positions[rank]] >> n & 1
    return candidates


@kernel
def _fill_counts(
    positions: np.ndarray, shared: np.ndarray, low: int, high: int, code_of: np.ndarray, codes: np.ndarray
) -> None:
    """Set codes[position, n - 1] for the n-gram at each position. It stays 0 for one seen once.

    `positions` and `shared` are the index's, and `code_of` has the code of each count.
    """
    current = np.zeros(codes.shape[1], codes.dtype)
    for rank in range(low, high):
        prefetch(codes, positions[min(rank + AHEAD, high - 1)])
        for n in range(shared[rank] + 1, shared[rank + 1] + 1):
            current[n - 1] = code_of[_run(shared, rank, n)]
        for n in range(max(shared[rank], shared[rank + 1])):
            codes[positions[rank], n] = current[n]


@kernel
def _score(
    ids: np.ndarray, positions: np.ndarray, shared: np.ndarray, low: int, high: int, rare: np.ndarray,
    codes: np.ndarray, counts: np.ndarray, measure: int, total: float,
    first: np.ndarray, length: np.ndarray, frequency: np.ndarray, own: np.ndarray, down: np.ndarray, up: np.ndarray,
) -> None:  # fmt: skip
    """Score the candidates of the ranks `low` to `high`.

    ids                by position
    positions, shared  by rank: the index's
    rare               by position, with bit n set if the n-gram there is wanted though seen once; or empty
    codes, counts      the n-gram at a position occurs counts[codes[position, n - 1]] times
    first … up         filled in, a row a candidate: its first rank, its words, its count, and three glues
    """
    depth = codes.shape[1]
    row_of = np.zeros(depth + 1, np.int64)  # by length: the candidate whose slice we are in
    rows, last_before = 0, BOUNDARY
    for rank in range(low, high):
        soon = positions[min(rank + AHEAD, high - 1)]
        for offset in (-1, 2, depth - 1):
            prefetch(codes, soon + offset)
        prefetch(ids, soon)
        prefetch(rare, soon * (len(rare) > 0))
        position, old = np.int64(positions[rank]), np.int64(shared[rank])
        repeated = max(old, np.int64(shared[rank + 1]))
        wanted = np.int64(rare[position]) if len(rare) else 0
        before = ids[position - 1]
        for n in range(2, depth):
            if n > repeated and not wanted >> n & 1:
                if not wanted:
                    break
                continue
            if n > old:
                row_of[n] = rows
                first[rows], length[rows], frequency[rows] = rank, n, counts[codes[position, n - 1]]
                own[rows] = _glue_at(codes, counts, position, n, measure, total)
                down[rows] = up[rows] = -np.inf
                for start in range(position, position + 2 * (n > 2)):
                    down[rows] = max(down[rows], _glue_at(codes, counts, start, n - 1, measure, total))
                rows += 1
            # A longer n-gram that the rank before also had is not scored again.
            row = row_of[n]
            if n >= old and ids[position + n] != BOUNDARY:
                up[row] = max(up[row], _glue_at(codes, counts, position, n + 1, measure, total))
            if before != BOUNDARY and (n > old or before != last_before):
                up[row] = max(up[row], _glue_at(codes, counts, position - 1, n + 1, measure, total))
        last_before = before
