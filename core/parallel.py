"""Compiled kernels, and a way to run them on every core.

Kernels are serial and release the GIL. numba's own `parallel=True` can abort the process when two
Streamlit threads use it at once. numba's cache does not see edits in other files, so a kernel
calls only kernels of its own file.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core.caching import FunctionCache

from core import progress

Item = TypeVar("Item")
Result = TypeVar("Result")
CORES = min(8, os.cpu_count() or 1)


class _KernelCache(FunctionCache):
    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # on a full disk, the kernel is compiled again next time
            super().save_overload(signature, compiled)


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # numba has found no folder that it may write to
        compiled._cache = _KernelCache(function)  # as `cache=True` does, which has no such tolerance
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """A helper of kernels that is too small to pay for a call."""
    return kernel(function, inline="always")


def frozen(array: np.ndarray) -> np.ndarray:
    """Results are shared between users. Read-only also matches arrays mapped from disk, so a
    kernel is compiled once for both."""
    array.flags.writeable = False
    return array


def spread(work: Callable[[Item], Result], items: Iterable[Item], stage: str = "") -> list[Result]:
    """`[work(item) for item in items]` on every core, reported as `stage` if one is named."""

    def quietly(item: Item) -> Result:
        progress.muted.set(True)
        progress.check()
        return work(item)

    items = list(items)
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
