import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from core.cache import MemoryCache
from core.disk_cache import DiskCache
from tests.helpers import found, harbour


def test_many_askers_compute_once():
    cache, runs, together = MemoryCache(), [], threading.Barrier(4)

    def ask(_):
        together.wait()
        return cache.get("key", lambda: runs.append(1) or threading.Event().wait(0.05) or object())

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(4)))) == 1
    assert runs == [1]


def test_memory_is_bounded_and_the_oldest_goes_first():
    cache = MemoryCache(3000)
    for key in "abcad":
        cache.get(key, lambda: np.zeros(1000, np.uint8))
    assert [key for key in "abcd" if key in cache] == ["a", "c", "d"]


def test_a_corpus_larger_than_the_bound_is_not_pushed_out_by_small_results():
    cache = MemoryCache(100)
    index = cache.get("index", lambda: np.zeros(5000, np.uint8))
    for key in range(40):
        cache.get(f"view {key}", lambda: [index, np.zeros(500, np.uint8)])
        cache.get(f"summary {key}", lambda: "a few words")
    assert "index" in cache
    assert "view 0" not in cache


def test_results_come_back_from_disk_and_damage_is_rebuilt(tmp_path):
    def fresh():
        return replace(harbour(), disk=DiskCache(tmp_path, 10**9))

    first = fresh()
    expected = found(first)
    first.disk.sweep(lambda source: True)  # waits for the writing
    unreadable = replace(fresh().source, files=lambda: pytest.fail("the corpus was read again"))
    reopened = replace(fresh(), source=unreadable)
    assert found(reopened) == expected
    assert isinstance(reopened.index().positions.base, np.memmap)
    assert reopened.summaries(2) == harbour().summaries(2)
    del reopened
    for number, file in enumerate(sorted(tmp_path.rglob("*.npy"))):
        data = file.read_bytes()
        file.write_bytes(data[:-4] + b"\x7f\x7f\x7f\x7f" if number % 2 else data[:50])
    assert found(fresh()) == expected


def test_the_disk_is_bounded(tmp_path):
    disk = DiskCache(tmp_path, 9000)
    found(replace(harbour(), disk=disk))
    disk.sweep(lambda source: True)
    assert 0 < sum(file.stat().st_size for file in tmp_path.rglob("*") if file.is_file()) <= 9000
