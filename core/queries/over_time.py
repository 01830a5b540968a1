"""Rates by a field of the documents: of one query, and of every expression."""

from contextlib import suppress

import numpy as np
import pyarrow as pa

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.periods import Periods, ordered_fields, periods_of, step_for
from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.counting.trends import Trends, measure_trends
from phraseweave.core.errors import InputError
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.runtime.stage import Stage
from phraseweave.core.settings import KINDS

MOST_PERIODS = 500  # for the list of trends, whose work grows with the square
USUAL_PERIODS = 30
SIGNIFICANT = 0.05


def words_by_period(tokens: Tokens, periods: Periods) -> np.ndarray:
    return np.bincount(periods.of_document + 1, tokens.document_sizes, len(periods.labels) + 1)[1:].astype(np.int64)


def _trends(expressions: Expressions, periods: Periods) -> Trends:
    if not len(periods.places):
        raise InputError(f"“{periods.field}” holds neither numbers nor dates, so nothing can rise or fall along it.")
    words = words_by_period(expressions.tokens, periods)
    if (count := np.count_nonzero(words)) < 3:
        raise InputError(f"A trend needs three periods or more, and “{periods.field}” gives {count}.")
    if count > MOST_PERIODS:
        step = step_for(periods, MOST_PERIODS)
        raise InputError(
            f"“{periods.field}” gives {count:,} periods, and the most is {MOST_PERIODS}. Use a step of {step}."
        )
    period_of = np.r_[np.cumsum(words > 0) - 1, -1][periods.of_document]
    return measure_trends(expressions.occurrence_sets(), period_of, periods.places[words > 0], words[words > 0])


ORDERED_FIELDS = Stage(ordered_fields, corpus=stages.CORPUS)
PERIODS = Stage(periods_of, corpus=stages.CORPUS)
TRENDS = Stage(_trends, expressions=stages.FILTERED, periods=PERIODS)


def usual_periods(analysis: Analysis) -> Periods | None:
    """Of the field that is likeliest to be time, if any has an order."""
    for field in analysis.get(ORDERED_FIELDS):
        with suppress(InputError):
            step = step_for(analysis.get(PERIODS, field=field, step=1), USUAL_PERIODS)
            return analysis.get(PERIODS, field=field, step=step)
    return None


def rates(found: Occurrences, periods: Periods) -> pa.Table:
    """A row a period that has any words."""
    words = words_by_period(found.tokens, periods)
    counts = np.bincount(periods.of_document[found.documents()] + 1, minlength=len(words) + 1)[1:]
    columns = {"value": pa.array(periods.labels, pa.string()), "frequency": counts, "words": words}
    return pa.table(columns | {"per_million": counts * 1e6 / np.maximum(words, 1)}).filter(words > 0)


def in_period(found: Occurrences, periods: Periods, label: str) -> Occurrences:
    return found.take(periods.of_document[found.documents()] == periods.labels.index(label))


def trend_table(analysis: Analysis, field: str, step: int, direction: int = 0) -> pa.Table:
    """Every expression, the surest trend first. With a `direction` of 1 or -1, only the significant ones that rise or
    fall, with grammar and fragments last."""
    expressions, trends = analysis.get(stages.EXPRESSIONS), analysis.get(TRENDS, field=field, step=step)
    rows = np.argsort(trends.p, kind="stable")
    if direction:
        rows = rows[(trends.q[rows] < SIGNIFICANT) & (trends.tau[rows] * direction > 0)]
        rows = rows[np.argsort(np.isin(KINDS, ("grammar", "fragment"))[expressions.kind[rows]], kind="stable")]
    columns = {"expression": expressions.texts.take(rows), "kind": pa.array(KINDS).take(expressions.kind[rows])}
    figures = {name: getattr(trends, name)[rows] for name in ("slope", "p", "q", "tau")}
    return pa.table(columns | {"frequency": expressions.frequency[rows]} | figures)
