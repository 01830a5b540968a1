"""How something behaves across its occurrences: its neighbours, its dispersion and its usual spelling."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from phraseweave.core.corpus.tokens import BOUNDARY, STRIDE_BITS
from phraseweave.core.counting.occurrences import Occurrences, OccurrenceSets
from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.runtime.kernels import AHEAD, inlined, kernel, prefetch
from phraseweave.core.runtime.threads import parallel_map, slices


@dataclass(frozen=True, kw_only=True)
class Habits:
    """Each has a value a set."""

    example: np.ndarray  # where an occurrence with its commonest spelling starts
    documents: np.ndarray
    dispersion: np.ndarray  # Gries's DP: 0 is spread as the text is, near 1 is bunched in one place
    whole: np.ndarray  # occurrences between breaks
    same_before: np.ndarray  # occurrences after its commonest neighbour
    same_after: np.ndarray
    usually_before: np.ndarray  # a position of that neighbour, or of a boundary if it has none
    usually_after: np.ndarray
    usually_tagged: np.ndarray  # where an occurrence with its commonest word classes starts

    def take(self, rows: Any) -> "Habits":
        return Habits(**{name: column[rows] for name, column in vars(self).items()})


def observe(sets: OccurrenceSets, is_break: np.ndarray | None = None) -> Habits:
    """`is_break` says, by id, what may stand next to a whole phrase. Every set has a hit."""
    tokens, nearby = sets.tokens, sets.tokens.documents_by_stride
    is_break = np.zeros(len(tokens.words), bool) if is_break is None else is_break
    counts, dispersion = np.zeros((8, len(sets)), np.int32), np.zeros(len(sets))
    parallel_map(
        lambda rows: _observe(
            tokens.ids, tokens.spelled, frozen(tokens.classes.view(np.uint8)), tokens.document_starts,
            tokens.document_sizes, nearby, STRIDE_BITS, is_break, tokens.folded,
            sets.starts, sets.gaps, sets.first, sets.length, sets.count, rows.start, rows.stop, counts, dispersion,
        ),
        slices(len(sets)),
        "Ranking expressions",
    )  # fmt: skip
    example, documents, whole, same_before, same_after, usually_before, usually_after, usually_tagged = counts
    return Habits(
        example=example,
        documents=documents,
        dispersion=dispersion,
        whole=whole,
        same_before=same_before,
        same_after=same_after,
        usually_before=usually_before,
        usually_after=usually_after,
        usually_tagged=usually_tagged,
    )


def dispersion_of(found: Occurrences) -> tuple[int, float]:
    """The number of documents that have any, and Gries's DP."""
    habits = observe(OccurrenceSets.of(found.tokens, [found]))
    return int(habits.documents[0]), float(habits.dispersion[0])


