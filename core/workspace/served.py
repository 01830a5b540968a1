"""A corpus that stays in its folder, where it may be edited, locked or moved while we run."""

import time
from dataclasses import replace
from pathlib import Path

from phraseweave.core.corpus.folders import from_paths
from phraseweave.core.corpus.sources import Source
from phraseweave.core.runtime.fingerprint import fingerprint

RELIST_SECONDS = 10.0


class ServedCorpus:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._source: Source | None = None
        self._listed, self._listing, self._retries = 0.0, "", 0

    def source(self) -> Source:
        if self._source and time.monotonic() < self._listed + RELIST_SECONDS:
            return self._source
        found, unread = from_paths([self._path]), list(self._source.unread) if self._source else []
        if not self._source or found.fingerprint != self._listing or any(map(_opens, unread)):
            # What was worked out without some files must not be found again under the same fingerprint.
            self._retries += bool(unread)
            name = fingerprint(found.fingerprint, self._retries) if self._retries else found.fingerprint
            self._source, self._listing = replace(found, fingerprint=name), found.fingerprint
        self._listed = time.monotonic()
        return self._source


def _opens(path: Path) -> bool:
    try:
        path.read_bytes()
    except OSError:
        return False
    return True
