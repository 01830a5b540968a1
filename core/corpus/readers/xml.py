"""XML, and TEI in particular: the body is the text, the header is metadata."""

from functools import cache
from typing import Any

from lxml import etree

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.markup import BLOCK, INLINE, JOIN, SKIP, SPACE, local_name, running_text
from phraseweave.core.errors import InputError

_NOT_TEXT = {"teiHeader", "header", "metadata", "fw", "del", "rdg", "figDesc", "script", "style"}
_SUPERSEDED = {"sic", "orig", "abbr"}  # inside <choice>, beside the editor's reading
_BLOCKS = {
    "p",
    "head",
    "l",
    "lg",
    "item",
    "cell",
    "row",
    "list",
    "table",
    "note",
    "div",
    "s",
    "u",
    "sp",
    "speaker",
    "br",
    "gap",
}
_INLINE = {
    "hi",
    "emph",
    "foreign",
    "name",
    "persName",
    "placeName",
    "choice",
    "corr",
    "reg",
    "expan",
    "b",
    "i",
}
_SENTENCES = {"p", "s", "l", "u", "head", "seg"}
_SPACED = {"lb", "pb", "cb", "w", "tok", "token", "word"}


def parse(data: bytes, encoding: str | None = None) -> Any:
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"It is not well-formed XML: {error.msg}.") from error
    return root


def read(file: Incoming) -> list[Document]:
    root = parse(file.text.lstrip().encode(), "utf-8")
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        # Reading an attribute would expand those in it, so none is read.
        file.note = "It defines entities of its own. They were not expanded."
        for element in root.iter(etree.Element):
            element.attrib.clear()

    @cache
    def holds_prose(element: Any) -> bool:
        if local_name(element) in _SENTENCES or any(
            text and text.strip() for text in [element.text, *(child.tail for child in element)]
        ):
            return True
        parent = element.getparent()
        return parent is not None and local_name(element) not in _BLOCKS and holds_prose(parent)

    def role(element: Any) -> str:
        name, parent = local_name(element), element.getparent()
        if name in _NOT_TEXT or (name in _SUPERSEDED and parent is not None and local_name(parent) == "choice"):
            return SKIP
        if name in _SPACED:
            return JOIN if element.get("break") == "no" else SPACE
        in_prose = name in _INLINE or (parent is not None and holds_prose(parent))
        return INLINE if in_prose and name not in _BLOCKS else BLOCK

    if works := list(root.iter("{*}TEI", "{*}TEI.2")):
        works = [work for work in works if work.find("{*}text") is not None]
        bodies = [work.xpath(".//*[local-name()='body'][not(ancestor::*[local-name()='body'])]") for work in works]
        texts = [BLOCK.join(running_text(body, role) for body in found) for found in bodies]
        return [Document(text, _header(work)) for text, work in zip(texts, works, strict=True)]
    parts = [child for child in root if local_name(child) not in ("", *_NOT_TEXT)]
    if (
        not parts
        or holds_prose(root)
        or any(local_name(part) not in ("doc", "document", "text", "article") for part in parts)
    ):
        parts = [root]
    return [Document(running_text(part, role), _attributes(part), part.get("id", "")) for part in parts]


def _attributes(element: Any) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def _header(work: Any) -> dict[str, str]:
    paths = {"title": "titleStmt/{*}title", "author": "titleStmt/{*}author", "date": "sourceDesc//{*}date"}
    found = {field: work.find(f"{{*}}teiHeader//{{*}}{path}") for field, path in paths.items()}
    return _attributes(work) | {
        field: running_text(element, lambda _: INLINE) for field, element in found.items() if element is not None
    }
