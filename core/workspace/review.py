"""The user's decisions and cluster names, laid over the expressions that the current settings give."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from core.analysis import Analysis
from core.expressions.feedback import rerank
from core.workspace.records import ACCEPTED, REJECTED, ClusterName, Decision

_NAME_SAMPLE = 200
_Z = 1.959964  # for a 95% interval


@dataclass(frozen=True)
class Precision:
    reviewed: int
    accepted: int
    low: float
    high: float


@dataclass(frozen=True)
class Review:
    analysis: Analysis
    decisions: Sequence[Decision] = field(default_factory=list)
    names: Sequence[ClusterName] = field(default_factory=list)

    @cached_property
    def _rows(self) -> np.ndarray:
        return self.analysis.expressions().rows_of(each.phrase for each in self.decisions)

    @cached_property
    def by_row(self) -> dict[int, Decision]:
        """Where case is ignored, several spellings meet in one row: the latest verdict and note stand."""
        found: dict[int, Decision] = {}
        for row, each in zip(self._rows.tolist(), self.decisions, strict=True):
            earlier = found.pop(row, each)
            found[row] = Decision(each.phrase, each.verdict or earlier.verdict, each.note or earlier.note)
        found.pop(-1, None)
        return found

    @cached_property
    def unlisted(self) -> list[Decision]:
        """On phrases that the settings leave out: added by hand, or lost in retuning."""
        return [each for row, each in zip(self._rows, self.decisions, strict=True) if row < 0]

    def verdict_of(self, row: int) -> str:
        return self.by_row[row].verdict if row in self.by_row else ""

    def decision_on(self, phrase: str) -> Decision:
        (row,) = self.analysis.expressions().rows_of([phrase]).tolist()
        return self.by_row.get(row) or next((each for each in self.unlisted if each.phrase == phrase), Decision(phrase))

    def rows(self, verdict: str) -> np.ndarray:
        return np.array([row for row, each in self.by_row.items() if each.verdict == verdict], int)

    def spellings(self, phrases: Sequence[str]) -> list[str]:
        """These phrases, and whatever else a decision on the same expressions was saved under."""
        rows = self.analysis.expressions().rows_of(phrases)
        same = np.isin(self._rows, rows[rows >= 0])
        return list(
            dict.fromkeys([*phrases, *(each.phrase for each, flag in zip(self.decisions, same, strict=True) if flag)])
        )

    @cached_property
    def learned_order(self) -> np.ndarray:
        """All rows, best first in the light of the verdicts so far."""
        expressions = self.analysis.expressions()
        judged = {row: each.verdict == ACCEPTED for row, each in self.by_row.items() if each.verdict}
        points = rerank(expressions, np.array(list(judged), int), np.array(list(judged.values()), float))
        return np.argsort(-(expressions.score + points), kind="stable")

    def random_order(self) -> np.ndarray:
        expressions = self.analysis.expressions()
        return np.random.default_rng(self.analysis.settings.clustering.seed).permutation(np.argsort(expressions.keys))

    def precision(self) -> Precision | None:
        """Wilson's interval, from the random order as far as it has been reviewed without a gap.
        Verdicts further on were not chosen at random, and would flatter the estimate."""
        order = self.random_order()
        judged = np.isin(order, np.r_[self.rows(ACCEPTED), self.rows(REJECTED)])
        size = len(order) if judged.all() else int(judged.argmin())
        if not size:
            return None
        accepted = int(np.isin(order[:size], self.rows(ACCEPTED)).sum())
        centre = (accepted + _Z**2 / 2) / (size + _Z**2)
        margin = _Z * np.sqrt(accepted * (size - accepted) / size + _Z**2 / 4) / (size + _Z**2)
        return Precision(size, accepted, max(0.0, centre - margin), min(1.0, centre + margin))

    def new_name(self, name: str, length: int, cluster: int) -> ClusterName:
        group = self.analysis.group(length)
        members = group.members_of(cluster)
        # Evenly from best to worst, so that some outlast a higher minimum frequency.
        sample = members[np.unique(np.linspace(0, len(members) - 1, _NAME_SAMPLE).astype(int))]
        return ClusterName(name, tuple(group.members.take(sample).texts.to_pylist()))

    @cached_property
    def cluster_names(self) -> dict[tuple[int, int], str]:
        """By length and cluster. A name goes where most of its surviving expressions went; of two
        names for one cluster, the one with the greater share there stays."""
        expressions, claims = self.analysis.expressions(), []
        for age, each in enumerate(self.names):
            rows = expressions.rows_of(each.members)
            if len(rows := rows[rows >= 0]):
                group = self.analysis.group(int(expressions.length[rows[0]]))
                votes = np.bincount(group.clusters.labels[np.isin(group.rows, rows)])
                claims.append((votes.max() / len(each.members), age, (group.length, int(votes.argmax())), each.name))
        return {cluster: name for _, _, cluster, name in sorted(claims)}

    @property
    def homeless_names(self) -> list[ClusterName]:
        return [each for each in self.names if each.name not in self.cluster_names.values()]
