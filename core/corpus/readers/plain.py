"""Plain text, and the formats that people save as .txt."""

import re

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers import tagged

_GUTENBERG_START = re.compile(r"^\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*\*\*", re.M | re.I)
_GUTENBERG_END = re.compile(r"^(?:\*\*\* ?END OF TH(?:E|IS)|End of(?: the| this)?) Project Gutenberg", re.M | re.I)
_CONLLU_ROW = re.compile(r"\d[\d.-]*(?:\t[^\t]+){9}")
_VERTICAL_ROW = re.compile(r"[^\s]+(?:\t[^\t ]+)+|</?\w+(?: [^>]*)?/?>")


def disguised_format(file: Incoming) -> str:
    """The suffix that this file should have had."""
    if file.data.startswith(b"%PDF-"):
        return ".pdf"
    head = file.text[:4000]
    lines = [line for line in head.split("\n")[:60] if line.strip() and not line.startswith("# ")]
    if head.lstrip().lower().startswith(("<!doctype html", "<html")):
        return ".html"
    if head.lstrip().startswith("<?xml"):
        return ".xml"
    if "\t" in head and sum("\t" in line for line in lines) >= 3:
        if sum(bool(_CONLLU_ROW.fullmatch(line)) for line in lines) >= 0.8 * len(lines):
            return ".conllu"
        if sum(bool(_VERTICAL_ROW.fullmatch(line)) for line in lines) >= 0.9 * len(lines):
            return ".vert"
    return ".pos" if tagged.separator_of(head) else ".txt"


def read(file: Incoming) -> list[Document]:
    return [Document(without_gutenberg_licence(file.text, file), line_breaks="auto")]


def without_gutenberg_licence(text: str, file: Incoming) -> str:
    start = _GUTENBERG_START.search(text, 0, 20_000) if "***" in text[:20_000] else None
    if not start:
        return text
    end = _GUTENBERG_END.search(text, start.end())
    file.note = "Project Gutenberg's header and licence were left out."
    return text[start.end() : end.start() if end else None].strip()
