"""What fills the open slots of a query."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.runtime.arrays import equal_rows, first_of_each
from phraseweave.core.search.matching import Hits

NOTHING = "(nothing)"


@dataclass(frozen=True)
class Fillers:
    """Commonest first, and then in alphabetical order. Case is ignored."""

    hits: Hits
    items: Sequence[int]
    examples: np.ndarray  # a hit of each
    counts: np.ndarray
    filler_of: np.ndarray  # by hit

    def __len__(self) -> int:
        return len(self.counts)

    def table(self, rows: slice = slice(None)) -> pa.Table:
        """Items that are not neighbours in the query are joined by an ellipsis."""
        tokens, found = self.hits.occurrences.tokens, self.hits.occurrences.take(self.examples[rows])
        texts = []
        for words in found.words().tolist():
            parts = [
                [tokens.shown[words[slot]] for slot in self.hits.slots_of(item) if words[slot]] for item in self.items
            ]
            pieces = [
                piece
                for place, part in enumerate(parts)
                for piece in [*["…"] * (place and self.items[place] > self.items[place - 1] + 1), *part]
            ]
            texts.append(tokens.join(pieces) or NOTHING)
        counts = self.counts[rows]
        return pa.table(
            {"filler": pa.array(texts, pa.string()), "frequency": counts, "share": counts / max(1, len(self.hits))}
        )


def open_items(hits: Hits) -> list[int]:
    return [place for place, item in enumerate(hits.query.items) if item.is_open]


def count_fillers(hits: Hits, items: Sequence[int]) -> Fillers:
    """Of these items of the query, together. There is at least one."""
    columns = []
    for item in items:  # within an item, which slots are empty makes no difference
        words = hits.occurrences.only(hits.slots_of(item)).words()
        if words.shape[1] > 1:
            words = np.take_along_axis(words, np.argsort(words == BOUNDARY, axis=1, kind="stable"), axis=1)
        columns.append(words)
    words = np.hstack(columns)
    group = equal_rows(words)
    examples, counts = first_of_each(group), np.bincount(group)
    order = np.lexsort((*words[examples].T[::-1], -counts))
    return Fillers(hits, items, examples[order], counts[order], np.argsort(order)[group])
