"""The paper's features (Noncheva, Silva and Lopes 2003, sections 3.1 and 3.2)."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core.counting.index import Index
from phraseweave.core.counting.local_counts import LocalCounts, count_locally
from phraseweave.core.expressions.table import Expressions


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


def count_for_features(index: Index, expressions: Expressions) -> LocalCounts:
    return count_locally(index, expressions.example, expressions.length)


def measure_features(members: Expressions, local: LocalCounts, length: int) -> Features:
    """`members` all have this length, and are among the expressions that `local` was counted for."""
    tokens, counts = members.tokens, local.along(members.example, length)
    spelled = members.spelled[:, :length]
    words = tokens.counts[tokens.ids_of(spelled)]
    return Features(
        importance=tokens.importance[spelled].mean(axis=1),
        prior=words / tokens.size,
        joint=members.frequency / tokens.size,
        forward=counts[:, :, 0] / words[:, :-1],
        backward=counts[:, :, 0] / words[:, 1:],
        surrounded=counts[:, :-1, 1] / counts[:, :-1, 2],
    )
