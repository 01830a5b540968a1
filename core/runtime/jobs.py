"""Long work on threads of its own. It outlives the page run that asked for it, but not all interest in it."""

import secrets
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent import futures
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from phraseweave.core.runtime import progress

_WAITING: dict[progress.Work, str] = {
    "loading": "Waiting for other corpora to load",
    "writing": "Waiting for other files to be written",
}
_AT_ONCE = 2
_LEASE = 4.0  # seconds that a silent watcher still counts: enough for a reload
_GRACE = 0.5  # the same for one who has turned to other work: enough for a page to come back to this


class _Queue:
    """First come, first served, a few at once, and no visitor twice."""

    def __init__(self, waiting: str) -> None:
        self._waiting = waiting
        self._line: dict[object, str] = {}  # each ticket's visitor
        self._inside: set[str] = set()
        self._changed = threading.Condition()

    @contextmanager
    def turn(self, visitor: str) -> Iterator[None]:
        ticket = object()
        with self._changed:
            self._line[ticket] = visitor
            try:
                while len(self._inside) >= _AT_ONCE or self._next() is not ticket:
                    progress.report(self._waiting)
                    self._changed.wait(0.1)
            finally:
                del self._line[ticket]
            self._inside.add(visitor)
        try:
            yield
        finally:
            with self._changed:
                self._inside.remove(visitor)
                self._changed.notify_all()

    def _next(self) -> object:
        return next((ticket for ticket, visitor in self._line.items() if visitor not in self._inside), None)


class Job(progress.Monitor):
    def __init__(self, visitor: str, queues: dict[progress.Work, _Queue]) -> None:
        self.id = secrets.token_hex(8)
        self.outcome: futures.Future[Any] = futures.Future()
        self._visitor, self._queues = visitor, queues
        self._leases: dict[Hashable, float] = {}  # by watcher: until when the result is wanted

    def wait(self, watcher: Hashable, seconds: float) -> bool:
        """Whether the work ends within this time. Waiting is what keeps it going."""
        self._leases[watcher] = time.monotonic() + seconds + _LEASE
        return bool(futures.wait([self.outcome], seconds).done)

    def leave(self, watcher: Hashable, after: float = 0.0) -> None:
        """The work stops at its next step, unless someone else still wants it."""
        if watcher in self._leases:
            self._leases[watcher] = min(self._leases[watcher], time.monotonic() + after)

    def is_abandoned(self) -> bool:
        return max(self._leases.values()) <= time.monotonic()

    def turn(self, work: progress.Work) -> AbstractContextManager[None]:
        return self._queues[work].turn(self._visitor)


class Jobs:
    def __init__(self) -> None:
        self._running: dict[Hashable, Job] = {}
        self._lock = threading.Lock()
        self._queues = {work: _Queue(waiting) for work, waiting in _WAITING.items()}

    def join(self, key: Hashable, work: Callable[[], Any], *, watcher: Hashable, visitor: str) -> Job:
        """The job with this key, started if it is not running. A watcher wants one thing at a time,
        so this supersedes whatever it was waiting for."""
        self.leave(watcher, _GRACE)
        with self._lock:
            known = self._running.get(key)
            job = known if known and not known.is_abandoned() else Job(visitor, self._queues)
            job.wait(watcher, 0)
            if job is not known:
                self._running[key] = job
                threading.Thread(target=self._run, args=(key, job, work), daemon=True).start()
            return job

    def leave(self, watcher: Hashable, after: float = 0.0) -> None:
        """Whatever it was waiting for."""
        with self._lock:
            for job in self._running.values():
                job.leave(watcher, after)

    def run(self, key: Hashable, work: Callable[[], Any], *, visitor: str) -> Any:
        """Wait for the work to the end."""
        job = self.join(key, work, watcher=key, visitor=visitor)
        while not job.wait(key, 1):
            pass
        return job.outcome.result()

    def _run(self, key: Hashable, job: Job, work: Callable[[], Any]) -> None:
        progress.monitor.set(job)
        try:
            job.outcome.set_result(work())
        except BaseException as error:
            job.outcome.set_exception(error)
        finally:
            with self._lock:
                if self._running.get(key) is job:
                    del self._running[key]
