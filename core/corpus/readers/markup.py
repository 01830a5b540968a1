"""The running text of an element tree, for HTML, XML and Word alike."""

import re
from collections.abc import Callable
from html.entities import html5
from typing import Any

from lxml import etree

from phraseweave.core.runtime import progress

BLOCK, SPACE, INLINE = "\n\n", " ", ""
SKIP = "skip"
JOIN = "\0"  # not even the white space around it divides a word
_JOINS = re.compile(r" *\0+ *")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_SPACES = re.compile("  +")
_BLOCK_ENDS = re.compile(r" ?\n[\n ]*")


def local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def running_text(root: Any, role: Callable[[Any], str]) -> str:
    """`role` gives what stands on either side of an element's text, or SKIP to leave it out."""
    pieces: list[str] = []
    pending: list[Any] = [root]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            pieces.append(item)
        elif item.tag is etree.Entity:
            # Never the document's own definition: a standard name is its letter, any other a gap.
            pieces.append(html5.get(f"{item.name};", BLOCK))
        elif isinstance(item.tag, str) and (edge := role(item)) != SKIP:
            progress.check()
            pieces += [edge, _WHITE_SPACE.sub(" ", item.text or "")]
            pending.append(edge)
            for child in reversed(item):
                pending += [_WHITE_SPACE.sub(" ", child.tail or ""), child]
    return _BLOCK_ENDS.sub(BLOCK, _JOINS.sub("", _SPACES.sub(" ", "".join(pieces)))).strip()
