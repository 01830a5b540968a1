"""The parts of a document that is a zip inside: Word, OpenDocument and EPUB."""

import io
import zipfile
from typing import Any

from phraseweave.core.errors import InputError


class Package:
    def __init__(self, data: bytes) -> None:
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError("It is protected by a password, or in an older format. Save an open copy.")
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self.names = set(self._archive.namelist())

    def read(self, name: str) -> bytes:
        return read_member(self._archive, self._archive.getinfo(name))

    def tree(self, name: str) -> Any:
        from phraseweave.core.corpus.readers.markup import parse_xml  # lxml is slow to import, and zips do without

        return parse_xml(self.read(name))


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if member.flag_bits & 1:
        raise InputError("It is protected by a password. Unpack the zip and load the files.")
    # Only these two methods stop at the declared size, which is what the limits were held to.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("It is packed by an unusual method. Unpack the zip and load the files.")
    with archive.open(member) as stream:
        return stream.read(member.file_size)
