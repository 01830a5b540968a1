"""What a reader is given, and what it gives back."""

from dataclasses import dataclass, field
from functools import cached_property

import chardet
import pyarrow as pa
import regex

from phraseweave.core.errors import InputError

# The regional and mainframe encodings are likelier to be false alarms than to be met.
_ERAS = chardet.EncodingEra.ALL & ~(chardet.EncodingEra.LEGACY_REGIONAL | chardet.EncodingEra.MAINFRAME)
_SURE = 0.25  # clean files in Latin-1 seldom score less
_BEYOND_ASCII = regex.compile(r"\p{L}{0,12}[^\x00-\x7f]\S{0,12}")


@dataclass
class Incoming:
    """One file on its way in, with the user's choices. Readers add what the Corpus page should say about it."""

    data: bytes
    encoding: str = ""  # the user's choice, or else what `text` detected
    read_as: str = ""  # the suffix of a format
    text_column: str = ""
    header: str = ""  # yes or no, for a table
    line_breaks: str = ""
    language: str = ""  # which one to read, of a file that holds several
    columns: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_doubtful: bool = False

    def doubt(self, note: str) -> None:
        """For what may make the results wrong, so that it is shown wherever the corpus is used."""
        self.notes.insert(0, note)
        self.is_doubtful = True

    @cached_property
    def text(self) -> str:
        encoding, confidence = (self.encoding, 1.0) if self.encoding else _detected(self.data)
        self.encoding = encoding.lower()
        try:
            text = self.data.decode(encoding, "replace")
        except LookupError as error:
            raise InputError(f"It cannot be read as {encoding} ({error}). Choose its encoding.") from error
        if lost := text.count("\ufffd"):
            self.notes.append(
                f"{lost:,} of its characters are illegible as {self.encoding}. If it looks wrong, choose its encoding."
            )
        is_guess = confidence < 1 and not self.encoding.startswith("utf")
        if is_guess and (confidence < _SURE or _is_mostly_utf8(self.data)) and (example := _BEYOND_ASCII.search(text)):
            self.doubt(
                f"Its encoding is doubtful. It is read as {self.encoding}: if “{example[0]}” looks wrong, "
                "choose its encoding (--encoding), and try utf-8 first."
            )
        text = text.removeprefix("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @property
    def utf8(self) -> bytes:
        """The text as bytes, which most large files are already."""
        is_unchanged = "\ufffd" not in self.text and self.encoding in ("utf-8", "ascii") and b"\r" not in self.data
        return self.data.removeprefix(b"\xef\xbb\xbf") if is_unchanged else self.text.encode(errors="replace")


def _detected(data: bytes) -> tuple[str, float]:
    """As in browsers, Latin-1 means its superset, which has the apostrophes."""
    found = chardet.detect(data, max_bytes=len(data), encoding_era=_ERAS, prefer_superset=not data.isascii())
    if not found["encoding"]:
        raise InputError("It is not a text file. If it is, choose its encoding.")
    return found["encoding"], found["confidence"]


def _is_mostly_utf8(data: bytes) -> bool:
    """English in UTF-8 with one stray byte passes for Windows-1252 with no less confidence than a clean file."""
    text = data.decode(errors="replace")
    return len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd") > 0


@dataclass
class Document:
    text: str
    metadata: dict[str, str] = field(default_factory=dict)
    name: str = ""  # within its file, where that holds several
    line_breaks: str = "lines"  # "auto" where the format does not tell
    annotations: pa.Table | None = None  # see annotations.py
