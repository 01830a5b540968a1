"""Zips, tars and compressed files, opened within the limits. Their paths never reach the disk."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import chardet

from phraseweave.core.corpus.readers import UNREADABLE, format_of
from phraseweave.core.corpus.readers.package import read_member
from phraseweave.core.corpus.sources import RawFile, is_clutter
from phraseweave.core.errors import InputError, LimitError
from phraseweave.core.runtime import progress
from phraseweave.core.runtime.limits import MB, enforce, require_memory

_COMPRESSED = (".gz", ".tgz", ".bz2", ".xz")
_OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
# What zip programs use without saying. In the scripts of the last, whole words lie beyond ASCII.
_NAME_ENCODINGS, _OTHER_SCRIPTS = ["utf-8", "cp850"], ["cp866", "cp932", "gb18030", "cp949"]
_UNPACKED = "MB of text after unpacking"
_CUT_OFF = "It is not a whole {}. Download or pack it again."


def unpack(files: Sequence[RawFile]) -> list[RawFile]:
    """The files with every archive replaced by its members, in order of name."""
    unpacker = _Unpacker()
    unpacker.add(files, depth=0, alone=sum(not file.problem for file in files) == 1)
    return sorted(unpacker.files, key=lambda file: file.name)


class _Unpacker:
    """Nothing is held unpacked before it has been measured."""

    def __init__(self) -> None:
        self.files: list[RawFile] = []
        self.bytes = self.count = 0

    def add(self, files: Iterable[RawFile], depth: int, alone: bool = False, outer: str = "") -> None:
        for file in progress.interruptible(files):
            subject = outer or file.name
            self.count += 1
            enforce("MAX_FILES", self.count, subject, "files")
            self._charge(0 if file.suffix in UNREADABLE else file.size, subject)
            try:
                self._open(file, depth, alone, subject)
            except (LimitError, MemoryError):
                raise
            except Exception as error:  # each library fails in its own ways
                kind = "archive" if file.suffix != ".zip" else "zip"
                problem = str(error) if isinstance(error, InputError) else _CUT_OFF.format(kind)
                is_document = format_of(file.suffix).is_zipped  # its reader has more to say
                self.files.append(file if is_document else replace(file, problem=problem))

    def _open(self, file: RawFile, depth: int, alone: bool, subject: str) -> None:
        if file.problem or file.suffix not in (".zip", ".tar", *_COMPRESSED):
            if not file.problem and format_of(file.suffix).is_zipped:
                self._charge(sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(file.read())).filelist), subject)
            self.files.append(file)
            return
        enforce("MAX_NESTING", depth + 1, subject, "archives inside one another")
        stem = file.name[: -len(file.suffix)]
        data = file.read()
        # Browsers unpack some downloads and keep the name, so the first bytes decide.
        opener = (
            None
            if file.suffix == ".zip"
            else next((each for magic, each in _OPENERS.items() if data.startswith(magic)), None)
        )
        if opener or file.suffix in _COMPRESSED:
            self.bytes -= file.size
            name = stem + ".tar" * (file.suffix in (".tgz", ".tar"))
            inner = self._decompressed(file, name, opener, subject) if opener else replace(file, name=name)
            self.add([inner], depth + (inner.suffix in (*_COMPRESSED, file.suffix)), alone, subject)
            return
        self.bytes -= 0 if depth else file.size  # only inner archives are held as well as their members
        if file.suffix == ".tar":
            require_memory(file.size, file.size / MB, "MB in one tar file")
        members = (_zip_members if file.suffix == ".zip" else _tar_members)(data)
        named = (replace(each, name=each.name.replace("\\", "/").removeprefix("./").lstrip("/")) for each in members)
        wanted = (each for each in named if each.name and not each.name.endswith("/") and not is_clutter(each.name))
        prefix = "" if alone else f"{stem}/"
        self.add((replace(each, name=prefix + each.name) for each in wanted), depth + 1, outer=subject)

    def _decompressed(self, file: RawFile, name: str, opener: Callable[..., Any], subject: str) -> RawFile:
        """It declares no size that can be trusted, so it is run through once, keeping nothing."""
        size = 0
        with opener(io.BytesIO(file.read())) as stream:
            while block := stream.read(MB):
                progress.check()
                enforce("MAX_TEXT_MB", (self.bytes + (size := size + len(block))) / MB, subject, _UNPACKED)
        return RawFile(name, size, lambda: opener(io.BytesIO(file.read())).read(size), file.metadata)

    def _charge(self, size: int, subject: str) -> None:
        self.bytes += size
        enforce("MAX_TEXT_MB", self.bytes / MB, subject, _UNPACKED)


def _zip_members(data: bytes) -> Iterator[RawFile]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    unmarked = [each for each in archive.filelist if not each.flag_bits & 0x800 and not each.filename.isascii()]
    if unmarked:
        names = b"\n".join(each.filename.encode("cp437", "replace") for each in unmarked)
        offered = _NAME_ENCODINGS + _OTHER_SCRIPTS * bool(re.search(rb"(?:[\x80-\xff].?){3}[\x80-\xff]", names))
        found = chardet.detect(names, max_bytes=len(names), include_encodings=offered, no_match_encoding="cp850")
        archive = zipfile.ZipFile(io.BytesIO(data), metadata_encoding=found["encoding"])
    for member in archive.filelist:
        yield RawFile(member.filename, member.file_size, partial(read_member, archive, member))


def _tar_members(data: bytes) -> Iterator[RawFile]:
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", encoding="utf-8", errors="replace") as archive:
        for member in archive:
            start, end = member.offset_data, member.offset_data + member.size
            if member.isfile() and not member.issparse() and end <= len(data):
                yield RawFile(member.name, member.size, partial(bytes, memoryview(data)[start:end]))
            elif not member.isdir():
                problem = "It is cut off." if end > len(data) else "It is a link or a special file, with no text."
                yield RawFile(member.name, 0, bytes, problem=problem)
        if data[archive.offset :][: tarfile.BLOCKSIZE] != bytes(tarfile.BLOCKSIZE):  # the mark of its end
            raise InputError(_CUT_OFF.format("archive"))
