"""The slow stages' results on disk, mapped back into memory when a project is reopened.

Only what can be computed again is kept here. Anything missing or damaged is simply rebuilt.
"""

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from core.corpus.sources import Source, fingerprint
from core.parallel import spread

Result = TypeVar("Result")
_MANIFEST = "manifest.json"
_SPARED_BYTES = 100_000_000  # the last of the disk is for users' decisions


class DiskCache:
    def __init__(self, folder: Path, most_bytes: int) -> None:
        self._folder, self._most_bytes = folder / _code_fingerprint(), most_bytes
        self._writer = ThreadPoolExecutor(1)
        for stale in set(folder.glob("*")) - {self._folder}:  # of no use, and it may hold text since deleted
            shutil.rmtree(stale, ignore_errors=True)

    def get(
        self, source: Source, key: str, kind: type[Result], compute: Callable[[], Result], **upstream: Any
    ) -> Result:
        """`upstream` are the fields that other entries hold."""
        entry = self._folder / source.fingerprint / fingerprint(key)
        if not source.unread:
            with suppress(OSError, ValueError, KeyError, TypeError):
                return kind(**_load(entry), **upstream)
        result = compute()
        values = {name: value for name, value in _fields(result).items() if name not in upstream}
        self._writer.submit(self._write, source, entry, values)  # nobody waits for the disk
        return result

    def sweep(self, is_wanted: Callable[[str], bool]) -> bool:
        """Delete the results of every source whose fingerprint is not wanted, in turn with the writing.
        False if some could not be: Windows keeps a file for as long as it is mapped."""

        def delete() -> bool:
            unwanted = [folder for folder in self._folder.glob("*") if not is_wanted(folder.name)]
            for folder in unwanted:
                shutil.rmtree(folder, ignore_errors=True)
            return not any(folder.exists() for folder in unwanted)

        return self._writer.submit(delete).result()

    def _write(self, source: Source, entry: Path, values: dict[str, Any]) -> None:
        if source.unread or not source.exists():
            return
        with suppress(OSError):  # a full disk costs only speed
            self._folder.mkdir(parents=True, exist_ok=True)
            size = sum(getattr(value, "nbytes", 0) for value in values.values())
            if shutil.disk_usage(self._folder).free > size + _SPARED_BYTES:
                shutil.rmtree(entry, ignore_errors=True)
                _save(entry, values)
                self._evict()

    def _evict(self) -> None:
        used = 0
        for entry in sorted(self._folder.glob("*/*"), key=lambda each: -each.stat().st_mtime):
            used += sum(file.stat().st_size for file in entry.iterdir())
            if used > self._most_bytes:
                shutil.rmtree(entry, ignore_errors=True)


def _fields(result: Any) -> dict[str, Any]:
    return {each.name: getattr(result, each.name) for each in fields(result)}


@cache
def _code_fingerprint() -> str:
    """Results of other code are never used."""
    files = sorted(file for pattern in ("*.py", "*.toml") for file in Path(__file__).parent.rglob(pattern))
    return fingerprint([zlib.crc32(file.read_bytes()) for file in files])


def _save(entry: Path, values: dict[str, Any]) -> None:
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent, ignore_cleanup_errors=True) as scratch:
        draft, written = Path(scratch), dict[int, str]()
        files = {}
        for name, value in values.items():
            if isinstance(value, np.ndarray):
                if id(value) not in written:
                    np.save(draft / written.setdefault(id(value), f"{name}.npy"), value)
                files[name] = written[id(value)]
            elif isinstance(value, pa.Table):
                with pa.ipc.new_file(str(draft / files.setdefault(name, f"{name}.arrow")), value.schema) as writer:
                    writer.write(value)
            else:
                (draft / files.setdefault(name, f"{name}.json")).write_text(json.dumps(value))
        (draft / _MANIFEST).write_text(
            json.dumps({name: [file, _checksum(draft / file)] for name, file in files.items()})
        )
        draft.rename(entry)


def _load(entry: Path) -> dict[str, Any]:
    manifest = dict(json.loads((entry / _MANIFEST).read_text()))
    checksums = dict(manifest.values())
    # Kernels trust their arrays, so a damaged one would give wrong counts or a crash.
    if spread(lambda file: _checksum(entry / file), checksums, "Opening the saved index") != list(checksums.values()):
        raise ValueError("damaged")
    os.utime(entry)
    loaded = {file: _read(entry / file) for file in checksums}
    return {name: loaded[file] for name, (file, _) in manifest.items()}


def _read(file: Path) -> Any:
    if file.suffix == ".npy":
        return np.asarray(np.load(file, mmap_mode="r"))
    if file.suffix == ".arrow":
        return pa.ipc.open_file(pa.memory_map(str(file))).read_all()
    return json.loads(file.read_text())


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
