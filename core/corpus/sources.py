"""Where a corpus comes from: files that are listed and measured before any is read."""

import hashlib
import posixpath
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import takewhile
from pathlib import Path

from phraseweave.core.runtime.fingerprint import fingerprint

_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class RawFile:
    name: str  # with "/" between folders; only ever a label, never a path to write to
    size: int
    read: Callable[[], bytes]
    metadata: dict[str, str] = field(default_factory=dict)
    problem: str = ""  # why it is not to be read, if that is known already

    @cached_property
    def suffix(self) -> str:
        return posixpath.splitext(self.name)[1].lower()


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
    parts = name.lower().split("/")
    return any(part in _CLUTTER or (part.startswith((".", "~$")) and part not in (".", "..")) for part in parts)
