"""A corpus in memory: its text as one run of UTF-8 bytes, and what is known of each document."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from core.corpus.document import Annotation, Document
from core.corpus.languages import detect_language
from core.errors import InputError, LimitError
from core.parallel import frozen

_RANGE = re.compile(r"(-?\d+(?:\.\d+)?)?\.\.(-?\d+(?:\.\d+)?)?")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_ANNOTATIONS = pa.schema(
    zip(
        Annotation._fields,
        [pa.int64(), pa.int64(), pa.string(), pa.string(), pa.string(), pa.bool_()],
        strict=True,
    )
)


def annotation_table(rows: list[Annotation]) -> pa.Table:
    columns = list(zip(*rows, strict=True)) or [()] * len(_ANNOTATIONS)
    return pa.table(
        [pa.array(column, each.type) for column, each in zip(columns, _ANNOTATIONS, strict=True)],
        _ANNOTATIONS,
    )


@dataclass(frozen=True)
class Corpus:
    text: np.ndarray  # a blank line follows each document
    offsets: np.ndarray  # where each document starts, and then the end
    names: list[str]
    metadata: list[dict[str, str]]
    files: np.ndarray  # each document's row in the report
    wrapped: np.ndarray  # by document: whether a single line break is only a space
    annotated: np.ndarray  # by document: whether its words stand in `annotations`
    annotations: pa.Table
    report: list[dict[str, Any]]  # a row a file

    def excerpt(self, start: int, end: int) -> str:
        """The text between two byte offsets, less any letter that they cut through."""
        return self.text[start:end].tobytes().decode(errors="ignore")

    def document_at(self, offsets: Any) -> Any:
        return np.searchsorted(self.offsets, offsets, side="right") - 1

    def words_by_file(self, document_sizes: np.ndarray) -> np.ndarray:
        return np.bincount(self.files, document_sizes, len(self.report)).astype(int)

    @cached_property
    def language(self) -> str:
        """As detected, from thirty places in the text."""
        places = range(0, len(self.text), max(200, len(self.text) // 30))
        return detect_language("".join(self.excerpt(place, place + 200) for place in places))

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(self.text.data).hexdigest()

    @cached_property
    def fields(self) -> dict[str, list[str]]:
        """Each metadata field with its values, in order."""
        values: dict[str, set[str]] = {}
        for document in self.metadata:
            for name, value in document.items():
                if value:
                    values.setdefault(name, set()).add(value)
        if len(set(self.files.tolist())) > 1 and "file" not in values:
            values["file"] = {self.report[row]["file"] for row in self.files}
        return {name: sorted(found, key=float if is_numeric(found) else str) for name, found in values.items()}


def is_numeric(values: Any) -> bool:
    return all(map(_NUMBER.fullmatch, values))


class CorpusBuilder:
    def __init__(self) -> None:
        self.text = bytearray()
        self.offsets = [0]
        self.documents: list[tuple[str, dict[str, str], int, bool, bool]] = []
        self.annotations: list[Annotation] = []

    @property
    def size(self) -> int:
        return len(self.text)

    def add(self, document: Document, file: int) -> None:
        shift = self.size
        self.annotations += [
            Annotation(shift + each.start, shift + each.end, *each[2:]) for each in document.annotations
        ]
        self.text += document.text.encode(errors="replace")
        self.text += b"\n\n"
        if self.size >= 2**32:
            raise LimitError(f"With {document.name} the text passes 4 GB, the most that can be indexed.")
        self.offsets.append(self.size)
        wrapped = document.line_breaks == "wrapped"
        self.documents.append((document.name, document.metadata, file, wrapped, bool(document.annotations)))

    def build(self, report: list[dict[str, Any]]) -> Corpus:
        names, metadata, files, wrapped, annotated = list(zip(*self.documents, strict=True)) or [()] * 5
        return Corpus(
            text=frozen(np.frombuffer(self.text, np.uint8)),
            offsets=np.array(self.offsets),
            names=list(names),
            metadata=list(metadata),
            files=np.array(files, int),
            wrapped=np.array(wrapped, bool),
            annotated=np.array(annotated, bool),
            annotations=annotation_table(self.annotations),
            report=report,
        )


def select_documents(corpus: Corpus, conditions: tuple[str, ...]) -> Corpus:
    """The documents that meet, for every field named, one of the conditions on that field."""
    wanted: dict[str, list[str]] = {}
    fields = {name.casefold(): name for name in corpus.fields}
    for condition in conditions:
        name, _, value = (part.strip() for part in condition.partition("="))
        if name.casefold() not in fields:
            raise InputError(f"The documents have no field “{name}”. They have: {', '.join(corpus.fields) or 'none'}.")
        wanted.setdefault(fields[name.casefold()], []).append(value)
    keep = np.ones(len(corpus.names), bool)
    for name, values in wanted.items():
        met = {value for value in corpus.fields[name] if any(_meets(value, each) for each in values)}
        files = (corpus.report[row]["file"] if name == "file" else "" for row in corpus.files)
        keep &= [document.get(name, file) in met for document, file in zip(corpus.metadata, files, strict=True)]
    rows = np.flatnonzero(keep)
    if not len(rows):
        raise InputError(f"No document has {' and '.join(conditions)}. Widen the subcorpus.")

    offsets = np.r_[0, np.cumsum(np.diff(corpus.offsets)[rows])]
    owner = corpus.document_at(corpus.annotations["start"].to_numpy())
    annotations = corpus.annotations.filter(keep[owner])
    shift = (offsets[:-1] - corpus.offsets[rows])[np.searchsorted(rows, owner[keep[owner]])]
    for column, name in enumerate(["start", "end"]):
        annotations = annotations.set_column(column, name, pa.array(annotations[name].to_numpy() + shift))
    return Corpus(
        text=frozen(np.concatenate([corpus.text[corpus.offsets[row] : corpus.offsets[row + 1]] for row in rows])),
        offsets=offsets,
        names=[corpus.names[row] for row in rows],
        metadata=[corpus.metadata[row] for row in rows],
        files=corpus.files[rows],
        wrapped=corpus.wrapped[rows],
        annotated=corpus.annotated[rows],
        annotations=annotations,
        report=corpus.report,
    )


def _meets(value: str, condition: str) -> bool:
    if (bounds := _RANGE.fullmatch(condition)) and _NUMBER.fullmatch(value):
        return float(bounds[1] or "-inf") <= float(value) <= float(bounds[2] or "inf")
    return value.casefold() == condition.casefold()
