"""Lets long work say where it is, wait its turn and be stopped, without knowing who runs it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Literal, TypeVar

Item = TypeVar("Item")
Work = Literal["loading", "writing"]  # the kinds that need so much memory that they take turns


class Cancelled(BaseException):
    """Not an Exception, so that no reader mistakes it for a damaged file."""


class Monitor:
    """Whoever runs the work. This one lets it run undisturbed."""

    stage, fraction = "Working", 0.0

    def hear(self, stage: str, fraction: float) -> None:
        self.stage, self.fraction = stage, fraction

    def remark(self, text: str, warning: type[Warning] | None = None) -> None:
        """Something that the user may want to know. With a `warning`, the result may suffer from it."""

    def is_abandoned(self) -> bool:
        return False

    def turn(self, work: Work) -> AbstractContextManager[None]:
        return nullcontext()


_UNWATCHED = Monitor()
monitor: ContextVar[Monitor] = ContextVar("monitor", default=_UNWATCHED)
muted: ContextVar[bool] = ContextVar("muted", default=False)
_shields: ContextVar[tuple[Callable[[], bool], ...]] = ContextVar("shields", default=())


@contextmanager
def monitored(by: Monitor) -> Iterator[None]:
    token = monitor.set(by)
    try:
        yield
    finally:
        monitor.reset(token)


def is_monitored() -> bool:
    return monitor.get() is not _UNWATCHED


def report(stage: str, fraction: float = 0.0) -> None:
    """Say how far `stage` has come. The work may be stopped here."""
    check()
    if not muted.get():
        monitor.get().hear(stage, fraction)


def check() -> None:
    """Stop here if nobody wants the result any more."""
    if monitor.get().is_abandoned() and not any(holds() for holds in _shields.get()):
        raise Cancelled


def interruptible(items: Iterable[Item], every: int = 64) -> Iterator[Item]:
    """For a long loop of short steps."""
    for number, item in enumerate(items):
        if number % every == 0:
            check()
        yield item


@contextmanager
def shielded(holds: Callable[[], bool]) -> Iterator[None]:
    """While `holds`, the work inside goes on even if it is abandoned."""
    token = _shields.set((*_shields.get(), holds))
    try:
        yield
    finally:
        _shields.reset(token)


def turn(work: Work) -> AbstractContextManager[None]:
    """Wait for room to do this work. Loading must ask for no cached result meanwhile, or two jobs
    could wait for each other."""
    return monitor.get().turn(work)
