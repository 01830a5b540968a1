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
_VOICE = re.compile(r"<v[ .]([^<>]*)>")
_STYLING = re.compile(r"<rt>.*?</rt>|</?[A-Za-z\d][^<>]*>|\{\\[^{}]*\}")
_SOUND = regex.compile(r"\[[^\][]*\]|\([\p{Lu} ]{3,}\)|^\([^()\n]*\)|[♪♫]", regex.M)
_TURN = re.compile(r"(?:>>+|[-–] ?(?=\D))\s*")
_LABEL = regex.compile(r"\x05[^\x05]*\x05 ?|(?P<name>\p{L}[\w.'’-]*(?:,? [\w.'’()/#|-]+){0,5})[:：](?:\s+|$)")
_LONGEST_ROLL = 4  # lines
Cue = list[str]  # its lines


def read(file: Incoming) -> list[Document]:
    cues = [cue for each in interruptible(_TIMING.split(file.text)[1:]) if (cue := _lines(each))]
    news = [_new_lines(cue, before) for cue, before in zip(interruptible(cues), [[], *cues], strict=False)]
    # People repeat themselves too, but seldom go on from there, and then with a stop between.
    rolled = [before for new, cue, before in zip(news[1:], cues[1:], cues, strict=False) if new and new != cue]
    is_rolling = sum(each[-1][-1] not in ".?!" for each in rolled) >= max(1, len(cues) / 5)
    cues = news if is_rolling else cues
    speakers, speaker, pieces = _speakers(cues), "", []
    for cue in interruptible(cues):
        for place, line in enumerate(cue):
            words = _without_turn(line)
            is_turn = words != line
            if (label := _LABEL.match(words)) and (not label["name"] or label["name"] in speakers):
                words, is_turn, speaker = words[label.end() :], label[0].strip() != speaker, label[0].strip()
            # A cue that starts with no capital carries on the sentence of the one before.
            carries_on = not is_turn and (place > 0 or is_rolling or not words[:1].isupper())
            pieces += [" " if carries_on else "\n", words]
    return [Document("".join(pieces).strip())]


def _lines(payload: str) -> Cue:
    """A voice's name stands between two \\x05."""
    text = html.unescape(_STYLING.sub("", _VOICE.sub("\n\x05\\1\x05", _REMARK.sub("", payload)))).replace("\\N", "\n")
    return [line for each in _SOUND.sub(" ", text).split("\n") if (line := " ".join(each.split()))]


def _new_lines(cue: Cue, before: Cue) -> Cue:
    """Automatic captions roll: each begins with the last lines of the one before."""
    words = " ".join(cue).split()
    for start in range(len(before))[-_LONGEST_ROLL:]:
        if words[: len(old := " ".join(before[start:]).split())] == old:
            return [" ".join(words[len(old) :])] * (len(words) > len(old))
    return cue


def _without_turn(line: str) -> str:
    return line[turn.end() :] if (turn := _TURN.match(line)) else line


def _speakers(cues: list[Cue]) -> set[str]:
    """What stands before a colon is a name if it is in capitals or, where such labels are common, if it recurs or
    looks like one."""
    labels = Counter(label["name"] for cue in cues for line in cue if (label := _LABEL.match(_without_turn(line))))
    del labels[None]
    are_usual = labels.total() > max(1, len(cues) / 2)
    is_every_cue = labels.total() >= len(cues) > 1
    return {
        label
        for label, count in labels.items()
        if label.isupper()
        or is_every_cue
        or (label.istitle() and (are_usual or count > 2))
        or (are_usual and count > 1)
    }
