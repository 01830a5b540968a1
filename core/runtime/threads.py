"""Work on every core."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import islice
from typing import TypeVar

from phraseweave.core.runtime import progress

Item = TypeVar("Item")
Result = TypeVar("Result")
CORES = min(8, os.cpu_count() or 1)


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item], stage: str = "") -> list[Result]:
    """`[work(item) for item in items]` on every core, reported as `stage` if one is named."""
    items = list(items)
    if len(items) == 1 and not stage:
        return [copy_context().run(_quietly, work, items[0])]
    return list(parallel_stream(work, items, stage, ahead=len(items)))


def parallel_stream(
    work: Callable[[Item], Result], items: Sequence[Item], stage: str = "", ahead: int = 2 * CORES
) -> Iterator[Result]:
    """The same, one at a time. Only a few are made `ahead` of their use, to spare memory."""
    pool = ThreadPoolExecutor(CORES)
    futures = (pool.submit(copy_context().run, _quietly, work, item) for item in items)
    try:
        begun = deque(islice(futures, ahead))
        for done in range(len(items)):
            if stage:
                progress.report(stage, done / len(items))
            begun.extend(islice(futures, 1))
            yield begun.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _quietly(work: Callable[[Item], Result], item: Item) -> Result:
    progress.muted.set(True)
    progress.check()
    return work(item)


def slices(size: int, parts: int = 4 * CORES) -> list[slice]:
    """`range(size)` cut into nearly equal parts: at least one, and none needlessly empty."""
    parts = max(1, min(parts, size))
    return [slice(size * part // parts, size * (part + 1) // parts) for part in range(parts)]
