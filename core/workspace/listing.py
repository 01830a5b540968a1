"""Which expressions a table shows, and in what order. Its download holds the same rows."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.ranking import ranker_of
from phraseweave.core.workspace.records import ACCEPTED, REJECTED
from phraseweave.core.workspace.review import Review

Status = Literal["all", "undecided", "accepted", "rejected"]
Sort = Literal["expression", "frequency", "documents", "glue", "score", "learned", "random"]
STATUSES: dict[Status, str] = {
    "all": "Whole list",
    "undecided": "Undecided",
    ACCEPTED: "Accepted",
    REJECTED: "Rejected",
}
FOLDED = "without fragments"  # but for those that the user has accepted, or asks for by name


@dataclass(frozen=True)
class Listing:
    search: str = ""
    length: int | None = None
    status: Status = "all"
    sort: Sort = "score"
    descending: bool = True
    kind: str = ""  # one of KINDS, or FOLDED, or empty for all
    tag_pattern: str = ""

    def describe(self) -> str:
        parts = [
            f"holding “{self.search}”" if self.search else "",
            self.kind and (FOLDED if self.kind == FOLDED else f"of the kind {self.kind}"),
            self.tag_pattern and f"tagged {self.tag_pattern}",
            f"of {self.length} {'word' if self.length == 1 else 'words'}" if self.length else "",
            "" if self.status == "all" else self.status,
        ]
        return ", ".join(filter(None, parts)) or "no filter"

    def file_name(self, suffix: str) -> str:
        words = re.findall(r"\w+", self.describe().removeprefix("no filter"))
        return f"{'-'.join(['expressions', *words])[:80]}.{suffix}"

    def rows(self, review: Review) -> np.ndarray:
        """The whole list is what the settings give, and whatever else the user has accepted."""
        figures = review.figures
        keep = np.arange(len(figures)) < review.extracted
        if self.status in (ACCEPTED, REJECTED):
            keep = np.isin(np.arange(len(keep)), review.rows(self.status))
        elif self.status == "undecided":
            keep[review.judged] = False
        else:
            keep[review.rows(ACCEPTED)] = True
        # The phrase itself may be shown otherwise than it was typed: by its lemmas, for one.
        itself = np.arange(len(keep)) == (review.row_of(self.search) if self.is_phrase else -1)
        if self.search:
            keep &= review.holding(self.search) | itself
        wanted = {"length": self.length, "kind": self.kind != FOLDED and self.kind, "tag_pattern": self.tag_pattern}
        for name in filter(wanted.get, wanted):
            keep &= _equal(figures[name], wanted[name])
        is_fragment = _equal(figures["kind"], "fragment")
        if self.kind == FOLDED and self.status != REJECTED:
            keep &= ~is_fragment | itself | np.isin(np.arange(len(keep)), review.rows(ACCEPTED))
        rows = self._sorted(review, keep)
        if self.sort in ("score", "learned") and ranker_of(review.analysis.settings).fragments_last:
            return rows[np.argsort(is_fragment[rows], kind="stable")]
        return rows

    @property
    def is_phrase(self) -> bool:
        """Whether the search is plain words."""
        return bool(self.search) and not re.search(r'[*{}|["…]|\.\.\.|(^|\s)_|_[A-Z]', self.search)

    def folded(self, review: Review) -> int:
        """How many fragments it would show if they were not folded away."""
        return len(replace(self, kind="").rows(review)) - len(self.rows(review)) if self.kind == FOLDED else 0

    def _sorted(self, review: Review, keep: np.ndarray) -> np.ndarray:
        if self.sort in ("learned", "random"):
            order = review.learned_order if self.sort == "learned" else review.random_order()
            order = np.r_[order, len(order) : len(keep)]
            return order[keep[order]]
        rows = np.flatnonzero(keep)
        values = review.figures[self.sort].take(rows)
        values = pc.utf8_lower(values) if self.sort == "expression" else values
        return rows[pc.array_sort_indices(values, order="descending" if self.descending else "ascending").to_numpy()]


def commonest_tag_patterns(review: Review, rows: np.ndarray, most: int) -> list[str]:
    counts = pc.value_counts(review.figures["tag_pattern"].take(rows)).sort("descending", by="counts")
    return list(filter(None, counts.field("values")[:most].to_pylist()))


def _equal(column: pa.ChunkedArray, value: object) -> np.ndarray:
    return np.array(pc.equal(column, value).fill_null(False), bool)
