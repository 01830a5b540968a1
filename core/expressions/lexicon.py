"""What the rankings need to know of each word."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.corpus.languages import language
from core.corpus.tokens import BOUNDARY, Tokens


@dataclass(frozen=True)
class Lexicon:
    """Flags by id."""

    is_function: np.ndarray
    is_link: np.ndarray  # a function word that may stand inside a term
    is_code: np.ndarray  # a number, a reference or a stray letter

    @property
    def is_break(self) -> np.ndarray:
        """What may stand on either side of a whole phrase."""
        return self.is_function | (np.arange(len(self.is_function)) == BOUNDARY)


def build_lexicon(tokens: Tokens, function_words: tuple[str, ...]) -> Lexicon:
    is_function = tokens.among(function_words or tokens.function_words)
    links = language(tokens.language).links
    pattern = r"\pN" if tokens.mode == "character" else r"\pN|\.|^[\p{Ll}\p{Lu}]$|(?i)^x{0,3}(ix|iv|v?i{0,3})$"
    is_code = pc.match_substring_regex(pa.array(tokens.words), pattern).to_numpy(zero_copy_only=False)
    return Lexicon(
        is_function,
        is_function & tokens.among(links) if links else is_function,
        is_code & ~is_function & (tokens.counts > 0),
    )
