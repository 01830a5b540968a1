"""Tells hard-wrapped prose from text with a heading, item or paragraph on each line."""

import re
from itertools import pairwise

_SAMPLE = 12_000  # characters
_SENTENCE_END = re.compile(r"[^\W\d]{2}[.!?।؟]|。")
_WIDTHS = range(35, 161)  # the margins that editors and typesetters use


def is_wrapped(text: str) -> bool:
    """Wrapped lines stop because the next word would not fit, mostly in mid-sentence."""
    if "\n" not in text:
        return False
    start = max(0, (len(text) - _SAMPLE) // 2)  # clear of title pages and tables of contents
    lines = [line.rstrip() for line in text[start : start + _SAMPLE].split("\n")]
    breaks = [(line, after) for line, after in pairwise(lines) if line and after]
    if not breaks:
        return False
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    if width not in _WIDTHS:
        return False
    breaks = [(line, after.split(None, 1)[0]) for line, after in breaks]
    full = [(line, word) for line, word in breaks if len(line) + 1 + len(word) > 0.85 * width]
    unfinished = [word for line, word in full if line[-1] not in ".!?:;。"]
    # Items and headings start with a capital or a bullet.
    lower_case = sum(word[0].isalpha() and not word[0].isupper() for word in unfinished) >= 0.35 * len(full)
    exact = sum(len(line) + 1 + len(word) > width for line, word in breaks) >= 0.75 * len(breaks)
    if not _SENTENCE_END.search("\n".join(lines)):  # a transcript, or a list whose items happen to be alike in length
        return lower_case and exact and len(breaks) >= 5
    # German nouns and names start lines with capitals too, but those sentences go on to end.
    sentences = (
        exact and len(unfinished) >= 0.6 * len(full) and len(_SENTENCE_END.findall("\n".join(lines))) >= len(breaks) / 6
    )
    return len(full) >= 0.6 * len(breaks) and (lower_case or sentences)


def breaks_mid_sentence(cell: str) -> bool:
    """A table's cell has no margin to go by. Each of its lines has several words, and the later ones no capital."""
    lines = cell.split("\n") if "\n" in cell else []
    return bool(lines) and all(" " in line.strip() for line in lines) and all(line[0].islower() for line in lines[1:])
