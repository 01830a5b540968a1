"""Which expressions a table shows, and in what order. Its download holds the same rows."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.corpus.spelling import counted
from core.workspace.records import ACCEPTED, REJECTED, Decision
from core.workspace.review import Review

STATUSES = {"all": "Any decision", "undecided": "Undecided", ACCEPTED: "Accepted", REJECTED: "Rejected"}


@dataclass(frozen=True)
class Listing:
    search: str = ""
    length: int | None = None
    status: str = "all"
    sort: str = "score"  # a column, or "learned" or "random"
    descending: bool = True

    def describe(self) -> str:
        parts = [
            f"containing “{self.search}”" * bool(self.search),
            f"of {self.length} words" * bool(self.length),
            self.status * (self.status != "all"),
        ]
        return ", ".join(filter(None, parts)) or "no filter"

    def file_name(self, suffix: str) -> str:
        words = re.findall(r"\w+", self.describe().removeprefix("no filter"))
        return f"{'-'.join(['expressions', *words])[:80]}.{suffix}"

    def admits(self, decision: Decision, length: int) -> bool:
        """Whether a phrase that is not among the expressions passes the filter."""
        found = matching(pa.array([decision.phrase]), self.search)[0]
        return found and self.length in (None, length) and self.status in ("all", decision.verdict or "undecided")

    def rows(self, review: Review) -> np.ndarray:
        expressions = review.analysis.expressions()
        keep = matching(expressions.texts, self.search) if self.search else np.ones(len(expressions), bool)
        if self.length:
            keep &= expressions.length == self.length
        if self.status == "undecided":
            keep[np.r_[review.rows(ACCEPTED), review.rows(REJECTED)]] = False
        elif self.status != "all":
            keep &= np.isin(np.arange(len(keep)), review.rows(self.status))
        if self.sort in ("learned", "random"):
            order = review.learned_order if self.sort == "learned" else review.random_order()
            return order[keep[order]]
        rows = np.flatnonzero(keep)
        values = (
            pc.utf8_lower(expressions.texts.take(rows))
            if self.sort == "expression"
            else getattr(expressions, self.sort)[rows]
        )
        return rows[pc.array_sort_indices(values, order="descending" if self.descending else "ascending").to_numpy()]


def matching(texts: pa.Array, search: str) -> np.ndarray:
    """Those that contain the text, whatever its case. * stands for anything."""
    pieces = counted(" ".join(search.split())).split("*")
    literal = ["".join("['’ʼ]" if each == "'" else f"\\x{{{ord(each):x}}}" for each in piece) for piece in pieces]
    return np.array(pc.match_substring_regex(texts, ".*".join(literal), ignore_case=True), bool)
