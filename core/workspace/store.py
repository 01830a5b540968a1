"""All the projects. Each change is one transaction, on disk before it is confirmed."""

import json
import secrets
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from phraseweave.core.errors import InputError, SaveError
from phraseweave.core.settings import Settings
from phraseweave.core.workspace.database import Database
from phraseweave.core.workspace.parts import Parts, settings_from
from phraseweave.core.workspace.pieces import delete_pieces, unused_pieces
from phraseweave.core.workspace.records import UPLOAD, ClusterName, CorpusKind, Decision, Project, numbered

DELETED = "This project has been deleted."
_PROJECTS = """SELECT id, workspace, name, number, projects.kind, corpus.value, settings.value, opened, revision
               FROM projects
               JOIN parts corpus ON corpus.project = id AND corpus.kind = 'corpus'
               JOIN parts settings ON settings.project = id AND settings.kind = 'settings'"""


class Store:
    def __init__(self, path: Path) -> None:
        self._database = Database(path)
        with suppress(SaveError):
            self._delete_unused_pieces()  # of a deletion that was cut short

    def projects(self, workspace: str | None = None) -> list[Project]:
        """A workspace's, or everyone's. The last opened comes first."""
        with self._database.reading() as connection:
            return _projects(connection, "workspace = ?", workspace) if workspace else _projects(connection, "1")

    def project(self, id: str) -> Project | None:
        with self._database.reading() as connection:
            return next(iter(_projects(connection, "id = ?", id)), None)

    @contextmanager
    def read(self, id: str) -> Iterator[Parts]:
        with self._database.reading() as connection:
            yield Parts(connection, id)

    @contextmanager
    def edit(self, id: str) -> Iterator[Parts]:
        """What is read inside is what stands now, so that two tabs cannot overwrite each other unseen."""
        with self._database.writing() as connection:
            if not _projects(connection, "id = ?", id):
                raise InputError(DELETED)
            yield (parts := Parts(connection, id))
        if parts.dropped_files:
            with suppress(SaveError):  # the change itself is saved, and this is tried again at the next start
                self._delete_unused_pieces()

    def create(
        self, workspace: str, name: str, kind: CorpusKind, corpus: str | Mapping[str, bytes], settings: Settings,
        decisions: Sequence[Decision] = (), names: Sequence[ClusterName] = (),
    ) -> Project:  # fmt: skip
        """`corpus` is its origin, or an upload's files."""
        id = secrets.token_hex(8)
        with self._database.writing() as connection:
            row = (id, workspace, name, _free_number(connection, workspace, name), kind, time.time())
            connection.execute("INSERT INTO projects VALUES (?, ?, ?, ?, ?, ?, 0)", row)
            parts = Parts(connection, id)
            parts.set_settings(settings)
            if isinstance(corpus, str):
                parts.set_origin(corpus)
            else:
                parts.set_files(corpus)
            for decision in decisions:
                parts.set_decision(decision)
            for each in names:
                parts.set_name(each)
            return _projects(connection, "id = ?", id)[0]

    def mark_opened(self, id: str) -> None:
        with suppress(SaveError), self._database.writing() as connection:  # a full disk must not stop a reader
            connection.execute("UPDATE projects SET opened = ? WHERE id = ?", (time.time(), id))

    def rename(self, project: Project, name: str) -> None:
        with self._database.writing() as connection:
            number = _free_number(connection, project.workspace, name)
            connection.execute(
                "UPDATE projects SET name = :name, number = :number WHERE id = :id AND name != :name",
                {"name": name, "number": number, "id": project.id},
            )

    def delete(self, id: str) -> None:
        with self._database.with_room():
            with self._database.writing() as connection:
                connection.execute("DELETE FROM projects WHERE id = ?", [id])
            self._delete_unused_pieces()

    def _delete_unused_pieces(self) -> None:
        with self._database.reading() as connection:
            batches = unused_pieces(connection)
        for batch in batches:
            with self._database.writing() as connection:
                delete_pieces(connection, batch)

    def has_upload(self, origin: str) -> bool:
        with self._database.reading() as connection:
            return _holder(connection, origin) is not None

    def upload(self, origin: str) -> dict[str, bytes]:
        """By its fingerprint, so that these are never a project's later files."""
        with self._database.reading() as connection:
            if holder := _holder(connection, origin):
                return Parts(connection, holder).files()
        raise InputError("This project has been deleted, or its files have changed. Reload the page.")

    def bytes_held(self, workspace: str) -> int:
        """In uploads, with those that Undo could bring back."""
        query = """SELECT total(length(data)) FROM pieces WHERE digest IN (
                       SELECT value FROM projects JOIN parts ON project = id
                       WHERE workspace = :workspace AND parts.kind = 'file'
                       UNION SELECT value FROM projects JOIN steps ON project = projects.id
                       JOIN replaced ON step = steps.id
                       WHERE workspace = :workspace AND replaced.kind = 'file')"""
        with self._database.reading() as connection:
            return int(connection.execute(query, {"workspace": workspace}).fetchone()[0])


def _projects(connection: sqlite3.Connection, condition: str, *values: object) -> list[Project]:
    rows = connection.execute(f"{_PROJECTS} WHERE {condition} ORDER BY opened DESC", values)
    found = []
    for id, workspace, name, number, kind, corpus, settings, opened, revision in rows:
        origin, size = json.loads(corpus)
        found.append(
            Project(id, workspace, name, number, kind, origin, size, settings_from(settings), opened, revision)
        )
    return found


def _holder(connection: sqlite3.Connection, origin: str) -> str | None:
    """A project whose upload this is."""
    query = (
        "SELECT id, value FROM projects JOIN parts ON project = id AND parts.kind = 'corpus' WHERE projects.kind = ?"
    )
    return next((id for id, corpus in connection.execute(query, [UPLOAD]) if json.loads(corpus)[0] == origin), None)


def _free_number(connection: sqlite3.Connection, workspace: str, name: str) -> int:
    rows = connection.execute("SELECT name, number FROM projects WHERE workspace = ?", [workspace])
    labels = {numbered(*row) for row in rows}
    return next(number for number in count(1) if numbered(name, number) not in labels)
