"""Whether rates rise or fall: Theil and Sen's slope, Mann and Kendall's p, and Benjamini and Hochberg's correction."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core.counting.occurrences import OccurrenceSets
from phraseweave.core.runtime.kernels import kernel
from phraseweave.core.runtime.threads import parallel_map, slices


@dataclass(frozen=True)
class Trends:
    """A value a set."""

    slope: np.ndarray  # for each unit of the places, of the rates scaled to mean 1
    p: np.ndarray
    q: np.ndarray
    tau: np.ndarray  # the share of pairs of periods that rise, less the share that fall


def measure_trends(sets: OccurrenceSets, period_of: np.ndarray, places: np.ndarray, words: np.ndarray) -> Trends:
    """`period_of` is by document, with -1 for none. `places` and `words` are by period."""
    from scipy.special import erfc

    pool, n = period_of.astype(np.int16)[sets.tokens.documents_by_position()][sets.starts], len(places)
    slope, s, ties = np.zeros((3, len(sets)))
    parallel_map(
        lambda rows: _measure(
            pool, sets.first[rows], sets.count[rows], places, words, slope[rows], s[rows], ties[rows]
        ),
        slices(len(sets), 32),
        "Measuring trends",
    )
    variance = (n * (n - 1) * (2 * n + 5) - ties) / 18
    p = erfc(np.abs(s) / np.sqrt(2 * np.maximum(variance, 1e-9)))
    order = np.argsort(p, kind="stable")[::-1]
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return Trends(slope, p, q, s / (n * (n - 1) / 2))


@kernel
def _measure(
    pool: np.ndarray, first: np.ndarray, count: np.ndarray, places: np.ndarray, words: np.ndarray,
    slope: np.ndarray, s: np.ndarray, ties: np.ndarray,
) -> None:  # fmt: skip
    """Fill in each set's slope, Kendall's S, and the sum of t(t - 1)(2t + 5) over its ties.

    `pool` has each hit's period. Most rates are 0, so only the others are compared, and slopes are listed only if
    their median may be other than 0.
    """
    n = len(places)
    pairs, rates, seen = n * (n - 1) // 2, np.zeros(n), np.empty(n, np.int64)
    slopes = np.empty(pairs)
    for row in range(len(first)):
        rates[:] = 0
        for period in pool[first[row] : first[row] + count[row]]:
            if period >= 0:
                rates[period] += 1
        filled, total = 0, 0.0
        for period in range(n):
            if rates[period]:
                rates[period] /= words[period]
                seen[filled], total = period, total + rates[period]
                filled += 1
        rises = falls = 0
        ties[row] = (n - filled) * (n - filled - 1) * (2 * (n - filled) + 5)
        for i in range(filled):
            rises += seen[i] - i  # from each 0 before it
            falls += n - seen[i] - (filled - i)
            equal = 0
            for j in range(i):
                rises += rates[seen[i]] > rates[seen[j]]
                falls += rates[seen[i]] < rates[seen[j]]
                equal += rates[seen[i]] == rates[seen[j]]
            ties[row] += 6 * equal * (equal + 2)  # what one more adds to a tie of so many
        s[row] = rises - falls
        if 2 * max(rises, falls) >= pairs:
            size = 0
            for i in range(n):
                for j in range(i):
                    slopes[size] = (rates[i] - rates[j]) / (places[i] - places[j])
                    size += 1
            slope[row] = np.median(slopes) * n / total
