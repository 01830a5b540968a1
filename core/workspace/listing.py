"""Which expressions a table shows, and in what order. Its download holds the same rows."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.spelling import counted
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


@dataclass(frozen=True)
class Listing:
    search: str = ""
    length: int | None = None
    status: Status = "all"
    sort: Sort = "score"
    descending: bool = True

    def describe(self) -> str:
        parts = [
            f"containing “{self.search}”" if self.search else "",
            f"of {self.length} words" if self.length else "",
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
            keep[np.r_[review.rows(ACCEPTED), review.rows(REJECTED)]] = False
        else:
            keep[review.rows(ACCEPTED)] = True
        if self.search:
            # The phrase itself may be shown otherwise than it was typed: by its lemmas, for one.
            itself = -1 if "*" in self.search else review.row_of(self.search)
            keep &= matching(figures["expression"], self.search) | (np.arange(len(keep)) == itself)
        if self.length:
            keep &= figures["length"].to_numpy() == self.length
        if self.sort in ("learned", "random"):
            order = review.learned_order if self.sort == "learned" else review.random_order()
            order = np.r_[order, len(order) : len(keep)]
            return order[keep[order]]
        rows = np.flatnonzero(keep)
        values = figures[self.sort].take(rows)
        values = pc.utf8_lower(values) if self.sort == "expression" else values
        return rows[pc.array_sort_indices(values, order="descending" if self.descending else "ascending").to_numpy()]


def matching(texts: pa.ChunkedArray, search: str) -> np.ndarray:
    """Those that contain the text, whatever its case. * stands for anything."""
    pieces = counted(" ".join(search.split())).split("*")
    literal = ["".join("['’ʼ]" if each == "'" else f"\\x{{{ord(each):x}}}" for each in piece) for piece in pieces]
    return np.array(pc.match_substring_regex(texts, ".*".join(literal), ignore_case=True), bool)
