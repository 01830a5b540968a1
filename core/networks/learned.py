"""A network whose arrows are learned from its cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pyarrow as pa

from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.counting.windows import commonest
from phraseweave.core.networks.cases import Cases, Condition, Given, conditions_of
from phraseweave.core.networks.diagram import Arrow, Box, Diagram, Figure, all_bars, percent
from phraseweave.core.networks.learning import attractions, learn_parents
from phraseweave.core.networks.model import Network, Parents, fit_network
from phraseweave.core.networks.structure import Direction
from phraseweave.core.networks.subject import Subject
from phraseweave.core.networks.summaries import capitalised, factorisation
from phraseweave.core.runtime.arrays import equal_rows, first_of_each

_STATES = 32


@dataclass(frozen=True, eq=False)
class LearnedNetwork(Subject):
    title: str
    about: str  # what its boxes are
    titles: dict[int, str]  # of the boxes, in order: the fields, and then the positions
    everything: Cases
    fields: list[int]

    @property
    def names(self) -> dict[int, str]:
        return {
            place: self.everything.variables[place].name for place in self.titles if place in self.everything.variables
        }

    @cached_property
    def parents(self) -> Parents:
        return learn_parents(self.everything, list(self.names))

    def pairs(self) -> pa.Table:
        """The fillers that attract each other, or a field's values that attract fillers."""
        return attractions(
            self.everything, [each for each in combinations(self.names, 2) if each[1] not in self.fields]
        )

    def cases(self, given: Given) -> Cases:
        return self.everything

    def checked(self, typed: Given) -> dict[int, str]:
        return self.everything.spelled(typed)

    def lines(self, conditions: Sequence[Condition], anywhere: bool = False) -> Occurrences:
        return self.everything.found.take(self.everything.meeting(conditions))

    def diagram(self, given: Given, direction: Direction | None = None) -> Diagram:
        bars, meets = all_bars(self.everything, given, self.fields), self.everything.meeting(conditions_of(given))
        notes = self.names | dict.fromkeys(self.fields, "of the document")
        shown = [self._dependence(place, meets) for place, parents in self.parents.items() if parents]
        linked = {each for place, parents in self.parents.items() if parents for each in (place, *parents)}
        apart = [self._in_a_sentence(place) for place in self.names if place not in linked]
        unlinked = f"There is no clear sign that {' or '.join(apart)} depends on anything else here."
        among = f"the {np.count_nonzero(meets):,} cases{' that have what you fixed' * bool(given)}"
        return Diagram(
            title=self.title,
            caption=f"{self.about} Its bars are shares of {among}. An arrow means that one depends on another, and "
            "its label is the clearest example, with how often it holds.",
            boxes=[
                Box(place, title, notes.get(place, ""), bars.get(place, ())) for place, title in self.titles.items()
            ],
            arrows=[arrow for arrow, _ in shown],
            formula=factorisation(self.parents, self.names),
            sentences=[sentence for _, sentence in shown] + [unlinked] * bool(apart),
        )

    def model(self, given: Given, direction: Direction | None = None) -> Network:
        cases, states = self.everything.where(conditions_of(given)), {}
        for place, each in self.everything.variables.items():
            wanted = [*commonest(cases.variables[place].counts(), _STATES // 2), *commonest(each.counts(), _STATES)]
            states[place] = list(dict.fromkeys(wanted))[:_STATES]
        return fit_network(self.everything, self.parents, states)

    def _in_a_sentence(self, place: int) -> str:
        return f"the document's {self.names[place]}" if place in self.fields else self.names[place]

    def _dependence(self, place: int, meets: np.ndarray) -> tuple[Arrow, str]:
        """With the values that show it best among the cases that `meets` flags. Its figure is of all cases."""
        parents, variables = self.parents[place], self.everything.variables
        codes = np.stack([variables[each].codes for each in (*parents, place)], axis=1)
        cell_of = equal_rows(codes)
        cells, together = codes[first_of_each(cell_of)], np.bincount(cell_of)
        context_of = equal_rows(cells[:, :-1])
        contexts = np.bincount(context_of, together)[context_of].astype(int)
        usual = variables[place].counts()[cells[:, -1]] / len(codes)
        here = np.bincount(cell_of[meets], minlength=len(cells))
        weight = here * np.log(together / contexts / usual)
        best = np.lexsort((here, weight, here > 0, cells.all(axis=1)))[-1]
        values = {each: variables[each].labels[code] for each, code in zip((*parents, place), cells[best], strict=True)}
        figure = Figure(int(together[best]), int(contexts[best]), conditions_of(values))
        label = f"e.g. {' + '.join(values[each] for each in parents)} → {values[place]}"
        sentence = (
            f"{self._in_a_sentence(place)} depends on {' and '.join(map(self._in_a_sentence, parents))}"
            f"{' together' * (len(parents) > 1)}. With {' and '.join(f'“{values[each]}”' for each in parents)}, it is "
            f"“{values[place]}” {figure.count:,} of {figure.total:,} times ({percent(figure.share)}), against "
            f"{percent(usual[best])} overall."
        )
        return Arrow(parents, place, label, figure, "forward", is_strong=True, is_example=True), capitalised(sentence)
