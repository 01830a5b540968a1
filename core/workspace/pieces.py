"""Uploaded files in the store: once however many projects hold them, and in pieces, so that deleting a
large one never needs much room."""

import hashlib
import sqlite3

PIECE_BYTES = 1_000_000
_PIECES_AT_ONCE = 200
_UNUSED = """NOT EXISTS (SELECT 1 FROM parts WHERE kind = 'file' AND value = digest)
         AND NOT EXISTS (SELECT 1 FROM replaced WHERE kind = 'file' AND value = digest)"""


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def write_pieces(connection: sqlite3.Connection, data: bytes) -> str:
    """Returns the file's digest."""
    digest, starts = digest_of(data), range(0, len(data), PIECE_BYTES)
    connection.executemany(
        "INSERT OR IGNORE INTO pieces VALUES (?, ?, ?)",
        ((digest, number, data[start : start + PIECE_BYTES]) for number, start in enumerate(starts)),
    )
    return digest


def read_pieces(connection: sqlite3.Connection, digest: str) -> bytes:
    rows = connection.execute("SELECT data FROM pieces WHERE digest = ? ORDER BY number", [digest])
    return b"".join(data for (data,) in rows)


def unused_pieces(connection: sqlite3.Connection) -> list[list[int]]:
    """Those that no project or history holds, in batches of about a piece's size."""
    batches: list[list[int]] = []
    room = 0
    for row, size in connection.execute(f"SELECT rowid, length(data) FROM pieces WHERE {_UNUSED} ORDER BY rowid DESC"):
        if size > room or len(batches[-1]) == _PIECES_AT_ONCE:
            batches.append([])
            room = PIECE_BYTES
        batches[-1].append(row)
        room -= size
    return batches


def delete_pieces(connection: sqlite3.Connection, rows: list[int]) -> None:
    """Unless the same file has been uploaded again meanwhile."""
    connection.executemany(f"DELETE FROM pieces WHERE rowid = ? AND {_UNUSED}", [(row,) for row in rows])
