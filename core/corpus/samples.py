"""The sample corpora listed in sample_corpora/catalog.toml."""

import csv
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from phraseweave.core.corpus.folders import from_paths
from phraseweave.core.corpus.sources import Source
from phraseweave.core.errors import InputError

FOLDER = Path(__file__).resolve().parents[2] / "sample_corpora"
PREFIX = "sample:"


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    credit: str
    licence: str
    path: str
    package: str = ""  # the installed package that holds `path`, if this folder does not
    metadata: str = ""  # a CSV with a row a file
    fields: tuple[str, ...] = ()  # its columns: the file's name, and then those to offer


@cache
def catalog() -> dict[str, Sample]:
    """The first is the default."""
    entries = tomllib.loads((FOLDER / "catalog.toml").read_text(encoding="utf-8"))
    return {name: Sample(**entry) for name, entry in entries.items()}


def from_arguments(paths: Sequence[Path]) -> Source:
    """Files and folders, or one sample:NAME."""
    names = [str(path).removeprefix(PREFIX).lower() for path in paths if str(path).startswith(PREFIX)]
    if not names:
        return from_paths(paths)
    if len(paths) > 1:
        raise InputError("A sample is a whole corpus. Give it alone.")
    if names[0] not in catalog():
        raise InputError(f"There is no sample “{names[0]}”. The samples are: {', '.join(catalog())}.")
    return sample_source(names[0])


@cache
def sample_source(name: str) -> Source:
    sample = catalog()[name]
    package = find_spec(sample.package) if sample.package else None
    folder = Path(str(package.origin)).parent if package else FOLDER
    source = from_paths([folder / sample.path])
    files = list(source.files())
    if sample.metadata:
        key, *fields = sample.fields
        with (folder / sample.metadata).open(encoding="utf-8", newline="") as table:
            rows = {row[key]: {field: row[field] for field in fields} for row in csv.DictReader(table)}
        files = [replace(file, metadata=rows[Path(file.name).stem]) for file in files]
    return replace(source, name=sample.title, files=lambda: files)
