"""Compiled kernels, and a way to run them on every core.

Kernels are serial and release the GIL. numba's own `parallel=True` can abort the process when two
Streamlit threads use it at once. numba's cache does not see edits in other files, so a kernel
calls only kernels of its own file.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numba
import numpy as np

from core import progress

Item = TypeVar("Item")
Result = TypeVar("Result")
CORES = min(8, os.cpu_count() or 1)


def kernel(function: Callable[..., Any]) -> Any:
    return numba.njit(nogil=True, cache=True, error_model="numpy")(function)


def inlined(function: Callable[..., Any]) -> Any:
    """A helper of kernels that is too small to pay for a call."""
    return numba.njit(nogil=True, cache=True, error_model="numpy", inline="always")(function)


def frozen(array: np.ndarray) -> np.ndarray:
    """Results are shared between users. Read-only also matches arrays mapped from disk, so a
    kernel is compiled once for both."""
    array.flags.writeable = False
    return array


def spread(work: Callable[[Item], Result], items: Iterable[Item], stage: str = "") -> list[Result]:
    """`[work(item) for item in items]` on every core, reported as `stage` if one is named."""
    items = list(items)
    results: list[Result] = []
    pool = ThreadPoolExecutor(CORES)
    try:
        for future in [pool.submit(work, item) for item in items]:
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
