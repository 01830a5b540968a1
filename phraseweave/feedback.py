"""All that the Python interface prints: a bar while long work runs, and a warning for a skipped or doubtful file."""

import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from phraseweave.core.runtime import progress

_PATIENCE = 3.0  # seconds before a bar appears


class _Bar(progress.Monitor):
    def __init__(self) -> None:
        self._began = time.monotonic()
        self._bar: Any = None

    def hear(self, stage: str, fraction: float) -> None:
        if time.monotonic() < self._began + _PATIENCE:
            return
        if self._bar is None:
            from tqdm import tqdm

            self._bar = tqdm(desc=stage, total=1, leave=False, bar_format="{l_bar}{bar}| {elapsed}", miniters=0)
        self._bar.set_description(stage, refresh=False)
        self._bar.update(fraction - self._bar.n)

    def remark(self, text: str, warning: type[Warning] | None = None) -> None:
        if warning:
            warnings.warn(text, warning, stacklevel=6)  # at the caller of a Study's method

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()


@contextmanager
def progress_bar() -> Iterator[None]:
    """Unless someone is listening already, as the command line is."""
    if progress.is_monitored():
        yield
        return
    bar = _Bar()
    try:
        with progress.monitored(bar):
            yield
    finally:
        bar.close()
