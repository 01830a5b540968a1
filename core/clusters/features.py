"""The paper's features (Noncheva, Silva and Lopes 2003, sections 3.1 and 3.2)."""

from dataclasses import dataclass

import numpy as np

from core.corpus.tokens import BOUNDARY
from core.expressions.expressions import Expressions
from core.parallel import frozen, kernel, spread


@dataclass(frozen=True)
class LocalCounts:
    positions: np.ndarray  # in order: those of the expressions' words, but for each one's last
    counts: np.ndarray  # for each, where a b c stand: f(a b), f(a b c) and f(a _ c)


@dataclass(frozen=True)
class Features:
    """A row an expression. All have the same length."""

    importance: np.ndarray
    prior: np.ndarray  # a column a word
    joint: np.ndarray
    forward: np.ndarray  # a column for each adjacent pair
    backward: np.ndarray
    surrounded: np.ndarray  # a column for each inner word

    def columns(self) -> dict[str, np.ndarray]:
        """Named as in the exports, where words count from 1."""
        n = self.prior.shape[1]
        return {
            "importance": self.importance,
            **{f"prior_{i + 1}": self.prior[:, i] for i in range(n)},
            "joint": self.joint,
            **{f"forward_{i + 1}_{i + 2}": self.forward[:, i] for i in range(n - 1)},
            **{f"backward_{i + 1}_{i + 2}": self.backward[:, i] for i in range(n - 1)},
            **{f"surrounded_{i + 2}": self.surrounded[:, i] for i in range(n - 2)},
        }

    def matrix(self) -> np.ndarray:
        return np.column_stack(list(vars(self).values()))


def describe_feature(name: str, value: float) -> str:
    kind, *words = name.split("_")
    labels = {
        "importance": "Importance: {value:.2f}",
        "joint": "The whole: {rate:,.1f} per million",
        "prior": "Word {0}: {rate:,.0f} per million",
        "forward": "Word {0} predicts word {1}: {value:.1%}",
        "backward": "Word {1} predicts word {0}: {value:.1%}",
        "surrounded": "Its neighbours predict word {0}: {value:.0%}",
    }
    return labels[kind].format(*words, value=value, rate=value * 1e6)


def count_locally(expressions: Expressions) -> LocalCounts:
    index, ids = expressions.index, expressions.index.tokens.ids
    wanted = np.zeros(len(ids), bool)
    for offset in range(expressions.length.max(initial=1) - 1):
        wanted[expressions.position[expressions.length > offset + 1] + offset] = True
    positions = np.flatnonzero(wanted).astype(np.int32)
    row_of, counts = np.full(len(ids), -1, np.int32), np.zeros((len(positions), 3), np.int32)
    row_of[positions] = np.arange(len(positions))
    words = len(index.word_starts)
    spread(lambda part: _count(ids, index.positions, index.shared, *part, words, row_of, counts), index.parts())
    return LocalCounts(positions, frozen(counts))


def measure_features(members: Expressions, local: LocalCounts, length: int) -> Features:
    """`members` all have this length, and are among the expressions that `local` was counted for."""
    tokens, places = members.index.tokens, members.position[:, None] + np.arange(length)
    words = tokens.counts[tokens.ids[places]]
    counts = local.counts[np.searchsorted(local.positions, members.position)[:, None] + np.arange(length - 1)]
    return Features(
        importance=tokens.importance[tokens.spelled[places]].mean(axis=1),
        prior=words / tokens.size,
        joint=members.frequency / tokens.size,
        forward=counts[:, :, 0] / words[:, :-1],
        backward=counts[:, :, 0] / words[:, 1:],
        surrounded=counts[:, :-1, 1] / counts[:, :-1, 2],
    )


@kernel
def _count(
    ids: np.ndarray,
    positions: np.ndarray,
    shared: np.ndarray,
    low: int,
    high: int,
    words: int,
    row_of: np.ndarray,
    counts: np.ndarray,
) -> None:
    tally, third = np.zeros(words, np.int32), np.empty(high - low, np.int32)
    for rank in range(low, high):
        third[rank - low] = ids[positions[rank] + 2] * (ids[positions[rank] + 1] != BOUNDARY)
    ends, sizes = np.full(4, low), np.zeros(4, np.int64)  # by n: the slice that we are in
    for rank in range(low, high):
        for n in range(shared[rank] + 1, 4):
            if n == 1:
                for each in range(ends[1] - sizes[1], ends[1]):
                    tally[third[each - low]] = 0
            ends[n] = rank + 1
            while shared[ends[n]] >= n:
                ends[n] += 1
            sizes[n] = ends[n] - rank
            if n == 1:
                for each in range(rank, ends[1]):
                    tally[third[each - low]] += 1
        row = row_of[positions[rank]]
        if row >= 0:
            counts[row, 0], counts[row, 1], counts[row, 2] = sizes[2], sizes[3], tally[third[rank - low]]
