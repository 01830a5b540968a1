"""Phrases to decide on, a few at a time, and what to show of each."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from phraseweave.core import stages
from phraseweave.core.counting import concordance
from phraseweave.core.queries.contexts import best_examples
from phraseweave.core.queries.terms import families_of
from phraseweave.core.workspace.listing import Listing, Sort
from phraseweave.core.workspace.review import Review
from phraseweave.core.workspace.rulings import Ruling

BATCH = 10


@dataclass(frozen=True)
class Entry:
    phrase: str
    ruling: Ruling
    frequency: int
    example: concordance.Line | None
    is_extracted: bool


def next_batch(review: Review, order: Sort, skipped: Collection[str] = ()) -> list[str]:
    rows = Listing(status="undecided", sort=order).rows(review)[: BATCH + len(skipped)]
    return [each for each in review.table(rows)["expression"].to_pylist() if each not in skipped][:BATCH]


def decided(review: Review, page: slice) -> list[str]:
    """The phrases with a verdict or a note, the latest first."""
    return review.table(list(review.rulings)[::-1][page])["expression"].to_pylist()


def entries(review: Review, phrases: Sequence[str]) -> list[Entry]:
    expressions, corpus = review.analysis.get(stages.EXPRESSIONS), review.analysis.get(stages.CORPUS)

    families = families_of(review.analysis)

    def entry(phrase: str, row: int) -> Entry:
        found = expressions.finder.occurrences(expressions.finder.encode(phrase))
        middle = found.take(slice(len(found) // 2, len(found) // 2 + 1))
        if families and (family := families.owner_of(families.encode(phrase))) >= 0:
            middle = best_examples(review.analysis, families, np.array([family])).found
        example = next(iter(concordance.lines(corpus, middle)), None)
        return Entry(phrase, review.ruling_on(phrase), len(found), example, row >= 0)

    return [entry(*each) for each in zip(phrases, expressions.rows_of(phrases).tolist(), strict=True)]
