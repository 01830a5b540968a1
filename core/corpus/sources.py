"""Where a corpus comes from: files and zips, listed and measured before any is read."""

import hashlib
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath

from phraseweave.core.corpus.readers import UNREADABLE
from phraseweave.core.errors import InputError, LimitError
from phraseweave.core.runtime.fingerprint import fingerprint
from phraseweave.core.runtime.limits import MB, enforce

_ZIPPED_DOCUMENTS = (".docx", ".xlsx")
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class RawFile:
    name: str  # with "/" between folders; only ever a label, never a path to write to
    size: int
    read: Callable[[], bytes]
    metadata: dict[str, str] = field(default_factory=dict)
    problem: str = ""  # why it is not to be read, if that is known already

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


@dataclass(frozen=True)
class Source:
    name: str
    fingerprint: str
    files: Callable[[], Sequence[RawFile]] = field(compare=False)
    # False once it is deleted, when nothing of it may be kept.
    exists: Callable[[], bool] = field(default=lambda: True, compare=False)
    unread: set[Path] = field(default_factory=set, compare=False)  # files that failed to open, which may pass


def raw_files(contents: Mapping[str, bytes]) -> list[RawFile]:
    return [RawFile(file, len(data), partial(bytes, data)) for file, data in contents.items()]


def from_bytes(name: str, contents: dict[str, bytes]) -> Source:
    digests = [(file, hashlib.sha256(data).digest()) for file, data in contents.items()]
    return Source(name, fingerprint(digests), partial(raw_files, contents))


def shared_folders(names: Iterable[str]) -> list[str]:
    """Those that all these files lie in, outermost first."""
    levels = zip(*(name.split("/")[:-1] for name in names), strict=False)
    return [level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)]


def is_clutter(name: str) -> bool:
    parts = PurePosixPath(name.lower()).parts
    return any(part in _CLUTTER or (part.startswith((".", "~$")) and part != "..") for part in parts)


def unpack(files: Sequence[RawFile]) -> list[RawFile]:
    """The files with every zip replaced by its members, in order of name, within the limits."""
    unpacker = _Unpacker()
    unpacker.add(files, depth=0, alone=sum(not file.problem for file in files) == 1)
    return sorted(unpacker.files, key=lambda file: file.name)


class _Unpacker:
    """Goes by the sizes that archives declare, so a refusal costs no unpacking."""

    def __init__(self) -> None:
        self.files: list[RawFile] = []
        self.bytes = self.count = 0

    def add(self, files: Iterable[RawFile], depth: int, alone: bool = False, outer: str = "") -> None:
        for file in files:
            subject = outer or file.name
            self.count += 1
            enforce("MAX_FILES", self.count, subject, "files")
            self._charge(0 if file.suffix in UNREADABLE else file.size, subject)
            if file.problem or file.suffix not in (".zip", *_ZIPPED_DOCUMENTS):
                self.files.append(file)
                continue
            try:
                archive = zipfile.ZipFile(io.BytesIO(file.read()))
            except LimitError:
                raise
            except Exception:  # the reader reports it, with the other unreadable files
                self.files.append(file)
                continue
            if file.suffix == ".zip":
                enforce("MAX_NESTING", depth + 1, subject, "zips inside one another")
                self.bytes -= 0 if depth else file.size  # only inner zips are held unpacked
                prefix = "" if alone else f"{file.name[: -len('.zip')]}/"
                self.add(_members(archive, prefix), depth + 1, outer=subject)
            else:
                self._charge(sum(member.file_size for member in archive.infolist()), subject)
                self.files.append(file)

    def _charge(self, size: int, subject: str) -> None:
        self.bytes += size
        enforce("MAX_TEXT_MB", self.bytes / MB, subject, "MB of text after unpacking")


def _members(archive: zipfile.ZipFile, prefix: str) -> Iterator[RawFile]:
    for member in archive.infolist():
        name = member.filename.replace("\\", "/").lstrip("/")
        if name and not name.endswith("/") and not is_clutter(name):
            yield RawFile(prefix + name, member.file_size, partial(read_member, archive, member))


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise InputError("It is protected by a password. Unpack the zip and load the files.")
    # Only these two methods stop at the declared size, which is what the limits were held to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("It is packed by an unusual method. Unpack the zip and load the files.")
    with archive.open(member) as stream:
        return stream.read(member.file_size)
