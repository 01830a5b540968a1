"""The network of one cluster or one phrase: its arrows, its drawings and its model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from core.analysis import Analysis
from core.corpus.tokens import UNKNOWN
from core.errors import InputError
from core.expressions.expressions import Expressions
from core.networks.drawing import Drawing, draw_positions, draw_words
from core.networks.model import MOST_WORDS, Network, build_network
from core.networks.patterns import link_patterns
from core.networks.structure import Arrow, cluster_arrows, model_parents, neighbour_arrows, phrase_arrows
from core.networks.summaries import sentences
from core.networks.tags import Slot, TagNetwork, describe_slots, learn_tag_network
from core.networks.windows import commonest, find_windows
from core.settings import LONGEST

_DRAWN_MEMBERS = 8


@dataclass(frozen=True)
class NetworkView:
    analysis: Analysis
    phrase: list[int]  # a cluster's medoid
    arrows: list[Arrow]
    slots: list[Slot]
    members: Expressions | None = None  # a cluster's, best first

    @property
    def names(self) -> list[str]:
        """What to call each position in a sentence."""
        if self.members is not None:
            return [f"word {position + 1}" for position in range(len(self.phrase))]
        shown = self.analysis.tokens().shown
        return [
            f"“{shown[word]}”" + f" (word {place})" * (self.phrase.count(word) > 1)
            for place, word in enumerate(self.phrase, 1)
        ]

    @property
    def is_long(self) -> bool:
        """Whether both directions' arrows are too many to read at once."""
        return len(self.phrase) > 4

    @property
    def pattern(self) -> int:
        """A bigram's place among the paper's patterns."""
        directions = {arrow.direction for arrow in self.arrows}
        return int(link_patterns(np.array("forward" in directions), np.array("backward" in directions), 0.5))

    def one_way(self, direction: str) -> "NetworkView":
        """With only the arrows of the model in that order."""
        return replace(self, arrows=[arrow for arrow in self.arrows if arrow.direction == (direction or "forward")])

    def sentences(self) -> list[str]:
        return sentences(self.arrows, self.names, of_cluster=self.members is not None)

    def parents(self, direction: str = "") -> list[tuple[int, ...]]:
        return model_parents(self.arrows, len(self.phrase), direction)

    def positions(self, evidence: Mapping[int, str] | None = None) -> Drawing:
        """`evidence` replaces what stands under each position's number."""
        shown, many = self.analysis.tokens().shown, self.members is not None
        usual = {
            position: ",\n".join(shown[word] for word in slot.words[: 3 if many else 1])
            for position, slot in enumerate(self.slots)
        }
        labels = [f"Word {position + 1}\n{text}" for position, text in sorted((usual | dict(evidence or {})).items())]
        return draw_positions(labels, self.arrows, support=many)

    def words(self) -> Drawing:
        index, threshold = self.analysis.index(), self.analysis.settings.linking.threshold
        phrases = [self.phrase] if self.members is None else self.members.take(slice(_DRAWN_MEMBERS)).words().tolist()
        return draw_words(
            phrases, [neighbour_arrows(index, phrase, threshold) for phrase in phrases], index.tokens.shown
        )

    def model(self, direction: str = "", wanted: Mapping[int, int] | None = None) -> Network:
        """`wanted` words become states if they are not among the usual ones."""
        parents = self.parents(direction)

        def build(fillers: list[list[int]]) -> Network:
            tokens = self.analysis.tokens()
            return self.analysis.cached(
                "units", ("network", parents, fillers), lambda: build_network(tokens, parents, fillers)
            )

        usual = build([[word, *slot.words] for word, slot in zip(self.phrase, self.slots, strict=True)])
        if not wanted or all(word in usual.states[position] for position, word in wanted.items()):
            return usual
        return build([[wanted.get(position, words[0]), *words] for position, words in enumerate(usual.states)])


def cluster_view(analysis: Analysis, length: int, number: int) -> NetworkView:
    def compute() -> NetworkView:
        group, settings = analysis.group(length), analysis.settings
        rows, medoid = group.members_of(number), group.clusters.medoids[number - 1]
        alphabetical = sorted(rows.tolist())
        words = group.members.take(alphabetical).words()
        place = alphabetical.index(medoid)
        arrows = cluster_arrows(
            analysis.index(),
            words,
            place,
            threshold=settings.linking.threshold,
            seed=settings.clustering.seed,
        )
        members = group.members.take(rows)
        return NetworkView(
            analysis,
            words[place].tolist(),
            arrows,
            describe_slots(members, analysis.lexicon().is_function),
            members,
        )

    return analysis.cached("linking", ("cluster view", length, number), compute)


def phrase_view(analysis: Analysis, phrase: str) -> NetworkView:
    index, ids = analysis.index(), checked_phrase(analysis, phrase)

    def compute() -> NetworkView:
        slots = []
        for position, word in enumerate(ids):
            # Its rivals: the words that stand in its place among all the others, and then beside the nearest.
            others = {each: ids[each] for each in range(len(ids)) if each != position}
            nearest = min(others, key=lambda each: abs(each - position))
            contexts = [find_windows(index, fixed).counts_at(position) for fixed in (others, {nearest: ids[nearest]})]
            slots.append(Slot([word, *(each for counts in contexts for each in commonest(counts, MOST_WORDS))], []))
        return NetworkView(analysis, ids, phrase_arrows(index, ids, analysis.settings.linking.threshold), slots)

    return analysis.cached("linking", ("phrase view", ids), compute)


def tag_network(analysis: Analysis, length: int, number: int) -> TagNetwork:
    group = analysis.group(length)
    members = group.members.take(group.clusters.labels == number)
    return analysis.cached(
        "clustering",
        ("tags", length, number),
        lambda: learn_tag_network(members, seed=analysis.settings.clustering.seed),
    )


def checked_phrase(analysis: Analysis, phrase: str) -> list[int]:
    tokens = analysis.tokens()
    ids = analysis.index().encode(phrase)
    if not 2 <= len(ids) <= LONGEST:
        raise InputError(f"A network needs from 2 to {LONGEST} words, and “{phrase}” has {len(ids)}.")
    if UNKNOWN in ids:
        unknown = next(word for word in tokens.split(phrase) if not tokens.readings(word))
        raise InputError(f"“{unknown}” is not a word of this corpus. Check its spelling and capitals.")
    return ids
