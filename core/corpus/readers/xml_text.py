"""The text of XML elements, as TEI and the formats that borrow from it mean it, with the words' own lemmas and tags."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import regex

from phraseweave.core.corpus.annotations import Annotated
from phraseweave.core.corpus.document import Document
from phraseweave.core.corpus.readers import markup
from phraseweave.core.corpus.readers.markup import ASIDE, BLOCK, GAP, INLINE, JOIN, LINE_END, RAISED, SKIP, local_name

NOT_TEXT = {"teiHeader", "header", "metadata", "script", "style", "fw", "del", "figDesc"}
_EDITORIAL = {  # in TEI alone
    *("desc", "index", "vocal", "incident", "kinesic", "listPerson", "interp", "fs", "rt", "linkGrp", "surplus", "am"),
    *("metamark", "witDetail"),
}
_ROLES = {
    **dict.fromkeys(NOT_TEXT, SKIP),
    **dict.fromkeys(["gap", "speaker"], GAP),
    **dict.fromkeys(["note", "stage", "figure"], ASIDE),
    **dict.fromkeys(["p", "ab", "head", "l", "lg", "item", "cell", "row", "list", "table", "div", "s", "u"], BLOCK),
    **dict.fromkeys(["sp", "br", "sentence"], BLOCK),
    **dict.fromkeys(["hi", "emph", "foreign", "name", "persName", "placeName", "choice", "corr", "reg"], INLINE),
    **dict.fromkeys(["expan", "b", "i"], INLINE),
    **dict.fromkeys(["w", "tok", "token", "word"], markup.SPACE),
    "sup": RAISED,
}
_SENTENCES = {"p", "ab", "s", "l", "u", "head", "seg"}
_READINGS = {"choice": ("corr", "reg", "expan", "ex"), "app": ("lem", "rdgGrp"), "rdgGrp": ("lem",)}  # the editor's
_LEMMAS, _TAGS = ("lemma", "hw", "lem"), ("upos", "pos", "c5", "tag", "ana", "type")
_UNIVERSAL = re.compile(r"UPosTag=(\w+)")
_TOKEN = regex.compile(r"\U000f0000(\d+)\U000f0001|([\w'’-]+|\S)")  # a word's number, or text outside the words


def has_own_text(element: Any) -> bool:
    return any(text and text.strip() for text in [element.text, *(child.tail for child in element)])


def document_of(parts: Sequence[Any], fields: dict[str, str], name: str = "") -> Document:
    _close_up(parts)
    role = _roles(is_tei=any(local_name(each).startswith("TEI") for part in parts for each in part.iterancestors()))
    words = [each for part in parts for each in part.iter("{*}w", "{*}tok", "{*}token")]
    if 2 * sum(bool(_first(each, _LEMMAS) or _first(each, _TAGS[:4])) for each in words) <= len(words):
        return Document(BLOCK.join(markup.running_text(part, role) for part in parts), fields, name)
    # Each word gives way to its number, so that it is found again in the running text.
    known = []
    for word in (each for each in words if local_name(each.getparent()) not in ("w", "tok", "token")):
        form = markup.running_text(word, role).replace("-\n", "").replace("\n", " ")
        parts_of_it = [word, *word.iterchildren("{*}w")]
        lemma, tag = ("+".join(filter(None, map(each, parts_of_it))) for each in (_lemma, _tag))
        known.append((form or " ".join(each.get("norm", "") for each in parts_of_it).strip(), lemma, tag))
        word[:], word.text = [], f"\U000f0000{len(known) - 1}\U000f0001"
    lines = BLOCK.join(markup.running_text(part, role) for part in parts).split("\n")
    found = [
        (*(known[int(number)] if number else (other, "", "")), sentence)
        for sentence, line in enumerate(lines)
        for number, other in _TOKEN.findall(line)
    ]
    if not found:
        return Document("")
    forms, lemmas, tags, sentences = zip(*found, strict=True)
    annotated = Annotated(
        forms=pa.array(forms),
        lemmas=pa.array(lemmas),
        tags=pa.array(tags),
        sentences=np.array(sentences),
        documents=np.zeros(len(forms), int),
        is_glued=np.array([following in ".,;:!?)" for following in forms[1:]] + [False]),
    )
    return annotated.written_out([(name, fields)])[0]


def _close_up(parts: Sequence[Any]) -> None:
    """White space between readings is only layout."""
    for element in (each for part in parts for each in part.iter("{*}choice", "{*}app", "{*}rdgGrp", "{*}subst")):
        if not has_own_text(element):
            element.text = None
            for reading in element:
                reading.tail = None


def _first(word: Any, names: Sequence[str]) -> str:
    return next(filter(None, map(word.get, names)), "")


def _lemma(word: Any) -> str:
    return _first(word, _LEMMAS)


def _tag(word: Any) -> str:
    return found[1] if (found := _UNIVERSAL.search(word.get("msd", ""))) else _first(word, _TAGS).lstrip("#")


def _roles(*, is_tei: bool) -> markup.Role:
    @cache
    def holds_prose(element: Any) -> bool:
        if local_name(element) in _SENTENCES or has_own_text(element):
            return True
        parent = element.getparent()
        return parent is not None and _ROLES.get(local_name(element)) != BLOCK and holds_prose(parent)

    @cache
    def reading(element: Any) -> Any:
        """Of several, the editor's or else the first."""
        offered = [each for each in element if local_name(each) not in ("", "note", "wit", "witDetail")]
        preferred = (each for name in _READINGS[local_name(element)] for each in offered if local_name(each) == name)
        return next(preferred, offered[0] if offered else None)

    def role(element: Any) -> str:
        name, parent = local_name(element), element.getparent()
        if local_name(parent) in _READINGS:
            return INLINE if element is reading(parent) else SKIP
        if is_tei and name in _EDITORIAL:
            return SKIP
        if name in ("lb", "pb", "cb"):
            return JOIN if element.get("break") == "no" else LINE_END
        if name == "hi" and "sup" in element.get("rend", "") + element.get("rendition", ""):
            return RAISED
        if name in ("ref", "ptr") and "note" in element.get("type", "").lower():
            return SKIP
        return _ROLES[name] if name in _ROLES else INLINE if holds_prose(parent) else BLOCK

    return role
