"""Results in memory, shared by all users, bounded in bytes, and computed once however many ask."""

import threading
from collections import Counter, OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field, is_dataclass
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa

from core import progress

Result = TypeVar("Result")
_MOST_RESULTS = 1000
_ANALYSIS_PER_RESULT = 2.5


@dataclass
class _Computation:
    monitor: progress.Monitor  # of whoever does it
    waiting: int = 0
    ended: threading.Event = field(default_factory=threading.Event)


class MemoryCache:
    def __init__(self, most_bytes: float = float("inf")) -> None:
        self._most_bytes = most_bytes
        self._results: OrderedDict[str, Any] = OrderedDict()  # least recently used first
        self._parts: dict[str, dict[int, int]] = {}
        self._computing: dict[str, _Computation] = {}
        self._lock = threading.Lock()

    def get(self, key: str, compute: Callable[[], Result]) -> Result:
        while True:
            with self._lock:
                if key in self._results:
                    self._results.move_to_end(key)
                    return self._results[key]
                if key not in self._computing:
                    computation = self._computing[key] = _Computation(progress.monitor.get())
                    break
                computation = self._computing[key]
                computation.waiting += 1
            self._wait_for(computation)
        try:
            with progress.shielded(lambda: computation.waiting > 0):
                result = compute()
            parts = _parts(result)
            with self._lock:
                self._results[key], self._parts[key] = result, parts
                self._evict()
            return result
        finally:
            with self._lock:
                del self._computing[key]
            computation.ended.set()

    def _wait_for(self, computation: _Computation) -> None:
        try:
            while not computation.ended.wait(0.1):
                progress.report(computation.monitor.stage, computation.monitor.fraction)
        finally:
            with self._lock:
                computation.waiting -= 1

    def sources(self) -> set[str]:
        """A key starts with its source's fingerprint and a slash."""
        with self._lock:
            return {key.partition("/")[0] for key in self._results}

    def forget(self, source: str) -> None:
        """Drop every result whose key names this source."""
        with self._lock:
            for key in [key for key in self._results if source in key]:
                del self._results[key], self._parts[key]

    def discard(self, key: str) -> None:
        with self._lock:
            self._results.pop(key, None)
            self._parts.pop(key, None)

    def __contains__(self, key: str) -> bool:
        return key in self._results

    def size(self) -> int:
        """In bytes. What several results share counts once."""
        return sum({part: size for parts in self._parts.values() for part, size in parts.items()}.values())

    def _evict(self) -> None:
        """Drop the oldest results. A corpus larger than the bound must still be browsable, so its
        largest result raises the bound by enough for all the stages of one analysis."""
        largest = max(sum(parts.values()) for parts in self._parts.values())
        most = max(self._most_bytes, _ANALYSIS_PER_RESULT * largest)
        while self.size() > most or len(self._results) > _MOST_RESULTS:
            # Dropping what a later result is built on would free nothing, and it would be computed again.
            holders = Counter(part for parts in self._parts.values() for part in parts)
            freeing = (key for key in self._results if min(map(holders.__getitem__, self._parts[key]), default=1) == 1)
            oldest = next(freeing, next(iter(self._results)))
            del self._results[oldest], self._parts[oldest]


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
