"""Loops compiled by numba.

A kernel is serial and releases the GIL, and `threads.py` runs it on every core: numba's own `parallel=True`
can abort the process when two Streamlit threads use it at once. numba's cache does not see edits in other
files, so a kernel calls only kernels of its own file. Its docstring says what its arrays hold.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])


class _KernelCache(FunctionCache):
    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # on a full disk, the kernel is compiled again next time
            super().save_overload(signature, compiled)


def kernel(function: Function, **options: Any) -> Function:
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # numba has found no folder that it may write to
        compiled._cache = _KernelCache(function)  # as `cache=True` does, which has no such tolerance
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """A helper of kernels that is too small to pay for a call."""
    return kernel(function, inline="always")


def unordered_kernel(function: Function) -> Function:
    """One whose sums may be taken in any order, which lets the processor add many numbers at once."""
    return kernel(function, fastmath={"reassoc", "contract", "nsz"})
