"""What each cluster holds: its kind, its word classes, its pattern and its typical members."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from phraseweave.core.clusters.group import FRAGMENTS, Group
from phraseweave.core.clusters.names import Portrait, Shares, name_clusters
from phraseweave.core.clusters.patterns import INDEPENDENT, PATTERNS, link_patterns, pattern_names
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.grammar.tagsets import CLASS_NAMES, UPOS, tag_patterns
from phraseweave.core.runtime.arrays import equal_rows
from phraseweave.core.settings import KINDS, Kind

BEST = 20
_EXAMPLES = 6
_SAMPLE = 1000  # members, whose features go into the name


@dataclass(frozen=True, kw_only=True)
class ClusterSummary:
    length: int
    number: int
    name: str = ""
    size: int
    medoid: str | None  # fragments and single words have none, nor a pattern
    links: tuple[int, ...]  # the medoid's
    pattern: str | None
    agreement: float | None  # the share of the members with that pattern
    kind: Kind  # the commonest
    kind_agreement: float
    tag_pattern: str  # the commonest; empty without word classes
    tag_agreement: float | None
    classes: list[Shares]  # by position
    glue: float  # the median of its BEST members
    examples: list[str]

    def kind_in_words(self) -> str:
        return f"{self.kind.capitalize()}: {self.kind_agreement:.0%} of its {self.size:,} members"

    def classes_in_words(self) -> str:
        shown = (
            ", ".join(f"{CLASS_NAMES[name]} {share:.0%}" for name, share in each[:3] if share >= 0.05)
            for each in self.classes
        )
        return "\n".join(f"Word {position}: {each}" for position, each in enumerate(shown, 1) if each)

    def pattern_in_words(self) -> str:
        if not self.links:
            return ""
        said = [
            PATTERNS[link].sentence.format(place, place + 1)
            for place, link in enumerate(self.links, 1)
            if link != INDEPENDENT or self.length == 2
        ]
        links = "; ".join(said) or "no word predicts its neighbour"
        return f"In {self.agreement:.0%} of its members, as in the central one, “{self.medoid}”, {links}."


def summarise_clusters(group: Group, *, threshold: float) -> list[ClusterSummary]:
    """In the order of `group.numbers`."""
    links = link_patterns(group.features.forward, group.features.backward, threshold)
    if group.length == 1:
        return [replace(_summarise(group, 1, group.members_of(1), links), name="Single words")]
    features, summaries, portraits = group.features.columns(), [], []
    for number in group.numbers():
        members = group.members_of(number)
        summaries.append(each := _summarise(group, number, members, links))
        sample = members[:: 1 + len(members) // _SAMPLE]
        portraits.append(
            Portrait(
                kinds=np.bincount(group.members.kind[members], minlength=len(KINDS)) / len(members),
                classes=each.classes,
                words=_commonest_words(group.members.take(sample)),
                links=_usual_links(links[members]),
                medians=dict(zip(features, np.median([f[sample] for f in features.values()], axis=1), strict=True)),
                medoid=each.medoid,
            )
        )
    names = name_clusters(portraits, threshold)
    return [replace(each, name=name) for each, name in zip(summaries, names, strict=True)]


def _summarise(group: Group, number: int, members: np.ndarray, links: np.ndarray) -> ClusterSummary:
    expressions, medoid, is_formed = group.members, group.medoid_of(number), number != FRAGMENTS and group.length > 1
    classes, kinds = expressions.classes[members], expressions.kind[members]
    pattern_of = equal_rows(classes)
    has_tags, has_kind = pattern_of == np.bincount(pattern_of).argmax(), kinds == np.bincount(kinds).argmax()
    has_pattern = (links[members] == links[medoid]).all(axis=1) | (not is_formed)
    # The best of those that are what the cluster's name says, and no heading.
    distances = group.clusters.distances[members]
    is_central = has_pattern if group.length == 2 or not is_formed else distances <= np.median(distances)
    typical = has_kind & is_central & (group.features.importance[members] >= 0.25)
    examples = members[np.argsort(~typical, kind="stable")[:_EXAMPLES]]
    best = np.nan_to_num(expressions.glue[members[:BEST]])
    tag_pattern = tag_patterns(classes[[has_tags.argmax()]])[0].as_py()
    return ClusterSummary(
        length=group.length,
        number=number,
        size=len(members),
        medoid=expressions.take([medoid]).texts[0].as_py() if is_formed else None,
        links=tuple(links[medoid].tolist()) if is_formed else (),
        pattern=pattern_names(links[[medoid]])[0].as_py() if is_formed else None,
        agreement=float(has_pattern.mean()) if is_formed else None,
        kind=KINDS[kinds[has_kind.argmax()]],
        kind_agreement=float(has_kind.mean()),
        tag_pattern=tag_pattern,
        tag_agreement=float(has_tags.mean()) if tag_pattern else None,
        classes=[_shares(column) for column in classes.T[: group.length]],
        glue=float(np.median(best)),
        examples=expressions.take(examples).texts.to_pylist(),
    )


def _usual_links(links: np.ndarray) -> tuple[int, ...]:
    """The pattern that a clear majority has, if any does. The medoid's need not be that."""
    pattern_of = equal_rows(links)
    is_usual = pattern_of == np.bincount(pattern_of).argmax()
    return tuple(links[is_usual.argmax()].tolist()) if is_usual.mean() >= 0.6 else ()


def _commonest_words(members: Expressions) -> list[tuple[str, float]]:
    tallies = (Counter(column).most_common(1)[0] for column in members.words().T.tolist())
    return [(members.tokens.words[word], count / len(members)) for word, count in tallies]


def _shares(classes: np.ndarray) -> Shares:
    shares = np.bincount(classes) / len(classes)
    return [(UPOS[code], float(shares[code])) for code in np.argsort(-shares, kind="stable") if code and shares[code]]


def fewer_clusters(group: Group, k: int) -> str:
    """Why there are fewer clusters than were asked for, if there are."""
    if len(group.clusters) >= k or group.length == 1:
        return ""
    clustered = int((group.clusters.labels != FRAGMENTS).sum())
    among = (
        f"{clustered:,} of them" if clustered == len(group.members) else f"those that are no fragments ({clustered:,})"
    )
    why = f"among {among}, there are no more distinct sets of features" if clustered else "they are all fragments"
    return f"Expressions of {group.length} words form {len(group.clusters)} of the {k} clusters asked for: {why}."
