"""SubRip and WebVTT subtitles: the spoken text, without times and styling."""

import html
import io
import re
from typing import Any

import pysubs2

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.runtime.progress import interruptible

_VTT_CUE = re.compile(r"^[\d:.]+ +-->.*(?:\n.+)*", re.M)


def read(file: Incoming) -> list[Document]:
    text = file.text
    vtt = text.startswith("WEBVTT")
    if vtt:  # pysubs2 takes the notes and names between cues for speech
        text = "\n\n".join(_VTT_CUE.findall(text))
    lines: Any = interruptible(io.StringIO(text))  # it only iterates over its file
    cues = pysubs2.SSAFile.from_file(lines, format_="vtt" if vtt else "srt")
    spoken = [" ".join(html.unescape(cue.plaintext).split()) for cue in interruptible(cues)]
    # A cue that starts in lower case carries on the sentence of the one before.
    return [Document("".join((" " if line[:1].islower() else "\n") + line for line in spoken).strip())]
