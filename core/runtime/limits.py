"""Bounds on what the program takes on. Whoever starts it sets them, as PHRASEWEAVE_<NAME>."""

import os

from phraseweave.core.errors import InputError, LimitError
from phraseweave.core.runtime.memory import free_memory

MB = 1_000_000
DEFAULTS = {
    "MAX_TEXT_MB": 2_000,
    "MAX_FILES": 200_000,
    "MAX_UPLOAD_MB": 500,
    "MAX_NESTING": 3,
    "MAX_VISITOR_MB": 1_000,
    "MEMORY_CACHE_MB": 1_000,
    "DISK_CACHE_MB": 10_000,
}


def limit(name: str) -> int:
    value = os.environ.get(f"PHRASEWEAVE_{name}", str(DEFAULTS[name]))
    if not value.isdecimal():
        raise InputError(f"PHRASEWEAVE_{name} must be a whole number, not “{value}”.")
    return int(value)


def enforce(name: str, amount: float, subject: str, what: str) -> None:
    """Refuse `subject` if `amount` is past the limit. `what` words the limit's unit."""
    if amount > limit(name):
        raise LimitError(
            f"{subject} goes past the limit of {limit(name):,} {what}. Use less, or start "
            f"Phraseweave with a higher PHRASEWEAVE_{name}."
        )


def require_memory(needed: float, size: float, unit: str, free: float | None = None) -> None:
    """Refuse a job on `size` `unit`s that needs `needed` bytes, if fewer are free, or were when it began."""
    free = free_memory() if free is None else free
    if needed > free:
        raise LimitError(
            f"{size:,.0f} {unit} need about {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB are "
            f"free. About {size * free / needed:,.0f} {unit} would fit: choose a subcorpus or fewer files."
        )
