"""Reads a source's files into one corpus, and reports on each. A bad file never loses the others."""

import codecs
import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from core import progress
from core.corpus.corpus import Corpus, CorpusBuilder
from core.corpus.document import Document, Incoming
from core.corpus.line_breaks import is_wrapped
from core.corpus.readers import UNREADABLE, read_file
from core.corpus.sources import RawFile, Source, unpack
from core.errors import InputError, LimitError
from core.limits import MB, enforce, require_memory
from core.parallel import spread
from core.settings import LINE_BREAKS, Reading

Outcome = tuple[dict[str, Any], list[Document], bytes]  # a file's row in the report, its text, and a digest of that
_BATCH = 64
_MEMORY_PER_BYTE = 13  # the whole analysis at its peak, for each byte of text


def load_corpus(source: Source, settings: Reading) -> Corpus:
    files = unpack(source.files())
    _check_rules(settings)
    size = sum(file.size for file in files if file.suffix == ".txt")
    require_memory(_MEMORY_PER_BYTE * size, size / MB, "MB of text")
    builder, report = CorpusBuilder(), []
    first_with: dict[bytes, str] = {}
    for number, (file, folders, (entry, documents, digest)) in enumerate(
        zip(files, _folders(files), _read_ahead(files, settings), strict=True)
    ):
        progress.report("Reading files", number / len(files))
        if documents:
            enforce(
                "MAX_TEXT_MB",
                (builder.size + sum(len(each.text) for each in documents)) / MB,
                file.name,
                "MB of text",
            )
            if digest in first_with:
                entry["note"] = f"The same text as {first_with[digest]}."
                if settings.duplicates == "once":
                    entry["skipped"], documents = True, []
            first_with.setdefault(digest, file.name)
        for count, document in enumerate(documents, 1):
            name = f"{file.name}, {document.name or count}" if len(documents) > 1 else file.name
            builder.add(replace(document, name=name, metadata=folders | file.metadata | document.metadata), number)
        report.append(entry)
    return builder.build(report)


def require_text(corpus: Corpus, name: str) -> Corpus:
    if not corpus.names:
        reasons = [f"{entry['file']}: {entry['note']}" for entry in corpus.report[:10]]
        raise InputError("\n".join([f"There is no text to read in {name}.", *reasons]))
    return corpus


def _read_ahead(files: list[RawFile], settings: Reading) -> Iterator[Outcome]:
    """A few files at a time, on every core. Small ones gain nothing from a thread."""
    for start in range(0, len(files), _BATCH):
        batch = files[start : start + _BATCH]
        worthwhile = 10_000 < sum(file.size for file in batch) / len(batch) < 2 * MB
        yield from (spread if worthwhile else map)(partial(_read, settings=settings), batch)


def _read(file: RawFile, settings: Reading) -> Outcome:
    incoming = Incoming(b"", rule_for(settings.encoding, file.name), rule_for(settings.text_column, file.name))
    kind, documents = "", list[Document]()
    try:
        if file.suffix in UNREADABLE:
            raise InputError(UNREADABLE[file.suffix])
        incoming.data = file.read()
        if incoming.data:
            kind, documents = read_file(file.suffix, incoming, verbatim=settings.tokenizer == "whitespace")
        documents = [document for document in documents if document.text and not document.text.isspace()]
        if not documents:
            raise InputError("It is empty.")
    except (LimitError, MemoryError):
        raise
    except InputError as error:
        incoming.note = str(error)
    except OSError as error:
        incoming.note = f"It could not be opened: {error.strerror or error}."
    except Exception as error:  # each format's library fails in its own ways on a damaged file
        incoming.note = f"It is damaged, or not what its name says ({str(error)[:200]}). Save it again."

    chosen = rule_for(settings.line_breaks, file.name).lower()
    for document in documents:
        if chosen in ("wrapped", "lines"):
            document.line_breaks = chosen
        elif document.line_breaks == "auto":
            document.line_breaks = "wrapped" if is_wrapped(document.text) else "lines"
    entry = {
        "file": file.name,
        "format": kind,
        "encoding": incoming.encoding,
        "line_breaks": ", ".join(sorted({document.line_breaks for document in documents})),
        "columns": incoming.columns,
        "skipped": not documents,
        "note": incoming.note.strip(),
    }
    return entry, documents, _digest(documents)


def rule_for(rules: Sequence[str], file: str) -> str:
    """The value that rules of the form VALUE or FILE=VALUE give this file. Its own rule wins."""
    general = own = ""
    for rule in rules:
        target, _, value = rule.rpartition("=")
        if not target:
            general = value
        elif file == target or file.endswith(f"/{target}"):
            own = value
    return own or general


def with_rule(rules: Sequence[str], file: str, value: str) -> tuple[str, ...]:
    """The rules with this file's replaced. No file means all; no value means detect."""
    others = tuple(rule for rule in rules if rule.rpartition("=")[0] != file)
    return (*others, f"{file}={value}" if file else value) if value else others


def _check_rules(settings: Reading) -> None:
    for rule in settings.line_breaks:
        if rule.rpartition("=")[2].lower() not in LINE_BREAKS:
            raise InputError(f"line-breaks must be one of {', '.join(LINE_BREAKS)}, not “{rule}”.")
    for rule in settings.encoding:
        try:
            codecs.lookup(rule.rpartition("=")[2])
        except LookupError:
            raise InputError(f"“{rule}” names no encoding. Try utf-8, windows-1252 or utf-16.") from None


def _digest(documents: list[Document]) -> bytes:
    digest = hashlib.sha256()
    for document in documents:
        digest.update(document.text.strip().encode() + b"\0")
    return digest.digest()


def _folders(files: list[RawFile]) -> list[dict[str, str]]:
    """Each file's folders as metadata, below those that all the files share."""
    paths = [file.name.split("/")[:-1] for file in files]
    shared = 0
    while paths and all(len(path) > shared and path[shared] == paths[0][shared] for path in paths):
        shared += 1
    return [
        {f"folder {depth}" if depth > 1 else "folder": name for depth, name in enumerate(path[shared:], 1)}
        for path in paths
    ]
