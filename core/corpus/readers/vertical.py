"""A token a line: the vertical files of CWB and Sketch Engine, with structure in XML-like tags, and their like."""

import re
from typing import NamedTuple

import numpy as np

from phraseweave.core.corpus.annotations import Annotated, Heading, by_value, rewritten
from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.plain import tag_fields, unescaped
from phraseweave.core.corpus.readers.token_rows import Rows

_TOKEN, _OTHER, _GLUE, _BREAK, _DOCUMENT = range(5)
_STRUCTURE = re.compile(r"<(/?)([A-Za-z][\w.:-]*)(\s.*?)?/?>")
_COMMENT = re.compile(r"<[!?].*>|#.*[ =].*")
_DOCUMENTS = {"doc", "text", "document", "article"}
_BREAKS = re.compile(r"[spul]\d?|sp|seg|div\d?|item|cell|row|turn|title|line|(?:sent|segm|para|utt|head|chap|sec).*")
_NAMED = re.compile(r"positional-attributes:(.*?)-->")
_NAMES = {"word": ("word", "form", "token"), "lemma": ("lemma", "lempos"), "tag": ("upos", "pos", "tag", "xpos")}
_NUMBER = re.compile(r"[@#]*\d[\d.:_-]*|[\w/.-]*\d{2,}[\w/.-]*")
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")
_COMMON_TAGS = {"NOUN", "VERB", "ADJ", "ADV", "ADP", "DET", "PRON", "PROPN", "PUNCT", "AUX", "CCONJ"}


class _Columns(NamedTuple):
    word: int
    lemma: int | None
    tag: int | None


def read(file: Incoming) -> list[Document]:
    text = _with_tabs(file.text)
    sample = [line.split("\t") for line in text[:300_000].split("\n") if _kind(line.split("\t")[0].strip()) == _TOKEN]
    declared = _NAMED.search(text, 0, 20_000)
    header = _named([cell.strip() for cell in sample[0]]) if sample and len(sample[0]) > 1 else None
    columns = (declared and _named(declared[1].split())) or header or _inferred(sample[:3000])
    if found := [f"{name}s from column {at + 1}" for name, at in columns._asdict().items() if at]:
        file.notes.append(f"Took {', '.join(found)}.")

    rows = Rows(file.utf8 if text is file.text else text.encode())
    openings = rows.column(0)
    kinds = by_value(openings, _kind, np.uint8)
    lines = np.flatnonzero(kinds == _TOKEN)[bool(header) :]
    sentences = np.cumsum(kinds >= _BREAK)[lines]
    for place in range(columns.word):  # where a count starts again, or the name of a text changes, a sentence ends
        column = rows.column(place, lines)
        is_new = np.diff(column.indices.to_numpy(), prepend=-1) != 0
        numbers = by_value(column, lambda cell: int(cell[:18]) if cell.isdecimal() else 0, int)
        sentences += np.cumsum(np.diff(numbers, prepend=0) < 0 if 2 * is_new[1:].sum() > len(lines) - 1 else is_new)
    lemmas = rows.column(columns.lemma, lines)
    is_lempos = all(map(_LEMPOS.search, filter(None, lemmas[:3000].to_pylist())))
    annotated = Annotated(
        forms=rewritten(rows.column(columns.word, lines), unescaped),
        sentences=sentences,
        documents=np.cumsum(kinds == _DOCUMENT)[lines],
        is_glued=kinds[lines + 1] == _GLUE,
        lemmas=rewritten(lemmas, lambda cell: _lemma(_LEMPOS.sub("", cell) if is_lempos else cell)),
        tags=rewritten(rows.column(columns.tag, lines), lambda cell: "" if cell == "_" else cell),
    )
    return annotated.written_out(_headings(openings.filter(kinds == _DOCUMENT).to_pylist()))


def _with_tabs(text: str) -> str:
    """The older CoNLL tasks put spaces between their columns. Each tag gets a line of its own."""
    if "><" in text[:300_000]:
        text = re.sub(r"(?m)^<.*><.*>$", lambda line: line[0].replace("><", ">\n<"), text)
    return text if "\t" in text else re.sub(r"(?m)^(?![<#]).+", lambda line: "\t".join(line[0].split()), text)


def _kind(cell: str) -> int:
    if structure := cell.startswith("<") and _STRUCTURE.fullmatch(cell):
        name = structure[2].lower()
        return (
            _DOCUMENT if name in _DOCUMENTS else _GLUE if name == "g" else _BREAK if _BREAKS.fullmatch(name) else _OTHER
        )
    return _DOCUMENT if cell == "-DOCSTART-" else _BREAK if not cell else _OTHER if _COMMENT.fullmatch(cell) else _TOKEN


def _headings(tags: list[str]) -> list[Heading]:
    """For what stands before the first tag of a document, and after each. It has the fields of all that are open."""
    headings: list[Heading] = [("", {})]
    opened: dict[str, dict[str, str]] = {}
    for tag in tags:
        if structure := _STRUCTURE.fullmatch(tag):
            closing, name, given = structure.groups("")
            opened.pop(name, None)
            if not closing:
                opened[name] = tag_fields(given)
        fields = {key: value for each in opened.values() for key, value in each.items()}
        headings.append((fields.get("id", ""), fields))
    return headings


def _lemma(cell: str) -> str:
    """Of several, as in |see|saw|, the first."""
    return "" if cell == "_" else unescaped(cell.strip("|").partition("|")[0])


def _named(names: list[str]) -> _Columns | None:
    names = [name.lower().rstrip("/") for name in names]
    word, lemma, tag = (next((names.index(each) for each in own if each in names), None) for own in _NAMES.values())
    return None if word is None or (lemma is None and tag is None and word == 0) else _Columns(word, lemma, tag)


def _inferred(rows: list[list[str]]) -> _Columns:
    """The word is in the first column that holds no numbers. The lemma begins as it does, and the tag does not."""

    def mostly(flags: list[bool]) -> bool:
        return 2 * sum(flags) > len(flags)

    width = max(map(len, rows), default=1)
    full = [row for row in rows if len(row) == width]
    rows = [row + [""] * (width - len(row)) for row in rows]
    numbered = [all(_NUMBER.fullmatch(row[at]) for row in full) for at in range(width - 1)]
    word = [*numbered, False].index(False)
    words, later = [row for row in rows if row[word].isalpha()], range(word + 1, width)
    like_word = [at for at in later if mostly([row[at][:2].lower() == row[word][:2].lower() for row in words])]
    copies = [at for at in like_word if all(row[at].lower() == row[word].lower() for row in words)]
    others = [
        at for at in later if at not in like_word and mostly([row[at].lower() != row[at].upper() for row in words])
    ]
    universal = [at for at in others if mostly([row[at] in _COMMON_TAGS for row in words])]
    lemma = next(iter([*(at for at in like_word if at not in copies), *copies]), None)
    return _Columns(word, lemma, next(iter(universal + others), None))
