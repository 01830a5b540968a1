"""SubRip, WebVTT and YouTube's captions: what was said, once, without times, styling and speakers' names."""

import html
import re
from collections import Counter

import regex

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.runtime.progress import interruptible

_TIME = r"\d+:\d\d?(?::\d\d?)?(?:[.,:]\d+)?"
# With the cue's number or name, which stands after a blank line.
_TIMING = re.compile(rf"(?:^\d+ *\n|(?<=\n\n).+\n)?^[ \t]*{_TIME}(?:[ \t]*--?>[ \t]*{_TIME}.*|,{_TIME} *)$", re.M)
_REMARK = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*", re.S)
_NEW_VOICE = re.compile(r"<v[ .][^<>]*>")
_STYLING = re.compile(r"<rt>.*?</rt>|</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}")
_SOUND = regex.compile(r"\[[^\][]*\]|\([\p{Lu} ]{3,}\)|^\([^()]*\)$|[♪♫]")
_TURN = re.compile(r"(?:>>+|[-–] ?(?=\D))\s*")
_LABEL = regex.compile(r"((?!\p{Ll})\p{L}[\w.'’-]*(?:,? [\w.'’()/#-]+){0,4})[:：](?:\s+|$)")
Cue = list[str]  # its lines


def read(file: Incoming) -> list[Document]:
    cues = [cue for each in interruptible(_TIMING.split(file.text)[1:]) if (cue := _lines(each))]
    news = [_new_lines(cue, before) for cue, before in zip(interruptible(cues), [[], *cues], strict=False)]
    is_rolling = sum(new != cue for new, cue in zip(news, cues, strict=True)) > max(1, len(cues) / 3)
    cues = news if is_rolling else cues
    speakers, pieces = _speakers(cues), []
    for cue in interruptible(cues):
        for place, line in enumerate(cue):
            words = _without_turn(line)
            if (label := _LABEL.match(words)) and label[1] in speakers:
                words = words[label.end() :]
            # A cue that starts with no capital carries on the sentence of the one before.
            carries_on = words == line and (place > 0 or is_rolling or not line[0].isupper())
            pieces += [" " if carries_on else "\n", words]
    return [Document("".join(pieces).strip())]


def _lines(payload: str) -> Cue:
    text = html.unescape(_STYLING.sub("", _NEW_VOICE.sub("\n>>", _REMARK.sub("", payload)))).replace("\\N", "\n")
    return [line for each in text.split("\n") if (line := " ".join(_SOUND.sub(" ", each.strip()).split()))]


def _new_lines(cue: Cue, before: Cue) -> Cue:
    """Automatic captions roll: each begins with the last lines of the one before."""
    words = " ".join(cue).split()
    for start in range(len(before)):
        if words[: len(old := " ".join(before[start:]).split())] == old:
            return [" ".join(words[len(old) :])] * (len(words) > len(old))
    return cue


def _without_turn(line: str) -> str:
    return line[turn.end() :] if (turn := _TURN.match(line)) else line


def _speakers(cues: list[Cue]) -> set[str]:
    """What stands before a colon is a name if it is in capitals, recurs, or most cues have such a one."""
    labels = Counter(label[1] for cue in cues for line in cue if (label := _LABEL.match(_without_turn(line))))
    are_usual = labels.total() > max(1, len(cues) / 2)
    return {label for label, count in labels.items() if are_usual or label.isupper() or (count > 1 and label.istitle())}
