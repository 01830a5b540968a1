"""How common words are in the language at large, by wordfreq."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version

import langcodes
import numpy as np

_LISTED_UNDER = {"hr": "sh", "sr": "sh", "bs": "sh", "tl": "fil", "nn": "nb"}
_PARTS = re.compile(r"[^-'’@#_.]+")


def general_shares(words: Sequence[str], language: str) -> np.ndarray | None:
    """Each word's share of all text, or None for a language that has no list."""
    import wordfreq
    from wordfreq.preprocess import preprocess_text

    listed = _LISTED_UNDER.get(language, language)
    if listed not in wordfreq.available_languages():
        return None
    general = wordfreq.get_frequency_dict(listed)
    tag = langcodes.Language.get(language)

    def share(word: str) -> float:
        # It normalises case, marks and, for Serbian, the alphabet. ASCII needs that only in Turkish.
        word = word.lower() if word.isascii() and language != "tr" else preprocess_text(word, tag)
        if found := general.get(word.replace("’", "'")):
            return found
        # It lists no compounds with hyphens: such a word is as rare as its rarest part, or rarer.
        return min((general.get(part, 0) for part in _PARTS.findall(word)), default=0) / (10 if "-" in word else 1)

    return np.array(list(map(share, words)))


@cache
def wordfreq_version() -> str:
    return version("wordfreq")
