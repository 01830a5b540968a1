"""Which expressions a table shows, and in what order. Its download holds the same rows."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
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
        order = self._order(review)
        rows = order[self.keeps(review)[order]]
        if self.sort in ("score", "learned") and ranker_of(review.analysis.settings).fragments_last:
            return rows[np.argsort(review.is_fragment[rows], kind="stable")]
        return rows

    def keeps(self, review: Review) -> np.ndarray:
        """By row. The whole list is what the settings give, and whatever else the user has accepted."""
        keep = np.arange(len(review.figures)) < review.extracted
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
            keep &= review.where(name, wanted[name])
        if self.kind == FOLDED and self.status != REJECTED:
            keep &= ~review.is_fragment | itself | np.isin(np.arange(len(keep)), review.rows(ACCEPTED))
        return keep

    @property
    def is_phrase(self) -> bool:
        """Whether the search is plain words."""
        return bool(self.search) and not re.search(r'[*{}|["…]|\.\.\.|(^|\s)_|_[A-Z]', self.search)

    def folded(self, review: Review) -> int:
        """How many fragments it would show if they were not folded away."""
        return int(replace(self, kind="").keeps(review).sum() - self.keeps(review).sum()) if self.kind == FOLDED else 0

    def _order(self, review: Review) -> np.ndarray:
        """Of every row."""
        if self.sort not in ("learned", "random"):
            return review.sorted_by(self.sort, self.descending)
        order = review.learned_order if self.sort == "learned" else review.random_order()
        return np.r_[order, len(order) : len(review.figures)]


def commonest_tag_patterns(review: Review, kept: np.ndarray, most: int) -> list[str]:
    counts = pc.value_counts(review.figures["tag_pattern"].filter(kept)).sort("descending", by="counts")
    return list(filter(None, counts.field("values")[:most].to_pylist()))
