"""Which variables of some cases depend on which, and which of their values attract each other."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import pyarrow as pa

from phraseweave.core.counting.windows import commonest
from phraseweave.core.networks.cases import Cases
from phraseweave.core.networks.model import Parents, state_numbers
from phraseweave.core.networks.structure import MOST_PARENTS
from phraseweave.core.search.collocates import g2

_RESOLUTIONS = (2, 4, 8, 16, 32)  # values that are told apart, besides all the others
_MOST_CASES = 100_000
_LEAST_MEETINGS = 3
_CHANCE = 0.05  # of listing any pair where there is none


def learn_parents(cases: Cases, order: Sequence[int]) -> Parents:
    """For each variable, the set of earlier ones with the best BIC.

    With the order given, each set can be tried. Words are too many for BIC to pay for them all, and how many it can pay
    for depends on the data, so a set is scored at several resolutions and takes its best.
    """
    ranks = {}
    for place, each in cases.variables.items():
        codes = commonest(each.counts(), _RESOLUTIONS[-1])
        ranks[place] = state_numbers(codes, len(each.labels))[each.codes[:: 1 + len(cases) // _MOST_CASES]]

    def gain(family: Sequence[int]) -> float:
        return max(bic_gain([np.minimum(ranks[each], most) for each in family]) for most in _RESOLUTIONS)

    parents: Parents = {}
    for number, place in enumerate(order):
        sets = [each for size in range(MOST_PARENTS + 1) for each in combinations(order[:number], size)]
        parents[place] = max(sets, key=lambda each: round(gain([*each, place]), 6) if each else 0)
    return parents


def bic_gain(columns: Sequence[np.ndarray]) -> float:
    """How much the last column's BIC rises if the others are its parents."""
    shape = [int(each.max()) + 1 for each in columns]
    table = np.bincount(np.ravel_multi_index(columns, shape), minlength=np.prod(shape)).reshape(-1, shape[-1])
    size, seen = len(columns[0]), table > 0
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / size
    parameters = (np.prod(shape[:-1]) - 1) * (shape[-1] - 1)
    return float((table[seen] * np.log(table[seen] / expected[seen])).sum() - parameters * np.log(size) / 2)


def attractions(cases: Cases, pairs: Sequence[tuple[int, int]]) -> pa.Table:
    """Values of these pairs of variables that meet more often than chance allows, by G² with Bonferroni's correction.
    The surest come first."""
    from scipy.special import chdtri

    counts, tables = {place: each.counts() for place, each in cases.variables.items()}, []
    frequent = {place: np.count_nonzero(each[1:] >= _LEAST_MEETINGS) for place, each in counts.items()}
    bar = chdtri(1, _CHANCE / max(1, sum(frequent[a] * frequent[b] for a, b in pairs)))
    for a, b in pairs:
        first, second = cases.variables[a], cases.variables[b]
        cells, together = np.unique(
            first.codes.astype(np.int64) * len(second.labels) + second.codes, return_counts=True
        )
        x, y = np.divmod(cells, len(second.labels))
        expected = counts[a][x] * counts[b][y] / len(cases)
        rows = np.flatnonzero((x > 0) & (y > 0) & (together >= _LEAST_MEETINGS) & (together > expected))
        strength = g2(together[rows], counts[a][x[rows]], counts[b][y[rows]], len(cases))
        rows, strength = rows[strength > bar], strength[strength > bar]
        columns = {
            "first_position": np.full(len(rows), a + 1),
            "first": pa.array([first.labels[each] for each in x[rows]], pa.string()),
            "second_position": np.full(len(rows), b + 1),
            "second": pa.array([second.labels[each] for each in y[rows]], pa.string()),
        }
        tables.append(pa.table(columns | {"frequency": together[rows], "expected": expected[rows], "g2": strength}))
    return pa.concat_tables(tables).sort_by([("g2", "descending")])
