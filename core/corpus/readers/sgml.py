"""Plain text with tags around it, as older corpora and Wikipedia's extracts have. Its lines stay as they are."""

import re

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.plain import tag_fields, unescaped

_DOCUMENT = re.compile(r"<doc(\s[^<>]*)?>", re.I)
_FORMATTING = re.compile(r"</?(?:a|b|i|u|em|strong|span|font|hi)\b[^<>]*>", re.I)
_TAG = re.compile(r"<(docno|docid|script|style)\b[^<>]*>[^<]*|<[!?/]?[A-Za-z-][^<>]*>", re.I)


def read(file: Incoming) -> list[Document]:
    parts, documents = ["", *_DOCUMENT.split(file.text)], []
    for given, text in zip(parts[::2], parts[1::2], strict=True):
        fields = tag_fields(given or "")
        documents.append(
            Document(unescaped(_TAG.sub("\n\n", _FORMATTING.sub("", text))), fields, fields.get("id", ""), "auto")
        )
    return documents
