"""The spelling under which a word is counted: what a reader would call the same word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from phraseweave.core.corpus.scanner import INVISIBLE

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN = str.maketrans({**dict.fromkeys(INVISIBLE), "‐": "-", "‑": "-", **{chr(c): s for c, s in _LIGATURES.items()}})
_BROKEN = re.compile(r"([-‐‑\u00ad])[ \t]*\n[ \t]*")


def legible(word: str) -> str:
    """Composed accents, no ligatures, nothing invisible. Apostrophes stay as written."""
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_PLAIN))


def counted(word: str) -> str:
    return word if word.isascii() else legible(word).replace("’", "'").replace("ʼ", "'")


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
