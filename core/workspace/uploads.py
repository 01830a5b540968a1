"""Naming what a browser sends, as the command line would name the same files, and merging it into a corpus."""

from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath

from phraseweave.core.corpus.archives import unpack
from phraseweave.core.corpus.folders import RESULTS_LIST, parse_results_list
from phraseweave.core.corpus.sources import is_clutter, raw_files, shared_folders
from phraseweave.core.errors import InputError, LimitError
from phraseweave.core.runtime.limits import MB, require_memory
from phraseweave.core.workspace.records import numbered


@dataclass(frozen=True)
class Upload:
    name: str  # for a project made of it
    files: dict[str, bytes]
    folder: str = ""  # that held them, if one was chosen


@dataclass(frozen=True)
class Merged:
    files: dict[str, bytes]
    added: list[str]
    replaced: list[str]


def of_files(sent: Iterable[tuple[str, bytes]]) -> Upload:
    files: dict[str, bytes] = {}
    for name, data in sent:
        files[_free_name(name, files)] = data
    first = next(iter(files))
    return Upload(first if len(files) == 1 else f"{first} and {len(files) - 1:,} more", files)


def of_folder(sent: Iterable[tuple[str, bytes]]) -> Upload:
    """A browser puts the folder's own name before each file's, and sends hidden files too."""
    files = of_files(sent).files
    roots = {name.partition("/")[0] for name in files}
    if len(roots) == 1 and all("/" in name for name in files):
        files = {name.partition("/")[2]: data for name, data in files.items()}
    results = {
        f"{folder}/{result}"
        for name, data in files.items()
        if (folder := name.removesuffix(f"/{RESULTS_LIST}")) != name
        for result in parse_results_list(data)
    }
    files = {name: data for name, data in files.items() if not is_clutter(name) and name not in results}
    if not files:
        raise InputError("That folder has only hidden files in it.")
    return Upload(min(roots), files, min(roots) if len(roots) == 1 else "")


def of_text(text: str) -> Upload:
    if not text.strip():
        raise InputError("There is no text in the box. Paste some first.")
    return Upload("Pasted text", {"Pasted text.txt": text.encode(errors="replace")})


def names_in(files: Mapping[str, bytes]) -> set[str]:
    """As the Corpus page shows them."""
    return {file.name for file in unpack(raw_files(files))}


def unpacked(files: Mapping[str, bytes], without: Collection[str] = ()) -> dict[str, bytes]:
    """Under the names that the Corpus page shows, so that a zip's members can be edited one by one."""
    members = [file for file in unpack(raw_files(files)) if file.name not in without]
    size = sum(file.size for file in members)
    require_memory(2 * size, size / MB, "MB of files")
    found: dict[str, bytes] = {}
    for file in members:
        try:
            found[_free_name(file.name, found)] = file.read()
        except (LimitError, MemoryError):
            raise
        except Exception as error:  # a password, or any of the ways in which a zip can be damaged
            raise InputError(f"{file.name} cannot be unpacked, so nothing was changed. Remove it first.") from error
    return found


def fit_in(files: Mapping[str, bytes], new: Mapping[str, bytes], folder: str, corpus: str) -> dict[str, bytes]:
    """The new files under names that suit the corpus, whose name is `corpus`.

    A folder keeps its name, and so becomes a value of the field `folder`, unless it is the corpus's own again.
    What all the files lie in holds the new ones too, so that no field of theirs changes.
    """
    has_folder = any(folder in name.split("/")[:-1] for name in files)
    is_own = not has_folder and (folder == corpus or any(files.get(name) == data for name, data in new.items()))
    root = "".join(f"{each}/" for each in shared_folders(files))
    has_subfolders = any("/" in name.removeprefix(root) for name in files)

    def place(name: str) -> str:
        name = f"{folder}/{name}" if folder and not is_own else name
        beside_root = "/" in name and not has_subfolders  # as a second period stands beside the first
        return name if name.startswith(root) or beside_root else root + name

    return {place(name): data for name, data in new.items()}


def merge(files: Mapping[str, bytes], new: Mapping[str, bytes], *, replace: bool) -> Merged:
    """Where a name is taken by a different file, both are kept unless `replace`."""
    merged = Merged(dict(files), [], [])
    taken = ChainMap(merged.files, dict(new))
    namesakes: dict[str, list[str]] = {}
    for name in files if replace else ():
        namesakes.setdefault(PurePosixPath(name).name, []).append(name)
    root = "".join(f"{each}/" for each in shared_folders(files))
    for name, data in new.items():
        if name not in files and (meant := namesakes.get(name.removeprefix(root))):  # sent without its subfolder
            if len(meant) > 1:
                raise InputError(f"It could replace {' or '.join(meant[:3])}. Load it inside its folder.")
            name = meant[0]
        if files.get(name) == data:
            continue
        if replace and name in files:
            merged.replaced.append(name)
        else:
            name = _free_name(name, taken) if name in files else name
            merged.added.append(name)
        merged.files[name] = data
    return merged


def _free_name(name: str, taken: Collection[str]) -> str:
    suffix = PurePosixPath(name).suffix
    names = (numbered(name.removesuffix(suffix), number) + suffix for number in count(1))
    return next(each for each in names if each not in taken)
