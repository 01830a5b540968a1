"""CHAT transcripts, as in CHILDES: the words that were said, with a document for each speaker."""

import re
from collections import defaultdict

import regex

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.runtime.progress import interruptible

_TIER = re.compile(r"^([*@][^:\n]+):[ \t]*(.*(?:\n\t.*)*)", re.M)
_ID_FIELDS = {"age": 3, "sex": 4, "group": 5, "role": 7}
_CODES = [
    (regex.compile(r"\x15[^\x15]*\x15"), ""),  # the time in the recording
    (regex.compile(r"(?:<[^<>]*>|[^\s<>\]]+) ?(?:\[[^/\]][^\]]*\] ?)*\[/[/?-]*\]"), ""),  # taken back, and said again
    (regex.compile(r"(?<!\S)\+[^\s.?!]*"), ""),  # what goes before an utterance's stop
    (regex.compile(r"\[[^\]]*\]|[<>⌈⌉⌊⌋]|\([\d:.]+\)"), " "),  # comments, scopes and pauses
    (regex.compile(r"(?<!\S)(?:&|0(?=\p{L}|\s))\S*"), ""),  # fillers, events, and words that were left out
    (regex.compile(r"\b(?:xxx|yyy|www)\b"), "…"),  # not understood
    (regex.compile(r"@[\w:$&+]+|↫[^↫]*↫|[()ˈˌ↑↓≠^]|(?<=\p{L}):+"), ""),  # marks within a word
    (regex.compile(r"(?<=\w)\+(?=\w)"), "-"),
    (regex.compile(r"[\s_]+"), " "),
]


def read(file: Incoming) -> list[Document]:
    said, facts = defaultdict(list), defaultdict[str, dict[str, str]](dict)
    for name, content in (each.groups() for each in interruptible(_TIER.finditer(file.text))):
        if name.startswith("*"):
            said[name[1:]].append(_words(content))
        elif name == "@ID" and len(cells := content.split("|")) > _ID_FIELDS["role"]:
            facts[cells[2]] = {field: cells[place] for field, place in _ID_FIELDS.items() if cells[place]}
        elif name == "@Participants":
            facts |= {each[0]: {"role": each[-1]} for each in map(str.split, content.split(",")) if len(each) > 1}
    if said and "\n@End" not in file.text:
        file.doubt("It has no @End, so it may be cut off.")
    return [Document("\n".join(lines), {"speaker": name} | facts[name], name) for name, lines in said.items()]


def _words(utterance: str) -> str:
    for code, replacement in _CODES:
        utterance = code.sub(replacement, utterance)
    return utterance.strip()
