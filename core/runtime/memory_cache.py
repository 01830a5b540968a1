"""Results in memory, shared by all users, bounded in bytes, and computed once however many ask."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, is_dataclass
from typing import Any, TypeVar

import numpy as np

from phraseweave.core.runtime import progress
from phraseweave.core.runtime.memory import give_back
from phraseweave.core.runtime.stage import Key

Result = TypeVar("Result")
_MOST_RESULTS = 1000
# A corpus larger than the bound must still be browsable, so its largest result raises the bound: by enough for all the
# stages of one analysis or, where room is made for slow work, for the list that it is about to replace.
_ANALYSIS_PER_RESULT, _LIST_PER_RESULT = 2.5, 1.5
_LARGE = 200_000_000  # bytes of a result. Smaller work leaves too little behind to be worth giving back.


@dataclass
class _Computation:
    monitor: progress.Monitor  # of whoever does it
    waiting: int = 0
    ended: threading.Event = field(default_factory=threading.Event)


@dataclass(frozen=True)
class _Entry:
    result: Any
    parts: dict[int, int]
    origin: Any


class MemoryCache:
    def __init__(self, most_bytes: float = float("inf")) -> None:
        self._most_bytes = most_bytes
        self._entries: OrderedDict[Key, _Entry] = OrderedDict()  # least recently used first
        self._computing: dict[Key, _Computation] = {}
        self._lock = threading.Lock()

    def get(self, key: Key, compute: Callable[[], Result], origin: Any = None) -> Result:
        """`origin` is for `make_room` to judge the result by."""
        while True:
            with self._lock:
                if key in self._entries:
                    self._entries.move_to_end(key)
                    return self._entries[key].result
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
                self._entries[key] = _Entry(result, parts, origin)
                self._evict(_ANALYSIS_PER_RESULT)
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
            return {source for key in self._entries for source in key.sources}

    def forget(self, source: str) -> None:
        """Drop every result made from this source."""
        with self._lock:
            for key in [key for key in self._entries if source in key.sources]:
                del self._entries[key]

    def discard(self, key: Key) -> None:
        with self._lock:
            self._entries.pop(key, None)

    def make_room(self, is_outdated: Callable[[Any], bool]) -> None:
        """Before work that needs much memory, drop what is outdated and does not fit."""
        with self._lock:
            origins = {key: entry.origin for key, entry in self._entries.items()}
        outdated = {key for key, origin in origins.items() if origin and is_outdated(origin)}
        with self._lock:
            self._evict(_LIST_PER_RESULT, spared=self._entries.keys() - outdated)

    def __contains__(self, key: Key) -> bool:
        return key in self._entries

    def _evict(self, per_result: float, spared: Collection[Key] = ()) -> None:
        """Keep the `spared`, and then what fits, the most recently used first. What a later result is built on costs
        nothing more, and stays."""
        largest = max((sum(entry.parts.values()) for entry in self._entries.values()), default=0)
        room, held, kept = max(self._most_bytes, per_result * largest), set[int](), 0
        newest_first = list(reversed(self._entries))
        for key in sorted(newest_first, key=lambda each: each not in spared):
            parts = self._entries[key].parts
            cost = sum(size for part, size in parts.items() if part not in held)
            if key in spared or (cost <= room and kept < _MOST_RESULTS):
                room, kept = room - cost, kept + 1
                held.update(parts)
            else:
                del self._entries[key]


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
