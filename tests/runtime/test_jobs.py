import threading
from itertools import count

import pytest

from phraseweave.core.runtime import jobs as machinery
from phraseweave.core.runtime import progress
from phraseweave.core.runtime.jobs import Jobs
from phraseweave.core.runtime.memory_cache import MemoryCache
from phraseweave.core.runtime.progress import Cancelled
from phraseweave.core.runtime.stage import Key
from phraseweave.core.runtime.threads import parallel_map


def endless(until=None):
    until = until or threading.Event()
    for _ in range(4000):
        progress.report("Counting", 0.5)
        if until.wait(0.005):
            break
    return "done"


def stops(job):
    return isinstance(job.outcome.exception(3), Cancelled)


@pytest.fixture
def jobs(monkeypatch):
    monkeypatch.setattr(machinery, "_GRACE", 0.2)
    return Jobs()


def test_a_job_is_shared_and_stops_when_its_last_watcher_leaves(jobs):
    job = jobs.join("key", endless, watcher="one", visitor="a")
    assert jobs.join("key", endless, watcher="two", visitor="b") is job
    job.leave("one")
    assert not job.wait("two", 0.1)
    job.leave("two")
    assert stops(job)


def test_a_superseded_job_stops_on_every_core(jobs):
    old = jobs.join("twelve", lambda: parallel_map(lambda _: endless(), range(4)), watcher="tab", visitor="a")
    jobs.join("seven", int, watcher="tab", visitor="a")
    assert stops(old)


def test_a_job_stops_once_its_tab_has_closed(jobs, monkeypatch):
    monkeypatch.setattr(machinery, "_LEASE", 0.2)
    job = jobs.join("key", endless, watcher="tab", visitor="a")
    assert not any(job.wait("tab", 0.1) for _ in range(5))
    assert stops(job)


def test_a_superseded_job_finishes_the_stage_that_its_successor_needs(jobs):
    cache, runs, enough, started = MemoryCache(), count(1), threading.Event(), threading.Event()

    def load():
        return cache.get(Key(frozenset(), "corpus"), lambda: (next(runs), started.set(), endless(enough)))

    old = jobs.join("old", lambda: (load(), endless()), watcher="tab", visitor="a")
    started.wait()
    new = jobs.join("new", load, watcher="tab", visitor="a")
    assert not new.wait("tab", 0.6)
    assert new.stage == "Counting"
    enough.set()
    assert new.outcome.result(3)[0] == 1
    assert stops(old)


def test_two_visitors_load_at_once_and_each_takes_one_turn(jobs):
    release, started, inside = threading.Event(), threading.Semaphore(0), []

    def join(tab):
        def load():
            with progress.turn("loading"):
                inside.append(tab)
                started.release()
                return release.wait()

        return jobs.join(tab, load, watcher=tab, visitor=tab[0]), started.acquire(timeout=0.3)

    loading, began = zip(*map(join, ["a1", "a2", "b1", "c1"]), strict=True)
    assert (began, inside) == ((True, False, True, False), ["a1", "b1"])
    assert jobs.run("light", lambda: 7, visitor="a") == 7
    loading[3].leave("c1")
    assert stops(loading[3])
    release.set()
    assert all(job.outcome.result(3) for job in loading[:3])
