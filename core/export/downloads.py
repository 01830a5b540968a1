"""Exports as the bytes of one download, which a server must hold whole."""

import io
import zipfile

from phraseweave.core.errors import InputError
from phraseweave.core.export.tables import Files
from phraseweave.core.runtime.limits import MB, require_memory
from phraseweave.core.runtime.memory import free_memory


def first_file(files: Files) -> bytes:
    buffer, free = io.BytesIO(), free_memory()
    for _, parts in files:
        for part in parts:
            buffer.write(part)
            _require_room(buffer, free)
        return buffer.getvalue()
    raise InputError("There is nothing to put in this file.")


def zipped(files: Files) -> bytes:
    buffer, free = io.BytesIO(), free_memory()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, parts in files:
            archive.writestr(name, b"".join(parts))
            _require_room(buffer, free)
    return buffer.getvalue()


def _require_room(buffer: io.BytesIO, free: int) -> None:
    require_memory(2 * buffer.tell(), buffer.tell() / MB, "MB of a download", free)  # it is copied as it is sent
