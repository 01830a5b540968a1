"""Small tools for arrays."""

import numpy as np
import pyarrow as pa

BASE = np.uint64(0x9E3779B97F4A7C15)  # of hashes


def frozen(array: np.ndarray) -> np.ndarray:
    """Results are shared between users. Read-only also matches arrays mapped from disk, so a
    kernel is compiled once for both."""
    array.flags.writeable = False
    return array


def packed_rows(matrix: np.ndarray) -> pa.Array:
    """Each row as one value, which Arrow can hash."""
    rows = np.ascontiguousarray(matrix)
    return pa.Array.from_buffers(pa.binary(rows.itemsize * rows.shape[1]), len(rows), [None, pa.py_buffer(rows)])


def equal_rows(matrix: np.ndarray) -> np.ndarray:
    """For each row a number, which equal rows share. They count up in order of first appearance."""
    return packed_rows(matrix).dictionary_encode().indices.to_numpy()


def exact_keys(words: np.ndarray) -> np.ndarray:
    """A hash of each row of ids or spellings, which the boundaries that fill it up do not change."""
    keys = np.zeros(len(words), np.uint64)
    for offset, column in enumerate(words.T):
        keys += column.astype(np.uint64) * np.uint64(pow(int(BASE), offset + 1, 2**64))
    return keys


def first_of_each(groups: np.ndarray) -> np.ndarray:
    """For each number from 0 up, the first place that holds it."""
    firsts = np.empty(groups.max(initial=-1) + 1, int)
    firsts[groups[::-1]] = np.arange(len(groups))[::-1]
    return firsts


def text_pieces(text: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """These stretches of UTF-8 bytes, as strings."""
    buffers = [None, pa.py_buffer(np.r_[np.c_[starts, ends].ravel(), len(text)].astype(np.int64)), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.large_string(), 2 * len(starts), buffers).take(np.arange(0, 2 * len(starts), 2))


def places_of(first: np.ndarray, count: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every place of these runs of a pool, and the number of its run."""
    runs = np.repeat(np.arange(len(count), dtype=np.int32), count)
    return np.arange(len(runs), dtype=np.int32) + (first - np.cumsum(count) + count).astype(np.int32)[runs], runs
