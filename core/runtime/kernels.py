"""Loops compiled by numba.

A kernel is serial and releases the GIL, and `threads.py` runs it on every core: numba's own `parallel=True`
can abort the process when two Streamlit threads use it at once. numba's cache does not see edits in other
files, so a kernel calls only kernels of its own file, and `prefetch`.
Its docstring says what its arrays hold.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
AHEAD = 16  # turns of a loop, by which to prefetch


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


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        rows = context.make_array(array)(context, builder, arguments[0])
        row = context.cast(builder, arguments[1], index, numba.intp)
        address = cgutils.pointer_add(builder, rows.data, builder.mul(row, builder.extract_value(rows.strides, 0)))
        address, number = builder.bitcast(address, cgutils.voidptr_t), cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
        builder.call(hint, [address, number(0), number(3), number(1)])  # to read, into every cache, as data

    return numba.void(array, index), generate


# `prefetch(array, index)` has the processor start fetching that row. A kernel that jumps about a large corpus would
# otherwise spend most of its time waiting for memory. It is only a hint, so any index is safe.
prefetch = cast(Callable[[np.ndarray, Any], None], intrinsic(_prefetch))
