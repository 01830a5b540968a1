"""Word documents: body, tables and notes, with tracked changes accepted and no running heads."""

import io
from typing import Any

import docx

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers import xml
from phraseweave.core.corpus.readers.markup import BLOCK, INLINE, local_name
from phraseweave.core.runtime import progress

_MARKS = {"tab": BLOCK, "br": BLOCK, "cr": BLOCK, "noBreakHyphen": "-", "softHyphen": "\u00ad"}
_STALE = {"Fallback", "moveFrom"}  # second copies of text that stands elsewhere


def read(file: Incoming) -> list[Document]:
    document = docx.Document(io.BytesIO(file.data))
    notes = [
        xml.parse(link.target_part.blob)
        for link in document.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes"))
    ]
    return [Document("".join(_text(root) for root in [document.element.body, *notes]).strip())]


def _text(element: Any) -> str:
    name = local_name(element)
    if name == "t":
        return element.text or ""
    if name in _STALE:
        return ""
    progress.check()
    inner = "".join(map(_text, element))
    return _MARKS.get(name, INLINE) + (BLOCK + inner + BLOCK if name == "p" else inner)
