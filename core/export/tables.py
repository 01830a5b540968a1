"""The tables that every export is made from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.patterns import link_patterns, pattern_names
from phraseweave.core.queries.cluster_search import all_clusters
from phraseweave.core.runtime.threads import parallel_map
from phraseweave.core.workspace.listing import Listing
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, Decision
from phraseweave.core.workspace.review import Review

Files = Iterator[tuple[str, Iterable[bytes]]]  # each file's name, and its bytes a part at a time
_CLUSTERS = pa.schema(
    {"length": pa.int64(), "cluster": pa.int64(), "name": pa.string(), "size": pa.int64(), "medoid": pa.string()}
    | {"pattern": pa.string(), "agreement": pa.float64(), "kind": pa.string(), "kind_agreement": pa.float64()}
    | {"tag_pattern": pa.string(), "tag_agreement": pa.float64(), "best_glue": pa.float64()}
)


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
        columns |= {name: table[name] for name in ("kind", "tag_pattern")}
        if "split" in table.column_names:
            columns["split"] = pc.round(table["split"], 4)
        if "chance" in table.column_names:
            columns["chance"] = pc.round(table["chance"], 4)
        for name, texts in review.term_columns(np.arange(len(table))).items():
            columns[name] = pc.if_else(pc.equal(texts, ""), None, texts)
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
        rows = [
            vars(each) | {"cluster": each.number, "best_glue": each.glue, "name": self.review.name_of(each)}
            for each in all_clusters(self.analysis)
        ]
        table = pa.Table.from_pylist(rows, _CLUSTERS)
        return pa.table(
            [pc.round(each, 4) if each.type == pa.float64() else each for each in table.columns], schema=_CLUSTERS
        )

    def cluster_numbers(self) -> list[tuple[int, int]]:
        return [(each.length, each.number) for each in all_clusters(self.analysis)]

    def cluster(self, length: int, number: int, *, features: bool = True) -> pa.Table:
        group = self.analysis.get(stages.GROUP, length=length)
        members = group.members_of(number)
        members = members[self._listed[group.rows[members]]]
        table = self._everything.take(group.rows[members])
        if features:
            for name, column in (group.features.columns() | {"distance_to_medoid": group.clusters.distances}).items():
                if name not in table.column_names:
                    table = table.append_column(name, pa.array(column[members], from_pandas=True))  # NaN is a blank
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
        is_medoid[group.rows[group.clusters.medoids]] = group.length > 1
        place[group.rows] = len(patterns) + np.arange(len(group.rows))
        links = link_patterns(group.features.forward, group.features.backward, analysis.settings.threshold)
        names = pattern_names(links) if group.length > 1 else pa.nulls(len(links), patterns.type)
        patterns = pa.concat_arrays([patterns, names])
    return {"importance": importance, "cluster": cluster, "is_medoid": is_medoid, "pattern": patterns.take(place)}


def decisions_table(decisions: Sequence[Decision]) -> pa.Table:
    """As they were saved. It needs no corpus."""
    names = [each.name for each in fields(Decision)]
    return pa.table({name: pa.array([getattr(each, name) for each in decisions], pa.string()) for name in names})
