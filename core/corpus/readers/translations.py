"""TMX and XLIFF. One language is read: the source's, unless another is chosen."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.languages import NO_LANGUAGE, language_code, language_name
from phraseweave.core.corpus.readers.markup import (
    GAP,
    INLINE,
    SKIP,
    attributes,
    local_name,
    parse_xml,
    running_text,
)
from phraseweave.core.corpus.readers.plain import unescaped
from phraseweave.core.errors import InputError

_ROLES = dict.fromkeys(["bpt", "ept", "it", "ut"], SKIP) | dict.fromkeys(["ph", "x"], GAP)  # the original's codes
_FORMATTING = re.compile(r"</?(?:b|i|u|a|em|strong|span|font)\b[^<>]*>")
_PLACEHOLDER = re.compile(r"\{\{[^{}]*\}\}|\{\w*\}|%(?:\d+\$)?[sdf]\b|%\(\w+\)[sd]|%\w+%|\\[nt]|</?[a-zA-Z][^<>]*>")


def read(file: Incoming) -> list[Document]:
    return from_tree(parse_xml(file.text.lstrip().encode(), "utf-8"), file)


def from_tree(root: Any, file: Incoming) -> list[Document]:
    segments = defaultdict(list)  # by language, the source's first
    for tag, element in _tmx(root) if local_name(root) == "tmx" else _xliff(root):
        segments[_code(tag)].append(element)
    if not segments:
        return []
    header = root.find("{*}header")
    source = _code(header.get("srclang", "")) if header is not None else ""
    chosen = file.language or (source if source in segments else next(iter(segments)))
    names = ", ".join(map(language_name, segments))
    if chosen not in segments and set(segments) != {NO_LANGUAGE}:
        raise InputError(f"It has no {language_name(chosen)}, only {names}. Choose one as the language (--language).")
    if len(segments) > 1:
        file.notes.append(f"It holds {names}. Only the {language_name(chosen)} is read; --language chooses another.")
    elements = segments.get(chosen) or segments[NO_LANGUAGE]
    texts = (running_text(each, lambda inner: _ROLES.get(local_name(inner), INLINE)) for each in elements)
    return [Document("\n".join(unescaped(_PLACEHOLDER.sub("…", _FORMATTING.sub("", text))) for text in texts))]


def _tmx(root: Any) -> Iterator[tuple[str, Any]]:
    """Of two varieties of one language, the first."""
    for unit in root.iter("{*}tu"):
        sides = {
            _code(attributes(each.getparent()).get("lang", "")): each for each in unit.findall("{*}tuv/{*}seg")[::-1]
        }
        yield from reversed(sides.items())


def _xliff(root: Any) -> Iterator[tuple[str, Any]]:
    """Version 1 names the languages on each file, and version 2 on the root. Suggested translations are no text."""
    for part in root.iter("{*}file"):
        languages = {"source": part.get("source-language") or root.get("srcLang", "")}
        languages["target"] = part.get("target-language") or root.get("trgLang", "")
        for unit in part.iter("{*}trans-unit", "{*}segment"):
            for side in unit.iterchildren("{*}source", "{*}target"):
                if (tag := languages[local_name(side)] or attributes(side).get("lang")) or local_name(side) == "source":
                    yield tag or "", side


@cache
def _code(tag: str) -> str:
    try:
        return language_code(tag)
    except InputError:
        return NO_LANGUAGE
