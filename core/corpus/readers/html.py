"""Web pages: what a browser would show, less the navigation."""

import re
from typing import Any

from lxml import etree

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.gutenberg import without_licence
from phraseweave.core.corpus.readers.markup import BLOCK, INLINE, RAISED, SKIP, running_text
from phraseweave.core.errors import InputError

_HIDDEN = {"head", "script", "style", "noscript", "template", "nav", "svg", "select", "rt", "rp"}
_INLINE = {
    *("a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em", "font", "i", "ins"),
    *("kbd", "mark", "nobr", "q", "rb", "ruby", "s", "samp", "small", "span", "strike", "strong", "sub", "time", "tt"),
    *("u", "var", "wbr"),
}
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_ASIDE_FROM_TEXT = re.compile(r"\b(?:pagenum|pagebreak|noteref|fnanchor)\b")  # the classes and roles that e-books use
_RAISING = re.compile(r"\bsup(?:er|erscript)?\b", re.I)
_END_TAGS = re.compile(r"</(?:body|html)\s*>", re.I)  # a browser shows what follows them
_BLANK_LINE = re.compile(r"\n\s*\n")


def read(file: Incoming) -> list[Document]:
    return [Document(without_licence(visible_text(file.text), file))]


def visible_text(page: str) -> str:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True)
    page = _END_TAGS.sub("", page)
    root = etree.fromstring(page.encode(), parser) if page.strip() else None
    if fatal := parser.error_log.filter_from_fatals():  # the parser has dropped the rest
        raise InputError(f"Its markup breaks off at line {fatal[0].line}. Save the page as text.")
    if root is None:
        return ""
    for block in root.iter("pre"):
        block.text = _BLANK_LINE.sub("\u2029", block.text or "")
    return running_text(root, _role).replace("\u2029", BLOCK)


def _role(element: Any) -> str:
    if element.tag in _HIDDEN or (element.attrib and _is_hidden(element)):
        return SKIP
    if element.tag == "sup" or (element.attrib and element.tag in _INLINE and _is_raised(element)):
        return RAISED
    return INLINE if element.tag in _INLINE else BLOCK


def _is_raised(element: Any) -> bool:
    """By its style, or as a number that links to a note from the very end of a word."""
    before = element.getprevious().tail if element.getprevious() is not None else element.getparent().text
    is_link = (
        "#" in element.get("href", "") and (before or " ")[-1] not in " \xa0\n(" and (element.text or "").isdecimal()
    )
    return is_link or bool(_RAISING.search(f"{element.get('class', '')} {element.get('style', '')}"))


def _is_hidden(element: Any) -> bool:
    names = " ".join(element.get(each, "") for each in ("class", "role", "epub:type"))
    is_mark = element.tag in _INLINE and _ASIDE_FROM_TEXT.search(names)
    return bool("hidden" in element.attrib or is_mark or _UNSEEN.search(element.get("style", "")))