@kernel
def _observe(
    ids: np.ndarray, spelled: np.ndarray, classes: np.ndarray, document_starts: np.ndarray, document_sizes: np.ndarray,
    nearby: np.ndarray, stride_bits: int, is_break: np.ndarray, folded: bool,
    starts: np.ndarray, gaps: np.ndarray, first: np.ndarray, length: np.ndarray, frequency: np.ndarray,
    low: int, high: int, counts: np.ndarray, dispersion: np.ndarray,
) -> None:  # fmt: skip
    """Fill in the sets `low` to `high`. The first six arrays are the tokens', and `starts` to `frequency` the sets'.

    `counts` has a column a set, and a row for each whole number of Habits, in their order.
    """
    total = 0
    for size in document_sizes:
        total += size
    before, after = np.zeros(len(is_break), np.int32), np.zeros(len(is_break), np.int32)
    in_document, seen = np.zeros(len(document_sizes), np.int32), np.zeros(len(document_sizes), np.int32)
    for row in range(low, high):
        n, found = length[row], starts[first[row] : first[row] + frequency[row]]
        documents = whole = same_before = same_after = 0
        for position in starts[first[min(row + 2, high - 1)] :][: min(frequency[min(row + 2, high - 1)], AHEAD)]:
            _prefetch_words(ids, spelled, classes, position)
        for hit in range(first[row], first[row] + frequency[row]):
            position = starts[hit]
            _prefetch_words(ids, spelled, classes, starts[min(hit + AHEAD, first[row] + frequency[row] - 1)])
            following = position + n + (gaps[hit] if len(gaps) else 0)
            left, right = ids[position - 1], ids[following]
            before[left] += left != BOUNDARY
            after[right] += right != BOUNDARY
            if before[left] > same_before:
                same_before, counts[5, row] = before[left], position - 1
            if after[right] > same_after:
                same_after, counts[6, row] = after[right], following
            whole += is_break[left] and is_break[right]
            document = nearby[position >> stride_bits]
            while document + 1 < len(document_starts) and document_starts[document + 1] <= position:
                document += 1
            if not in_document[document]:
                seen[documents] = document
                documents += 1
            in_document[document] += 1
        # Half the sum of absolute differences is the sum of the positive ones, which only these can have.
        for document in seen[:documents]:
            dispersion[row] += max(0.0, in_document[document] / len(found) - document_sizes[document] / total)
            in_document[document] = 0
        for hit in range(first[row], first[row] + frequency[row]):
            before[ids[starts[hit] - 1]] = after[ids[starts[hit] + n + (gaps[hit] if len(gaps) else 0)]] = 0
        counts[0, row] = _commonest(spelled, found, n) if folded else found[0]
        counts[7, row] = _commonest(classes, found, n) if len(classes) else found[0]
        counts[1, row], counts[2, row], counts[3, row], counts[4, row] = documents, whole, same_before, same_after


@inlined
def _prefetch_words(ids: np.ndarray, spelled: np.ndarray, classes: np.ndarray, position: int) -> None:
    prefetch(ids, position)
    prefetch(spelled, position)
    prefetch(classes, position)


@kernel
def _commonest(values: np.ndarray, found: np.ndarray, n: int) -> int:
    """Of the positions `found`, one where the `n` words have the `values` that they most often have.

    Tallies each occurrence under the first one like it, in a small hash table.
    """
    if len(found) <= 2:
        return found[0]
    slots = 8  # a power of two, since a mask is much quicker than a remainder
    while slots < 2 * len(found):
        slots *= 2
    example, tally = np.zeros(slots, np.int32), np.zeros(slots, np.int32)
    best = 0
    for position in found:
        slot = offset = 0
        for at in range(position, position + n):
            slot = (slot * 1_000_003 + values[at]) & (slots - 1)
        while tally[slot] and offset < n:
            if values[example[slot] + offset] == values[position + offset]:
                offset += 1
            else:
                slot, offset = (slot + 1) & (slots - 1), 0
        example[slot] = position
        tally[slot] += 1
        if tally[slot] > tally[best]:
            best = slot
    return example[best]


def split_shares(sets: OccurrenceSets) -> np.ndarray:
    """Of words that grammar links: the share of each set's hits that have other words among theirs in the text."""
    shares, origins = np.zeros(len(sets)), sets.tokens.origins
    for length in np.unique(sets.length).tolist():
        own = sets.take(sets.length == length)
        is_split = np.ptp(origins[sets.starts[:, None] + np.arange(length)], axis=1) >= length
        shares[sets.length == length] = own.count_where(is_split) / own.count
    return shares


def documents_before(sets: OccurrenceSets, end: int) -> np.ndarray:
    """For each set, how many of the documents before this one have any of its hits."""
    counts = np.zeros(len(sets), np.int32)
    _count_documents(sets.tokens.documents_by_position()[sets.starts], sets.first, sets.count, end, counts)
    return counts


@kernel
def _count_documents(pool: np.ndarray, first: np.ndarray, count: np.ndarray, end: int, counts: np.ndarray) -> None:
    """`pool` has each hit's document."""
    last_seen_by = np.full(end, -1)
    for row in range(len(first)):
        for document in pool[first[row] : first[row] + count[row]]:
            if document < end and last_seen_by[document] != row:
                last_seen_by[document] = row
                counts[row] += 1
