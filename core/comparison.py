"""Two corpora or subcorpora side by side.

Every expression of either side is counted again on both, since "not selected" is not "absent".
"""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from core.analysis import Analysis
from core.clusters.clustering import form_clusters
from core.clusters.features import count_locally, measure_features
from core.clusters.group import Group
from core.clusters.points import prepare_points
from core.corpus.tokenizing import pool_tokens
from core.errors import InputError
from core.expressions.expressions import Expressions, key_of, word_rows
from core.expressions.glue import signed_g2
from core.expressions.habits import observe
from core.expressions.index import build_index
from core.networks.summaries import ClusterSummary, summarise_clusters


@dataclass(frozen=True)
class Comparison:
    """Rows stand in order of G², highest first. Arrays with two columns have one for each side."""

    union: Expressions  # in the two sides pooled
    counts: np.ndarray
    selected: np.ndarray
    sizes: tuple[int, int]
    log_ratio: np.ndarray
    g2: np.ndarray
    grammatical: np.ndarray  # whether it has a function word at an end

    def rows(self, favouring: int | None = None, *, grammatical: bool = True) -> np.ndarray:
        """All rows, or those that are relatively more frequent on this side."""
        lean = self.counts[:, 0] * self.sizes[1] - self.counts[:, 1] * self.sizes[0]
        wanted = ~self.grammatical | grammatical
        return np.flatnonzero(wanted if favouring is None else wanted & (lean < 0 if favouring else lean > 0))

    def table(self, rows: np.ndarray) -> pa.Table:
        columns = {"expression": self.union.take(rows).texts, "length": self.union.length[rows]}
        for side, name in enumerate("ab"):
            columns[f"frequency_{name}"] = self.counts[rows, side]
            columns[f"per_million_{name}"] = self.counts[rows, side] * 1e6 / self.sizes[side]
            columns[f"selected_{name}"] = self.selected[rows, side]
        return pa.table(columns | {"log_ratio": self.log_ratio[rows], "g2": self.g2[rows]})


def compare(a: Analysis, b: Analysis) -> Comparison:
    return a.cached("filtering", "comparison", lambda: _compare(a, b), b)


def _compare(a: Analysis, b: Analysis) -> Comparison:
    if a.tokens().mode != b.tokens().mode and {a.language(), b.language()} <= {"zh", "ja", "th"}:
        raise InputError("One side is divided into words and the other is not. On the Corpus page, count characters.")
    tokens, border = pool_tokens(a.tokens(), b.tokens()), len(a.tokens().ids)
    index = build_index(tokens, a.settings.counting)
    one, other = a.expressions(), b.expressions()
    length = np.r_[one.length, other.length]
    first, frequency = index.find(word_rows(tokens, np.r_[one.position, border + other.position], length), length)
    _, rows, row_of = np.unique(key_of(first, length), return_index=True, return_inverse=True)
    selected = np.zeros((len(rows), 2), bool)
    selected[row_of[: len(one)], 0] = selected[row_of[len(one) :], 1] = True
    first, length, frequency = first[rows].astype(np.int32), length[rows], frequency[rows].astype(np.int32)

    in_b = np.r_[0, np.cumsum(index.positions >= border)]
    count_b = in_b[first + frequency] - in_b[first]
    counts, sizes = np.c_[frequency - count_b, count_b], (a.tokens().size, b.tokens().size)
    # Hardie's log ratio. Zero stands as half an occurrence in the larger side, which is below any real rate.
    rates = np.maximum(counts / sizes, 0.5 / max(sizes))
    pairs, pair_of = np.unique(counts[:, 0] << 32 | frequency, return_inverse=True)
    size_a, total = float(sizes[0]), float(sum(sizes))
    g2 = np.abs([signed_g2(float(pair >> 32), float(pair & 0xFFFFFFFF), size_a, total) for pair in pairs.tolist()])[
        pair_of
    ]

    habits = observe(index, first, length, frequency, np.zeros(len(tokens.words), bool))
    # Glue is that of the side which selected the expression.
    own = {
        name: np.r_[getattr(one, name), getattr(other, name)][rows] for name in ("glue", "down", "up", "local_maximum")
    }
    pooled = {name: getattr(habits, name) for name in ("position", "documents", "dispersion")}
    union = Expressions(index, first, length, frequency, parts=g2[:, None], part_names=("G²",), **own, **pooled)
    is_function = tokens.among(
        word for side in (a, b) for word in side.settings.selection.function_words or side.tokens().function_words
    )
    ends = is_function[tokens.ids[habits.position]] | is_function[tokens.ids[habits.position + length - 1]]
    order = np.argsort(-g2, kind="stable")
    return Comparison(
        union.take(order),
        counts[order],
        selected[order],
        sizes,
        np.log2(rates[:, 0] / rates[:, 1])[order],
        g2[order],
        ends[order],
    )


def cluster_shares(a: Analysis, b: Analysis, length: int) -> list[tuple[ClusterSummary, float, float]]:
    """Clusters fitted once on both sides pooled, and the share of each side's occurrences in each."""
    comparison, settings = compare(a, b), a.settings
    union, clustering = comparison.union, settings.clustering

    def fit() -> Group:
        rows = union.rows_of_length(length)
        members = union.take(rows)
        local = a.cached("filtering", "pooled counts", lambda: count_locally(union), b)
        features = measure_features(members, local, length)
        points = prepare_points(features.matrix(), scaling=clustering.scaling, seed=clustering.seed)
        return Group(length, rows, members, features, form_clusters(points, clustering.clusters, seed=clustering.seed))

    group = a.cached("clustering", ("common fit", length), fit, b)
    counts = comparison.counts[group.rows]
    shares = [
        np.bincount(group.clusters.labels, counts[:, side])[1:] / max(1, counts[:, side].sum()) for side in (0, 1)
    ]
    return list(
        zip(
            summarise_clusters(group, settings.linking.threshold),
            *(each.tolist() for each in shares),
            strict=True,
        )
    )
