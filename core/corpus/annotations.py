"""Text that comes divided into tokens, with lemmas, tags or dependencies.

It is written out as running text, a sentence a line, beside a table that says where each word stands.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.document import Document
from phraseweave.core.corpus.spelling import HAS_WORD
from phraseweave.core.runtime.progress import interruptible

# A row is a syntactic word. The words of a contraction, such as do = de + o, share their span and form.
SCHEMA = pa.schema(
    {
        "start": pa.int64(),  # in bytes
        "end": pa.int64(),
        "form": pa.string(),
        "lemma": pa.string(),
        "tag": pa.string(),
        "opens": pa.bool_(),  # whether a new segment starts here
        "head": pa.int32(),  # bytes from its start to that of the word that it hangs on; 0 if none is given
        "relation": pa.string(),
    }
)
Heading = tuple[str, dict[str, str]]  # a document's name and fields
_UNKNOWN_LEMMAS = pa.array(["<unknown>", "<UNKNOWN>", "UNKNOWN", "<none>", "<unk>", "@card@", "@ord@", "-", "--", "?"])


@dataclass(frozen=True, kw_only=True)
class Annotated:
    """Strings are Arrow arrays, with "" where nothing is given."""

    # By token, as it is written:
    forms: pa.Array
    sentences: np.ndarray  # rising numbers
    documents: np.ndarray  # rising numbers, which are places among the headings
    is_glued: np.ndarray | None = None  # to the next
    # By word. Without `tokens`, each token is one.
    lemmas: pa.Array | None = None
    tags: pa.Array | None = None
    tokens: np.ndarray | None = None
    heads: np.ndarray | None = None  # a token, or -1
    relations: pa.Array | None = None

    def written_out(self, headings: Sequence[Heading]) -> list[Document]:
        if not len(self.forms):
            return []
        forms = self.forms.cast(pa.large_string())
        ends_line = (np.diff(self.sentences, append=-1) != 0) | (np.diff(self.documents, append=-1) != 0)
        gaps = np.where(ends_line, 2, 0 if self.is_glued is None else self.is_glued).astype(np.int8)
        marks = pa.array([" ", "", "\n"], pa.large_string())
        pieces = pc.binary_join_element_wise(forms, marks.take(gaps), marks[1])
        starts, text = np.frombuffer(pieces.buffers()[1], np.int64, len(forms) + 1), memoryview(pieces.buffers()[2])
        firsts = np.flatnonzero(np.diff(self.documents, prepend=-1))
        bounds = np.r_[firsts, len(forms)]
        table, tokens = self._table(forms, starts[:-1] - np.repeat(starts[firsts], np.diff(bounds)), ends_line)
        spans, rows = pairwise(starts[bounds]), pairwise(np.searchsorted(np.asarray(tokens), bounds.ravel()))
        named = interruptible(headings[each] for each in self.documents[firsts].tolist())
        return [
            Document(str(text[slice(*span)], "utf-8"), fields, name, annotations=table[slice(*own)])
            for (name, fields), span, own in zip(named, spans, rows, strict=True)
        ]

    def _table(self, forms: pa.Array, starts: np.ndarray, ends_line: np.ndarray) -> tuple[pa.Table, np.ndarray]:
        """Without punctuation, and with each row's token."""
        is_word = by_value(self.forms, lambda form: bool(HAS_WORD(form)), bool)
        owners = np.arange(len(forms)) if self.tokens is None else self.tokens
        rows = np.flatnonzero(is_word[owners])
        tokens = owners[rows]

        def given(values: pa.Array | None) -> pa.Array:
            return pa.repeat("", len(rows)) if values is None else values.take(rows).cast(pa.string())

        own, lemmas = forms.take(tokens).cast(pa.string()), given(self.lemmas)
        heads = tokens if self.heads is None else np.where(self.heads[rows] < 0, tokens, self.heads[rows])
        columns = [
            starts[tokens],
            starts[tokens] + pc.binary_length(own).to_numpy(),
            own,
            pc.if_else(pc.is_in(lemmas, _UNKNOWN_LEMMAS), own, lemmas),
            given(self.tags),
            np.r_[True, ends_line | ~is_word][tokens] & (np.diff(tokens, prepend=-1) != 0),
            (starts[heads] - starts[tokens]).astype(np.int32),
            given(self.relations),
        ]
        return pa.table(columns, SCHEMA), tokens


def by_value(strings: pa.Array, function: Callable[[str], object], kind: type) -> np.ndarray:
    """The function of each string, worked out once for each distinct one."""
    encoded = strings.dictionary_encode()
    return np.array(list(map(function, encoded.dictionary.to_pylist())), kind)[encoded.indices.to_numpy()]


def rewritten(strings: pa.Array, function: Callable[[str], str]) -> pa.Array:
    """The same, where the results are strings."""
    encoded = strings.dictionary_encode()
    values = pa.array(list(map(function, interruptible(encoded.dictionary.to_pylist()))), pa.string())
    return pa.DictionaryArray.from_arrays(encoded.indices, values)


def moved(annotations: pa.Table, shift: np.ndarray) -> pa.Table:
    """By so many bytes, for each row."""
    for column, name in enumerate(["start", "end"]):
        annotations = annotations.set_column(column, name, pa.array(annotations[name].to_numpy() + shift))
    return annotations
