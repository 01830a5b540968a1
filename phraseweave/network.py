"""A phrase's or a search's Bayesian network, in the Python interface."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, get_args

from phraseweave.core.analysis import Analysis
from phraseweave.core.errors import PhraseError
from phraseweave.core.networks.learned import LearnedNetwork
from phraseweave.core.networks.structure import Direction
from phraseweave.core.networks.subject import Subject
from phraseweave.core.networks.summaries import factorisation
from phraseweave.core.queries.networks import phrase_network
from phraseweave.core.queries.why import absence

if TYPE_CHECKING:
    import pandas as pd

Values = Mapping[int, str] | Mapping[str, str]


class _Network:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject

    def ask(self, given: Values) -> "pd.DataFrame":
        """Fix the words at some positions, and see what stands at the others.

        Args:
            given: Words by position, such as {2: "soon"}. A field of a search goes by its name.

        Returns:
            A row for each common filler of a free position, and one for `(other)`: `position`, `word`, `count`,
            `corpus` (its share of the contexts) and `network` (the model's probability). Each of the two sums
            to 1 at each position.

        Raises:
            InputError: If a position or a word is unknown, or the words never stand so together.
        """
        if not (checked := self._checked(given)):
            raise PhraseError("Give the word at one position or more.")
        return self._subject.answers(checked).to_pandas()

    def to_pgmpy(self, given: Values | None = None) -> Any:
        """A pgmpy `DiscreteBayesianNetwork` of your own. Its variables are X1, X2…, and its states the words.

        Args:
            given: As for `ask`. These words and their likeliest companions are then among the states.
        """
        return self._subject.model(self._checked(given or {})).to_pgmpy(words_as_states=True)

    def _checked(self, given: Values) -> dict[int, str]:
        names = self._subject.names
        places = {name.casefold(): place for place, name in names.items()} | {str(place + 1): place for place in names}
        if not all(str(each).casefold() in places for each in given):  # R gives its names as text
            is_row = sorted(names) == list(range(len(names)))
            known = f"1 to {len(names)}" if is_row else ", ".join(names.values())
            raise PhraseError(f"This network's positions are {known}.")
        typed = {places[str(each).casefold()]: str(word).strip() for each, word in given.items()}
        return self._subject.checked({place: word for place, word in typed.items() if word})

    def _repr_svg_(self) -> str:
        from phraseweave.core.export.graph_svg import to_svg

        return to_svg(self._subject.diagram({})).decode()


class Network(_Network):
    """A variable for each position of a phrase, numbered from 1, with probabilities from the whole corpus.

    It prints as sentences, and draws itself in a notebook.
    """

    def __init__(self, analysis: Analysis, phrase: str) -> None:
        self._analysis, self._phrase, self._own = analysis, phrase, phrase_network(analysis, phrase)
        super().__init__(self._own)

    def to_dict(self, given: Values | None = None) -> dict[str, Any]:
        """What `phraseweave network --json` prints. `given` is as for `ask`."""
        checked, tokens = self._checked(given or {}), self._own.index.tokens
        drawn = self._own.drawn(checked)
        words = drawn.words if tokens.lemmas or drawn is not self._own else tokens.split(self._phrase)
        passes = {
            direction: [
                {
                    "word": words[family.position],
                    "parents": [parent + 1 for parent in family.parents],
                    "probability": family.probability,
                    "count": family.together,
                    "contexts": family.contexts,
                }
                for family in families
            ]
            for direction, families in drawn.counts.passes(drawn.threshold).items()
        }
        found = {"phrase": self._phrase, "frequency": self._own.index.count(self._own.phrase)}
        found |= {"positions": passes["forward"], "backward": passes["backward"]}
        if checked:
            found["given"] = {str(place + 1): word for place, word in checked.items()}
            found["answers"] = self._own.answers(checked).to_pylist()
        return found

    def describe(self, given: Values | None = None) -> str:
        """What `phraseweave network` prints."""
        checked, frequency = self._checked(given or {}), self._own.index.count(self._own.phrase)
        drawn = self._own.drawn(checked)
        occurs = f"It occurs {frequency:,} times." if frequency else absence(self._analysis, self._phrase)
        said = [f"{each.capitalize()}: {factorisation(drawn.parents(each))}" for each in get_args(Direction)]
        said += drawn.sentences(drawn.links, None)
        if checked:
            said.append(f"Given {' and '.join(f'“{word}” as word {place + 1}' for place, word in checked.items())}:")
            said += [
                f"  word {row['position']}  {row['word']:<18}{row['count']:>9,}  corpus {row['corpus']:6.1%}"
                f"  network {row['network']:6.1%}"
                for row in self._own.answers(checked).to_pylist()
            ]
        return "\n  ".join([self._phrase, occurs, *said])

    def __repr__(self) -> str:
        return self.describe()


class SearchNetwork(_Network):
    """A variable for each open slot of a query, numbered by its place there. Any fields are numbered after those.

    It prints as sentences, and draws itself in a notebook.
    """

    def __init__(self, network: LearnedNetwork) -> None:
        super().__init__(network)
        self._own = network

    @property
    def parents(self) -> dict[str, list[str]]:
        """What each slot or field depends on, such as {"slot 4": ["slot 2"]}."""
        names = self._own.names
        return {names[place]: [names[each] for each in parents] for place, parents in self._own.parents.items()}

    def pairs(self) -> "pd.DataFrame":
        """A row for each two values that attract each other, the surest first: `first_position`, `first`,
        `second_position`, `second`, `frequency`, `expected` and `g2`."""
        return self._own.pairs().to_pandas()

    def __repr__(self) -> str:
        diagram = self._own.diagram({})
        return "\n  ".join([diagram.title, diagram.formula, *diagram.sentences])
