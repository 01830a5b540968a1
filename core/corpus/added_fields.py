"""Fields from a table with a row a file. The setting holds its rows, header first, with tabs between the cells."""

from dataclasses import replace
from pathlib import PurePosixPath

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.document import Incoming
from phraseweave.core.corpus.readers.delimited import read_rows
from phraseweave.core.corpus.readers.records import from_rows
from phraseweave.core.corpus.spelling import counted
from phraseweave.core.errors import InputError, RuleError
from phraseweave.core.settings import Entries

_NO_ROW = "The table of fields has no row for it."


def parse_fields(text: str) -> Entries:
    if not text.strip():
        return ()
    records = from_rows(read_rows(text), Incoming(b"", header="yes"))
    if not records or len(records[0]) < 2:
        raise InputError("A table of fields needs a header, a column of file names, and at least one more column.")
    rows = [list(records[0]), *(record.values() for record in records)]
    return tuple("\t".join(" ".join(cell.split()) for cell in row) for row in rows)


def add_fields(corpus: Corpus, *, fields: Entries) -> Corpus:
    """An added field replaces one of the same name. Files that the table lacks have no value."""
    if not fields or not corpus.names:
        return corpus
    header, *rows = (each.split("\t") for each in fields)
    if any(len(row) != len(header) for row in rows):
        raise RuleError("The rows of the table of fields differ in length. Load it again.", "fields", "")
    files = _files_by_name(corpus)
    key = max(range(len(header)), key=lambda column: len({_plain(row[column]) for row in rows} & files.keys()))
    values: dict[int, dict[str, str]] = {}
    for row in (each for each in rows if _plain(each[key]) in files):
        file, *others = files[_plain(row[key])]
        own = {
            name: cell for column, (name, cell) in enumerate(zip(header, row, strict=True)) if column != key and cell
        }
        if others or values.setdefault(file, own) != own:
            problem = "could be several files. Give its folder too" if others else "has two different rows. Keep one"
            raise RuleError(f"In the table of fields, “{row[key]}” {problem}.", "fields", "")
    if not values:
        example = corpus.report[0]["file"]
        raise RuleError(f"No column of the table of fields names this corpus's files, such as {example}.", "fields", "")
    replaced = {name.casefold() for column, name in enumerate(header) if column != key}
    metadata = [
        {name: value for name, value in own.items() if file not in values or name.casefold() not in replaced}
        | {_as_known(name, corpus): value for name, value in values.get(file, {}).items()}
        for own, file in zip(corpus.metadata, corpus.files.tolist(), strict=True)
    ]
    report = [
        entry if row in values or entry["skipped"] else entry | {"note": f"{entry['note']} {_NO_ROW}".strip()}
        for row, entry in enumerate(corpus.report)
    ]
    return replace(corpus, metadata=metadata, report=report)


def _as_known(name: str, corpus: Corpus) -> str:
    return next((each for each in corpus.fields if each.casefold() == name.casefold()), name)


def _files_by_name(corpus: Corpus) -> dict[str, list[int]]:
    """A file may be named without its first folders, or without its ending. A full name means that file alone."""
    found: dict[str, list[int]] = {}
    paths = {
        row: PurePosixPath(_plain(entry["file"])) for row, entry in enumerate(corpus.report) if not entry["skipped"]
    }
    for row, path in paths.items():
        for start in range(len(path.parts)):
            name = "/".join(path.parts[start:])
            for each in {name, name.removesuffix(path.suffix)}:
                found.setdefault(each, []).append(row)
    return found | {str(path): [row] for row, path in paths.items()}


def _plain(name: str) -> str:
    return counted(name).casefold().replace("\\", "/").removeprefix("./")
