"""Tells hard-wrapped prose from text with a heading, item or paragraph on each line."""

from itertools import pairwise

_SAMPLE = 12_000  # characters
_WIDTHS = range(35, 161)  # the margins that editors and typesetters use


def is_wrapped(text: str) -> bool:
    """Wrapped lines stop because the next word would not fit, mostly in mid-sentence."""
    start = max(0, (len(text) - _SAMPLE) // 2)  # clear of title pages and tables of contents
    lines = [line.rstrip() for line in text[start : start + _SAMPLE].split("\n")]
    breaks = [(line, after.split(None, 1)[0]) for line, after in pairwise(lines) if line and after]
    if not breaks:
        return False
    width = sorted(len(line) for line, _ in breaks)[len(breaks) * 9 // 10]
    if width not in _WIDTHS:
        return False
    full = [(line, word) for line, word in breaks if len(line) + 1 + len(word) > 0.85 * width]
    # Items and headings start with a capital or a bullet; sentences end in punctuation.
    running_on = sum(line[-1] not in ".!?:;。" and word[0].isalpha() and not word[0].isupper() for line, word in full)
    return len(full) >= 0.6 * len(breaks) and running_on >= 0.35 * len(full)
