"""Which documents are analysed: those that meet the conditions, and of identical ones the first."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pyarrow as pa

from core.corpus.corpus import NUMBER, Corpus
from core.errors import InputError, RuleError
from core.parallel import frozen

_RANGE = re.compile(rf"({NUMBER.pattern})?\.\.({NUMBER.pattern})?")


def select_documents(corpus: Corpus, conditions: tuple[str, ...], *, once: bool) -> Corpus:
    """A document must meet, for every field named, one of the conditions on that field. Copies are dropped
    only afterwards, so that a text which stands in two periods belongs to each."""
    chosen = np.flatnonzero(_meeting(corpus, conditions))
    if not len(chosen):
        raise InputError(f"No document has {' and '.join(conditions)}. Widen the subcorpus.")
    if not once:
        return _take(corpus, chosen)
    rows = chosen[np.sort(np.unique(corpus.originals[chosen], return_index=True)[1])]
    copies = set(corpus.files[chosen].tolist()) - set(corpus.files[rows].tolist())
    report = [entry | {"skipped": True} if row in copies else entry for row, entry in enumerate(corpus.report)]
    return replace(_take(corpus, rows), report=report)


def split_condition(condition: str, fields: Collection[str]) -> tuple[str, str]:
    """Its field, as the corpus spells it if it has it, and its value. Either may have = in it."""
    known = {name.casefold(): name for name in fields}
    for sign in reversed(list(re.finditer("=", condition))):
        if name := known.get(condition[: sign.start()].strip().casefold()):
            return name, condition[sign.end() :].strip()
    name, _, value = condition.partition("=")
    return name.strip(), value.strip()


def _meeting(corpus: Corpus, conditions: tuple[str, ...]) -> np.ndarray:
    wanted: dict[str, set[str]] = {}
    for condition in conditions:
        name, asked = split_condition(condition, corpus.fields)
        if name not in corpus.fields:
            known = ", ".join(corpus.fields) or "none"
            raise RuleError(f"The documents have no field “{name}”. They have: {known}.", "where", condition)
        met = {value for value in corpus.fields[name] if _meets(value, asked)}
        if name == "file" and not met:
            raise RuleError(
                f"“{condition}” matches no file. Name one in full, as in: {corpus.fields[name][0]}.", "where", condition
            )
        wanted.setdefault(name, set()).update(met)
    keep = np.ones(len(corpus.names), bool)
    for name, met in wanted.items():
        files = (corpus.report[row]["file"] if name == "file" else "" for row in corpus.files)
        keep &= [document.get(name, file) in met for document, file in zip(corpus.metadata, files, strict=True)]
    return keep


def _meets(value: str, condition: str) -> bool:
    if (bounds := _RANGE.fullmatch(condition)) and NUMBER.fullmatch(value):
        return float(bounds[1] or "-inf") <= float(value) <= float(bounds[2] or "inf")
    return value.casefold() == condition.casefold()


def _take(corpus: Corpus, rows: np.ndarray) -> Corpus:
    if len(rows) == len(corpus.names):
        return corpus
    offsets = np.r_[0, np.cumsum(np.diff(corpus.offsets)[rows])]
    owner = corpus.document_at(corpus.annotations["start"].to_numpy())
    kept = np.isin(owner, rows)
    annotations = corpus.annotations.filter(kept)
    shift = (offsets[:-1] - corpus.offsets[rows])[np.searchsorted(rows, owner[kept])]
    for column, name in enumerate(["start", "end"]):
        annotations = annotations.set_column(column, name, pa.array(annotations[name].to_numpy() + shift))
    return Corpus(
        text=frozen(np.concatenate([corpus.text[corpus.offsets[row] : corpus.offsets[row + 1]] for row in rows])),
        offsets=offsets,
        names=[corpus.names[row] for row in rows],
        metadata=[corpus.metadata[row] for row in rows],
        files=corpus.files[rows],
        originals=corpus.originals[rows],
        wrapped=corpus.wrapped[rows],
        annotated=corpus.annotated[rows],
        annotations=annotations,
        report=corpus.report,
    )
