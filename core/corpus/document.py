"""What a reader is given, and what it gives back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import chardet
import regex

from phraseweave.core.errors import InputError
from phraseweave.core.runtime.progress import interruptible

# The regional and mainframe encodings are likelier to be false alarms than to be met.
_ERAS = chardet.EncodingEra.ALL & ~(chardet.EncodingEra.LEGACY_REGIONAL | chardet.EncodingEra.MAINFRAME)
_HAS_WORD = regex.compile(r"[\p{L}\p{N}]").search


@dataclass
class Incoming:
    """One file on its way in. Readers add what the Corpus page should say about it."""

    data: bytes
    encoding: str = ""  # the user's choice, or else what `text` detected
    text_column: str = ""
    columns: list[str] = field(default_factory=list)
    note: str = ""

    @cached_property
    def text(self) -> str:
        encoding = self.encoding or chardet.detect(self.data, max_bytes=len(self.data), encoding_era=_ERAS)["encoding"]
        if not encoding:
            raise InputError("It is not a text file. If it is, choose its encoding.")
        self.encoding = encoding.lower()
        try:
            text = self.data.decode(encoding, "replace")
        except LookupError as error:
            raise InputError(f"It cannot be read as {encoding} ({error}). Choose its encoding.") from error
        if lost := text.count("\ufffd"):
            self.note = (
                f"{lost:,} of its characters are illegible as {self.encoding}. If it looks wrong, choose its encoding."
            )
        text = text.removeprefix("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


class Word(NamedTuple):
    """A token of annotated input. A contraction has several lemmas and tags: do = de + o."""

    form: str
    lemmas: Sequence[str]
    tags: Sequence[str]
    space_after: bool = True
    head: int | None = None  # the place in its sentence of the token that it hangs on
    relation: str = ""


class Annotation(NamedTuple):
    """A syntactic word, by byte offsets. The words of a contraction share their span and form."""

    start: int
    end: int
    form: str
    lemma: str
    tag: str
    opens: bool  # whether a new segment starts here
    head: int  # bytes from its start to that of the word that it hangs on; 0 if none is given
    relation: str


@dataclass
class Document:
    text: str
    metadata: dict[str, str] = field(default_factory=dict)
    name: str = ""  # within its file, where that holds several
    line_breaks: str = "lines"  # "auto" where the format does not tell
    annotations: list[Annotation] = field(default_factory=list)


def annotated_document(sentences: Iterable[Sequence[Word]], metadata: dict[str, str], name: str = "") -> Document:
    """Write annotated words out as text, a sentence a line, remembering where each one stands."""
    pieces, annotations, offset = [], [], 0
    for sentence in sentences:
        opens = True
        gaps = [*(" " * word.space_after for word in interruptible(sentence[:-1])), "\n"][: len(sentence)]
        pieces += (written := [word.form + gap for word, gap in zip(sentence, gaps, strict=True)])
        *starts, offset = accumulate((len(each.encode()) for each in written), initial=offset)
        for word, start in zip(interruptible(sentence), starts, strict=True):
            end, head = start + len(word.form.encode()), 0 if word.head is None else starts[word.head] - start
            if _HAS_WORD(word.form):
                for lemma, tag in zip(word.lemmas, word.tags, strict=True):
                    annotations.append(Annotation(start, end, word.form, lemma, tag, opens, head, word.relation))
                    opens = False
            else:
                opens = True
    return Document("".join(pieces), metadata, name, annotations=annotations)
