"""Word documents: body, tables, boxes and notes, with tracked changes accepted and no running heads."""

import posixpath
from typing import Any

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers import note_marks
from phraseweave.core.corpus.readers.markup import BLOCK, attributes, local_name
from phraseweave.core.corpus.readers.package import Package
from phraseweave.core.runtime import progress

_MARKS = {"tab": BLOCK, "br": BLOCK, "cr": BLOCK, "noBreakHyphen": "-", "softHyphen": "\u00ad"}
_NOT_TEXT = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr"}  # Fallback is a second copy, and rt a ruby reading
Look = dict[str, str]  # of a run: whether it is hidden or raised, by the names of those properties


def read(file: Incoming) -> list[Document]:
    """Names are matched without their namespace, which Strict OOXML has another of."""
    package = Package(file.data)
    main = _related(package, "")["officeDocument"]
    parts = _related(package, main)
    styles = package.tree(parts["styles"]).iter("{*}style") if "styles" in parts else []
    looks = {attributes(style).get("styleId", ""): _look(style) for style in styles}
    blocks = [package.tree(each) for each in (main, parts.get("footnotes"), parts.get("endnotes")) if each]

    def run(element: Any, usual: Look) -> str:
        look = usual | looks.get(_value(element.find("{*}rPr/{*}rStyle")), {}) | _look(element)
        if look.get("vanish", "0") not in ("0", "false", "off"):
            return ""
        inner = "".join(text_of(each, usual) for each in element)
        is_lifted = look.get("position", "0")[0] in "123456789" and not any(map(str.isalpha, inner))
        is_raised = look.get("vertAlign") == "superscript" or (is_lifted and any(map(str.isdigit, inner)))
        return f"{note_marks.RAISED}{inner}{note_marks.LEVEL}" if is_raised else inner

    def text_of(element: Any, usual: Look) -> str:
        name = local_name(element)
        if name == "t":
            return element.text or ""
        if name in _NOT_TEXT:
            return ""
        if name == "txbxContent":  # it follows the text, so as not to cut a sentence in two
            blocks.extend(element)
            return ""
        progress.check()
        if name == "p":
            usual = looks.get(_value(element.find("{*}pPr/{*}pStyle")), {})
            is_joined = any(element.find(f"{{*}}pPr/{{*}}rPr/{{*}}{each}") is not None for each in ("del", "moveFrom"))
            return "".join(text_of(each, usual) for each in element) + ("" if is_joined else BLOCK)
        if name == "r":
            return run(element, usual)
        return _MARKS.get(name, "") + "".join(text_of(each, usual) for each in element)

    return [Document(note_marks.settled("".join(text_of(block, {}) for block in blocks)).strip())]


def _related(package: Package, part: str) -> dict[str, str]:
    """The parts that this one refers to, by their kind."""
    folder, name = posixpath.split(part)
    index = posixpath.join(folder, "_rels", f"{name}.rels")
    links = package.tree(index).iter("{*}Relationship") if index in package.names else []
    return {
        link.get("Type").rpartition("/")[2]: posixpath.normpath(posixpath.join("/", folder, link.get("Target")))[1:]
        for link in links
    }


def _look(element: Any) -> Look:
    found = element.iterfind("{*}rPr/*")
    return {name: _value(each) for each in found if (name := local_name(each)) in ("vanish", "vertAlign", "position")}


def _value(element: Any) -> str:
    return "" if element is None else attributes(element).get("val", "on")
