"""The spelling under which a word is counted: what a reader would call the same word."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from core.corpus.scanner import INVISIBLE

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN = str.maketrans({**dict.fromkeys(INVISIBLE), "‐": "-", "‑": "-", **{chr(c): s for c, s in _LIGATURES.items()}})
_BROKEN = re.compile(r"([-‐‑\u00ad])[ \t]*\n[ \t]*")


def legible(word: str) -> str:
    """Composed accents, no ligatures, nothing invisible. Apostrophes stay as written."""
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_PLAIN))


def counted(word: str) -> str:
    return word if word.isascii() else legible(word).replace("’", "'").replace("ʼ", "'")


def mend_line_ends(words: Sequence[str], counts: Sequence[int]) -> list[str]:
    """Join words that were hyphenated at a line end. The hyphen stays where the corpus attests it."""
    broken = [number for number, word in enumerate(words) if "\n" in word]
    mended = list(words)
    attested: Counter[str] = Counter()
    for word, count in zip(words, counts, strict=True) if broken else ():
        attested[counted(word).casefold()] += count
    for number in broken:
        word = words[number]
        solid, hyphenated = _BROKEN.sub("", word), _BROKEN.sub(r"\1", word)
        before, _, after = _BROKEN.split(word)[:3]
        with_hyphen, without = (attested[counted(each).casefold()] for each in (hyphenated, solid))
        new_capital = before[-1].islower() and after[:1].isupper()
        mended[number] = hyphenated if with_hyphen > without or new_capital else solid
    return mended
