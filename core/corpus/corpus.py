"""A corpus in memory: its text as one run of UTF-8 bytes, and what is known of each document."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.annotations import SCHEMA, moved
from phraseweave.core.corpus.document import Document
from phraseweave.core.corpus.languages import detect_language
from phraseweave.core.errors import LimitError
from phraseweave.core.runtime.arrays import frozen

NUMBER = re.compile(r"-?\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Corpus:
    text: np.ndarray  # a blank line follows each document
    offsets: np.ndarray  # where each document starts, and then the end
    names: list[str]
    metadata: list[dict[str, str]]
    files: np.ndarray  # each document's row in the report
    originals: np.ndarray  # by document: a number that its copies in identical files share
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

    def values_of(self, field: str) -> list[str]:
        """By document. Empty where it has none."""
        files = (self.report[row]["file"] if field == "file" else "" for row in self.files)
        return [document.get(field, file) for document, file in zip(self.metadata, files, strict=True)]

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
    return all(map(NUMBER.fullmatch, values))


class CorpusBuilder:
    def __init__(self) -> None:
        self.text = bytearray()
        self.offsets = [0]
        self.documents: list[tuple[str, dict[str, str], int, int, bool, bool]] = []
        self.annotations: list[pa.Table] = []
        self.shifts: list[int] = []  # where each of those documents starts

    @property
    def size(self) -> int:
        return len(self.text)

    def add(self, document: Document, file: int, original: int) -> None:
        if is_annotated := bool(document.annotations):
            self.annotations.append(document.annotations)
            self.shifts.append(self.size)
        self.text += document.text.encode(errors="replace")
        self.text += b"\n\n"
        if self.size >= 2**32:
            raise LimitError(f"With {document.name} the text passes 4 GB, the most that can be indexed.")
        self.offsets.append(self.size)
        wrapped = document.line_breaks == "wrapped"
        self.documents.append((document.name, document.metadata, file, original, wrapped, is_annotated))

    def build(self, report: list[dict[str, Any]]) -> Corpus:
        names, metadata, files, originals, wrapped, annotated = list(zip(*self.documents, strict=True)) or [()] * 6
        annotations = pa.concat_tables([SCHEMA.empty_table(), *self.annotations]).combine_chunks()
        return Corpus(
            text=frozen(np.frombuffer(self.text, np.uint8)),
            offsets=np.array(self.offsets),
            names=list(names),
            metadata=list(metadata),
            files=np.array(files, int),
            originals=np.array(originals, int),
            wrapped=np.array(wrapped, bool),
            annotated=np.array(annotated, bool),
            annotations=moved(annotations, np.repeat(np.array(self.shifts, int), list(map(len, self.annotations)))),
            report=report,
        )
