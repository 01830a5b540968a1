"""Reads a source's files into one corpus, and reports on each. A bad file never loses the others."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from phraseweave.core.corpus.archives import unpack
from phraseweave.core.corpus.corpus import Corpus, CorpusBuilder
from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.folders import could_not_open
from phraseweave.core.corpus.languages import language_code
from phraseweave.core.corpus.line_breaks import is_wrapped
from phraseweave.core.corpus.readers import MEMORY_PER_BYTE, UNREADABLE, format_of, read_file
from phraseweave.core.corpus.rules import Rules
from phraseweave.core.corpus.sources import RawFile, Source, shared_folders
from phraseweave.core.errors import InputError, LimitError
from phraseweave.core.runtime import progress
from phraseweave.core.runtime.limits import MB, enforce, require_memory
from phraseweave.core.runtime.memory import free_memory
from phraseweave.core.runtime.threads import parallel_stream
from phraseweave.core.settings import Entries, Tokenizer

Outcome = tuple[dict[str, Any], list[Document], bytes]  # a file's row in the report, its text, and a digest of that
_BATCH = 64
_BLANK = b" \t\r\n\0\xef\xbb\xbf\xff\xfe"  # with the byte-order marks


def load_corpus(
    source: Source,
    *,
    tokenizer: Tokenizer,
    read_as: Entries,
    encoding: Entries,
    text_column: Entries,
    header: Entries,
    line_breaks: Entries,
    language: str,
) -> Corpus:
    """Identical files are all read, and marked as such. The language says which side of a translation is read."""
    files = unpack(source.files())
    settings = {
        "read_as": read_as,
        "encoding": encoding,
        "text_column": text_column,
        "header": header,
        "line_breaks": line_breaks,
    }
    rules = Rules(settings, {file.name for file in files}, source.name)
    rules.check()
    free = free_memory()
    _require_memory_for(files, free)
    code = "" if language == "auto" else language_code(language)
    read = partial(_read, rules=rules, language=code, verbatim=tokenizer == "whitespace")
    builder, report = CorpusBuilder(), []
    first_with: dict[bytes, tuple[str, int]] = {}  # by digest: the file, and its first document
    for number, (file, folders, (entry, documents, digest)) in enumerate(
        zip(files, _folders(files), _read_ahead(files, read), strict=True)
    ):
        progress.report("Reading files", number / len(files))
        report.append(entry)
        if not documents:
            continue
        size = builder.size + sum(len(each.text) for each in documents)
        enforce("MAX_TEXT_MB", size / MB, file.name, "MB of text")
        require_memory(MEMORY_PER_BYTE * size, size / MB, "MB of text", free)
        if digest in first_with:
            entry["note"] = f"The same text as {first_with[digest][0]}."
        _, original = first_with.setdefault(digest, (file.name, len(builder.documents)))
        for place, document in enumerate(progress.interruptible(documents)):
            name = f"{file.name}, {document.name or place + 1}" if len(documents) > 1 else file.name
            metadata = folders | file.metadata | document.metadata
            builder.add(replace(document, name=name, metadata=metadata), number, original + place)
    rules.check_columns(column for entry in report for column in entry["columns"])
    return builder.build(report)


def _require_memory_for(files: list[RawFile], free: int) -> None:
    """By the files' sizes. How much text a PDF or a Word file holds is known only once it is read."""
    formats = [(format_of(file.suffix), file.size) for file in files if file.suffix not in UNREADABLE]
    needed = sum(size * each.to_analyse for each, size in formats)
    require_memory(needed, sum(size for each, size in formats if each.to_analyse) / MB, "MB of text", free)
    for each, size in formats:
        require_memory(each.to_read * size, size / MB, f"MB in one {each.name} file", free)


def _read_ahead(files: list[RawFile], read: Callable[[RawFile], Outcome]) -> Iterator[Outcome]:
    """A few files at a time, on every core. Small ones gain nothing from a thread."""
    progress.report("Reading files")
    for start in range(0, len(files), _BATCH):
        batch = files[start : start + _BATCH]
        worthwhile = 10_000 < sum(file.size for file in batch) / len(batch) < 2 * MB
        yield from (parallel_stream if worthwhile else map)(read, batch)


def _read(file: RawFile, rules: Rules, language: str, verbatim: bool) -> Outcome:
    incoming = Incoming(b"", language=language, **rules.for_file(file.name))
    kind, documents = "", list[Document]()
    try:
        if problem := file.problem or UNREADABLE.get(file.suffix):
            raise InputError(problem)
        incoming.data = file.read()
        if not incoming.data.lstrip(_BLANK):
            raise InputError("It is empty.")
        kind, documents = read_file(file.suffix, incoming, verbatim=verbatim)
        documents = [document for document in documents if document.text and not document.text.isspace()]
        if not documents:
            raise InputError(f"It was read as {kind}, and no text was found in it.")
    except (LimitError, MemoryError):
        raise
    except InputError as error:
        incoming.notes = [str(error)]
    except OSError as error:
        incoming.notes = [could_not_open(error)]
    except Exception as error:  # each format's library fails in its own ways on a damaged file
        incoming.notes = [f"It is damaged, or not what its name says ({str(error)[:200]}). Save it again."]

    for document in progress.interruptible(documents):
        if incoming.line_breaks:
            document.line_breaks = incoming.line_breaks
        elif document.line_breaks == "auto":
            document.line_breaks = "wrapped" if is_wrapped(document.text) else "lines"
    entry = {
        "file": file.name,
        "format": kind,
        "encoding": incoming.encoding,
        "line_breaks": ", ".join(sorted({document.line_breaks for document in documents})),
        "columns": incoming.columns,
        "skipped": not documents,
        "doubtful": incoming.is_doubtful and bool(documents),
        "note": " ".join(dict.fromkeys(incoming.notes)),
    }
    return entry, documents, _digest(documents)


def _digest(documents: list[Document]) -> bytes:
    digest = hashlib.sha256()
    for document in documents:
        digest.update(document.text.strip().encode(errors="replace") + b"\0")
    return digest.digest()


def _folders(files: list[RawFile]) -> list[dict[str, str]]:
    """Each file's folders as metadata, below those that all the files share."""
    paths = [file.name.split("/")[:-1] for file in files]
    shared = len(shared_folders(file.name for file in files if not file.problem))
    return [
        {f"folder {depth}" if depth > 1 else "folder": name for depth, name in enumerate(path[shared:], 1)}
        for path in paths
    ]
