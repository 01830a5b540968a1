"""The store's tables, and the way to them from every released format.

A project is a set of parts, each a value under a kind and a key:

    settings   ""         JSON of all the settings
    corpus     ""         JSON of its origin and size
    decision   a phrase   JSON of its verdict and note
    name       a name     JSON of the cluster's sample and size
    file       its name   the digest of its pieces

A step of the history keeps what its change replaced. Undoing and redoing both swap that with what stands now.
"""

import json
import sqlite3
from collections import Counter
from typing import Any

from phraseweave.core.workspace.pieces import write_pieces

STORE_FORMAT = 2
_FORMAT_1_SAMPLE = 200
_TABLES = """
CREATE TABLE projects (
    id TEXT PRIMARY KEY, workspace TEXT, name TEXT, number INTEGER, kind TEXT, opened REAL, revision INTEGER);
CREATE INDEX projects_of_workspace ON projects (workspace);
CREATE TABLE parts (
    project TEXT REFERENCES projects ON DELETE CASCADE, kind TEXT, key TEXT, value TEXT, place INTEGER,
    PRIMARY KEY (project, kind, key));
CREATE INDEX files_by_digest ON parts (value) WHERE kind = 'file';
CREATE TABLE steps (
    id INTEGER PRIMARY KEY AUTOINCREMENT, project TEXT REFERENCES projects ON DELETE CASCADE,
    description TEXT, undone INTEGER);
CREATE INDEX steps_of_project ON steps (project);
CREATE TABLE replaced (
    step INTEGER REFERENCES steps ON DELETE CASCADE, kind TEXT, key TEXT, value TEXT, place INTEGER,
    PRIMARY KEY (step, kind, key));
CREATE INDEX replaced_files_by_digest ON replaced (value) WHERE kind = 'file';
CREATE TABLE pieces (digest TEXT, number INTEGER, data BLOB, PRIMARY KEY (digest, number))
"""


def upgrade_store(connection: sqlite3.Connection) -> None:
    """Inside a transaction, so that a failure leaves the store as it was."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version == 0:
        _create_tables(connection)
    elif version == 1:
        _from_format_1(connection)
    connection.execute(f"PRAGMA user_version = {STORE_FORMAT}")


def format_1_size(members: list[str]) -> int | None:
    """Format 1 saved no size with a cluster's name. A sample that is not full is the whole cluster."""
    return len(members) if len(members) < _FORMAT_1_SAMPLE else None


def format_1_settings(values: dict[str, Any]) -> dict[str, Any]:
    """Clusters were then formed by statistics, and raw text had only spaCy's lemmas. The project's cluster names
    and decisions rest on those, so it keeps them."""
    return values | {"cluster_by": "statistics"} | ({"tagger": True} if values.get("unit") == "lemma" else {})


def _create_tables(connection: sqlite3.Connection) -> None:
    for statement in _TABLES.split(";"):  # `executescript` would end the transaction
        connection.execute(statement)


def _from_format_1(connection: sqlite3.Connection) -> None:
    run = connection.execute
    projects = run("SELECT * FROM projects ORDER BY rowid").fetchall()
    decisions = run("SELECT * FROM decisions WHERE verdict || note != '' ORDER BY revision, rowid").fetchall()
    names = run("SELECT * FROM cluster_names ORDER BY rowid").fetchall()
    run("ALTER TABLE projects RENAME TO format_1_projects")
    _create_tables(connection)

    parts, namesakes = [], Counter[tuple[str, str]]()
    for id, workspace, name, kind, origin, settings, previous, opened, size, revision in projects:
        settings, previous = (each and json.dumps(format_1_settings(json.loads(each))) for each in (settings, previous))
        namesakes[workspace, name] += 1
        row = (id, workspace, name, namesakes[workspace, name], kind, opened, revision)
        run("INSERT INTO projects VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        parts += [(id, "settings", "", settings), (id, "corpus", "", json.dumps([origin, size]))]
        if previous:
            step = run("INSERT INTO steps VALUES (NULL, ?, 'the last change of settings', 0)", [id]).lastrowid
            run("INSERT INTO replaced VALUES (?, 'settings', '', ?, 0)", (step, previous))
    parts += [(id, "decision", phrase, json.dumps([verdict, note])) for id, phrase, verdict, note, _ in decisions]
    for id, name, members in names:
        parts.append((id, "name", name, json.dumps([json.loads(members), format_1_size(json.loads(members))])))
    for (row,) in run("SELECT rowid FROM files").fetchall():
        id, name, data = run("SELECT * FROM files WHERE rowid = ?", [row]).fetchone()
        run("DELETE FROM files WHERE rowid = ?", [row])  # its pages are used again at once
        parts.append((id, "file", name, write_pieces(connection, data)))
    connection.executemany(
        "INSERT INTO parts VALUES (?, ?, ?, ?, ?)", [(*part, place) for place, part in enumerate(parts)]
    )
    for table in ("files", "decisions", "cluster_names", "format_1_projects"):
        run(f"DROP TABLE {table}")
