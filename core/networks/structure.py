"""Which positions of an expression predict which, from counts over the whole corpus."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal

import numpy as np

from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.counting.index import Index
from phraseweave.core.runtime.kernels import kernel

NEARLY_AS_GOOD = 0.8  # one parent is preferred to two if it predicts this well in comparison
FEW_CONTEXTS = 5
MOST_PARENTS = 2
Direction = Literal["forward", "backward"]
Link = tuple[int, int]  # a parent's position, and its child's


@dataclass(frozen=True)
class Family:
    """A position with its parents."""

    position: int
    parents: tuple[int, ...]
    together: int  # how often the word stands with its parents
    contexts: int  # how often the parents stand there; with none, the size of the corpus

    @property
    def probability(self) -> float:
        return self.together / self.contexts

    @property
    def direction(self) -> Direction:
        return "backward" if self.parents and self.parents[0] > self.position else "forward"


class PhraseCounts:
    """How often any of a phrase's words stand at their distances from each other."""

    def __init__(self, index: Index, phrase: Sequence[int]) -> None:
        self.phrase, self._counts = list(phrase), _subset_counts(index, phrase)
        self._counts[0] = index.tokens.size

    def family(self, position: int, parents: Sequence[int]) -> Family:
        mask = sum(1 << each for each in parents)
        return Family(position, tuple(sorted(parents)), self._counts[mask | 1 << position], self._counts[mask])

    def passes(self, threshold: float) -> dict[Direction, list[Family]]:
        """Each position's parents among the earlier positions, and among the later ones."""
        n = len(self.phrase)
        return {
            "forward": [self._choose(position, range(position - 1, -1, -1), threshold) for position in range(n)],
            "backward": [self._choose(position, range(position + 1, n), threshold) for position in range(n)],
        }

    def strong_links(self, threshold: float) -> set[Link]:
        families = (family for each in self.passes(threshold).values() for family in each)
        return {(parent, family.position) for family in families for parent in family.parents}

    def _choose(self, position: int, others: range, threshold: float) -> Family:
        """`others` run from the nearest outwards, and `max` keeps the first of equals."""

        def best(size: int) -> Family | None:
            families = (self.family(position, parents) for parents in combinations(others, size))
            return max((each for each in families if each.contexts), key=lambda each: each.probability, default=None)

        single, pair = best(1), best(2)
        top = max((family.probability for family in (single, pair) if family), default=0.0)
        if not single or not top or top < threshold:
            return self.family(position, ())
        suffices = single.probability >= threshold and single.probability >= NEARLY_AS_GOOD * top * (1 - 1e-12)
        return single if suffices or not pair else pair


def parent_sets(links: set[Link]) -> list[tuple[int, tuple[int, ...]]]:
    """Each position with its parents on one side. Those with earlier parents come first."""
    parents: dict[tuple[bool, int], list[int]] = {}
    for source, target in sorted(links):
        parents.setdefault((source > target, target), []).append(source)
    return [(target, tuple(sources)) for (_, target), sources in sorted(parents.items())]


def shared_links(graphs: Sequence[set[Link]]) -> set[Link]:
    """Of the positions that have the very same parents in most of the graphs."""
    support = Counter(each for graph in graphs for each in parent_sets(graph))
    return {(each, target) for (target, parents), n in support.items() if 2 * n > len(graphs) for each in parents}


def _subset_counts(index: Index, phrase: Sequence[int]) -> list[int]:
    """By bit mask of positions: how often those words stand at those distances within a segment."""
    words = np.array(phrase, np.int32)
    sizes = np.where(words > BOUNDARY, index.tokens.counts[words], 0)
    rarest_first = np.argsort(sizes, kind="stable")
    counts = np.zeros(1 << len(words), np.int64)
    masks, settled = np.arange(len(counts)), np.zeros(len(counts), bool)
    # Each subset is counted around its rarest word, so the commonest word's places are never visited.
    for anchor in rarest_first[:-1].tolist():
        tally = _tally_matches(index.tokens.ids, index.starts([phrase[anchor]]), words, anchor)
        for bit in range(len(words)):  # from exact matches to matches of at least these positions
            pairs = tally.reshape(-1, 2, 1 << bit)
            pairs[:, 0] += pairs[:, 1]
        fresh = (masks >> anchor & 1 == 1) & ~settled
        counts[fresh], settled = tally[fresh], settled | fresh
    counts[1 << np.arange(len(words))] = sizes
    return counts.tolist()


@kernel
def _tally_matches(ids: np.ndarray, places: np.ndarray, words: np.ndarray, anchor: int) -> np.ndarray:
    """By bit mask of the positions of `words`: around how many `places` of the anchor just those words match."""
    tally = np.zeros(1 << len(words), np.int64)
    for place in places:
        mask = 1 << anchor
        for step, steps in ((-1, anchor), (1, len(words) - 1 - anchor)):
            inside = True
            for distance in range(1, steps + 1):
                word = ids[max(place + step * distance, 0)]
                inside &= word != BOUNDARY
                mask |= (inside & (word == words[anchor + step * distance])) << anchor + step * distance
        tally[mask] += 1
    return tally
