"""Who may open what. A workspace is reached only by its secret; the owner's reaches them all."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.archives import unpack
from phraseweave.core.corpus.folders import could_not_open
from phraseweave.core.corpus.sources import Source, raw_files
from phraseweave.core.errors import InputError, MissingCorpusError, SaveError
from phraseweave.core.runtime.limits import MB, enforce
from phraseweave.core.settings import Settings
from phraseweave.core.workspace.library import OWNER, Library
from phraseweave.core.workspace.project_file import Portable, read_project, write_project
from phraseweave.core.workspace.records import SAMPLE, SERVED, UPLOAD, ClusterName, Decision, Project
from phraseweave.core.workspace.store import Store

OFFER = "offer:"  # starts the id of a corpus on offer that is no stored project yet


@dataclass(frozen=True)
class Workspace:
    library: Library
    id: str

    @classmethod
    def of(cls, library: Library, secret: str) -> "Workspace":
        return cls(library, library.workspace_id(secret))

    @property
    def store(self) -> Store:
        return self.library.store

    @property
    def is_owner(self) -> bool:
        return self.id == OWNER

    def projects(self) -> list[Project]:
        return self.store.projects(self.id)

    def others_projects(self) -> list[Project]:
        return [each for each in self.store.projects() if each.workspace != self.id] if self.is_owner else []

    def project(self, id: str) -> Project | None:
        if id.startswith(OFFER):
            return self.open_offer(id.removeprefix(OFFER)) if id.removeprefix(OFFER) in self.library.offers else None
        project = self.store.project(id)
        return project if project and (self.is_owner or project.workspace == self.id) else None

    def label(self, project: Project) -> str:
        return project.label if project.workspace == self.id else f"{project.label}, of browser {project.workspace[:4]}"

    def choices(self, current: Project) -> dict[str, str]:
        """Labels by id: the projects, and then the corpora on offer that have none."""
        projects = sorted({each.id: each for each in [current, *self.projects()]}.values(), key=self.label)
        labels = {each.id: self.label(each) for each in projects}
        opened = {self.library.offer_of(each) for each in projects if each.workspace == self.id}
        for name, offer in self.library.offers.items():
            if name not in opened:
                labels[OFFER + name] = f"{offer.title} (new project)" if offer.title in labels.values() else offer.title
        return labels

    def open_offer(self, name: str) -> Project:
        """This workspace's project on a sample or served corpus, made on first use."""
        if name not in self.library.offers:
            raise InputError(f"This server offers no corpus called “{name}”.")
        offer = self.library.offers[name]
        known = next((each for each in self.projects() if self.library.offer_of(each) == name), None)
        try:
            return known or self.store.create(self.id, offer.title, offer.kind, offer.origin, Settings())
        except SaveError:  # on a full disk it can still be read
            return Project(
                OFFER + name, self.id, offer.title, 1, offer.kind, offer.origin, 0, Settings(), time.time(), 0
            )

    def upload(
        self, name: str, files: Mapping[str, bytes], settings: Settings | None = None,
        decisions: Sequence[Decision] = (), names: Sequence[ClusterName] = (),
    ) -> Project:  # fmt: skip
        self.admit(files, sum(map(len, files.values())))
        return self.store.create(self.id, name, UPLOAD, files, settings or Settings(), decisions, names)

    def admit(self, files: Mapping[str, bytes], growth: int) -> None:
        """What is past a limit is refused before it is stored. `growth` is in bytes."""
        for file, data in files.items():
            enforce("MAX_UPLOAD_MB", len(data) / MB, file, "MB an upload")
        if growth and not self.is_owner:
            held = self.store.bytes_held(self.id) + growth
            enforce("MAX_VISITOR_MB", held / MB, "With these files, your workspace", "MB for each visitor")
        unpack(raw_files(files))

    def source(self, project: Project) -> Source:
        if project.kind == SERVED:
            # No path in these: it is not for visitors.
            if not self.is_owner and not self.library.offer_of(project):
                raise MissingCorpusError(f"{project.label} is not being served now. Your decisions on it are kept.")
            if not os.path.exists(project.origin):  # noqa: PTH110 - unlike Path's, it never raises
                raise MissingCorpusError(f"{project.label} has been moved, deleted or locked. Your decisions are kept.")
        return self.library.source(project.kind, project.origin, project.name)

    def has_corpus(self, project: Project) -> bool:
        try:
            return bool(self.source(project))
        except MissingCorpusError:
            return False

    def analysis(self, project: Project) -> Analysis:
        return Analysis(self.source(project), project.settings, self.library.cache, self.library.disk)

    def delete(self, project: Project) -> None:
        self.store.delete(project.id)
        if not self.library.tidy():
            raise InputError(
                f"{project.label} is deleted, but a copy of its text in the cache is still in use. That goes at the "
                "next deletion, or when Phraseweave next starts."
            )

    def export_project(self, project: Project) -> bytes:
        """As it stands now, and without its files if they are missing."""
        project = self.project(project.id) or project
        with self.store.read(project.id) as parts:
            decisions, names = parts.decisions(), parts.names()
        sample = project.origin if project.kind == SAMPLE else ""
        files: dict[str, bytes] = {}
        for file in self.source(project).files() if not sample and self.has_corpus(project) else ():
            try:
                files |= {} if file.problem else {file.name: file.read()}
            except OSError as error:
                raise InputError(f"The project file would lack {file.name}. {could_not_open(error)}") from error
        return write_project(Portable(project.name, sample, files, project.settings, decisions, names))

    def import_project(self, data: bytes, file_name: str) -> Project:
        """Always as a new project, so nothing here is overwritten."""
        found = read_project(data, file_name)
        if not found.sample:
            return self.upload(found.name, found.files, found.settings, found.decisions, found.names)
        return self.store.create(
            self.id, found.name, SAMPLE, found.sample, found.settings, found.decisions, found.names
        )


def file_stem(project: Project) -> str:
    """Its label, as far as any system allows that in a file's name."""
    return "-".join(re.findall(r"\w+", project.label))[:80] or "project"
