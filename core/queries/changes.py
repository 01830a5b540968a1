"""What a change of settings did to the list of expressions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.runtime.arrays import exact_keys
from phraseweave.core.runtime.stage import Other, Stage
from phraseweave.core.runtime.threads import parallel_map


def changes(before: Analysis, after: Analysis) -> tuple[Expressions, Expressions]:
    """The expressions gained, and those lost. Of spellings that merge into one row, all but one are lost."""
    gained, lost = changed_rows(before, after)
    return after.get(stages.EXPRESSIONS).take(gained), before.get(stages.EXPRESSIONS).take(lost)


def changed_rows(before: Analysis, after: Analysis) -> tuple[np.ndarray, np.ndarray]:
    """Only these are cached: the expressions themselves would keep an earlier index in memory."""
    return after.beside(before).get(_CHANGES)


def _changes(old: Expressions, new: Expressions) -> tuple[np.ndarray, np.ndarray]:
    same_words = old.tokens is new.tokens  # quicker than their texts
    was, now = (pa.array(exact_keys(each.words())) if same_words else each.texts for each in (old, new))
    lost, gained = _unpaired(was, now)
    if not same_words and (old.tokens.folded or new.tokens.folded):
        rest = _unpaired(pc.utf8_lower(was.take(lost)), pc.utf8_lower(now.take(gained)))
        lost, gained = lost[rest[0]], gained[rest[1]]
    return gained, lost


def _unpaired(one: pa.Array, other: pa.Array) -> list[np.ndarray]:
    """The rows of each that are left when equal values pair off, once for each value."""

    def left(pair: tuple[pa.Array, pa.Array]) -> np.ndarray:
        own, theirs = pair
        paired = pc.index_in(theirs, own).drop_null().to_numpy()  # the first row with each value
        return np.flatnonzero(np.bincount(paired, minlength=len(own)) == 0)

    return parallel_map(left, [(one, other), (other, one)])


_CHANGES = Stage(_changes, old=Other(stages.EXPRESSIONS), new=stages.EXPRESSIONS)
