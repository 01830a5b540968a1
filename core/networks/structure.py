"""Which positions of an expression predict which, from counts over the whole corpus.

Positions count from 0 here, and from 1 wherever users see them.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np

from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.counting.index import Index
from phraseweave.core.runtime.kernels import kernel
from phraseweave.core.runtime.threads import parallel_map

NEARLY_AS_GOOD = 0.8  # one parent is preferred to two if it predicts this well in comparison
FEW_CONTEXTS = 5
SAMPLED_MEMBERS = 25
MOST_PARENTS = 2
Direction = Literal["forward", "backward"]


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


@dataclass(frozen=True)
class Arrow:
    source: int
    target: int
    probability: float  # in a cluster, like the counts: of the median member that has the arrow
    together: int
    contexts: int
    words: tuple[tuple[int, int], ...]  # that were counted: the position and id of the target and its parents
    support: float = 1.0  # the share of the members that have it

    @property
    def direction(self) -> Direction:
        return "backward" if self.source > self.target else "forward"

    @property
    def tentative(self) -> bool:
        return self.contexts < FEW_CONTEXTS


def learn_families(index: Index, phrase: Sequence[int], threshold: float) -> dict[Direction, list[Family]]:
    """Each position's parents among the earlier positions, and among the later ones."""
    n, count = len(phrase), _subset_counts(index, phrase)

    def choose(position: int, others: range) -> Family:
        """`others` run from the nearest outwards, and `max` keeps the first of equals."""

        def best(size: int) -> Family | None:
            families = [
                Family(position, tuple(sorted(parents)), count[mask | 1 << position], count[mask])
                for parents in combinations(others, size)
                if count[mask := sum(1 << each for each in parents)]
            ]
            return max(families, key=lambda family: family.probability, default=None)

        single, pair = best(1), best(2)
        top = max((family.probability for family in (single, pair) if family), default=0.0)
        if not single or not top or top < threshold:
            return Family(position, (), count[1 << position], index.tokens.size)
        suffices = single.probability >= threshold and single.probability >= NEARLY_AS_GOOD * top * (1 - 1e-12)
        return single if suffices or not pair else pair

    return {
        "forward": [choose(position, range(position - 1, -1, -1)) for position in range(n)],
        "backward": [choose(position, range(position + 1, n)) for position in range(n)],
    }


def phrase_arrows(index: Index, phrase: Sequence[int], threshold: float) -> list[Arrow]:
    return [
        Arrow(
            parent,
            family.position,
            family.probability,
            family.together,
            family.contexts,
            tuple((each, phrase[each]) for each in (*family.parents, family.position)),
        )
        for families in learn_families(index, phrase, threshold).values()
        for family in families
        for parent in family.parents
    ]


def neighbour_arrows(index: Index, phrase: Sequence[int], threshold: float) -> list[Arrow]:
    """The arrows of each adjacent pair, taken as a bigram on its own."""
    return [
        replace(
            arrow,
            source=start + arrow.source,
            target=start + arrow.target,
            words=tuple((start + at, word) for at, word in arrow.words),
        )
        for start in range(len(phrase) - 1)
        for arrow in phrase_arrows(index, phrase[start : start + 2], threshold)
    ]


def cluster_arrows(index: Index, members: np.ndarray, medoid: int, *, threshold: float, seed: int) -> list[Arrow]:
    """The arrows that most of a sample of members have. Bigrams have their medoid's: that is the pattern."""
    others = np.random.default_rng(seed).permutation(np.delete(np.arange(len(members)), medoid))
    sample = members[[medoid, *others[: SAMPLED_MEMBERS - 1]]].tolist()
    graphs = parallel_map(lambda phrase: phrase_arrows(index, phrase, threshold), sample)
    found: dict[tuple[int, int], list[Arrow]] = {}
    for graph in graphs:
        for arrow in graph:
            found.setdefault((arrow.source, arrow.target), []).append(arrow)
    arrows, parents = [], Counter[tuple[int, str]]()
    for _, alike in sorted(found.items(), key=lambda item: (-len(item[1]), item[0])):
        typical = sorted(alike, key=lambda arrow: arrow.probability)[len(alike) // 2]
        wanted = alike[0] in graphs[0] if members.shape[1] == 2 else 2 * len(alike) > len(graphs)
        parents[typical.target, typical.direction] += wanted
        if wanted and parents[typical.target, typical.direction] <= MOST_PARENTS:
            arrows.append(replace(typical, support=len(alike) / len(graphs)))
    return sorted(arrows, key=lambda arrow: (arrow.target, arrow.source))


def model_parents(arrows: Sequence[Arrow], length: int, direction: Direction | None = None) -> list[tuple[int, ...]]:
    """An acyclic choice of arrows. With no direction asked for, a bigram takes its better-predicted one."""
    if not direction:
        direction = (
            max(arrows, key=lambda a: (a.probability, -a.source)).direction if arrows and length == 2 else "forward"
        )
    return [
        tuple(sorted(arrow.source for arrow in arrows if arrow.target == position and arrow.direction == direction))
        for position in range(length)
    ]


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
