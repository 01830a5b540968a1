"""Projects in one SQLite file. Each change is one transaction, on disk before it is confirmed."""

import json
import secrets
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.settings import Settings
from core.workspace.records import ClusterName, Decision, Project

FORMAT = 1
_SCHEMA = f"""
PRAGMA auto_vacuum = FULL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS projects (
    id TEXT PRIMARY KEY, workspace TEXT, name TEXT, kind TEXT, origin TEXT,
    settings TEXT, previous TEXT, opened REAL, size INTEGER, revision INTEGER);
CREATE INDEX IF NOT EXISTS projects_by_workspace ON projects (workspace);
CREATE TABLE IF NOT EXISTS files (
    project TEXT REFERENCES projects ON DELETE CASCADE, name TEXT, data BLOB, PRIMARY KEY (project, name));
CREATE TABLE IF NOT EXISTS decisions (
    project TEXT REFERENCES projects ON DELETE CASCADE, phrase TEXT, verdict TEXT, note TEXT, revision INTEGER,
    PRIMARY KEY (project, phrase));
CREATE TABLE IF NOT EXISTS cluster_names (
    project TEXT REFERENCES projects ON DELETE CASCADE, name TEXT, members TEXT, PRIMARY KEY (project, name));
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._connect() as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise InputError(
                    f"{path.name} was saved by a newer Phraseweave, and was left untouched. Upgrade to open it."
                )
            foreign = not version and database.execute("SELECT 1 FROM sqlite_master").fetchone()
            if foreign or database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it fails its integrity check")
            if not version:
                database.executescript(_SCHEMA)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path, timeout=60, isolation_level=None)) as database:
                database.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
                yield database
        except sqlite3.OperationalError as error:
            raise InputError(
                f"That could not be saved ({error}). Everything saved before is safe. If the disk is full, "
                "free some space and try again."
            ) from error
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self._path.name}, which holds the projects, is damaged ({error}), and was left untouched. "
                "Restore it from a backup, or move it aside to start afresh."
            ) from error

    @contextmanager
    def _change(self, project: str | None = None) -> Iterator[sqlite3.Connection]:
        """A transaction. Naming a project raises its revision."""
        with self._connect() as database, database:
            database.execute("BEGIN IMMEDIATE")
            if (
                project
                and not database.execute("UPDATE projects SET revision = revision + 1 WHERE id = ?", [project]).rowcount
            ):
                raise InputError("This project has been deleted.")
            yield database

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._connect() as database:
            return database.execute(query, values).fetchall()

    def projects(self, workspace: str | None = None) -> list[Project]:
        """A workspace's, or everyone's. The last opened comes first."""
        if workspace is None:
            return list(map(_project, self._rows("SELECT * FROM projects ORDER BY opened DESC")))
        return list(
            map(
                _project,
                self._rows("SELECT * FROM projects WHERE workspace = ? ORDER BY opened DESC", workspace),
            )
        )

    def project(self, id: str) -> Project | None:
        return next(map(_project, self._rows("SELECT * FROM projects WHERE id = ?", id)), None)

    def create(
        self, workspace: str, name: str, kind: str, origin: str, settings: Settings, *,
        files: Mapping[str, bytes] | None = None, decisions: Sequence[Decision] = (), names: Sequence[ClusterName] = (),
    ) -> Project:  # fmt: skip
        files = files or {}
        row = (
            secrets.token_hex(8),
            workspace,
            name,
            kind,
            origin,
            json.dumps(settings.values()),
            None,
            time.time(),
            sum(map(len, files.values())),
            0,
        )
        with self._change() as database:
            database.execute("INSERT INTO projects VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            database.executemany("INSERT INTO files VALUES (?, ?, ?)", ((row[0], *each) for each in files.items()))
            database.executemany(
                "INSERT OR REPLACE INTO decisions VALUES (?, ?, ?, ?, 0)",
                ((row[0], each.phrase, each.verdict, each.note) for each in decisions),
            )
            for each in names:
                _write_name(database, row[0], each)
        return _project(row)

    def mark_opened(self, id: str) -> None:
        with self._change() as database:
            database.execute("UPDATE projects SET opened = ? WHERE id = ?", (time.time(), id))

    def rename(self, id: str, name: str) -> None:
        with self._change(id) as database:
            database.execute("UPDATE projects SET name = ? WHERE id = ?", (name, id))

    def delete(self, id: str) -> None:
        with self._change() as database:
            database.execute("DELETE FROM projects WHERE id = ?", [id])

    def change_settings(self, id: str, values: Mapping[str, Any]) -> None:
        """Applied to what is stored now, so that two tabs do not undo each other."""
        with self._change(id) as database:
            (stored,) = database.execute("SELECT settings FROM projects WHERE id = ?", [id]).fetchone()
            before = Settings().change(json.loads(stored))
            if (after := before.change(values)) != before:
                database.execute(
                    "UPDATE projects SET previous = settings, settings = ? WHERE id = ?",
                    (json.dumps(after.values()), id),
                )

    def files(self, id: str) -> dict[str, bytes]:
        if rows := self._rows("SELECT name, data FROM files WHERE project = ? ORDER BY name", id):
            return dict(rows)
        raise InputError("This project has been deleted.")

    def decide(self, id: str, phrases: Iterable[str], *, verdict: str | None = None, note: str | None = None) -> None:
        """What is not given stays as it is."""
        with self._change(id) as database:
            database.executemany(
                """INSERT INTO decisions
                   VALUES (:id, :phrase, coalesce(:verdict, ''), coalesce(:note, ''),
                           (SELECT revision FROM projects WHERE id = :id))
                   ON CONFLICT DO UPDATE SET
                   verdict = coalesce(:verdict, verdict), note = coalesce(:note, note), revision = excluded.revision""",
                ({"id": id, "phrase": phrase, "verdict": verdict, "note": note} for phrase in phrases),
            )

    def decisions(self, id: str) -> list[Decision]:
        """The latest comes last."""
        query = """SELECT phrase, verdict, note FROM decisions
                   WHERE project = ? AND verdict || note != '' ORDER BY revision, rowid"""
        return [Decision(*row) for row in self._rows(query, id)]

    def name_cluster(self, id: str, name: ClusterName | None, replacing: str = "") -> None:
        with self._change(id) as database:
            database.execute("DELETE FROM cluster_names WHERE project = ? AND name = ?", (id, replacing))
            if (
                name
                and database.execute(
                    "SELECT 1 FROM cluster_names WHERE project = ? AND name = ?", (id, name.name)
                ).fetchone()
            ):
                raise InputError(f"Another cluster is already called “{name.name}”.")
            if name:
                _write_name(database, id, name)

    def cluster_names(self, id: str) -> list[ClusterName]:
        rows = self._rows("SELECT name, members FROM cluster_names WHERE project = ? ORDER BY rowid", id)
        return [ClusterName(name, tuple(json.loads(members))) for name, members in rows]


def _write_name(database: sqlite3.Connection, id: str, name: ClusterName) -> None:
    database.execute("INSERT OR REPLACE INTO cluster_names VALUES (?, ?, ?)", (id, name.name, json.dumps(name.members)))


def _project(row: Sequence[Any]) -> Project:
    id, workspace, name, kind, origin, settings, previous, opened, size, revision = row
    now, before = (
        Settings().change(json.loads(settings)),
        previous and Settings().change(json.loads(previous)),
    )
    return Project(id, workspace, name, kind, origin, now, before, opened, size, revision)
