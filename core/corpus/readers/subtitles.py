"""SubRip and WebVTT subtitles: the spoken text, without times and styling."""

import pysubs2

from core.corpus.document import Document, Incoming


def read(file: Incoming) -> list[Document]:
    text = file.text
    cues = pysubs2.SSAFile.from_string(text, format_="vtt" if text.startswith("WEBVTT") else "srt")
    spoken = [" ".join(cue.plaintext.split()) for cue in cues]
    # A cue that starts in lower case carries on the sentence of the one before.
    return [Document("".join((" " if line[:1].islower() else "\n") + line for line in spoken).strip())]
