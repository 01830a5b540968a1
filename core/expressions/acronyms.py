"""Acronyms that the text defines, as in "heart failure (HF)" or "HF (heart failure)".

After Schwartz and Hearst (2003): its letters stand in the expansion in their order, and the first starts a word.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow.compute as pc

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.spelling import unaccented
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.grammar.tagsets import are_among
from phraseweave.core.settings import LONGEST

_SHAPE = r"^[\pL\pN-]{0,4}\p{Lu}[\pL\pN-]{0,3}[\p{Lu}\pN][\pL\pN-]{0,6}$"
_NUMERAL = r"^[IVX]+$"
_RARELY = 0.1
_LEAD_IN = 5  # words
_OPENING, _CLOSING = b"()"


@dataclass(frozen=True)
class Definition:
    acronym: int  # its position
    start: int  # of the expansion
    length: int


def find_definitions(corpus: Corpus, lexicon: Lexicon) -> list[Definition]:
    tokens, spellings = lexicon.tokens, lexicon.tokens.spelling_array
    may_be = np.array(
        pc.and_not(pc.match_substring_regex(spellings, _SHAPE), pc.match_substring_regex(spellings, _NUMERAL))
    )
    places = np.flatnonzero(may_be[tokens.spelled])
    places = places[tokens.ids[places + 1] == BOUNDARY]

    def mark_after(positions: np.ndarray, mark: int) -> np.ndarray:
        near = corpus.text.take(tokens.ends[positions, None] + np.arange(4), mode="clip")
        return (near == mark).any(axis=1)

    # In the bracket, a few words may come first: (hereinafter "ECB").
    inside = places[(tokens.ids[places - 1] == BOUNDARY) & mark_after(places, _CLOSING)]
    outside = np.where(mark_after(inside - 2, _OPENING), inside - 2, 0)
    for back in range(4, 4 + _LEAD_IN):
        before = (inside - back).clip(0)
        outside = np.where(
            (outside == 0) & (tokens.ids[before + 1] == BOUNDARY) & mark_after(before, _OPENING), before, outside
        )
    inside, outside = inside[outside > 0], outside[outside > 0]
    brackets = [
        (place, *_segment(tokens, last, -1)) for place, last in zip(inside.tolist(), outside.tolist(), strict=True)
    ]
    brackets += [(place, *_segment(tokens, place + 2, 1)) for place in places[mark_after(places, _OPENING)].tolist()]
    found: dict[int, list[Definition]] = defaultdict(list)
    sure: set[int] = set()

    @cache
    def expansion(*spelled: int) -> tuple[int, bool]:
        return _expansion(list(spelled), lexicon)

    for place, start, end in brackets:
        length, by_initials = expansion(int(tokens.spelled[place]), *tokens.spelled[start:end].tolist())
        is_whole = length == end - start or (end < place and (by_initials or _starts_phrase(lexicon, end - length)))
        if length and is_whole:
            found[word := int(tokens.ids[place])].append(Definition(place, end - length, length))
            if by_initials:
                sure.add(word)
    # The CEE of "Regulamento (CEE)" loosely fits the words before it now and then, by chance.
    bracketed = np.bincount(tokens.ids[inside], minlength=len(tokens.words))
    kept = (each for word, each in found.items() if word in sure or len(each) >= _RARELY * bracketed[word])
    return [definition for each in kept for definition in each]


def _starts_phrase(lexicon: Lexicon, position: int) -> bool:
    """Unlike the carbone of "dioxyde de carbone (CO2)", or the second half of a name."""
    tokens = lexicon.tokens
    before, earlier = tokens.ids[position - 1], tokens.ids[position - 2]
    if lexicon.is_link[before] and tokens.language != "en":
        return bool(lexicon.is_break[earlier])
    return bool(lexicon.is_break[before] or are_among(tokens.classes[position - 1 : position], "VERB").any())


def _segment(tokens: Tokens, position: int, step: int) -> tuple[int, int]:
    """Its words from this position on, in this direction, as far as a term may reach."""
    size = 0
    while size < LONGEST and tokens.ids[position + step * size] != BOUNDARY:
        size += 1
    return (position, position + size) if step > 0 else (position - size + 1, position + 1)


def _expansion(spelled: list[int], lexicon: Lexicon) -> tuple[int, bool]:
    """How many of the last words the first stands for, or 0, and whether by their initials alone."""
    tokens = lexicon.tokens
    acronym, *words = (tokens.spellings[each] for each in spelled)
    letters = [each for each in unaccented(acronym.removesuffix("s")) if each.isalpha()]
    is_small = lexicon.is_function[tokens.ids_of(np.array(spelled[1:], int))].tolist()
    if len(letters) < 2 or not words or is_small[-1] or acronym in words:
        return 0, False
    words = list(map(unaccented, words))
    sizes = [
        size
        for size in range(1, min(len(words), 2 * len(letters) + 1) + 1)
        if not is_small[-size] and words[-size][0] == letters[0]
    ]
    for size in sizes:
        content = [word for word, small in zip(words[-size:], is_small[-size:], strict=True) if not small]
        if [part[:1] for word in content for part in word.split("-")] == letters:
            return size, True
    for size in sizes:
        rest, long_words = iter(" ".join(words[-size:])), size - sum(is_small[-size:])
        is_short_for = len(" ".join(words[-size:])) > len(letters) + 2 and long_words <= len(letters) + 1
        if is_short_for and all(letter in rest for letter in letters) and words[-1][0] in letters:
            return size, False
    return 0, False
