"""The slow stages' results on disk, mapped back into memory when a project is reopened.

Only what can be computed again is kept here. Anything missing or damaged is simply rebuilt.
"""

import json
import os
import shutil
import tempfile
import zlib
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from phraseweave.core.runtime.fingerprint import fingerprint
from phraseweave.core.runtime.stage import Key
from phraseweave.core.runtime.threads import parallel_map

_CORE = Path(__file__).parents[1]
_MANIFEST = "manifest.json"
_SPARED_BYTES = 100_000_000  # the last of the disk is for users' decisions


class DiskCache:
    def __init__(self, folder: Path, most_bytes: int) -> None:
        self._folder, self._most_bytes = folder / _code_fingerprint(), most_bytes
        self._writer = ThreadPoolExecutor(1)
        for stale in set(folder.glob("*")) - {self._folder}:  # of no use, and it may hold text since deleted
            shutil.rmtree(stale, ignore_errors=True)

    def load(self, key: Key) -> dict[str, Any] | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            return _load(self._entry(key))
        return None

    def save(self, key: Key, values: dict[str, Any], is_wanted: Callable[[], bool]) -> None:
        """Nobody waits for the disk, so `is_wanted` is asked when the turn comes. A value is an array of
        NumPy's, an array or table of Arrow's, or anything that JSON can hold."""
        written = self._writer.submit(self._write, self._entry(key), values, is_wanted)
        written.add_done_callback(Future.result)  # which logs a value that cannot be saved

    def _entry(self, key: Key) -> Path:
        (source,) = key.sources
        return self._folder / source / key.digest

    def sweep(self, is_wanted: Callable[[str], bool]) -> bool:
        """Delete the results of every source whose fingerprint is not wanted, in turn with the writing.
        False if some could not be: Windows keeps a file for as long as it is mapped."""

        def delete() -> bool:
            unwanted = [folder for folder in self._folder.glob("*") if not is_wanted(folder.name)]
            for folder in unwanted:
                shutil.rmtree(folder, ignore_errors=True)
            return not any(folder.exists() for folder in unwanted)

        return self._writer.submit(delete).result()

    def _write(self, entry: Path, values: dict[str, Any], is_wanted: Callable[[], bool]) -> None:
        if not is_wanted():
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


@cache
def _code_fingerprint() -> str:
    """Results of other code, or of other weights, are never used."""
    files = sorted(file for file in _CORE.rglob("*") if file.is_file() and "__pycache__" not in file.parts)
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
                _write_arrow(draft / files.setdefault(name, f"{name}.arrow"), value)
            elif isinstance(value, pa.Array | pa.ChunkedArray):
                kind = "array" if isinstance(value, pa.Array) else "chunks"
                _write_arrow(draft / files.setdefault(name, f"{name}.{kind}"), pa.table({name: value}))
            else:
                (draft / files.setdefault(name, f"{name}.json")).write_text(json.dumps(value))
        (draft / _MANIFEST).write_text(
            json.dumps({name: [file, _checksum(draft / file)] for name, file in files.items()})
        )
        draft.rename(entry)


def _write_arrow(file: Path, table: pa.Table) -> None:
    with pa.ipc.new_file(str(file), table.schema) as writer:
        writer.write(table)


def _load(entry: Path) -> dict[str, Any]:
    manifest = dict(json.loads((entry / _MANIFEST).read_text()))
    checksums = dict(manifest.values())
    # Kernels trust their arrays, so a damaged one would give wrong counts or a crash.
    if parallel_map(lambda file: _checksum(entry / file), checksums, "Opening the saved index") != list(
        checksums.values()
    ):
        raise ValueError("damaged")
    os.utime(entry)
    loaded = {file: _read(entry / file) for file in checksums}
    return {name: loaded[file] for name, (file, _) in manifest.items()}


def _read(file: Path) -> Any:
    if file.suffix == ".npy":
        return np.asarray(np.load(file, mmap_mode="r"))
    if file.suffix == ".json":
        return json.loads(file.read_text())
    table = pa.ipc.open_file(pa.memory_map(str(file))).read_all()
    if file.suffix == ".arrow":
        return table
    return table.column(0).combine_chunks() if file.suffix == ".array" else table.column(0)


def _checksum(file: Path) -> int:
    checksum = 0
    with file.open("rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
