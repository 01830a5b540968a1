"""What a phrase's, a cluster's and a search's networks have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import pyarrow as pa

from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.networks.cases import HAS_CLASS, OTHER, Cases, Condition, Given, conditions_of, given_by
from phraseweave.core.networks.diagram import Diagram
from phraseweave.core.networks.model import Network
from phraseweave.core.networks.structure import Direction


class Subject(ABC):
    """`given` values have been through `checked`. With no `direction`, a diagram has the arrows of both."""

    @property
    @abstractmethod
    def names(self) -> dict[int, str]:
        """Of the variables."""

    @abstractmethod
    def cases(self, given: Given) -> Cases:
        """What its model counts: at least all that have the given values."""

    @abstractmethod
    def checked(self, typed: Given) -> dict[int, str]:
        """As the corpus spells them. Raises PhraseError if no case has them."""

    @abstractmethod
    def diagram(self, given: Given, direction: Direction | None = None) -> Diagram: ...

    @abstractmethod
    def model(self, given: Given, direction: Direction | None = None) -> Network: ...

    @abstractmethod
    def lines(self, conditions: Sequence[Condition], anywhere: bool = False) -> Occurrences:
        """Those that a figure counts."""

    @property
    def own_conditions(self) -> tuple[Condition, ...]:
        """Whose lines stand beside it until a figure is clicked."""
        return ()

    def answers(self, given: Given, direction: Direction | None = None) -> pa.Table:
        return self.model(given, direction).answers(self.cases(given).where(conditions_of(given)), given)

    def describe(self, conditions: Sequence[Condition]) -> str:
        """As a heading for their lines."""
        values = {each.variable: f"_{each.value}" if each.sign == HAS_CLASS else OTHER for each in conditions}
        values |= {
            place: value + values[place] * values[place].startswith("_")
            for place, value in given_by(conditions).items()
        }
        join = self.cases({}).found.tokens.join
        return join([values.get(place, "*") for place in self.names]).strip(" *") or "All its lines"
