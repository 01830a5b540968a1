"""The kinds that users give to expressions in place of ours."""

from dataclasses import replace

import numpy as np

from phraseweave.core.expressions.table import Expressions
from phraseweave.core.settings import KINDS, Entries, Kind, split_correction


def correct_kinds(expressions: Expressions, *, corrected_kinds: Entries) -> Expressions:
    """No row moves. Of two corrections to one expression, the later stands."""
    phrases = dict(map(split_correction, corrected_kinds))
    kinds = expressions.kind.copy()
    for row, kind in zip(expressions.rows_of(phrases), phrases.values(), strict=True):
        if row >= 0:
            kinds[row] = KINDS.index(kind)
    return expressions if np.array_equal(kinds, expressions.kind) else replace(expressions, kind=kinds)


def corrections_by_ids(expressions: Expressions, corrected_kinds: Entries) -> dict[tuple[int, ...], Kind]:
    return {tuple(expressions.finder.encode(phrase)): kind for phrase, kind in map(split_correction, corrected_kinds)}
