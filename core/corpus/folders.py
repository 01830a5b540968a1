"""Files and folders on this machine as a source. Whatever is passed over is reported, bar the system's clutter."""

import json
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from phraseweave.core.corpus.sources import RawFile, Source, is_clutter
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.fingerprint import fingerprint
from phraseweave.core.runtime.limits import enforce

RESULTS_LIST = ".phraseweave-results"  # in a folder that `analyze` wrote to: the digest of each file, by name
Found = tuple[str, Path, str]  # a name, its path, and why it cannot be read if it cannot


def from_paths(paths: Sequence[Path]) -> Source:
    files, stamps, unread = [], [], set[Path]()

    def read(path: Path) -> bytes:
        try:
            with path.open("rb", buffering=0) as file:
                return file.read()
        except OSError:
            unread.add(path)
            raise

    clashing = len({path.name for path in paths}) < len(paths)
    for given in paths:
        if not given.exists():
            raise InputError(f"{given} does not exist.")
        label = given.as_posix() if clashing else given.name
        found = _walk(given, f"{label}/" if len(paths) > 1 else "") if given.is_dir() else [(label, given, "")]
        for name, path, problem in found:
            size = modified = 0
            try:
                if not problem:
                    status = path.stat()
                    size, modified = status.st_size, status.st_mtime_ns
            except OSError as error:
                problem = could_not_open(error)
            files.append(RawFile(name.encode(errors="replace").decode(), size, partial(read, path), problem=problem))
            stamps.append((name, str(path.absolute()), size, modified, problem))
    name = ", ".join(path.resolve().name for path in paths)
    return Source(name, fingerprint(sorted(stamps)), lambda: files, unread=unread)


def could_not_open(error: OSError) -> str:
    """Without its path, which is not for visitors."""
    return f"It could not be opened: {error.strerror or type(error).__name__}."


def listed_results(folder: Path) -> dict[str, str]:
    """What earlier runs wrote to this folder, as far as is known."""
    try:
        return parse_results_list((folder / RESULTS_LIST).read_bytes())
    except OSError:
        return {}


def parse_results_list(data: bytes) -> dict[str, str]:
    try:
        return dict(json.loads(data))
    except (ValueError, TypeError):
        return {}


def _walk(root: Path, prefix: str) -> Iterator[Found]:
    """Links to folders are followed, unless they lead back to one that is being read."""
    pending, seen = [(root, prefix, [root.resolve()])], 0
    written_to: dict[Path, str] = {}  # by each file of earlier results: the name of its folder
    left_out = Counter[str]()
    while pending:
        folder, prefix, trail = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = [entry for entry in listing if not is_clutter(entry.name)]
        except OSError as error:
            yield prefix or f"{root.name}/", folder, could_not_open(error)
            continue
        written_to |= {folder / name: prefix for name in listed_results(folder) if folder != root}
        enforce("MAX_FILES", seen := seen + len(entries), root.resolve().name, "files")
        for entry in entries:
            name, path = prefix + entry.name, Path(entry.path)
            if written_to and path in written_to:
                left_out[written_to[path]] += 1
            elif os.path.isfile(entry):  # noqa: PTH113 - unlike Path's, these never raise
                yield name, path, ""
            elif not os.path.isdir(entry):  # noqa: PTH112
                yield name, path, "It is a broken link, a device, or out of reach."
            elif any(each.is_relative_to(path.resolve()) for each in trail):
                yield f"{name}/", path, "It links back to a folder that holds it."
            else:
                pending.append((path, f"{name}/", [*trail, path.resolve()]))
    for name, count in left_out.items():
        yield name, root, f"{count:,} of its files are the results of an earlier run."
