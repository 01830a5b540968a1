"""What there is to say of terms beyond their counts: their forms, and how far their list is worth reading."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.expressions.families import Families
from phraseweave.core.expressions.forms import forms_of, variants
from phraseweave.core.queries.contexts import best_examples
from phraseweave.core.ranking import ranker_of

WORTH_READING = 1 / 3  # the least chance of being a term


@dataclass(frozen=True)
class Form:
    spellings: list[str]  # which differ only where case is ignored; the commonest first
    frequency: int


def families_of(analysis: Analysis) -> Families | None:
    """None unless the rows are families."""
    return finder if isinstance(finder := analysis.get(stages.FINDER), Families) else None


def term_columns(analysis: Analysis, families: Families, texts: pa.Array, words: np.ndarray) -> dict[str, pa.Array]:
    """For rows that are shown as these texts and have these ids. A phrase that is in no family has empty cells."""
    owners = families.owners_of(words)
    known = np.flatnonzero(owners >= 0)
    examples = best_examples(analysis, families, owners[known])
    columns = {
        "variants": variants(families, owners[known], texts.take(known)),
        "acronym": families.tokens.spelling_array.take(families.acronym[owners[known]]),
        "example": examples.sentences,
        "example_document": pa.array(analysis.get(stages.CORPUS).names).take(examples.found.documents()),
    }
    places = pa.array(np.cumsum(owners >= 0) - 1, mask=owners < 0)
    return (
        columns
        if len(known) == len(owners)
        else {name: pc.fill_null(each.take(places), "") for name, each in columns.items()}
    )


def forms(families: Families, ids: list[int]) -> list[Form]:
    """Of this phrase's family, the commonest first."""
    if (family := families.owner_of(ids)) < 0:
        return []
    found, tokens = forms_of(families, np.array([family])), families.tokens
    spelled = families.spelled(found.hit)
    alike: dict[bytes, Form] = {}
    for words, text, count in zip(
        tokens.ids_of(spelled), tokens.texts(spelled).to_pylist(), found.count.tolist(), strict=True
    ):
        known = alike.get(words.tobytes(), Form([], 0))
        alike[words.tobytes()] = Form([*known.spellings, text], known.frequency + count)
    return sorted(alike.values(), key=lambda form: -form.frequency)


def reading_depth(analysis: Analysis) -> str:
    """Empty for a ranking that estimates no chances."""
    chance, expressions = ranker_of(analysis.settings).chance, analysis.get(stages.EXPRESSIONS)
    if not chance or not len(expressions):
        return ""
    chances = chance(expressions.score)
    if not (depth := int((chances >= WORTH_READING).sum())):
        return "No candidate has as much as one chance in three of being a term."
    return f"Worth reading: the first {depth:,}, of which about {chances[:depth].mean():.0%} should be terms."
