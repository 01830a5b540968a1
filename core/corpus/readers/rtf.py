"""RTF: body, tables and notes. striprtf reads the text; what it would lose or let through is dealt with first."""

import regex
from striprtf.striprtf import rtf_to_text

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers import note_marks
from phraseweave.core.errors import InputError
from phraseweave.core.runtime import progress

_INSIDE = r"(?P<inside>(?:[^{}\\]++|\\.|\{(?&inside)\})*+)\}"
_NOTE = regex.compile(r"\{(?:\\\*)?\\(?:footnote|shptxt)\b" + _INSIDE, regex.S)
_NO_TEXT = regex.compile(r"\{(?:\\\*)?\\(?:fldinst|pict|shprslt|listtext|pntext)\b" + _INSIDE, regex.S)
# A look lasts until its group ends, or it is switched off.
_LASTING = r"(?![a-z0])1? ?(?P<inside>(?:[^{}\\]++|\\(?!%s|plain\b).|\{(?&inside)\})*+)"
_UNSEEN = regex.compile(r"(?<!\\)\\(?:v|deleted)" + _LASTING % r"v0|deleted0", regex.S)
_RAISED = regex.compile(r"(?<!\\)\\(?:super|up[1-9]\d*+)" + _LASTING % "nosupersub|super0|up0", regex.S)


def read(file: Incoming) -> list[Document]:
    source = file.text.rstrip("\0 \n")
    if source.count("{") - source.count("\\{") > source.count("}") - source.count("\\}"):
        raise InputError("It breaks off before its end. Save it again.")
    notes = [f"\\par{{{each['inside']}}}" for each in _NOTE.finditer(source)]
    source = _NOTE.sub("{}", source).removesuffix("}") + "".join(notes) + "}"
    source = _UNSEEN.sub("{}", _NO_TEXT.sub("{}", source))
    source = _RAISED.sub(lambda each: f"{{}}{note_marks.RAISED}{each['inside']}{{}}{note_marks.LEVEL}", source)
    progress.check()
    text = rtf_to_text(source, errors="replace")
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # it spells emoji in two halves
    return [Document(note_marks.settled(text).replace("\n", "\n\n").strip())]
