import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from phraseweave.core import stages
from phraseweave.core.runtime import disk_cache, memory_cache
from phraseweave.core.runtime.disk_cache import DiskCache
from phraseweave.core.runtime.memory_cache import MemoryCache
from phraseweave.core.runtime.stage import Key
from tests.helpers import analyse, found, harbour


def key(name):
    return Key(frozenset(["source"]), name)


def test_many_askers_compute_once():
    cache, runs, together = MemoryCache(), [], threading.Barrier(4)

    def ask(_):
        together.wait()
        return cache.get(key("a"), lambda: runs.append(1) or threading.Event().wait(0.05) or object())

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(ask, range(4)))) == 1
    assert runs == [1]


@pytest.mark.parametrize("kind", [np.array, pa.array, lambda each: pa.chunked_array([each]), pd.Series, pd.DataFrame])
def test_memory_is_bounded_and_the_oldest_goes_first(kind):
    cache = MemoryCache(35_000)
    for name in "abcad":
        cache.get(key(name), lambda: kind(np.zeros(10_000, np.uint8)))
    assert [name for name in "abcd" if key(name) in cache] == ["a", "c", "d"]


def test_a_corpus_larger_than_the_bound_is_not_pushed_out_by_small_results():
    cache = MemoryCache(100)
    index = cache.get(key("index"), lambda: np.zeros(5000, np.uint8))
    for number in range(40):
        cache.get(key(f"view {number}"), lambda: [index, np.zeros(500, np.uint8)])
        cache.get(key(f"summary {number}"), lambda: "a few words")
    assert key("index") in cache
    assert key("view 0") not in cache


def test_old_results_that_share_all_they_hold_do_not_push_out_new_ones():
    cache = MemoryCache(3500)
    for name in "abc":
        shared = np.zeros(1000, np.uint8)
        for stage in ("found", "filtered"):
            cache.get(key(f"{name} {stage}"), lambda shared=shared: shared)
    cache.get(key("new"), lambda: np.zeros(1000, np.uint8))
    assert [name for name in ("a found", "b found", "c found", "new") if key(name) in cache] == [
        "b found",
        "c found",
        "new",
    ]


def saved(disk, **values):
    disk.save(key("a"), values, lambda: True)
    disk.sweep(lambda source: True)  # waits for the writing
    return disk.load(key("a"))


def test_arrow_values_come_back_from_disk(tmp_path):
    values = {"a": pa.array(["sea", None]), "b": pa.chunked_array([[1], [2]]), "c": pa.table({"x": [1.5]})}
    assert saved(DiskCache(tmp_path, 10**9), **values) == values


def test_a_value_that_cannot_be_saved_is_logged(tmp_path, caplog):
    assert saved(DiskCache(tmp_path, 10**9), odd=object()) is None
    assert "not JSON serializable" in caplog.text


def test_other_weights_never_find_the_old_results(tmp_path, monkeypatch):
    (tmp_path / "core").mkdir()
    monkeypatch.setattr(disk_cache, "_CORE", tmp_path / "core")
    monkeypatch.setattr(disk_cache, "_code_fingerprint", disk_cache._code_fingerprint.__wrapped__)
    np.save(tmp_path / "core/weights.npy", [1.0])
    assert saved(DiskCache(tmp_path / "cache", 10**9), a=1) == DiskCache(tmp_path / "cache", 10**9).load(key("a"))
    np.save(tmp_path / "core/weights.npy", [2.0])
    assert DiskCache(tmp_path / "cache", 10**9).load(key("a")) is None


def test_results_come_back_from_disk_and_damage_is_rebuilt(tmp_path):
    def fresh():
        return replace(harbour(), disk=DiskCache(tmp_path, 10**9))

    first = fresh()
    expected = found(first)
    first.disk.sweep(lambda source: True)  # waits for the writing
    unreadable = replace(fresh().source, files=lambda: pytest.fail("the corpus was read again"))
    reopened = replace(fresh(), source=unreadable)
    assert found(reopened) == expected
    assert isinstance(reopened.get(stages.INDEX).positions.base, np.memmap)
    assert reopened.get(stages.SUMMARIES, length=2) == harbour().get(stages.SUMMARIES, length=2)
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


def test_slow_work_drops_what_it_outdates_and_spares_the_rest(monkeypatch):
    monkeypatch.setattr(memory_cache, "_ANALYSIS_PER_RESULT", 100)
    monkeypatch.setattr(memory_cache, "_LIST_PER_RESULT", 0)
    before = replace(analyse({"a/1.txt": "sea gate. " * 9, "b/2.txt": "tax law. " * 9}), cache=MemoryCache(1))
    side, stranger = before.change({"where": "folder=a"}), replace(harbour(), cache=before.cache)
    for each in (stranger, side, before):
        each.get(stages.EXPRESSIONS)
    after = before.change({"measure": "dice"})
    after.get(stages.EXPRESSIONS)
    assert not before.is_ready(stages.SHORTLIST)
    assert all(each.is_ready(stages.SHORTLIST) for each in (stranger, side, after))
    assert all(after.is_ready(each) for each in (stages.CORPUS, stages.INDEX, stages.LEXICON))


def test_within_the_bound_nothing_is_dropped_for_being_outdated():
    before = replace(harbour(), cache=MemoryCache(10**8))
    before.get(stages.EXPRESSIONS)
    before.change({"measure": "dice"}).get(stages.EXPRESSIONS)
    assert before.is_ready(stages.SHORTLIST)
