"""What the benchmarks share: their argument, their clock and their tables."""

import argparse
import statistics
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Collection
from pathlib import Path

from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.folders import from_paths

Part = Callable[..., None]


def chosen(purpose: str | None, *parts: Part, unasked: Collection[Part] = ()) -> list[tuple[Part, Path]]:
    """The parts that `--only` names, or else all but the `unasked`, each with the folder of corpora."""
    by_name, arguments = {each.__name__: each for each in parts}, argparse.ArgumentParser(description=purpose)
    arguments.add_argument("data", type=Path, help="the folder of corpora that docs/performance.md lists")
    arguments.add_argument(
        "--only", nargs="+", choices=by_name, default=[each.__name__ for each in parts if each not in unasked]
    )
    options = arguments.parse_args()
    return [(by_name[name], options.data.resolve()) for name in options.only]


def analysis_of(path: Path, **settings: object) -> Analysis:
    return Analysis(from_paths([path])).change(settings)


def members(archive: Path, folder: str = "") -> dict[str, bytes]:
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in sorted(opened.namelist()) if folder in name and name[-1] != "/"}


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def run_command(*arguments: object) -> tuple[float, float]:
    """Seconds and peak gigabytes of a whole `phraseweave` process.

    GNU time starts it, since a child of this process would inherit our own peak as its starting figure.
    """
    command = ["time", "-f", "%e %M", sys.executable, "-m", "phraseweave", *map(str, arguments)]
    elapsed, kilobytes = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()[-2:]
    return float(elapsed), int(kilobytes) * 1024 / 1e9


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
