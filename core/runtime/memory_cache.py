"""Results in memory, shared by all users, bounded in bytes, and computed once however many ask."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field, is_dataclass
from typing import Any, TypeVar

import numpy as np

from phraseweave.core.runtime import progress
from phraseweave.core.runtime.memory import give_back
from phraseweave.core.runtime.stage import Key

Result = TypeVar("Result")
_MOST_RESULTS = 1000
_ANALYSIS_PER_RESULT = 2
_LARGE = 200_000_000  # bytes of a result. Smaller work leaves too little behind to be worth giving back.


@dataclass
class _Computation:
    monitor: progress.Monitor  # of whoever does it
    waiting: int = 0
    ended: threading.Event = field(default_factory=threading.Event)


class MemoryCache:
    def __init__(self, most_bytes: float = float("inf")) -> None:
        self._most_bytes = most_bytes
        self._results: OrderedDict[Key, Any] = OrderedDict()  # least recently used first
        self._parts: dict[Key, dict[int, int]] = {}
        self._computing: dict[Key, _Computation] = {}
        self._lock = threading.Lock()

    def get(self, key: Key, compute: Callable[[], Result]) -> Result:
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
            if sum(parts.values()) > _LARGE:
                give_back()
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
        with self._lock:
            return {source for key in self._results for source in key.sources}

    def forget(self, source: str) -> None:
        """Drop every result made from this source."""
        with self._lock:
            for key in [key for key in self._results if source in key.sources]:
                del self._results[key], self._parts[key]

    def discard(self, key: Key) -> None:
        with self._lock:
            self._results.pop(key, None)
            self._parts.pop(key, None)

    def __contains__(self, key: Key) -> bool:
        return key in self._results

    def _evict(self) -> None:
        """Keep what fits, the most recently used first. What a later result is built on costs nothing more, and stays.

        A corpus larger than the bound must still be browsable, so its largest result raises the bound by enough for
        all the stages of one analysis."""
        largest = max(sum(parts.values()) for parts in self._parts.values())
        room, held, kept = max(self._most_bytes, _ANALYSIS_PER_RESULT * largest), set[int](), 0
        for key in list(reversed(self._results)):
            cost = sum(size for part, size in self._parts[key].items() if part not in held)
            if cost <= room and kept < _MOST_RESULTS:
                room, kept = room - cost, kept + 1
                held.update(self._parts[key])
            else:
                del self._results[key], self._parts[key]


def _parts(value: Any) -> dict[int, int]:
    """The sizes of the large objects that a result holds on to, by identity."""
    if hasattr(value, "memory_usage"):  # a DataFrame or a Series, without the time to import pandas
        return {id(value): int(np.sum(value.memory_usage(deep=True)))}
    if hasattr(value, "nbytes"):  # of NumPy or Arrow
        return {id(value): value.nbytes}
    if isinstance(value, bytes):
        return {id(value): len(value)}
    if isinstance(value, list | tuple | dict) and len(value) > 100:
        return {id(value): 100 * len(value)}
    if is_dataclass(value):
        value = list(vars(value).values())
    inner = list(value.values()) if isinstance(value, dict) else value if isinstance(value, list | tuple) else []
    return {part: size for each in inner for part, size in _parts(each).items()}
