"""Lets long work say where it is, without knowing who listens."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[str, float], None] | None] = ContextVar("listener", default=None)


def report(stage: str, fraction: float = 0.0) -> None:
    """Say how far `stage` has come. A listener cancels the work by raising from here."""
    if listen := listener.get():
        listen(stage, fraction)
