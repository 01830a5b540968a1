"""Which documents are analysed: those that meet the conditions, and of identical ones the first."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from phraseweave.core.corpus.annotations import moved
from phraseweave.core.corpus.corpus import NUMBER, Corpus, is_numeric
from phraseweave.core.corpus.languages import language_code
from phraseweave.core.corpus.paragraphs import without_repeats
from phraseweave.core.corpus.periods import as_dates, place_label
from phraseweave.core.errors import InputError, RuleError
from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.settings import Duplicates, Entries

_RANGE = re.compile(rf"({NUMBER.pattern})?\.\.({NUMBER.pattern})?")
_DATE_RANGE = re.compile(r"(\d{4}(?:-\d\d){0,2})?\.\.(\d{4}(?:-\d\d){0,2})?")


@dataclass(frozen=True)
class Condition:
    """FIELD=VALUE, or FIELD=LOW..HIGH for numbers and dates."""

    field: str
    value: str

    @classmethod
    def parse(cls, text: str, fields: Collection[str]) -> "Condition":
        """The field is spelled as among `fields`, if it is one of them. Either side may have = in it."""
        known = {name.casefold(): name for name in fields}
        for sign in reversed(list(re.finditer("=", text))):
            if name := known.get(text[: sign.start()].strip().casefold()):
                return cls(name, text[sign.end() :].strip())
        name, _, value = text.partition("=")
        return cls(name.strip(), value.strip())

    @classmethod
    def between(cls, field: str, low: float, high: float, unit: str = "") -> "Condition":
        return cls(field, f"{place_label(low, unit)}..{place_label(high, unit)}")

    def __str__(self) -> str:
        return f"{self.field}={self.value}"

    @cached_property
    def bounds(self) -> tuple[float, float] | None:
        """Of a range. An open end is infinite."""
        ends = _RANGE.fullmatch(self.value)
        return (float(ends[1] or "-inf"), float(ends[2] or "inf")) if ends else None

    def admits(self, value: str) -> bool:
        if self.bounds and NUMBER.fullmatch(value):
            return self.bounds[0] <= float(value) <= self.bounds[1]
        return value.casefold() == self.value.casefold()

    def admitted(self, values: list[str]) -> set[str]:
        """Of a field's values. Dates lie in a range of years, months or days, as in 1990..2020-06-15."""
        met = set(filter(self.admits, values))
        if (ends := _DATE_RANGE.fullmatch(self.value)) and not is_numeric(values):
            low, high = ends[1] or "", ends[2] or "9999"
            dates = as_dates(self.field, values, max(len(low), len(high)))
            met |= {value for value, date in dates.items() if low <= date and date[: len(high)] <= high}
        return met


def select_documents(corpus: Corpus, *, where: Entries, duplicates: Duplicates) -> Corpus:
    """A document must meet, for every field named, one of the conditions on that field. Copies are dropped
    only afterwards, so that a text which stands in two periods belongs to each."""
    if not corpus.names:
        reasons = [f"{entry['file']}: {entry['note']}" for entry in corpus.report[:10]]
        raise InputError("\n".join(["There is no text to read.", *reasons]))
    chosen = np.flatnonzero(_meeting(corpus, where))
    if not len(chosen):
        raise InputError(f"No document has {' and '.join(where)}. Widen the subcorpus.")
    if duplicates == "keep":
        return _take(corpus, chosen)
    rows = chosen[np.sort(np.unique(corpus.originals[chosen], return_index=True)[1])]
    copies = set(corpus.files[chosen].tolist()) - set(corpus.files[rows].tolist())
    report = [entry | {"skipped": True} if row in copies else entry for row, entry in enumerate(corpus.report)]
    once = replace(_take(corpus, rows), report=report)
    if duplicates == "once":
        return once
    once = without_repeats(once)
    is_left = np.logical_or.reduceat(once.text > ord(" "), once.offsets[:-1])
    return _take(once, np.flatnonzero(is_left))


def language_of(corpus: Callable[[], Corpus], *, language: str) -> str:
    """Its code."""
    return corpus().language if language == "auto" else language_code(language)


def _meeting(corpus: Corpus, conditions: tuple[str, ...]) -> np.ndarray:
    wanted: dict[str, set[str]] = {}
    for condition in conditions:
        parsed = Condition.parse(condition, corpus.fields)
        name = parsed.field
        if name not in corpus.fields:
            known = ", ".join(corpus.fields) or "none"
            raise RuleError(f"The documents have no field “{name}”. They have: {known}.", "where", condition)
        met = parsed.admitted(corpus.fields[name])
        if name == "file" and not met:
            raise RuleError(
                f"“{condition}” matches no file. Name one in full, as in: {corpus.fields[name][0]}.", "where", condition
            )
        wanted.setdefault(name, set()).update(met)
    keep = np.ones(len(corpus.names), bool)
    for name, met in wanted.items():
        keep &= [value in met for value in corpus.values_of(name)]
    return keep


def _take(corpus: Corpus, rows: np.ndarray) -> Corpus:
    if len(rows) == len(corpus.names):
        return corpus
    offsets = np.r_[0, np.cumsum(np.diff(corpus.offsets)[rows])]
    owner = corpus.document_at(corpus.annotations["start"].to_numpy())
    kept = np.isin(owner, rows)
    shift = (offsets[:-1] - corpus.offsets[rows])[np.searchsorted(rows, owner[kept])]
    return Corpus(
        text=frozen(np.concatenate([corpus.text[corpus.offsets[row] : corpus.offsets[row + 1]] for row in rows])),
        offsets=offsets,
        names=[corpus.names[row] for row in rows],
        metadata=[corpus.metadata[row] for row in rows],
        files=corpus.files[rows],
        originals=corpus.originals[rows],
        wrapped=corpus.wrapped[rows],
        annotated=corpus.annotated[rows],
        annotations=moved(corpus.annotations.filter(kept), shift),
        report=corpus.report,
    )
