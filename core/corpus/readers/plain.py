"""Plain text."""

import html.entities
import re

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.gutenberg import without_licence

_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_ATTRIBUTE = re.compile(r"""\b([\w.:-]+)=(?:"([^"]*)"|'([^']*)')""")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_BREAK = re.compile(r"<br ?/?>", re.I)


def read(file: Incoming) -> list[Document]:
    return [Document(unescaped(without_licence(file.text, file)), line_breaks="auto")]


def unescaped(text: str) -> str:
    """Posts and reviews that were taken from the web keep its entities and line breaks, and logs their colours."""
    text = _COLOUR.sub("", text) if "\x1b" in text else text
    text = _BREAK.sub("\n", text) if "<" in text else text
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name = f"{entity[1]};"
    return html.unescape(f"&{name}") if name[0] == "#" else html.entities.html5.get(name, entity[0])


def tag_fields(attributes: str) -> dict[str, str]:
    """Of a tag that stands in text which is no XML."""
    return {name: unescaped(double or single) for name, double, single in _ATTRIBUTE.findall(attributes)}
