"""Results in a folder. They replace only what an earlier run wrote there, and all at once or not at all."""

import json
import re
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from phraseweave.core.corpus.folders import RESULTS_LIST, listed_results
from phraseweave.core.corpus.word_lists import list_text
from phraseweave.core.errors import InputError
from phraseweave.core.export import FORMATS, SETTINGS_FILE, FormatName
from phraseweave.core.export.tables import Files
from phraseweave.core.settings import Settings, parse_toml


@dataclass(frozen=True)
class ResultsFolder:
    path: Path
    formats: Sequence[FormatName]
    settings: Settings

    def replaceable(self) -> list[str]:
        """The files that these formats would replace. Refuses if any is not just as a run left it."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file. Choose a folder for the results.")
        names = "|".join([re.escape(SETTINGS_FILE), *(FORMATS[each].files for each in self.formats)])
        present = [
            file.relative_to(self.path).as_posix() for each in ("*", "clusters/*") for file in self.path.glob(each)
        ]
        # Some systems take Expressions.csv for expressions.csv.
        found = sorted(name for name in present if re.fullmatch(names, name, re.IGNORECASE))
        listed = listed_results(self.path)
        foreign = [name for name in found if name not in listed or listed[name] != _digest_of(self.path / name)]
        if self._has_same_settings(foreign):
            found.remove(SETTINGS_FILE)
            foreign.remove(SETTINGS_FILE)
        if foreign:
            more = f" and {len(foreign) - 3:,} more" if len(foreign) > 3 else ""
            raise InputError(
                f"{self.path} holds {', '.join(foreign[:3])}{more}, which Phraseweave did not write, or which "
                "changed since. Nothing was overwritten. Move those files, or choose another folder."
            )
        return found

    def write(self, files: Files) -> list[str]:
        """Returns the files of earlier runs that stay, being in other formats."""
        self.path.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".phraseweave-", dir=self.path) as scratch:
            new, old = Path(scratch, "new"), Path(scratch, "old")
            digests = {}
            for name, parts in files:
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                with (new / name).open("wb") as stream:
                    digests[name] = _digest(_written(parts, stream))
            leaving = self.replaceable()  # again, as the work may have taken long
            if SETTINGS_FILE not in leaving and (self.path / SETTINGS_FILE).exists():
                del digests[SETTINGS_FILE]
            staying = {
                name: digest
                for name, digest in listed_results(self.path).items()
                if name not in leaving and name not in digests and (self.path / name).exists()
            }
            (new / RESULTS_LIST).write_text(json.dumps(staying | digests, indent=0, sort_keys=True))
            # The list goes last and comes first, so that whatever a crash leaves here is on it.
            leaving += [RESULTS_LIST] if (self.path / RESULTS_LIST).exists() else []
            _move_all(
                [(self.path / name, old / name) for name in leaving]
                + [(new / name, self.path / name) for name in (RESULTS_LIST, *digests)]
            )
        return sorted(staying.keys() - {SETTINGS_FILE})

    def _has_same_settings(self, foreign: list[str]) -> bool:
        """The user's own settings file may stay as it is, if it replays this run."""
        with suppress(InputError, OSError):
            if SETTINGS_FILE in foreign:
                text = list_text((self.path / SETTINGS_FILE).read_bytes(), SETTINGS_FILE)
                return Settings().change(parse_toml(text, SETTINGS_FILE)) == self.settings
        return False


def _written(parts: Iterable[bytes], stream: BinaryIO) -> Iterator[bytes]:
    for part in parts:
        stream.write(part)
        yield part


def _digest(parts: Iterable[bytes]) -> str:
    """It tells whether a file has been changed, so it need only be quick."""
    size = checksum = 0
    for part in parts:
        size, checksum = size + len(part), zlib.crc32(part, checksum)
    return f"{size}-{checksum:08x}"


def _digest_of(file: Path) -> str:
    with file.open("rb") as stream:
        return _digest(iter(partial(stream.read, 1 << 20), b""))


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """If one fails, as with a file that is open in Excel, or Ctrl-C is pressed, those made are taken back."""
    begun = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.rename(source)
        raise
