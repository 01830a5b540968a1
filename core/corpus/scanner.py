"""Finds where words start and end in UTF-8 bytes. What they mean is decided once per distinct word."""

from functools import cache
from typing import Any, Literal

import numpy as np
import regex

from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.runtime.kernels import inlined, kernel

Mode = Literal["standard", "whitespace", "unspaced", "character"]
OTHER, LETTER, DIGIT, MARK, SOLO, HYPHEN, SOFT_HYPHEN, APOSTROPHE, PERIOD, COMMA, SLASH = range(11)
MIDDLE_DOT, QUOTE, SIGN, UNDERSCORE, COLON = range(11, 16)  # SIGN opens a handle or a hashtag
INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_NEWLINE, _SPACE, _TAB, _AT, _A, _L = b"\n \t@al"
_IN_ADDRESS, _LONGEST_DOMAIN = tuple(b"._+"), 253
_HEBREW = 0xD7  # the first byte of its letters
_BEYOND_ALPHABETS = 0xE2  # the first byte from which on come punctuation, symbols and scripts without spaces
_LAST_LETTER = 0x34000  # no later plane holds any


@cache
def character_classes(mode: Mode) -> np.ndarray:
    """A class for each code point."""
    everything = np.arange(_LAST_LETTER, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    classes = np.full(0x110000, LETTER if mode == "whitespace" else OTHER, np.uint8)
    rules = [(r"\s\x1c-\x1f", OTHER)]
    if mode != "whitespace":
        rules = [(r"\p{L}", LETTER), (r"\p{N}", DIGIT)]
        if mode != "standard":
            rules += [(r"\p{L}\p{N}" if mode == "character" else rf"[{UNSPACED_SCRIPTS}]&&[\p{{L}}\p{{N}}]", SOLO)]
        rules += [(rf"\p{{M}}\u200c\u200d{INVISIBLE}", MARK), (r"\-‐‑־", HYPHEN), ("\u00ad", SOFT_HYPHEN)]
        rules += [("'’ʼ׳", APOSTROPHE), (".", PERIOD), (",", COMMA), ("/", SLASH)]
        rules += [("·", MIDDLE_DOT), ('"”״', QUOTE), ("@#", SIGN), ("_", UNDERSCORE), (":", COLON)]
    for members, kind in rules:
        for run in regex.finditer(f"(?V1)[{members}]+", everything):
            classes[run.start() : run.end()] = kind
    return frozen(classes)


def packed(words: frozenset[str]) -> np.ndarray:
    """Short lower-case ASCII words as the numbers that `find_words` compares."""
    return np.array([int.from_bytes(word.encode()) for word in words], np.int64)


_CONJUNCTIONS = packed(frozenset(["and", "or", "und", "oder", "ou"]))
_SURE_SITES = packed(frozenset(["com", "org", "net", "edu", "gov"]))  # the others only with a path after them
_SITES = np.r_[
    _SURE_SITES, packed(frozenset(["int", "eu", "io", "co", "ly", "be", "me", "gl", "tv", "uk", "de", "fr"]))
]
_WWW = packed(frozenset(["www"]))


@inlined
def _at(text: np.ndarray, classes: np.ndarray, i: int) -> tuple[Any, int]:
    """The class of the character at byte `i`, and where the next one starts."""
    if i >= len(text):
        return OTHER, i + 1
    code = np.int64(text[i])
    if code < 0x80:
        return np.int64(classes[code]), i + 1
    width = 2 if code < 0xE0 else 3 if code < 0xF0 else 4
    code &= 0x7F >> width
    for j in range(i + 1, i + width):
        code = code << 6 | text[j] & 0x3F
    return np.int64(classes[code]), i + width


@kernel
def _after_line_break(text: np.ndarray, i: int) -> int:
    """Where the text resumes, if exactly one line break stands at `i`. Otherwise `i`."""
    j, breaks = i, 0
    while j < len(text) and (text[j] == _SPACE or text[j] == _TAB or text[j] == _NEWLINE):
        breaks += text[j] == _NEWLINE
        j += 1
    return j if breaks == 1 else i


@kernel
def _is_among(text: np.ndarray, start: int, end: int, words: np.ndarray) -> bool:
    """Whether these bytes of the text, in lower case, are one of the `packed` words."""
    number = 0
    for i in range(start, min(end, start + 7)):
        number = number << 8 | text[i] | 0x20
    return end - start <= 7 and (words == number).any()


@kernel
def _starts_conjunction(text: np.ndarray, classes: np.ndarray, start: int) -> bool:
    """`text` is UTF-8 bytes, and `classes` has one for each code point."""
    end = start
    while _at(text, classes, end)[0] == LETTER:
        end = _at(text, classes, end)[1]
    return _is_among(text, start, end, _CONJUNCTIONS)


@kernel
def _joins_letters(text: np.ndarray, classes: np.ndarray, kind: int, at: int, after: int) -> bool:
    """Catalan's l·l, and the quotation mark before the last letter of a Hebrew acronym. The mark stands at `at`."""
    if kind == MIDDLE_DOT:
        return text[at - 1] | 0x20 == _L and text[after] | 0x20 == _L
    is_last = _at(text, classes, after + 2)[0] != LETTER or text[at] == _HEBREW
    return kind == QUOTE and text[at - 2] == _HEBREW and text[after] == _HEBREW and is_last


@kernel
def _address_end(text: np.ndarray, classes: np.ndarray, start: int, end: int) -> int:
    """If the word between these bytes is the start of a web address, or stands before the @ of a mail address: where
    the address ends. Otherwise 0."""
    kind, i = _at(text, classes, end)
    if kind == COLON:
        is_address = _at(text, classes, i)[0] == SLASH and _at(text, classes, i + 1)[0] == SLASH
    else:  # a domain follows
        periods, name = int(kind == PERIOD), i
        own = OTHER
        while i < end + _LONGEST_DOMAIN:
            own, after = _at(text, classes, i)
            if own == PERIOD and _at(text, classes, after)[0] == LETTER:
                periods, name = periods + 1, after
            elif own != LETTER and own != DIGIT and own != HYPHEN:
                break
            i = after
        is_known = text[start] >= _A and _is_among(text, name, i, _SITES if own == SLASH else _SURE_SITES)
        is_address = periods > 0 and i > name and (text[end] == _AT or is_known or _is_among(text, start, end, _WWW))
    while is_address and i < len(text) and _SPACE < text[i] < _BEYOND_ALPHABETS:
        own, after = _at(text, classes, i)
        if own == OTHER and after > i + 1:  # another script's punctuation
            break
        i = after
    return i * is_address


@kernel
def _handle_end(text: np.ndarray, classes: np.ndarray, i: int) -> int:
    """Of the handle or hashtag whose name starts at `i`. It is `i` if the name has no letter."""
    end, has_letter = i, False
    while True:
        kind, after = _at(text, classes, end)
        following = _at(text, classes, after)[0]
        joins = has_letter and (kind == HYPHEN or kind == APOSTROPHE) and (following == LETTER or following == DIGIT)
        if kind != LETTER and kind != DIGIT and kind != UNDERSCORE and kind != MARK and not joins:
            return end if has_letter else i
        end, has_letter = after, has_letter or kind == LETTER


@kernel
def find_words(text: np.ndarray, classes: np.ndarray, elisions: np.ndarray, edges: np.ndarray) -> int:
    """Fill `edges` with the start and end of every word in turn, and return how many there are.

    `text` is UTF-8 bytes, `classes` has one for each code point, and `elisions` are `packed` words.
    """
    count = i = 0
    while i < len(text):
        last, end = _at(text, classes, i)
        is_free = count == 0 or edges[count - 1] < i or text[edges[count - 2]] == text[i]  # as the second of #a#b is
        handle = _handle_end(text, classes, end) if last == SIGN and is_free else end
        if handle > end:
            edges[count], edges[count + 1] = i, handle
            count, i = count + 2, handle
            continue
        if last != LETTER and last != DIGIT and last != SOLO:
            i = end
            continue
        run, coded, kind = 1, last == DIGIT, last  # characters since the last joiner; whether a digit was seen
        while True:
            kind, after = _at(text, classes, end)
            if kind == OTHER or kind == SOLO:
                break
            if kind == MARK:
                end = after
                continue
            if last == SOLO:
                break
            if kind == LETTER or kind == DIGIT:
                last, end, run, coded = kind, after, run + 1, coded or kind == DIGIT
                continue
            resumes = after
            if last == LETTER and (kind == HYPHEN or kind == SOFT_HYPHEN):
                resumes = _after_line_break(text, after)
            following, beyond = _at(text, classes, resumes)
            if following != LETTER and (following != DIGIT or resumes != after):
                break
            if resumes != after and _starts_conjunction(text, classes, resumes):
                break  # short- and long-term
            if kind == APOSTROPHE and len(elisions) and _is_among(text, i, end, elisions):
                end = after
                break
            if kind == PERIOD:  # 3.5, A.1 and U.S
                initial = last == LETTER and run == 1
                if following == DIGIT:
                    joins = last == DIGIT or initial
                else:
                    joins = initial and _at(text, classes, beyond)[0] != LETTER
            elif kind == COMMA:
                joins = last == DIGIT and following == DIGIT
            elif kind >= MIDDLE_DOT:
                joins = _joins_letters(text, classes, kind, end, after)
            else:
                joins = kind != SLASH or coded or following == DIGIT
            if not joins:
                break
            end, run = resumes, run * (kind == SOFT_HYPHEN)
        address = _address_end(text, classes, i, end) if kind == COLON or kind == PERIOD or kind == SIGN else 0
        if address:
            while kind != COLON and count > 0 and edges[count - 1] + 1 == i and text[i - 1] in _IN_ADDRESS:
                count, i = count - 2, edges[count - 2]  # its earlier parts were taken for words
            i = address
            continue
        edges[count], edges[count + 1] = i, end
        count += 2
        i = end
    return count // 2
