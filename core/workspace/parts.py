"""One project's parts and history, inside one transaction. `formats.py` describes the tables."""

import json
import sqlite3
from collections.abc import Mapping

from phraseweave.core.errors import InputError
from phraseweave.core.runtime.fingerprint import fingerprint
from phraseweave.core.settings import Settings
from phraseweave.core.workspace.pieces import read_pieces, write_pieces
from phraseweave.core.workspace.records import ClusterName, Decision, Step

MOST_STEPS = 500
Stored = tuple[str | None, int]  # a part's value, or None where there is no such part, and its place in order


class Parts:
    def __init__(self, connection: sqlite3.Connection, project: str) -> None:
        self._connection, self._run, self._project = connection, connection.execute, project
        self._replaced: dict[tuple[str, str], Stored] = {}
        self._last_place: int | None = None
        self.dropped_files = False  # whether the history has let go of any

    def settings(self) -> Settings:
        return settings_from(self._all("settings")[""])

    def previous_settings(self) -> Settings | None:
        """Before the last change to them that still stands."""
        query = """SELECT value FROM steps JOIN replaced ON step = id
                   WHERE project = ? AND NOT undone AND kind = 'settings' ORDER BY id DESC LIMIT 1"""
        row = self._run(query, [self._project]).fetchone()
        return settings_from(row[0]) if row else None

    def decisions(self) -> list[Decision]:
        """The latest comes last."""
        return [Decision(phrase, *json.loads(value)) for phrase, value in self._all("decision").items()]

    def names(self) -> list[ClusterName]:
        found = {name: json.loads(value) for name, value in self._all("name").items()}
        return [ClusterName(name, tuple(members), size) for name, (members, size) in found.items()]

    def origin(self) -> str:
        return json.loads(self._all("corpus")[""])[0]

    def files(self) -> dict[str, bytes]:
        return {name: read_pieces(self._connection, digest) for name, digest in sorted(self._all("file").items())}

    def set_settings(self, settings: Settings) -> None:
        self._put("settings", "", json.dumps(settings.values()))

    def set_decision(self, decision: Decision) -> None:
        value = json.dumps([decision.verdict, decision.note]) if decision.verdict or decision.note else None
        self._put("decision", decision.phrase, value)

    def set_name(self, name: ClusterName) -> None:
        self._put("name", name.name, json.dumps([name.members, name.size]))

    def remove_name(self, name: str) -> None:
        self._put("name", name, None)

    def set_origin(self, origin: str, size: int = 0) -> None:
        self._put("corpus", "", json.dumps([origin, size]))

    def set_files(self, files: Mapping[str, bytes]) -> None:
        """These, and no others."""
        digests = {name: write_pieces(self._connection, data) for name, data in sorted(files.items())}
        for name in self._all("file").keys() | digests.keys():
            self._put("file", name, digests.get(name))
        self.set_origin(fingerprint(digests), sum(map(len, files.values())))

    def record(self, description: str) -> None:
        """Make a step of what has been set, if that changed anything."""
        if not self._replaced:
            return
        self._drop_steps("SELECT id FROM steps WHERE project = ? AND undone")
        step = self._run("INSERT INTO steps VALUES (NULL, ?, ?, 0)", (self._project, description)).lastrowid
        self._keep_replaced(step)
        self._drop_steps(f"SELECT id FROM steps WHERE project = ? ORDER BY id DESC LIMIT -1 OFFSET {MOST_STEPS}")

    def _drop_steps(self, chosen: str) -> None:
        files = f"SELECT 1 FROM replaced WHERE step IN ({chosen}) AND kind = 'file'"
        self.dropped_files |= bool(self._run(files, [self._project]).fetchone())
        self._run(f"DELETE FROM steps WHERE id IN ({chosen})", [self._project])

    def next_steps(self) -> tuple[Step | None, Step | None]:
        """The one that can be undone, and the one that can be redone."""
        query = "SELECT id, description FROM steps WHERE project = ? AND {} LIMIT 1"
        undo, redo = (
            self._run(query.format(which), [self._project]).fetchone()
            for which in ("NOT undone ORDER BY id DESC", "undone ORDER BY id")
        )
        return undo and Step(*undo), redo and Step(*redo)

    def reverse(self, step: Step, *, undo: bool) -> None:
        """Undo or redo the step that a page offered, and never another."""
        if step != self.next_steps()[0 if undo else 1]:
            raise InputError(
                f"The project has changed since, perhaps in another tab. Nothing was {'undone' if undo else 'redone'}."
            )
        for kind, key, value, place in self._run(
            "SELECT kind, key, value, place FROM replaced WHERE step = ?", [step.id]
        ).fetchall():
            self._put(kind, key, value, place)
        self._run("UPDATE steps SET undone = ? WHERE id = ?", (undo, step.id))
        self._keep_replaced(step.id)

    def _keep_replaced(self, step: int | None) -> None:
        rows = [(step, *part, *stored) for part, stored in self._replaced.items()]
        self._connection.executemany("INSERT OR REPLACE INTO replaced VALUES (?, ?, ?, ?, ?)", rows)
        self._run("UPDATE projects SET revision = revision + 1 WHERE id = ?", [self._project])
        self._replaced = {}

    def _all(self, kind: str) -> dict[str, str]:
        query = "SELECT key, value FROM parts WHERE project = ? AND kind = ? ORDER BY place"
        return dict(self._run(query, (self._project, kind)))

    def _put(self, kind: str, key: str, value: str | None, place: int | None = None) -> None:
        part, where = (self._project, kind, key), "WHERE project = ? AND kind = ? AND key = ?"
        before = self._run(f"SELECT value, place FROM parts {where}", part).fetchone() or (None, 0)
        if before[0] == value:
            return
        self._replaced.setdefault((kind, key), before)
        if value is None:
            self._run(f"DELETE FROM parts {where}", part)
        else:
            row = (*part, value, self._next_place() if place is None else place)
            self._run("INSERT OR REPLACE INTO parts VALUES (?, ?, ?, ?, ?)", row)

    def _next_place(self) -> int:
        if self._last_place is None:
            query = "SELECT coalesce(max(place), 0) FROM parts WHERE project = ?"
            self._last_place = int(self._run(query, [self._project]).fetchone()[0])
        self._last_place += 1
        return self._last_place


def settings_from(stored: str) -> Settings:
    return Settings().change(json.loads(stored))
