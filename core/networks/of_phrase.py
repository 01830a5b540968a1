"""The network of a phrase. Its cases are the windows of the corpus that hold any of its words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

import numpy as np

from phraseweave.core.clusters.patterns import PATTERNS, link_patterns
from phraseweave.core.counting.index import Index
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.counting.windows import commonest, find_windows
from phraseweave.core.networks.cases import Cases, Condition, Given, conditions_of, given_by, without, word_cases
from phraseweave.core.networks.diagram import Arrow, ArrowKind, Bar, Box, Diagram, Figure, bars_of, given_bars
from phraseweave.core.networks.model import MOST_STATES, Network, Parents
from phraseweave.core.networks.structure import Direction, Family, Link, PhraseCounts, parent_sets
from phraseweave.core.networks.subject import Subject
from phraseweave.core.networks.summaries import factorisation, prediction, scope_note
from phraseweave.core.networks.window_model import interleaved, model_parents

_NOTICEABLE = 0.03  # by how much a word must raise a distant one's probability for the model to link them
_FIRST_ANSWERS = 5  # which are always among the model's states
_NO_ARROW = "No word predicts another at this threshold."


@dataclass(frozen=True, eq=False)
class PhraseNetwork(Subject):
    index: Index
    phrase: list[int]
    threshold: float
    build: Callable[..., Network]  # `build_network` on these tokens, cached

    @property
    def names(self) -> dict[int, str]:
        return {place: f"word {place + 1}" for place in range(len(self.phrase))}

    @cached_property
    def words(self) -> list[str]:
        return [self.index.tokens.shown[word] for word in self.phrase]

    @cached_property
    def counts(self) -> PhraseCounts:
        return PhraseCounts(self.index, self.phrase)

    @cached_property
    def links(self) -> set[Link]:
        return self.counts.strong_links(self.threshold)

    @property
    def own_conditions(self) -> tuple[Condition, ...]:
        return conditions_of(dict(enumerate(self.words)))

    def cases(self, given: Given) -> Cases:
        tokens, places = self.index.tokens, range(len(self.phrase))
        if not given or not given.keys() <= set(places):
            return word_cases(Occurrences(tokens, np.zeros((0, len(places)), np.int32)))
        return word_cases(find_windows(self.index, {each: tokens.best_id(given[each]) for each in given}, places))

    def checked(self, typed: Given) -> dict[int, str]:
        return self.cases(typed).spelled(typed)

    def lines(self, conditions: Sequence[Condition], anywhere: bool = False) -> Occurrences:
        found = self.cases(given_by(conditions)).where(conditions).found
        return found.only(sorted({each.variable for each in conditions})) if len(found) else found

    def drawn(self, given: Given) -> "PhraseNetwork":
        """Of the phrase with these words in it. Another word gives way only if it never stands with them."""
        if all(self.words[place] == word for place, word in given.items()):
            return self
        words, phrase = self.cases(given).found.words(), list(self.phrase)
        for place in sorted(range(len(phrase)), key=lambda place: min(abs(place - each) for each in given)):
            if phrase[place] not in words[:, place] and words[:, place].any():
                (phrase[place],) = commonest(np.bincount(words[:, place]), 1)
            if (fits := words[:, place] == phrase[place]).any():
                words = words[fits]
        return replace(self, phrase=phrase)

    def bars(self, given: Given) -> list[list[Bar]]:
        """By position. With nothing given, each has its rivals among the phrase's other words."""
        if not given:
            return self._rivals
        cases = self.cases(given)
        bars = [bars_of(cases, place, given, wanted=word) for place, word in enumerate(self.words)]
        for place in given:
            others, word = without(given, place), self.words[place]
            before = bars_of(self.cases(others), place, others, wanted=word) if others else self._rivals[place]
            bars[place] = given_bars(cases, place, given, before)
        return bars

    def diagram(self, given: Given, direction: Direction | None = None) -> Diagram:
        drawn, join = self.drawn(given), self.index.tokens.join
        boxes = [Box(place, drawn.words[place], f"word {place + 1}", own) for place, own in enumerate(self.bars(given))]
        frame = join([given.get(place, "*") for place in range(len(boxes))])
        among = f"in “{frame}”" if given else "when the phrase's other words are kept"
        among += "" if given or self.index.count(self.phrase) else " or, if they never meet, the nearest one"
        return Diagram(
            title=join(drawn.words),
            caption=f"Each box is a position, and its bars are what stands there {among}. An arrow says how often, "
            "in the whole corpus, one word brings another with it at that distance." + scope_note(self.index.tokens),
            boxes=boxes,
            arrows=drawn.arrows(drawn.links, direction),
            formula=drawn.formula(drawn.links, direction, dict(enumerate(drawn.words))),
            sentences=drawn.sentences(drawn.links, direction),
            threshold=self.threshold,
        )

    def arrows(self, strong: set[Link], direction: Direction | None) -> list[Arrow]:
        """Those of the `strong` links, and a weak one from each neighbour that has none."""
        neighbours = [link for link in permutations(range(len(self.phrase)), 2) if abs(link[0] - link[1]) == 1]
        families, arrows = self._families(strong), []
        drawn = {(parent, family.position) for family in families for parent in family.parents}
        weak = [self.counts.family(target, [source]) for source, target in neighbours if (source, target) not in drawn]
        singles = {(family.parents, family.position) for family in families}
        for family in (each for each in families + weak if direction in (None, each.direction)):
            parents, place = family.parents, family.position
            is_mutual = family in families and len(parents) == 1 and ((place,), parents[0]) in singles
            kind: ArrowKind = "mutual" if is_mutual else family.direction
            sources = " + ".join(self.words[each] for each in parents)
            label = f"{sources} → {self.words[place]}" if place > parents[0] else f"{self.words[place]} ← {sources}"
            conditions = conditions_of({each: self.words[each] for each in (*parents, place)})
            figure = Figure(family.together, family.contexts, conditions, anywhere=True)
            arrows.append(Arrow(parents, place, label, figure, kind, family in families))
        return arrows

    def sentences(
        self, strong: set[Link], direction: Direction | None, remark: Callable[[Family], str] = lambda _: ""
    ) -> list[str]:
        said = [
            prediction(each, self.words) + remark(each)
            for each in self._families(strong)
            if direction in (None, each.direction)
        ]
        if len(self.phrase) > 2:
            return said or [_NO_ARROW]
        number = _pattern(strong)
        return [f"Pattern {number + 1}. {PATTERNS[number].meaning}", *said]

    def formula(self, strong: set[Link], direction: Direction | None, names: dict[int, str] | None = None) -> str:
        """A pair's is the paper's."""
        if len(self.phrase) > 2:
            return f"The model, with its weak links too: {factorisation(self.parents(direction), names)}"
        formula = PATTERNS[_pattern(strong)].formula
        return formula.format(*names.values()) if names else formula.format("x₁", "x₂")

    def parents(self, direction: Direction | None, more: Sequence[Link] = ()) -> Parents:
        """The model's. With no direction asked for, a pair takes the one that predicts better."""
        first, second = self.index.tokens.counts[self.phrase[:2]]
        direction = direction or ("backward" if len(self.phrase) == 2 and second < first else "forward")
        return model_parents(len(self.phrase), [*more, *self._dependences], direction)

    def model(self, given: Given, direction: Direction | None = None) -> Network:
        return self.drawn(given).model_with(given, direction)

    def model_with(
        self, given: Given, direction: Direction | None, fillers: Sequence[list[int]] = (), links: Sequence[Link] = ()
    ) -> Network:
        """The given words are the phrase's own. A cluster adds its `fillers` for each position, and its `links`."""
        places, cases = range(len(self.phrase)), self.cases(given)
        parents = list(self.parents(direction, links).values())
        usual = [
            [word, *interleaved([*fillers[place : place + 1], *(each[place] for each in self._fillers)])]
            for place, word in enumerate(self.phrase)
        ]
        network = self.build(parents=parents, fillers=usual)
        first = [commonest(cases.variables[place].counts(), _FIRST_ANSWERS) for place in places]
        if all(set(first[place]) <= set(network.states[place]) for place in places):
            return network
        return self.build(parents=parents, fillers=[[own[0], *first[place], *own] for place, own in enumerate(usual)])

    def _families(self, links: set[Link]) -> list[Family]:
        """A cluster's links may be no strong ones of this phrase."""
        families = [self.counts.family(*each) for each in parent_sets(links)]
        return [family for family in families if family.contexts and family.probability >= self.threshold]

    @cached_property
    def _rivals(self) -> list[list[Bar]]:
        """What stands at each position among all the other words or, if they never meet, beside the nearest."""
        bars = []
        for place, word in enumerate(self.words):
            context = without(dict(enumerate(self.words)), place)
            if not len(cases := self.cases(context)):
                nearest = min(context, key=lambda each: abs(each - place))
                cases = self.cases(context := {nearest: context[nearest]})
            bars.append(bars_of(cases, place, context, wanted=word))
        return bars

    @cached_property
    def _surroundings(self) -> list[list[tuple[list[int], float]]]:
        """For each word and each other position: the commonest fillers, and the most that one's probability rises."""
        tokens, places, found = self.index.tokens, range(len(self.phrase)), []
        for place, word in enumerate(self.phrase):
            windows = find_windows(self.index, {place: word}, places)
            fillers = [windows.fillers(other) * (other != place) for other in places]
            rises = [(counts / max(1, len(windows)) - tokens.counts / tokens.size)[1:].max() for counts in fillers]
            found.append([(commonest(counts, MOST_STATES), rise) for counts, rise in zip(fillers, rises, strict=True)])
        return found

    @property
    def _fillers(self) -> list[list[list[int]]]:
        return [[fillers for fillers, _ in each] for each in self._surroundings]

    @property
    def _dependences(self) -> list[Link]:
        """The strong links, and then any other that the data support, the clearest first."""
        rises = {(a, b): self._surroundings[a][b][1] for a, b in permutations(range(len(self.phrase)), 2)}
        wanted = [link for link, rise in rises.items() if rise >= _NOTICEABLE or link in self.links]
        return sorted(wanted, key=lambda link: (link not in self.links, -rises[link]))


def _pattern(links: set[Link]) -> int:
    return int(link_patterns(np.array((0, 1) in links), np.array((1, 0) in links), 0.5))
