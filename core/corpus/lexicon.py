"""What the rankings and the kinds need to know of each word."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.languages import language
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.settings import Entries

_INDUCED_SHARE = 0.4


@dataclass(frozen=True, kw_only=True)
class Lexicon:
    """Arrays are by id, unless they say otherwise."""

    tokens: Tokens
    function_words: list[str]  # the user's, or else the language's
    is_function: np.ndarray
    is_link: np.ndarray  # a function word that may stand inside a term
    is_code: np.ndarray  # a number, a reference or a stray letter

    @cached_property
    def is_break(self) -> np.ndarray:
        """What may stand on either side of a whole phrase."""
        return self.is_function | (np.arange(len(self.is_function)) == BOUNDARY)

    @cached_property
    def stems(self) -> np.ndarray:
        """A number that words share if they differ only in a final s or x. The boundary's is 0."""
        return pc.utf8_rtrim(pa.array(self.tokens.caseless), "sx").dictionary_encode().indices.to_numpy()

    @cached_property
    def starts_capital(self) -> np.ndarray:
        """By spelling, as are those that follow."""
        return _match(self.tokens.spelling_array, r"^\p{Lu}")

    @cached_property
    def starts_small(self) -> np.ndarray:
        return _match(self.tokens.spelling_array, r"^\p{Ll}")

    @cached_property
    def has_small(self) -> np.ndarray:
        return _match(self.tokens.spelling_array, r"\p{Ll}")

    @cached_property
    def has_inner_capital(self) -> np.ndarray:
        return _match(self.tokens.spelling_array, r"[\pL\pN]\p{Lu}")

    @cached_property
    def is_long(self) -> np.ndarray:
        """Longer than acronyms are."""
        return _match(self.tokens.spelling_array, r"^.{7}")


def _match(words: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(words, pattern).to_numpy(zero_copy_only=False)


def build_lexicon(tokens: Tokens, *, function_words: Entries) -> Lexicon:
    listed = list(function_words or _language_function_words(tokens))
    is_function = tokens.among(listed)
    links = language(tokens.language).links
    pattern = r"\pN" if tokens.mode == "character" else r"\pN|\.|^[\p{Ll}\p{Lu}]$|(?i)^x{0,3}(ix|iv|v?i{0,3})$"
    return Lexicon(
        tokens=tokens,
        function_words=listed,
        is_function=is_function,
        is_link=is_function & tokens.among(links) if links else is_function,
        is_code=_match(pa.array(tokens.words), pattern) & ~is_function & (tokens.counts > 0),
    )


def _language_function_words(tokens: Tokens) -> list[str]:
    """The language's list, or else the short words that make up most of the text, evenly spread."""
    if listed := language(tokens.language).function_words:
        return sorted(listed)
    commonest = np.argsort(-tokens.counts, kind="stable")[:100]
    commonest = commonest[np.cumsum(tokens.counts[commonest]) <= _INDUCED_SHARE * tokens.size]
    tenths = [np.bincount(part, minlength=len(tokens.words))[commonest] for part in np.array_split(tokens.ids, 10)]
    even = np.min(tenths, axis=0) >= 0.25 * np.mean(tenths, axis=0)
    usual_length = np.mean([len(word) for word in tokens.words])
    found = {tokens.caseless[each] for each in commonest[even]}
    return sorted(word for word in found if 0 < len(word) < 0.7 * usual_length)
