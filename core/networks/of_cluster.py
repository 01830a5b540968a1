"""The network of a cluster. Its cases are its members' occurrences, and its arrows those that most members have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.counting.windows import commonest
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.networks.cases import Cases, Condition, Given, Variable
from phraseweave.core.networks.diagram import FIXED_SHARE, Bar, Box, Diagram, all_bars
from phraseweave.core.networks.learned import LearnedNetwork
from phraseweave.core.networks.model import MOST_STATES, Network
from phraseweave.core.networks.of_phrase import PhraseNetwork
from phraseweave.core.networks.structure import Direction, Family, Link, parent_sets, shared_links
from phraseweave.core.networks.subject import Subject
from phraseweave.core.networks.summaries import scope_note
from phraseweave.core.runtime.threads import parallel_map

SAMPLED_MEMBERS = 25
_EXAMPLES = 15  # of the best members, from which one is chosen to show the arrows


@dataclass(frozen=True, eq=False)
class ClusterNetwork(Subject):
    members: Expressions  # best first
    everything: Cases  # their occurrences
    medoid: int  # a row of them
    seed: int
    of_phrase: Callable[[list[int]], PhraseNetwork]

    @property
    def names(self) -> dict[int, str]:
        return {place: each.name for place, each in self.everything.variables.items()}

    @cached_property
    def links(self) -> set[Link]:
        """Pairs have their medoid's: that is their pattern."""
        return self._graphs[0] if self._words.shape[1] == 2 else shared_links(self._graphs)

    def cases(self, given: Given) -> Cases:
        return self._example.cases(given)

    def checked(self, typed: Given) -> dict[int, str]:
        return self.everything.spelled(typed)

    def lines(self, conditions: Sequence[Condition], anywhere: bool = False) -> Occurrences:
        return self._example.lines(conditions) if anywhere else self.everything.where(conditions).found

    def diagram(self, given: Given, direction: Direction | None = None) -> Diagram:
        example, bars = self._example_with(given), all_bars(self.everything, given)
        links, name = example.links if given else self.links, self.members.tokens.join(example.words)
        total = max(bar.figure.total for bar in bars[0])
        among = f"the {total:,} occurrences of its members{' that have what you fixed' if given else ''}"
        arrows = "are those of its best such member," if given else "are the cluster's, with the figures of one member,"
        return Diagram(
            title=f"A cluster of {len(self.members):,} expressions, such as “{name}”",
            caption=f"Each box is a position, and its bars are what stands there in {among}. An arrow says how often, "
            f"in the whole corpus, one word brings another with it. The arrows {arrows} “{name}”."
            + scope_note(self.members.tokens),
            boxes=[Box(place, _typical(own), f"word {place + 1}", own) for place, own in bars.items()],
            arrows=example.arrows(links, direction),
            formula=example.formula(links, direction),
            sentences=example.sentences(links, direction, lambda family: "" if given else self._support(family)),
            threshold=example.threshold,
        )

    def model(self, given: Given, direction: Direction | None = None) -> Network:
        """Over the whole corpus, with the members' commonest words as its states."""
        fillers = [commonest(each.counts(), MOST_STATES) for each in self.everything.variables.values()]
        return self._example_with(given).model_with(given, direction, fillers, sorted(self.links))

    @cached_property
    def of_tags(self) -> LearnedNetwork:
        """Whether the tag at one position depends on that at another. The corpus has tags."""
        found, tokens = self.everything.found, self.members.tokens
        tags = {
            place: Variable(name, tokens.tags[found.positions[:, place]], tokens.tag_names)
            for place, name in self.names.items()
        }
        title = f"The tags of a cluster of {len(self.members):,} expressions"
        about = "Each box is the tag at a position, over the occurrences of the cluster's members."
        return LearnedNetwork(title, about, dict.fromkeys(tags, "tag"), Cases(found, tags), [])

    def _support(self, family: Family) -> str:
        agree = sum((family.position, family.parents) in parent_sets(graph) for graph in self._graphs)
        return f" {agree} of {len(self._graphs)} sampled members have this arrow."

    def _example_with(self, given: Given) -> PhraseNetwork:
        if not given:
            return self._example
        ids = [self.members.tokens.best_id(word) for word in given.values()]
        return self._member(int((self._words[:, list(given)] == ids).all(axis=1).argmax()))

    @cached_property
    def _example(self) -> PhraseNetwork:
        """The best member of those that have the most of the cluster's arrows. A pair has its pattern, too."""
        best = list(range(min(_EXAMPLES, len(self.members))))
        graphs = dict(zip(best + self.sample, self._links_of(best) + self._graphs, strict=True))
        wanted, is_pair = set(parent_sets(self.links)), self._words.shape[1] == 2

        def unlikeness(row: int) -> tuple[int, int]:
            own = set(parent_sets(graphs[row]))
            return len(wanted ^ own if is_pair else wanted - own), row

        return self._member(min(graphs, key=unlikeness))

    @property
    def sample(self) -> list[int]:
        """Rows of the members: the medoid, and then random ones, whatever the order of the list."""
        others = np.random.default_rng(self.seed).permutation(np.lexsort(self._words.T[::-1]))
        return list(dict.fromkeys([self.medoid, *others[:SAMPLED_MEMBERS].tolist()]))[:SAMPLED_MEMBERS]

    @cached_property
    def _graphs(self) -> list[set[Link]]:
        return self._links_of(self.sample)

    def _links_of(self, rows: list[int]) -> list[set[Link]]:
        return parallel_map(lambda row: self._member(row).links, rows)

    @cached_property
    def _words(self) -> np.ndarray:
        return self.members.words()

    def _member(self, row: int) -> PhraseNetwork:
        return self.of_phrase(self._words[row].tolist())


def _typical(bars: Sequence[Bar]) -> str:
    """The one word of a position, or else the class of most."""
    if words := [bar.label for bar in bars if bar.can_be_given and bar.figure.share >= FIXED_SHARE]:
        return words[0]
    return next((bar.label for bar in bars if bar.kind == "class" and bar.figure.share >= 0.5), "various")
