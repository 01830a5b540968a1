"""The spelling under which a word is counted: what a reader would call the same word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np
import regex

from phraseweave.core.corpus.scanner import INVISIBLE

HAS_WORD = regex.compile(r"[\p{L}\p{N}]").search  # and is no mere mark
# Ligatures and the printer's forms of letters, in Latin, Hebrew and Arabic.
_SHAPES = [*map(chr, range(0xFB00, 0xFDF0)), *map(chr, range(0xFE80, 0xFEFD)), "ŀ", "Ŀ"]
_PLAIN = str.maketrans(
    {each: unicodedata.normalize("NFKC", each).replace(" ", "") for each in _SHAPES}
    | {**dict.fromkeys(INVISIBLE), "‐": "-", "‑": "-", "־": "-"}
)
# Arabic and Hebrew may be written with their vowels or without, and Arabic with its letters drawn out.
_OPTIONAL = regex.compile(r"[\u0640\u064b-\u0652\u0670\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7]+")
_ONE_WAY = str.maketrans("’ʼ׳״”", "'''\"\"")
_UNDECOMPOSED = str.maketrans({"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ı": "i"})
_MARKS = regex.compile(r"\p{Mn}")
# Letters with a place of their own in an alphabet: after z, in this order, or else after their plain letter.
_AFTER_Z = {"sv": "åäö", "fi": "åäö", "da": "æøå", "nb": "æøå"}
_OWN_LETTERS = {
    **{"es": "ñ", "pl": "ąćęłńóśźż", "cs": "čřšž", "sk": "äčôšž", "sl": "čšž", "hr": "čćđšž", "ro": "ăâîșț"},
    **{"tr": "çğöşü", "hu": "öőüű", "lt": "čšž", "lv": "čģķļņšž", "ru": "й", "uk": "їй", "bg": "й"},
}
_BROKEN = re.compile(r"([-‐‑\u00ad])[ \t]*\n[ \t]*")


def legible(word: str) -> str:
    """Composed accents, no ligatures, nothing invisible or optional. Apostrophes stay as written."""
    if word.isascii():
        return word
    plain = unicodedata.normalize("NFC", word.translate(_PLAIN))
    return _OPTIONAL.sub("", plain) or plain


def counted(word: str) -> str:
    return word if word.isascii() else legible(word).translate(_ONE_WAY)


def unaccented(word: str) -> str:
    word = word.casefold()
    if word.isascii():
        return word
    return _MARKS.sub("", unicodedata.normalize("NFD", counted(word))).translate(_UNDECOMPOSED)


def alphabetical_key(word: str, language: str) -> tuple[str, str]:
    """Of a word without its case. An accent counts only between words that are otherwise the same."""
    if word.isascii():
        return word, word
    own = {letter: f"{unaccented(letter)}\uffff{place}" for place, letter in enumerate(_OWN_LETTERS.get(language, ""))}
    own |= {letter: f"z\uffff{place}" for place, letter in enumerate(_AFTER_Z.get(language, ""))}
    return "".join(own.get(letter) or unaccented(letter) for letter in counted(word)), word


def _plain(word: str) -> str:
    return word.lower() if word.isascii() else counted(word).casefold()


def mend_line_ends(words: Sequence[str], codes: np.ndarray) -> list[str]:
    """Join words that were hyphenated at a line end. The hyphen stays where the corpus attests it."""
    broken = [number for number, word in enumerate(words) if "\n" in word]
    mended = list(words)
    attested: Counter[str] = Counter()
    wanted = {_plain(_BROKEN.sub(hyphen, words[number])) for number in broken for hyphen in ("", r"\1")}
    for word, count in zip(map(_plain, words), np.bincount(codes).tolist(), strict=True) if broken else ():
        if word in wanted:
            attested[word] += count
    for number in broken:
        word = words[number]
        solid, hyphenated = _BROKEN.sub("", word), _BROKEN.sub(r"\1", word)
        before, _, after = _BROKEN.split(word)[:3]
        with_hyphen, without = (attested[_plain(each)] for each in (hyphenated, solid))
        new_capital = before[-1].islower() and after[:1].isupper()
        mended[number] = hyphenated if with_hyphen > without or new_capital else solid
    return mended
