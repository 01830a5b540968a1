"""Work on every core."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from phraseweave.core.runtime import progress

Item = TypeVar("Item")
Result = TypeVar("Result")
CORES = min(8, os.cpu_count() or 1)


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item], stage: str = "") -> list[Result]:
    """`[work(item) for item in items]` on every core, reported as `stage` if one is named."""

    def quietly(item: Item) -> Result:
        progress.muted.set(True)
        progress.check()
        return work(item)

    items = list(items)
    if len(items) == 1 and not stage:
        return [copy_context().run(quietly, items[0])]
    results: list[Result] = []
    pool = ThreadPoolExecutor(CORES)
    try:
        for future in [pool.submit(copy_context().run, quietly, item) for item in items]:
            if stage:
                progress.report(stage, len(results) / len(items))
            results.append(future.result())
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def slices(size: int, parts: int = 4 * CORES) -> list[slice]:
    """`range(size)` cut into nearly equal parts: at least one, and none needlessly empty."""
    parts = max(1, min(parts, size))
    return [slice(size * part // parts, size * (part + 1) // parts) for part in range(parts)]
