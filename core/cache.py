"""Results in memory, shared by all users, bounded in bytes, and computed once however many ask."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import is_dataclass
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

Result = TypeVar("Result")
_MOST_RESULTS = 1000


class MemoryCache:
    def __init__(self, most_bytes: float = float("inf")) -> None:
        self._most_bytes = most_bytes
        self._results: OrderedDict[str, Any] = OrderedDict()  # least recently used first
        self._parts: dict[str, dict[int, int]] = {}
        self._computing: dict[str, threading.Lock] = {}
        self._lock = threading.Lock()

    def get(self, key: str, compute: Callable[[], Result]) -> Result:
        with self._lock:
            if key in self._results:
                self._results.move_to_end(key)
                return self._results[key]
            computing = self._computing.setdefault(key, threading.Lock())
        with computing:
            with self._lock:
                if key in self._results:  # someone else computed it while we waited
                    return self._results[key]
            result = compute()
            parts = _parts(result)
            with self._lock:
                self._results[key], self._parts[key] = result, parts
                self._computing.pop(key, None)
                self._evict(needed=parts)
            return result

    def discard(self, key: str) -> None:
        with self._lock:
            self._results.pop(key, None)
            self._parts.pop(key, None)

    def __contains__(self, key: str) -> bool:
        return key in self._results

    def size(self) -> int:
        """In bytes. What several results share counts once."""
        return sum({part: size for parts in self._parts.values() for part, size in parts.items()}.values())

    def _evict(self, needed: dict[int, int]) -> None:
        """Drop the oldest results, but none that the newest is built on: a corpus larger than the
        bound must still be browsable. Such a corpus raises the bound to twice its own size."""
        most = max(self._most_bytes, 2 * sum(needed.values()))
        if self.size() <= most and len(self._results) <= _MOST_RESULTS:
            return
        for key in list(self._results)[:-1]:
            if not self._parts[key] or self._parts[key].keys() - needed.keys():
                del self._results[key], self._parts[key]
                if self.size() <= most and len(self._results) <= _MOST_RESULTS:
                    return


def _parts(value: Any) -> dict[int, int]:
    """The sizes of the large objects that a result holds on to, by identity."""
    if isinstance(value, np.ndarray | pa.Array | pa.Table):
        return {id(value): value.nbytes}
    if isinstance(value, bytes):
        return {id(value): len(value)}
    if isinstance(value, list | tuple | dict) and len(value) > 100:
        return {id(value): 100 * len(value)}
    if is_dataclass(value):
        value = list(vars(value).values())
    inner = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list | tuple) else []
    return {part: size for each in inner for part, size in _parts(each).items()}
