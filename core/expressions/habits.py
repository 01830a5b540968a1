"""How each n-gram behaves across its occurrences: its neighbours, its spread and its usual spelling."""

from dataclasses import dataclass, replace

import numpy as np

from core.corpus.tokens import BOUNDARY
from core.expressions.index import Index
from core.parallel import frozen, kernel, slices, spread


@dataclass(frozen=True)
class Habits:
    position: np.ndarray  # an occurrence with its commonest spelling
    documents: np.ndarray
    dispersion: np.ndarray  # Gries's DP: 0 is spread as the text is, near 1 is bunched in one place
    whole: np.ndarray  # occurrences between function words or boundaries
    same_before: np.ndarray  # occurrences after its commonest neighbour
    same_after: np.ndarray


def observe(index: Index, first: np.ndarray, length: np.ndarray, frequency: np.ndarray, is_break: np.ndarray) -> Habits:
    """`is_break` says, by id, what may stand next to a whole phrase."""
    tokens = index.tokens
    counts, dispersion = np.zeros((5, len(first)), np.int32), np.zeros(len(first))
    spread(
        lambda rows: _observe(
            tokens.ids, tokens.spelled, index.positions, tokens.document_starts, tokens.document_sizes, is_break,
            first, length, frequency, tokens.folded, rows.start, rows.stop, counts, dispersion,
        ),
        slices(len(first)),
        "Ranking expressions",
    )  # fmt: skip
    position, documents, whole, same_before, same_after = counts
    return Habits(position, documents, dispersion, whole, same_before, same_after)


def spread_of(index: Index, positions: np.ndarray) -> tuple[int, float]:
    """The number of documents and the dispersion of any phrase that occurs at these positions."""
    alone = replace(index, positions=frozen(positions.astype(np.int32)))
    first, frequency = np.zeros(1, np.int32), np.full(1, len(positions), np.int32)
    habits = observe(alone, first, np.ones(1, np.uint8), frequency, np.zeros(len(index.tokens.words), bool))
    return int(habits.documents[0]), float(habits.dispersion[0])


@kernel
def _observe(
    ids: np.ndarray, spelled: np.ndarray, positions: np.ndarray, document_starts: np.ndarray,
    document_sizes: np.ndarray, is_break: np.ndarray, first: np.ndarray, length: np.ndarray,
    frequency: np.ndarray, folded: bool, low: int, high: int, counts: np.ndarray, dispersion: np.ndarray,
) -> None:  # fmt: skip
    total = 0
    for size in document_sizes:
        total += size
    before, after = np.zeros(len(is_break), np.int32), np.zeros(len(is_break), np.int32)
    in_document, seen = np.zeros(len(document_sizes), np.int32), np.zeros(len(document_sizes), np.int32)
    for row in range(low, high):
        n, found = length[row], positions[first[row] : first[row] + frequency[row]]
        documents = whole = same_before = same_after = 0
        for position in found:
            left, right = ids[position - 1], ids[position + n]
            before[left] += left != BOUNDARY
            after[right] += right != BOUNDARY
            same_before, same_after = max(same_before, before[left]), max(same_after, after[right])
            whole += is_break[left] and is_break[right]
            document, end = 0, len(document_starts)
            while end - document > 1:
                middle = (document + end) // 2
                document, end = (middle, end) if document_starts[middle] <= position else (document, middle)
            if not in_document[document]:
                seen[documents] = document
                documents += 1
            in_document[document] += 1
        # Half the sum of absolute differences is the sum of the positive ones, which only these can have.
        for document in seen[:documents]:
            dispersion[row] += max(0.0, in_document[document] / len(found) - document_sizes[document] / total)
            in_document[document] = 0
        for position in found:
            before[ids[position - 1]] = after[ids[position + n]] = 0
        counts[0, row] = _commonest_spelling(spelled, found, n) if folded else found[0]
        counts[1, row], counts[2, row], counts[3, row], counts[4, row] = (
            documents,
            whole,
            same_before,
            same_after,
        )


@kernel
def _commonest_spelling(spelled: np.ndarray, found: np.ndarray, n: int) -> int:
    """Tallies each occurrence under the first one spelled like it, in a small hash table."""
    if len(found) == 1:
        return found[0]
    slots = 2 * len(found) + 1
    example, tally = np.zeros(slots, np.int32), np.zeros(slots, np.int32)
    best = 0
    for position in found:
        slot = offset = 0
        for each in spelled[position : position + n]:
            slot = (slot * 1_000_003 + each) % slots
        while tally[slot] and offset < n:
            if spelled[example[slot] + offset] == spelled[position + offset]:
                offset += 1
            else:
                slot, offset = (slot + 1) % slots, 0
        example[slot] = position
        tally[slot] += 1
        if tally[slot] > tally[best]:
            best = slot
    return example[best]
