"""The SQLite file that holds the projects: opening it, and what becomes of its failures.

Its SQL keeps to SQLite 3.8.3, as Python uses whichever version the system has.
"""

import random
import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from phraseweave.core.errors import InputError, SaveError
from phraseweave.core.workspace.formats import STORE_FORMAT, upgrade_store

_RESERVE_BYTES = 8_000_000


class Database:
    def __init__(self, path: Path) -> None:
        self._path, self._reserve = path, path.with_name("reserve")
        if not path.exists():
            self._create()
        with self._connect() as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > STORE_FORMAT:
                raise InputError(
                    f"{path.name} was saved by a newer Phraseweave, and was left untouched. Upgrade to open it."
                )
            if not version:
                raise sqlite3.DatabaseError("it is empty, or is some other program's")
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("it fails its integrity check")
        if version < STORE_FORMAT:
            with self.writing() as connection:
                upgrade_store(connection)
        self._keep_reserve()

    def _create(self) -> None:
        """Under another name at first, so that a store without tables is always a damaged one."""
        draft = self._path.with_name(f"new-{secrets.token_hex(4)}")
        try:
            with self._sentences(), closing(sqlite3.connect(draft, isolation_level=None)) as connection, connection:
                connection.execute("PRAGMA auto_vacuum = FULL")
                connection.execute("BEGIN")
                upgrade_store(connection)
            if not self._path.exists():
                draft.rename(self._path)
        finally:
            draft.unlink(missing_ok=True)

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """All that is read inside is of one moment."""
        with self._connect() as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction, on disk before it returns."""
        with self._connect() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def with_room(self) -> Iterator[None]:
        """Even deleting needs room for a journal. A file holds some for when the disk is full."""
        self._reserve.unlink(missing_ok=True)
        try:
            yield
        finally:
            self._keep_reserve()

    def _keep_reserve(self) -> None:
        with suppress(OSError):
            if not self._reserve.exists() or self._reserve.stat().st_size < _RESERVE_BYTES:
                self._reserve.write_bytes(random.Random(0).randbytes(_RESERVE_BYTES))  # zeros might take no room

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        address = f"{self._path.absolute().as_uri()}?mode=rw"  # which creates no empty store in place of a lost one
        with (
            self._sentences(),
            closing(sqlite3.connect(address, timeout=60, isolation_level=None, uri=True)) as connection,
        ):
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON")
            yield connection

    @contextmanager
    def _sentences(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise SaveError(
                f"That could not be saved ({error}). Everything saved before is safe. If the disk is full, "
                "free some space or delete a project, and try again."
            ) from error
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self._path.name}, which holds the projects, is damaged ({error}), and was left untouched. "
                "Restore it from a backup, or move it aside to start afresh."
            ) from error
