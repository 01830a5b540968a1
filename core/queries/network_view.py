"""The network of one cluster or one phrase: its arrows, what fills its positions, and its model."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.group import Group
from phraseweave.core.clusters.patterns import link_patterns
from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import UNKNOWN
from phraseweave.core.counting.index import Index
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.counting.windows import commonest, find_windows
from phraseweave.core.errors import PhraseError
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.networks.model import MOST_WORDS, OTHER, Network, build_network
from phraseweave.core.networks.questions import Answer, ask
from phraseweave.core.networks.structure import Arrow, Direction, cluster_arrows, model_parents, phrase_arrows
from phraseweave.core.networks.summaries import sentences
from phraseweave.core.networks.tags import Slot, TagNetwork, describe_slots, learn_tag_network, sample_occurrences
from phraseweave.core.runtime.stage import Later, Stage
from phraseweave.core.settings import LONGEST

_DISTRIBUTIONS = pa.schema(
    {"position": pa.int64(), "word": pa.string(), "count": pa.int64(), "corpus": pa.float64(), "network": pa.float64()}
)


@dataclass(frozen=True, kw_only=True, eq=False)
class NetworkView:
    index: Index
    threshold: float
    build: Callable[..., Network]  # `build_network` on these tokens, cached
    phrase: list[int]  # a cluster's medoid
    arrows: list[Arrow]
    slots: list[Slot]
    members: Expressions | None = None  # a cluster's, best first

    @property
    def names(self) -> list[str]:
        """What to call each position in a sentence."""
        if self.members is not None:
            return [f"word {position + 1}" for position in range(len(self.phrase))]
        shown = self.index.tokens.shown
        return [
            f"“{shown[word]}” (word {place})" if self.phrase.count(word) > 1 else f"“{shown[word]}”"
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

    def one_way(self, direction: Direction | None) -> "NetworkView":
        """With only the arrows of the model in that order."""
        return replace(self, arrows=[arrow for arrow in self.arrows if arrow.direction == (direction or "forward")])

    def sentences(self) -> list[str]:
        return sentences(self.arrows, self.names, of_cluster=self.members is not None)

    def parents(self, direction: Direction | None = None) -> list[tuple[int, ...]]:
        return model_parents(self.arrows, len(self.phrase), direction)

    def model(self, direction: Direction | None = None, wanted: Mapping[int, int] | None = None) -> Network:
        """`wanted` words become states if they are not among the usual ones."""
        parents = self.parents(direction)
        fillers = [[word, *slot.words] for word, slot in zip(self.phrase, self.slots, strict=True)]
        usual = self.build(parents=parents, fillers=fillers)
        if not wanted or all(word in usual.states[position] for position, word in wanted.items()):
            return usual
        fillers = [[wanted.get(position, words[0]), *words] for position, words in enumerate(usual.states)]
        return self.build(parents=parents, fillers=fillers)

    def windows(self, evidence: Mapping[int, int]) -> Occurrences:
        """Where these words stand at these positions, with a slot for each of the network's."""
        return find_windows(self.index, evidence, range(len(self.phrase)))

    def ask(self, evidence: Mapping[int, int], direction: Direction | None = None) -> list[Answer]:
        return ask(self.windows(evidence), self.model(direction, evidence), evidence)

    def distributions(self, evidence: Mapping[int, int]) -> pa.Table:
        """At each free position, the commonest fillers and then (other), which makes each column sum to 1."""
        windows, rows = self.windows(evidence), []
        fillers = [
            [*commonest(windows.fillers(position), MOST_WORDS), word] for position, word in enumerate(self.phrase)
        ]
        for answer in ask(windows, self.build(parents=self.parents(), fillers=fillers), evidence, MOST_WORDS):
            states = [each for each in answer.fillers if each.model is not None]
            found = [(each.text, each.count, each.model or 0.0) for each in states]
            rest = (
                OTHER,
                answer.contexts - sum(each[1] for each in found),
                max(0.0, 1 - sum(each[2] for each in found)),
            )
            rows += [
                {
                    "position": answer.position + 1,
                    "word": word,
                    "count": count,
                    "corpus": count / answer.contexts,
                    "network": share,
                }
                for word, count, share in [*found, rest]
            ]
        return pa.Table.from_pylist(rows, _DISTRIBUTIONS)


def _cluster_view(
    index: Index,
    lexicon: Lexicon,
    group: Group,
    build: Callable[..., Network],
    number: int,
    *,
    threshold: float,
    seed: int,
) -> NetworkView:
    rows, medoid = group.members_of(number), group.medoid_of(number)
    alphabetical = sorted(rows.tolist())
    words, place = group.members.take(alphabetical).words(), alphabetical.index(medoid)
    members = group.members.take(rows)
    return NetworkView(
        index=index,
        threshold=threshold,
        build=build,
        phrase=words[place].tolist(),
        arrows=cluster_arrows(index, words, place, threshold=threshold, seed=seed),
        slots=describe_slots(members, lexicon.is_function),
        members=members,
    )


def _phrase_view(index: Index, build: Callable[..., Network], ids: list[int], *, threshold: float) -> NetworkView:
    slots = []
    for position, word in enumerate(ids):
        # Its rivals: the words that stand in its place among all the others, and then beside the nearest.
        others = {each: ids[each] for each in range(len(ids)) if each != position}
        nearest = min(others, key=lambda each: abs(each - position))
        contexts = [find_windows(index, fixed, [position]).fillers(0) for fixed in (others, {nearest: ids[nearest]})]
        slots.append(Slot([word, *(each for counts in contexts for each in commonest(counts, MOST_WORDS))], []))
    arrows = phrase_arrows(index, ids, threshold)
    return NetworkView(index=index, threshold=threshold, build=build, phrase=ids, arrows=arrows, slots=slots)


def _tag_network(group: Group, number: int, *, seed: int) -> TagNetwork:
    return learn_tag_network(sample_occurrences(group.members.take(group.clusters.labels == number), seed))


_MODEL = Stage(build_network, tokens=stages.COUNTED)
_PHRASE_VIEW = Stage(_phrase_view, index=stages.INDEX, build=Later(_MODEL))
CLUSTER_VIEW = Stage(_cluster_view, index=stages.INDEX, lexicon=stages.LEXICON, group=stages.GROUP, build=Later(_MODEL))
TAG_NETWORK = Stage(_tag_network, group=stages.GROUP)


def phrase_view(analysis: Analysis, phrase: str) -> NetworkView:
    return analysis.get(_PHRASE_VIEW, ids=checked_phrase(analysis.get(stages.INDEX), phrase))


def checked_phrase(index: Index, phrase: str) -> list[int]:
    ids = index.encode(phrase)
    if "*" in phrase.split() and not index.tokens.readings("*"):
        raise PhraseError("A network is of a whole phrase. Put a word in the place of *.")
    if not 2 <= len(ids) <= LONGEST:
        raise PhraseError(f"A network needs from 2 to {LONGEST} words, and “{phrase}” has {len(ids)}.")
    if UNKNOWN in ids:
        unknown = next(word for word in index.tokens.split(phrase) if not index.tokens.readings(word))
        raise PhraseError(f"“{unknown}” is not a word of this corpus. Check its spelling and capitals.")
    return ids
