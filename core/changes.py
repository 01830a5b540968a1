"""What a change of settings did to the list of expressions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.analysis import Analysis
from core.expressions.expressions import Expressions
from core.parallel import spread


def changes(before: Analysis, after: Analysis) -> tuple[Expressions, Expressions]:
    """The expressions gained, and those lost. Of spellings that merge into one row, all but one are lost."""
    return after.cached("filtering", "changes", lambda: _changes(before, after), before)


def _changes(before: Analysis, after: Analysis) -> tuple[Expressions, Expressions]:
    old, new = before.expressions(), after.expressions()
    same_index = before.key("counting") == after.key("counting")  # another index has other keys
    was, now = (pa.array(each.keys) if same_index else each.texts for each in (old, new))
    lost, gained = _unpaired(was, now)
    if not same_index and (before.tokens().folded or after.tokens().folded):
        rest = _unpaired(pc.utf8_lower(was.take(lost)), pc.utf8_lower(now.take(gained)))
        lost, gained = lost[rest[0]], gained[rest[1]]
    return new.take(gained), old.take(lost)


def _unpaired(one: pa.Array, other: pa.Array) -> list[np.ndarray]:
    """The rows of each that are left when equal values pair off, once for each value."""

    def left(pair: tuple[pa.Array, pa.Array]) -> np.ndarray:
        own, theirs = pair
        paired = pc.index_in(theirs, own).drop_null().to_numpy()  # the first row with each value
        return np.flatnonzero(np.bincount(paired, minlength=len(own)) == 0)

    return spread(left, [(one, other), (other, one)])
