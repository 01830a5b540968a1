"""Raised text: the mark of a note, which is no part of the word before it, or else an exponent or an ending."""

import regex

RAISED, LEVEL = "\x02", "\x03"  # a reader puts these around it
_RUN = regex.compile(r"\x02([^\x02\x03]*)\x03")
_MARK = regex.compile(r"[\s\d,;*†‡§¶\p{Pd}()[\]]*|[[(]\w{1,12}(?: \w+)?[])]")
_BASE = regex.compile(r"(?r)(?:\b10|(?<!\p{L}|\w['’])(?:\p{L}|[kcmdµμn]m|ft))\Z")
_ELEMENT = regex.compile(r"(?!A |I )\p{Lu}\b")
_EXPONENTS = str.maketrans("0123456789-–−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻")


def settled(text: str) -> str:
    """Without the marks of notes. `m²` and `19th` stay whole."""
    if RAISED not in text:
        return text
    text = text.replace(LEVEL + RAISED, "")

    def settle(run: regex.Match[str]) -> str:
        before, raised = text[max(0, run.start() - 4) : run.start()], run[1]
        is_letter_mark = raised in ("a", "b", "c", "d") and len(before) == 4 and before.isalpha()  # but not Sra or 1a
        if not (_MARK.fullmatch(raised) or is_letter_mark):
            return raised
        is_isotope = not before[-1:].strip() and _ELEMENT.match(text, run.end())
        if (_BASE.search(before) or is_isotope) and regex.fullmatch(r"[-–−]?\d\d?", raised):
            return raised.translate(_EXPONENTS)
        return " " * (" " in raised or (before[-1:].isalnum() and text[run.end() : run.end() + 1].isalnum()))

    return _RUN.sub(settle, text).replace(RAISED, "").replace(LEVEL, "")
