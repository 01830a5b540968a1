"""The running text of an element tree, for every format that is made of tags."""

import re
from collections.abc import Callable
from html.entities import html5
from typing import Any

from lxml import etree

from phraseweave.core.corpus.readers import note_marks
from phraseweave.core.errors import InputError
from phraseweave.core.runtime import progress

# The roles of an element. These stand on either side of its text:
BLOCK, SPACE, INLINE = "\n\n", " ", ""
JOIN = "\0"  # not even the white space around it divides a word
LINE_END = "\x01"  # of the printed page: a space, unless a hyphen stands before it
# And these say what becomes of it:
SKIP = "skip"
GAP = "gap"  # left out, and no expression crosses the place
ASIDE = "aside"  # a note or a box, which follows the text so as not to cut a sentence in two
RAISED = "raised"
Role = Callable[[Any], str]

_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_MENDS = [
    (re.compile("  +"), " "),
    (re.compile(r"[¬\u00ad] ?[\0\x01][\0\x01 ]*"), ""),
    (re.compile(r"(?<=\w)[-‐⸗] ?[\0\x01][\0\x01 ]*(?=\w)"), "-\x04"),  # the corpus decides whether the hyphen stays
    (re.compile(r" ?\0[\0\x01 ]*"), ""),
    (re.compile(r" ?\x01[\x01 ]*"), " "),
    (re.compile(r" ?\n[\n ]*"), BLOCK),
    (re.compile("\x04"), "\n"),
]


def parse_xml(data: bytes, encoding: str | None = None) -> Any:
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, no_network=True, huge_tree=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"It is not well-formed XML: {error.msg}.") from error


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attributes(element: Any) -> dict[str, str]:
    """Without their namespaces."""
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}


def plain_text(element: Any) -> str:
    return " ".join(running_text(element, lambda _: INLINE).split())


def running_text(root: Any, role: Role) -> str:
    pieces: list[str] = []
    blocks = [root]
    for block in blocks:  # the asides join them
        pending = [block]
        while pending:
            item = pending.pop()
            if isinstance(item, str):
                pieces.append(item)
            elif item.tag is etree.Entity:
                pieces.append(html5.get(f"{item.name};", BLOCK))
            elif not isinstance(item.tag, str) or (edge := BLOCK if item is block else role(item)) == SKIP:
                continue
            elif edge == GAP:
                pieces.append(BLOCK)
            elif edge == ASIDE:
                blocks.append(item)
                pieces += [note_marks.RAISED, note_marks.LEVEL]  # its mark, which keeps two words apart
            else:
                progress.check()
                before, after = (note_marks.RAISED, note_marks.LEVEL) if edge == RAISED else (edge, edge)
                pieces += [before, _WHITE_SPACE.sub(" ", item.text or "")]
                pending.append(after)
                for child in reversed(item):
                    pending += [_WHITE_SPACE.sub(" ", child.tail or ""), child]
    text = note_marks.settled("".join(pieces))
    for pattern, mended in _MENDS:
        text = pattern.sub(mended, text)
    return text.strip()
