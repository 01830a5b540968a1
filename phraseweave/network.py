"""A phrase's Bayesian network, in the Python interface."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, get_args

from phraseweave.core.analysis import Analysis
from phraseweave.core.errors import InputError
from phraseweave.core.networks.questions import encode_evidence
from phraseweave.core.networks.structure import Direction, learn_families
from phraseweave.core.networks.summaries import factorisation
from phraseweave.core.queries.network_view import phrase_view
from phraseweave.core.queries.why import absence

if TYPE_CHECKING:
    import pandas as pd


class Network:
    """A variable for each position of a phrase, numbered from 1, with probabilities from the whole corpus.

    It prints as sentences, and draws itself in a notebook.
    """

    def __init__(self, analysis: Analysis, phrase: str) -> None:
        self._analysis, self._phrase, self._view = analysis, phrase, phrase_view(analysis, phrase)

    def ask(self, given: Mapping[int, str]) -> "pd.DataFrame":
        """Fix the words at some positions, and see what stands at the others.

        Args:
            given: Words by position, such as {2: "soon"}.

        Returns:
            A row for each common filler of a free position, and one for `(other)`: `position`, `word`, `count`,
            `corpus` (its share of the contexts) and `network` (the model's probability). Each of the two sums
            to 1 at each position.

        Raises:
            InputError: If a position or a word is unknown, or the words never stand so together.
        """
        places = {str(position + 1): position for position in range(len(self._view.phrase))}
        if not all(str(position) in places for position in given):  # R gives its names as text
            raise InputError(f"The positions of “{self._phrase}” are 1 to {len(places)}.")
        evidence = encode_evidence(self._view.index, {places[str(each)]: str(word) for each, word in given.items()})
        if not evidence:
            raise InputError("Give the word at one position or more.")
        return self._view.distributions(evidence).to_pandas()

    def to_pgmpy(self) -> Any:
        """A pgmpy `DiscreteBayesianNetwork` of your own. Its variables are X1, X2…, and its states the words."""
        return self._view.model().to_pgmpy(words_as_states=True)

    def to_dict(self) -> dict[str, Any]:
        """What `phraseweave network --json` prints."""
        view, tokens = self._view, self._view.index.tokens
        words = [tokens.shown[word] for word in view.phrase] if tokens.lemmas else tokens.split(self._phrase)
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
            for direction, families in learn_families(view.index, view.phrase, view.threshold).items()
        }
        frequency = view.index.count(view.phrase)
        return {
            "phrase": self._phrase,
            "frequency": frequency,
            "positions": passes["forward"],
            "backward": passes["backward"],
        }

    def __repr__(self) -> str:
        view, frequency = self._view, self._view.index.count(self._view.phrase)
        occurs = f"It occurs {frequency:,} times." if frequency else absence(self._analysis, self._phrase)
        formulas = [f"{each.capitalize()}: {factorisation(view.parents(each))}" for each in get_args(Direction)]
        return "\n  ".join([self._phrase, occurs, *formulas, *view.sentences()])

    def _repr_svg_(self) -> str:
        from phraseweave.core.display.network_pictures import for_print
        from phraseweave.core.export.graph_svg import to_svg

        return to_svg(for_print(self._view)).decode()
