"""The tables that every export is made from."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa

from core.analysis import Analysis
from core.networks.patterns import link_patterns, pattern_names
from core.parallel import spread
from core.workspace.listing import Listing
from core.workspace.records import REJECTED, Decision
from core.workspace.review import Review

Files = Iterator[tuple[str, bytes]]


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

    @cached_property
    def _everything(self) -> pa.Table:
        analysis = self.analysis
        expressions, size = analysis.expressions(), len(analysis.expressions())
        importance, cluster, is_medoid, place = (
            np.zeros(size),
            np.zeros(size, int),
            np.zeros(size, bool),
            np.zeros(size, int),
        )
        patterns = pa.array([], pa.string())
        for group in spread(analysis.group, analysis.lengths(), "Clustering"):
            importance[group.rows], cluster[group.rows] = group.features.importance, group.clusters.labels
            is_medoid[group.rows[group.clusters.medoids]] = True
            place[group.rows] = len(patterns) + np.arange(len(group.rows))
            links = link_patterns(group.features.forward, group.features.backward, analysis.settings.linking.threshold)
            patterns = pa.concat_arrays([patterns, pattern_names(links)])
        columns = {
            "expression": expressions.texts,
            "length": expressions.length.astype(int),
            "frequency": expressions.frequency.astype(int),
            "per_million": (expressions.frequency * 1e6 / analysis.tokens().size).round(3),
            "documents": expressions.documents.astype(int),
            "dispersion": expressions.dispersion.round(4),
            "score": expressions.score,
            "glue": expressions.glue,
            "local_maximum": expressions.local_maximum,
            "importance": importance,
            "cluster": cluster,
            "is_medoid": is_medoid,
            "pattern": patterns.take(place),
        }
        if self.review.decisions:
            verdicts, notes = np.full(size, "", object), np.full(size, "", object)
            for row, decision in self.review.by_row.items():
                verdicts[row], notes[row] = decision.verdict, decision.note
            columns |= {"decision": pa.array(verdicts, pa.string()), "note": pa.array(notes, pa.string())}
        return pa.table(columns)

    @cached_property
    def added(self) -> list[tuple[Decision, list[int]]]:
        """The phrases that the user keeps although the settings do not, with their ids."""
        encoded = [(each, self.analysis.tokens().encode(each.phrase)) for each in self.review.unlisted]
        return [
            (each, ids) for each, ids in encoded if each.verdict != REJECTED and self.listing.admits(each, len(ids))
        ]

    def expressions(self) -> pa.Table:
        """The listed rows, and then the added ones."""
        index, added = self.analysis.index(), []
        for each, ids in self.added:
            found = index.occurrences(ids)
            added.append(
                {
                    "expression": each.phrase,
                    "length": len(ids),
                    "frequency": len(found),
                    "per_million": round(len(found) * 1e6 / index.tokens.size, 3),
                    "documents": len(np.unique(index.tokens.document_of(found))),
                    "decision": each.verdict,
                    "note": each.note,
                }
            )
        return pa.concat_tables(
            [self._everything.take(self.rows), pa.Table.from_pylist(added, self._everything.schema)]
        )

    def clusters(self) -> pa.Table:
        summaries = [each for length in self.analysis.lengths() for each in self.analysis.summaries(length)]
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
        return [(length, each.number) for length in self.analysis.lengths() for each in self.analysis.summaries(length)]

    def cluster(self, length: int, number: int, *, features: bool = True) -> pa.Table:
        group = self.analysis.group(length)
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
        return np.bincount(self.rows, minlength=len(self.analysis.expressions())) > 0
