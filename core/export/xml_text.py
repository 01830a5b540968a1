"""Text for the formats that are XML."""

import re
from xml.sax.saxutils import escape

_ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def legal(text: str) -> str:
    """Without the characters that XML cannot hold, even escaped."""
    return _ILLEGAL.sub("\ufffd", text)


def escaped(text: str) -> str:
    return escape(legal(text), {'"': "&quot;"})
