"""How much memory this process may still take, and giving back what it no longer uses."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import psutil
import pyarrow as pa

_ROOT = Path("/")
# By controller, for cgroups 2 and 1: where it is mounted, its limit, its use, and the file pages in that use.
_CGROUPS = {
    "": ("sys/fs/cgroup", "memory.max", "memory.current", ("active_file", "inactive_file")),
    "memory": (
        "sys/fs/cgroup/memory",
        "memory.limit_in_bytes",
        "memory.usage_in_bytes",
        ("total_active_file", "total_inactive_file"),
    ),
}


def free_memory() -> int:
    """In bytes. psutil sees the machine's, but not a container's limit."""
    return max(0, min([psutil.virtual_memory().available, *_room_in_cgroups()]))


def give_back() -> None:
    """Arrow's allocator and glibc's keep what has been freed, for each thread apart. That comes to gigabytes."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "malloc_trim"):
        library.malloc_trim(0)


def _room_in_cgroups() -> Iterator[int]:
    """Under the limit of each group that holds this process, at any level."""
    memberships = _ROOT / "proc/self/cgroup"
    for line in memberships.read_text().splitlines() if memberships.exists() else ():
        _, controller, path = line.split(":", 2)
        if controller not in _CGROUPS:
            continue
        mount, limit, use, file_pages = _CGROUPS[controller]
        group = PurePosixPath(path.lstrip("/"))
        for folder in (_ROOT / mount / each for each in (group, *group.parents)):
            with suppress(OSError, ValueError):  # it is not mounted here, or its limit is "max"
                room = int((folder / limit).read_text()) - int((folder / use).read_text())
                statistics = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                yield room + sum(int(statistics.get(name, 0)) for name in file_pages)  # those are given back on demand
