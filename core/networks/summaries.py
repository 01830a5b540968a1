"""Clusters and networks in words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phraseweave.core.clusters.group import Group
from phraseweave.core.networks.patterns import link_patterns, pattern_names, pattern_title
from phraseweave.core.networks.structure import Arrow

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class ClusterSummary:
    length: int
    number: int
    size: int
    medoid: str
    links: tuple[int, ...]  # the medoid's
    pattern: str
    title: str
    agreement: float  # the share of the members with the medoid's pattern
    examples: list[str]

    @property
    def name(self) -> str:
        return f"{self.title}: {', '.join(self.examples)}"


def summarise_clusters(group: Group, *, threshold: float) -> list[ClusterSummary]:
    links = link_patterns(group.features.forward, group.features.backward, threshold)
    labels, medoids = group.clusters.labels, group.clusters.medoids
    agrees = (links == links[medoids[labels - 1]]).all(axis=1)
    agreeing = np.bincount(labels, agrees)
    sizes = np.bincount(labels)
    texts, names = group.members.take(medoids).texts.to_pylist(), pattern_names(links[medoids]).to_pylist()
    return [
        ClusterSummary(
            group.length,
            number,
            int(sizes[number]),
            texts[number - 1],
            tuple(links[medoid].tolist()),
            names[number - 1],
            pattern_title(links[medoid]),
            float(agreeing[number] / sizes[number]),
            group.examples(number, agrees, 3 if group.length < 5 else 2),
        )
        for number, medoid in enumerate(medoids, 1)
    ]


def fewer_clusters(group: Group, k: int) -> str:
    """Why there are fewer clusters than were asked for, if there are."""
    if len(group.clusters) >= k:
        return ""
    return (
        f"Expressions of {group.length} words form {len(group.clusters)} of the {k} clusters asked for: among "
        f"{len(group.members):,} of them, there are no more distinct sets of features."
    )


def factorisation(parents: Sequence[Sequence[int]]) -> str:
    """The joint probability as a product. It is an approximation wherever an arrow is missing."""

    def symbols(positions: Sequence[int]) -> str:
        return ", ".join(f"x{position + 1}".translate(_SUBSCRIPTS) for position in positions)

    n = len(parents)
    backward = any(parent > position for position, each in enumerate(parents) for parent in each)
    factors = [
        f"p({symbols([position])}{' | ' if parents[position] else ''}{symbols(parents[position])})"
        for position in sorted(range(n), reverse=backward)
    ]
    exact = sum(map(len, parents)) == n * (n - 1) // 2
    return f"p({symbols(range(n))}) {'=' if exact else '≈'} {' '.join(factors)}"


def sentences(arrows: Sequence[Arrow], names: Sequence[str], *, of_cluster: bool = False) -> list[str]:
    """Which words predict which, a sentence for each word that has parents."""
    families: dict[tuple[bool, int], list[Arrow]] = {}
    for arrow in arrows:
        families.setdefault((arrow.source > arrow.target, arrow.target), []).append(arrow)
    found = []
    for (_, target), family in sorted(families.items()):
        arrow = min(family, key=lambda each: each.support)
        verb = "together predict" if len(family) > 1 else "predicts"
        figures = f"{arrow.together:,} of {arrow.contexts:,} times, {arrow.probability:.0%}"
        if of_cluster:
            verb = "each help to predict" if len(family) > 1 else verb
            figures = f"typically {arrow.probability:.0%}, in {arrow.support:.0%} of members"
        sentence = f"{' and '.join(names[each.source] for each in family)} {verb} {names[target]} ({figures})."
        caution = " That rests on few cases." if arrow.tentative else ""
        found.append(sentence[0].upper() + sentence[1:] + caution)
    return found or ["No word predicts another at this threshold."]
