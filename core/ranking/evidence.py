"""What the signals of every ranker are worked out from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.counting.habits import Habits, observe
from phraseweave.core.counting.index import Index
from phraseweave.core.expressions.glue import Candidates
from phraseweave.core.expressions.localmaxs import is_local_maximum
from phraseweave.core.runtime.threads import parallel_map, slices
from phraseweave.core.settings import MeasureName, Rule


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Arrays have a row for each candidate, in alphabetical order."""

    index: Index
    lexicon: Lexicon
    measure: MeasureName
    candidates: Candidates
    local_maximum: np.ndarray
    habits: Habits

    @property
    def tokens(self) -> Tokens:
        return self.index.tokens

    @cached_property
    def spelled(self) -> np.ndarray:
        return self.tokens.spelled_at(self.habits.example, self.candidates.length)

    @cached_property
    def words(self) -> np.ndarray:
        """Ids, filled up with boundaries."""
        return self.tokens.ids_of(self.spelled)

    @cached_property
    def length(self) -> np.ndarray:
        return self.candidates.length.astype(np.int32)

    @property
    def frequency(self) -> np.ndarray:
        return self.candidates.frequency

    @property
    def same_neighbour(self) -> np.ndarray:
        """Its occurrences beside its commonest neighbour, on the side where those are more."""
        return np.maximum(self.habits.same_before, self.habits.same_after)

    def last(self, columns: np.ndarray) -> np.ndarray:
        """Of something with a column a word, each candidate's last."""
        return columns[np.arange(len(columns)), self.length - 1]


def gather_evidence(
    index: Index, lexicon: Lexicon, candidates: Candidates, local_maximum: np.ndarray, measure: MeasureName
) -> Evidence:
    habits = observe(candidates.occurrences(index), lexicon.is_break)
    return Evidence(
        index=index, lexicon=lexicon, measure=measure, candidates=candidates, local_maximum=local_maximum, habits=habits
    )


def local_maxima(candidates: Candidates, rules: Sequence[Rule], measure: MeasureName) -> np.ndarray:
    """Whether each wins under any of the rules."""

    def wins(part: slice) -> np.ndarray:
        glues = candidates.glue[part], candidates.down[part], candidates.up[part]
        return np.any([is_local_maximum(*glues, rule=rule, measure=measure) for rule in rules], axis=0)

    return np.concatenate(parallel_map(wins, slices(len(candidates), 32)))
