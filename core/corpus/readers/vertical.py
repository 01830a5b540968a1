"""The vertical format of CWB and Sketch Engine: a token a line, structure in XML-like tags."""

import html
import re

from phraseweave.core.corpus.document import Document, Incoming, Word, annotated_document
from phraseweave.core.runtime.progress import interruptible

_STRUCTURE = re.compile(r"<(/?)([A-Za-z][\w.-]*)((?:\s[^\t]*?)?)/?>")
_ATTRIBUTE = re.compile(r"""\b([\w.:-]+)=(?:"([^"]*)"|'([^']*)')""")
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")
_DOCUMENTS = {"doc", "text"}
_BREAKS = {"s", "p", "u", "head", "l", "item", "cell", "div", "seg", *_DOCUMENTS}
_COMMON_TAGS = {"NOUN", "VERB", "ADJ", "ADV", "ADP", "DET", "PRON", "PROPN", "PUNCT", "AUX", "CCONJ"}


def read(file: Incoming) -> list[Document]:
    lines = [line.strip(" ") for line in file.text.split("\n") if not line.startswith("<?")]
    sample = [line.split("\t") for line in lines[:3000] if line.strip() and not _STRUCTURE.fullmatch(line)]
    lemma_at, tag_at = _columns(sample)
    lempos = bool(lemma_at) and all(_LEMPOS.search(_cell(row, lemma_at)) for row in sample)
    found = [f"{what} from column {at + 1}" for what, at in (("lemmas", lemma_at), ("tags", tag_at)) if at]
    file.note = f"Took {' and '.join(found)}." if found else ""

    groups: list[tuple[dict[str, str], list[list[Word]]]] = [({}, [[]])]
    for line in interruptible(lines):
        metadata, sentences = groups[-1]
        if structure := _STRUCTURE.fullmatch(line):
            closing, name, attributes = structure.groups()
            if name in _DOCUMENTS and not closing:
                values = {key: html.unescape(a or b) for key, a, b in _ATTRIBUTE.findall(attributes)}
                groups.append((values if any(sentences) else metadata | values, [[]]))
            elif name == "g" and sentences[-1]:
                sentences[-1][-1] = sentences[-1][-1]._replace(space_after=False)
            elif name in _BREAKS:
                sentences.append([])
        elif line.strip():
            row = html.unescape(line).split("\t")
            lemma = _LEMPOS.sub("", _cell(row, lemma_at)) if lempos else _cell(row, lemma_at)
            sentences[-1].append(Word(row[0], [lemma], [_cell(row, tag_at)]))
        else:
            sentences.append([])
    return [
        annotated_document(sentences, metadata, metadata.get("id", ""))
        for metadata, sentences in groups
        if any(sentences)
    ]


def _cell(row: list[str], column: int) -> str:
    return row[column] if 0 < column < len(row) else ""


def _columns(rows: list[list[str]]) -> tuple[int, int]:
    """The lemma's column and the tag's, 0 if absent. The format itself does not name them."""
    words = [row for row in rows if row[0].isalpha()]
    columns = range(1, max(map(len, words), default=1))

    def mostly(flags: list[bool]) -> bool:
        return 2 * sum(flags) > len(flags)

    like_word = [c for c in columns if mostly([_cell(r, c)[:2].lower() == r[0][:2].lower() for r in words])]
    copies = [c for c in like_word if all(_cell(r, c).lower() == r[0].lower() for r in words)]
    others = [
        c for c in columns if c not in like_word and mostly([_cell(r, c).lower() != _cell(r, c).upper() for r in words])
    ]
    universal = [c for c in others if mostly([_cell(r, c) in _COMMON_TAGS for r in words])]
    return [*(c for c in like_word if c not in copies), *copies, 0][0], [*universal, *others, 0][0]
