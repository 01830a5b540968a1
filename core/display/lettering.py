"""Fitting text into a picture, without knowing the font that will draw it."""

import textwrap
from unicodedata import combining, east_asian_width

_SMALLEST = 0.78  # of the wanted size
_NARROW, _WIDE = " .,:;'’!|()ijlftrI", "mwMW%→←…"


def text_width(text: str, size: float) -> float:
    """In a sans-serif face such as Arial."""

    def ems(letter: str) -> float:
        if combining(letter):
            return 0
        if east_asian_width(letter) in "WF":
            return 1
        return 0.3 if letter in _NARROW else 0.9 if letter in _WIDE else 0.7 if letter.isupper() else 0.56

    return size * sum(map(ems, text))


def fitted(text: str, size: float, room: float) -> tuple[str, float]:
    """The text and its size: first made smaller, and then cut."""
    size *= max(_SMALLEST, min(1, room / max(1, text_width(text, size))))
    if text_width(text, size) > room + 0.1:
        text = text[: max(1, int(len(text) * room / text_width(text, size)) - 2)] + "…"
    return text, round(size, 1)


def wrapped(text: str, size: float, room: float) -> list[str]:
    return textwrap.wrap(text, max(10, int(0.95 * len(text) * room / max(1, text_width(text, size)))))
