"""The tables that every export is made from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np
import pyarrow as pa

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.networks.patterns import link_patterns, pattern_names
from phraseweave.core.runtime.threads import parallel_map
from phraseweave.core.workspace.listing import Listing
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, Decision
from phraseweave.core.workspace.review import Review

Files = Iterator[tuple[str, Iterable[bytes]]]  # each file's name, and its bytes a part at a time


@dataclass(frozen=True)
class Results:
    """An analysis with its review, under a filter."""

    review: Review
    listing: Listing = field(default_factory=Listing)

    @property
    def analysis(self) -> Analysis:
        return self.review.analysis

    @cached_property
    def rows(self) -> np.ndarray:
        return self.listing.rows(self.review)

    def summary(self) -> str:
        total, later = len(self.rows), int((self.rows >= self.review.extracted).sum())
        said = "1 expression" if total == 1 else f"{total:,} expressions"
        return f"{said}, with {later:,} of yours that these settings leave out" if later else said

    @cached_property
    def _everything(self) -> pa.Table:
        """Every row of the review."""
        review = self.review
        table = review.table(np.arange(len(review.figures))) if review.decisions else review.figures
        per_million = table["frequency"].to_numpy() * 1e6 / self.analysis.get(stages.TOKENS).size
        columns = {name: table[name] for name in ("expression", "length", "frequency")}
        columns |= {"per_million": per_million.round(3), "documents": table["documents"]}
        columns["dispersion"] = self._padded(self.analysis.get(stages.EXPRESSIONS).dispersion.round(4))
        columns |= {name: table[name] for name in ("score", "glue", "local_maximum")}
        columns |= {name: self._padded(values) for name, values in _cluster_columns(self.analysis).items()}
        if review.decisions:
            columns |= {"decision": table["decision"], "note": table["note"]}
        if review.conflicts:
            columns["conflict"] = table["conflict"]
        return pa.table(columns)

    def _padded(self, values: np.ndarray | pa.Array) -> pa.ChunkedArray:
        """With blanks for the phrases that the settings leave out."""
        own, blanks = pa.array(values), len(self.review.left_out)
        return pa.chunked_array([own, pa.nulls(blanks, own.type)] if blanks else [own])

    def expressions(self, rows: np.ndarray | None = None) -> pa.Table:
        """The listed rows, or else these."""
        return self._everything.take(self.rows if rows is None else rows)

    @cached_property
    def terms(self) -> np.ndarray:
        """The listed rows that belong in a termbase: the accepted ones or, until any is, all that are not rejected."""
        accepted = self.review.rows(ACCEPTED)
        wanted = np.isin(self.rows, accepted) if len(accepted) else ~np.isin(self.rows, self.review.rows(REJECTED))
        return self.rows[wanted]

    @cached_property
    def attested_terms(self) -> np.ndarray:
        """A termbase's entry needs a context, which a phrase that does not occur lacks."""
        return self.terms[self.review.figures["frequency"].to_numpy()[self.terms] > 0]

    def clusters(self) -> pa.Table:
        summaries = [
            each
            for length in self.analysis.get(stages.LENGTHS)
            for each in self.analysis.get(stages.SUMMARIES, length=length)
        ]
        return pa.table(
            {
                "length": [each.length for each in summaries],
                "cluster": [each.number for each in summaries],
                "name": [self.review.cluster_names.get((each.length, each.number), each.name) for each in summaries],
                "size": [each.size for each in summaries],
                "medoid": [each.medoid for each in summaries],
                "pattern": [each.pattern for each in summaries],
                "agreement": [round(each.agreement, 4) for each in summaries],
            }
        )

    def cluster_numbers(self) -> list[tuple[int, int]]:
        return [
            (length, each.number)
            for length in self.analysis.get(stages.LENGTHS)
            for each in self.analysis.get(stages.SUMMARIES, length=length)
        ]

    def cluster(self, length: int, number: int, *, features: bool = True) -> pa.Table:
        group = self.analysis.get(stages.GROUP, length=length)
        members = group.members_of(number)
        members = members[self._listed[group.rows[members]]]
        table = self._everything.take(group.rows[members])
        if features:
            for name, column in (group.features.columns() | {"distance_to_medoid": group.clusters.distances}).items():
                if name not in table.column_names:
                    table = table.append_column(name, pa.array(column[members]))
        return table

    @cached_property
    def _listed(self) -> np.ndarray:
        return np.bincount(self.rows, minlength=len(self.analysis.get(stages.EXPRESSIONS))) > 0


def _cluster_columns(analysis: Analysis) -> dict[str, np.ndarray | pa.Array]:
    """By row of the expressions."""
    size, patterns = len(analysis.get(stages.EXPRESSIONS)), pa.array([], pa.string())
    importance, is_medoid = np.zeros(size), np.zeros(size, bool)
    cluster, place = np.zeros((2, size), int)
    lengths = analysis.get(stages.LENGTHS)
    for group in parallel_map(lambda length: analysis.get(stages.GROUP, length=length), lengths, "Clustering"):
        importance[group.rows], cluster[group.rows] = group.features.importance, group.clusters.labels
        is_medoid[group.rows[group.clusters.medoids]] = True
        place[group.rows] = len(patterns) + np.arange(len(group.rows))
        links = link_patterns(group.features.forward, group.features.backward, analysis.settings.threshold)
        patterns = pa.concat_arrays([patterns, pattern_names(links)])
    return {"importance": importance, "cluster": cluster, "is_medoid": is_medoid, "pattern": patterns.take(place)}


def decisions_table(decisions: Sequence[Decision]) -> pa.Table:
    """As they were saved. It needs no corpus."""
    names = [each.name for each in fields(Decision)]
    return pa.table({name: pa.array([getattr(each, name) for each in decisions], pa.string()) for name in names})
