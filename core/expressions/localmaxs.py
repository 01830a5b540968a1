"""LocalMaxs: keep the n-grams whose glue is a local maximum.

The strict rule is that of Silva and Lopes (1999), as restated by Dias (2003). The relaxed rule is
that of Silva and Lopes (2010).
"""

from typing import Any

import numpy as np

from phraseweave.core.expressions.glue import MEASURES
from phraseweave.core.settings import MeasureName, Rule

_TOLERANCE = 1e-12  # relative: closer values are a tie


def beats(a: Any, b: Any) -> Any:
    return a - b > _TOLERANCE * np.abs(a)


def is_local_maximum(glue: Any, down: Any, up: Any, *, rule: Rule, measure: MeasureName) -> Any:
    """`down` is -inf for a bigram, and `up` is -inf where no longer n-gram is attested."""
    if rule == "relaxed" and MEASURES[measure].never_negative:
        up = np.maximum(up, 0)
    strict = beats(glue, up) & ~beats(down, glue)
    if rule == "strict":
        return strict
    average = (down + up) / 2
    return np.where(np.isfinite(average), beats(glue, average), strict)
