import threading
import time

import pytest

from phraseweave.core.runtime.threads import parallel_stream


def test_a_stream_keeps_its_order_however_long_each_item_takes():
    assert list(parallel_stream(lambda each: time.sleep(0.01 * (each % 3 == 0)) or each, range(20))) == list(range(20))
    assert list(parallel_stream(str, [])) == []


def test_a_stream_works_only_a_little_ahead_and_leaves_no_thread_when_closed():
    begun, threads = [], set(threading.enumerate())
    stream = parallel_stream(begun.append, range(100), ahead=3)
    next(stream)
    time.sleep(0.05)
    stream.close()
    assert max(begun) <= 3
    assert set(threading.enumerate()) <= threads


def test_a_failure_comes_in_its_turn():
    stream = parallel_stream(lambda each: 1 / each, [2, 1, 0, 4])
    assert [next(stream), next(stream)] == [0.5, 1]
    with pytest.raises(ZeroDivisionError):
        next(stream)
