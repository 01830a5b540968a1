"""Web pages: what a browser would show, less the navigation."""

from typing import Any

from lxml import etree

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.markup import BLOCK, INLINE, SKIP, running_text
from phraseweave.core.corpus.readers.plain import without_gutenberg_licence
from phraseweave.core.errors import InputError

_HIDDEN = {"head", "script", "style", "noscript", "template", "nav", "svg", "select", "rt"}
_INLINE = {
    *(
        "a",
        "abbr",
        "acronym",
        "var",
        "samp",
        "strike",
        "b",
        "bdi",
        "bdo",
        "big",
        "cite",
        "code",
        "data",
        "del",
        "dfn",
        "em",
        "font",
        "i",
        "ins",
    ),
    *("kbd", "mark", "nobr", "q", "ruby", "s", "small", "span", "strong", "sub", "time", "tt", "u", "wbr"),
}


def read(file: Incoming) -> list[Document]:
    return [Document(without_gutenberg_licence(visible_text(file.text), file))]


def visible_text(page: str) -> str:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    root = etree.fromstring(page.encode(), parser) if page.strip() else None
    if fatal := parser.error_log.filter_from_fatals():  # the parser has dropped the rest
        raise InputError(f"Its markup breaks off at line {fatal[0].line}. Save the page as text.")
    return "" if root is None else running_text(root, _role)


def _role(element: Any) -> str:
    if element.tag in _HIDDEN or "hidden" in element.attrib:
        return SKIP
    if element.tag == "sup":  # the end of 19th, but not a footnote's number
        return INLINE if (element.text or "").isalpha() else BLOCK
    return INLINE if element.tag in _INLINE else BLOCK
