"""Who may open what. A workspace is reached only by its secret; the owner's reaches them all."""

import hashlib
import os
import secrets
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from core.analysis import Analysis
from core.cache import MemoryCache
from core.corpus.samples import catalog, sample_source
from core.corpus.sources import Source, from_bytes, from_paths, unpack
from core.disk_cache import DiskCache
from core.errors import InputError
from core.limits import MB, enforce, limit
from core.settings import Settings
from core.workspace.project_file import Portable, read_project, write_project
from core.workspace.records import SAMPLE, SERVED, UPLOAD, ClusterName, Decision, Project
from core.workspace.store import Store

_OWNER = "owner"
_RELIST_SECONDS = 10


@dataclass(frozen=True)
class Offer:
    """A corpus that every visitor may open."""

    title: str
    kind: str
    origin: str


def data_folder() -> Path:
    return Path(os.environ.get("PHRASEWEAVE_HOME") or platformdirs.user_data_dir("Phraseweave", appauthor=False))


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class Library:
    """Everything on this machine: the store, the caches and the corpora on offer."""

    def __init__(self, folder: Path, served: Sequence[Path] = ()) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.store = Store(folder / "projects.sqlite")
        self.cache = MemoryCache(limit("MEMORY_CACHE_MB") * MB)
        self.disk = DiskCache(folder / "cache", limit("DISK_CACHE_MB") * MB)
        secret_file = folder / "owner-secret"
        secret_file.touch(mode=0o600)
        if not secret_file.read_text().strip():
            secret_file.write_text(new_secret())
        self.owner_secret = secret_file.read_text().strip()
        self._listings: dict[str, tuple[float, Source | None]] = {}
        self.offers: dict[str, Offer] = {}  # by the name that links use; the first is the default
        for number, path in enumerate(map(Path.resolve, served), 1):
            name = f"{path.name} ({number})" if path.name in self.offers | catalog() else path.name
            self.offers[name] = Offer(name, SERVED, str(path))
        self.offers |= {name: Offer(sample.title, SAMPLE, name) for name, sample in catalog().items()}

    def workspace(self, secret: str) -> "Workspace":
        owner = secrets.compare_digest(secret.encode(), self.owner_secret.encode())
        return Workspace(self, _OWNER if owner else hashlib.sha256(secret.encode()).hexdigest())

    def offer_of(self, project: Project) -> str | None:
        return next(
            (name for name, each in self.offers.items() if (each.kind, each.origin) == (project.kind, project.origin)),
            None,
        )

    def source(self, kind: str, origin: str) -> Source:
        if kind == SAMPLE:
            return sample_source(origin)
        listed, source = self._listings.get(origin, (0.0, None))
        if not source or time.monotonic() > listed + _RELIST_SECONDS:  # files may be added or edited meanwhile
            source = from_paths([Path(origin)])
            self._listings[origin] = (time.monotonic(), source)
        return source


@dataclass(frozen=True)
class Workspace:
    library: Library
    id: str

    @property
    def is_owner(self) -> bool:
        return self.id == _OWNER

    def projects(self) -> list[Project]:
        return self.library.store.projects(self.id)

    def others_projects(self) -> list[Project]:
        return [each for each in self.library.store.projects() if each.workspace != self.id] if self.is_owner else []

    def project(self, id: str) -> Project | None:
        project = self.library.store.project(id)
        return project if project and (self.is_owner or project.workspace == self.id) else None

    def open_offer(self, name: str) -> Project:
        """This workspace's project on a sample or served corpus, made on first use."""
        if name not in self.library.offers:
            raise InputError(f"This server offers no corpus called “{name}”.")
        offer = self.library.offers[name]
        known = next((each for each in self.projects() if self.library.offer_of(each) == name), None)
        return known or self.library.store.create(self.id, offer.title, offer.kind, offer.origin, Settings())

    def upload(
        self, name: str, files: Mapping[str, bytes], settings: Settings | None = None,
        decisions: Sequence[Decision] = (), names: Sequence[ClusterName] = (),
    ) -> Project:  # fmt: skip
        for file, data in files.items():
            enforce("MAX_UPLOAD_MB", len(data) / MB, file, "MB an upload")
        if not self.is_owner:
            held = sum(each.size for each in self.projects()) + sum(map(len, files.values()))
            enforce("MAX_VISITOR_MB", held / MB, f"With {name}, your workspace", "MB for each visitor")
        source = from_bytes(name, dict(sorted(files.items())))
        unpack(source.files())  # what is past a limit is refused before it is stored
        return self.library.store.create(
            self.id,
            name,
            UPLOAD,
            source.fingerprint,
            settings or Settings(),
            files=files,
            decisions=decisions,
            names=names,
        )

    def source(self, project: Project) -> Source:
        store = self.library.store
        if project.kind == UPLOAD:
            return Source(
                project.name,
                project.origin,
                lambda: from_bytes(project.name, store.files(project.id)).files(),
            )
        if project.kind == SERVED and not self.is_owner and not self.library.offer_of(project):
            raise InputError(
                f"{project.name} is not being served now. Your decisions on it are kept. Choose another corpus."
            )
        return self.library.source(project.kind, project.origin)

    def analysis(self, project: Project) -> Analysis:
        return Analysis(self.source(project), project.settings, self.library.cache, self.library.disk)

    def delete(self, project: Project) -> None:
        self.library.store.delete(project.id)
        if project.kind == UPLOAD:  # the cache holds a copy of its text
            self.library.disk.forget(project.origin)

    def export_project(self, project: Project) -> bytes:
        store, sample = self.library.store, project.origin if project.kind == SAMPLE else ""
        files = {} if sample else {file.name: file.read() for file in self.source(project).files()}
        return write_project(
            Portable(
                project.name,
                sample,
                files,
                project.settings,
                store.decisions(project.id),
                store.cluster_names(project.id),
            )
        )

    def import_project(self, data: bytes, file_name: str) -> Project:
        """Always as a new project, so nothing here is overwritten."""
        found = read_project(data, file_name)
        if not found.sample:
            return self.upload(found.name, found.files, found.settings, found.decisions, found.names)
        if found.sample not in catalog():
            raise InputError(f"{file_name} needs the sample “{found.sample}”, which this Phraseweave does not have.")
        return self.library.store.create(
            self.id,
            found.name,
            SAMPLE,
            found.sample,
            found.settings,
            decisions=found.decisions,
            names=found.names,
        )
