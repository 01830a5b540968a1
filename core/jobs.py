"""Long work on threads of its own, so that it outlives the page run that asked for it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

from core import progress

_HEAVY_AT_ONCE = 2


class Cancelled(BaseException):
    """Not an Exception, so that no reader mistakes it for a damaged file."""


@dataclass
class Job:
    outcome: Future[Any] = field(default_factory=Future)
    watchers: set[str] = field(default_factory=set)
    stage: str = "Waiting for other corpora to load"
    fraction: float = 0.0

    def leave(self, watcher: str) -> None:
        """The work stops at its next step, unless someone else still wants it."""
        self.watchers.discard(watcher)

    def _hear(self, stage: str, fraction: float) -> None:
        if not self.watchers:
            raise Cancelled
        self.stage, self.fraction = stage, fraction


class Jobs:
    def __init__(self) -> None:
        self._running: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._heavy = threading.Semaphore(_HEAVY_AT_ONCE)

    def join(self, key: str, watcher: str, work: Callable[[], Any], *, heavy: bool = False) -> Job:
        """The job with this key, started if it is not running. Heavy jobs wait their turn."""
        with self._lock:
            job = self._running.get(key)
            if job is None or not job.watchers:
                job = self._running[key] = Job(watchers={watcher})
                threading.Thread(target=self._run, args=(key, job, work, heavy), daemon=True).start()
            job.watchers.add(watcher)
            return job

    def _run(self, key: str, job: Job, work: Callable[[], Any], heavy: bool) -> None:
        progress.listener.set(job._hear)
        try:
            with self._heavy if heavy else nullcontext():
                progress.report("Working")
                job.outcome.set_result(work())
        except BaseException as error:
            job.outcome.set_exception(error)
        finally:
            with self._lock:
                if self._running.get(key) is job:
                    del self._running[key]
