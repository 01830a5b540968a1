"""Everything on this machine: the store, the caches and the corpora on offer."""

import gc
import hashlib
import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import platformdirs

from phraseweave.core.corpus.samples import catalog, sample_source
from phraseweave.core.corpus.sources import RawFile, Source, raw_files
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.disk_cache import DiskCache
from phraseweave.core.runtime.limits import MB, limit
from phraseweave.core.runtime.memory import give_back
from phraseweave.core.runtime.memory_cache import MemoryCache
from phraseweave.core.workspace.records import SAMPLE, SERVED, CorpusKind, Project
from phraseweave.core.workspace.served import ServedCorpus
from phraseweave.core.workspace.store import Store

OWNER = "owner"
_UPLOADED = "upload-"  # starts an upload's fingerprint, so that the caches can tell which to check


@dataclass(frozen=True)
class Offer:
    """A corpus that every visitor may open."""

    title: str
    kind: CorpusKind
    origin: str


def data_folder() -> Path:
    return Path(os.environ.get("PHRASEWEAVE_HOME") or platformdirs.user_data_dir("Phraseweave", appauthor=False))


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class Library:
    def __init__(self, folder: Path, served: Sequence[Path] = ()) -> None:
        try:
            self.owner_secret = _owner_secret(folder)
        except OSError as error:
            raise InputError(
                f"Projects cannot be kept in {folder} ({error.strerror}). Set PHRASEWEAVE_HOME to a folder that "
                "you may write to."
            ) from error
        self.cache = MemoryCache(limit("MEMORY_CACHE_MB") * MB)
        self.disk = DiskCache(folder / "cache", limit("DISK_CACHE_MB") * MB)
        self.store = Store(folder / "projects.sqlite")
        self.disk.sweep(self._is_wanted)
        self._served: dict[str, ServedCorpus] = {}
        self.offers: dict[str, Offer] = {}  # by the name that links use; the first is the default
        for number, path in enumerate(map(Path.resolve, served), 1):
            name = f"{path.name} ({number})" if path.name in self.offers | catalog() else path.name
            self.offers[name] = Offer(name, SERVED, str(path))
        self.offers |= {name: Offer(sample.title, SAMPLE, name) for name, sample in catalog().items()}

    def workspace_id(self, secret: str) -> str:
        is_owner = secrets.compare_digest(secret.encode(), self.owner_secret.encode())
        return OWNER if is_owner else hashlib.sha256(secret.encode()).hexdigest()

    def offer_of(self, project: Project) -> str | None:
        return next(
            (name for name, each in self.offers.items() if (each.kind, each.origin) == (project.kind, project.origin)),
            None,
        )

    def source(self, kind: CorpusKind, origin: str, name: str = "") -> Source:
        """`name` is what to call an upload."""
        if kind == SAMPLE:
            return sample_source(origin)
        if kind == SERVED:
            return self._served.setdefault(origin, ServedCorpus(Path(origin))).source()

        def files() -> list[RawFile]:
            return raw_files(self.store.upload(origin))

        return Source(name, _UPLOADED + origin, files, partial(self.store.has_upload, origin))

    def tidy(self) -> bool:
        """Empty the caches of uploads that no project holds any more. False if a file could not be deleted yet."""
        for fingerprint in self.cache.sources():
            if not self._is_wanted(fingerprint):
                self.cache.forget(fingerprint)
        give_back()
        if self.disk.sweep(self._is_wanted):
            return True
        gc.collect()  # which closes any mapped file that nothing uses
        return self.disk.sweep(self._is_wanted)

    def _is_wanted(self, fingerprint: str) -> bool:
        return not fingerprint.startswith(_UPLOADED) or self.store.has_upload(fingerprint.removeprefix(_UPLOADED))


def _owner_secret(folder: Path) -> str:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = folder / "owner-secret"
    if not file.exists() or not file.read_text().strip():
        file.touch(mode=0o600)
        file.write_text(new_secret())
    return file.read_text().strip()
