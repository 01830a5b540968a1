"""What a change of settings did to the list of expressions."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.analysis import Analysis
from core.expressions.expressions import Expressions
from core.parallel import spread


def changes(before: Analysis, after: Analysis) -> tuple[Expressions, Expressions]:
    """The expressions gained, and those lost."""
    return after.cached("filtering", ("changes", before.key("filtering")), lambda: _changes(before, after))


def _changes(before: Analysis, after: Analysis) -> tuple[Expressions, Expressions]:
    old, new = before.expressions(), after.expressions()
    if before.key("counting") == after.key("counting"):
        was, now = pa.array(old.keys), pa.array(new.keys)
    elif before.tokens().folded or after.tokens().folded:
        was, now = pc.utf8_lower(old.texts), pc.utf8_lower(new.texts)
    else:  # another index has other keys
        was, now = old.texts, new.texts
    gained, lost = spread(lambda pair: np.flatnonzero(~np.array(pc.is_in(*pair), bool)), [(now, was), (was, now)])
    return new.take(gained), old.take(lost)
