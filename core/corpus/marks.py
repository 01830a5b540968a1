"""Periods and apostrophes at the edge of a word that belong to it, and so close no segment."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import regex

from phraseweave.core.corpus.gaps import CLOSING, SPACE, Words, gap_kind
from phraseweave.core.corpus.languages import Language, case_folder
from phraseweave.core.corpus.spelling import counted

_INITIALS = regex.compile(r"(?:\p{L}\.)+\p{L}|(?![IVX])\p{Lu}")
_ORDINAL = regex.compile(r"\d{1,3}|[IVX]{1,5}")
_ENDS_IN_APOSTROPHE = regex.compile(r"(?<!\S)['’‘]\Z|(?<=[(\[\"“])['’‘]\Z")
_OPENING_QUOTE = regex.compile(r"‘|‚|(?<=[\s(\[\"“—])'[^\s']*\Z")
_CLOSING_QUOTE = regex.compile(r"^\S*['’](?:.|\n)")
_LONGEST_QUOTATION = 60  # words


def attach_marks(words: Words, kinds: np.ndarray, gaps: list[str], gap_codes: np.ndarray, language: Language) -> Words:
    """`kinds` and `gap_codes` are of the gap after each word. Changes the arrays in place."""
    text = _Text(replace(words, types=list(words.types)), kinds, list(gaps), gap_codes, language)
    if language.clitics:
        text.attach_clitics()
    if language.possessives:
        text.attach_possessives()
    text.attach_periods()
    return text.words


@dataclass(frozen=True)
class _Text:
    """A place is a word's number in the text, and stands for the gap after it too."""

    words: Words
    kinds: np.ndarray
    gaps: list[str]
    gap_codes: np.ndarray
    language: Language

    def attach_clitics(self) -> None:
        """Dutch 's ochtends and 's-Hertogenbosch."""
        places = self._with_gap(_ENDS_IN_APOSTROPHE.search)
        places = places[places + 1 < len(self.kinds)]
        places = places[self._word_is(lambda word: word.partition("-")[0].lower() in self.language.clitics, places + 1)]
        self.words.starts[places + 1] -= self._of_gap(lambda gap: len(gap[-1].encode()), places).astype(np.uint32)
        self._respell(places + 1, lambda word: f"'{word}")
        self._shorten(places, lambda gap: gap[:-1])

    def attach_possessives(self) -> None:
        """The workers' rights, but not the 'new members' of a club."""
        openings, closings = self._with_gap(_OPENING_QUOTE.search), self._with_gap(_CLOSING_QUOTE.match)
        is_bare = self._of_gap(lambda gap: gap[0] in "'’", closings) > 0
        may_be = is_bare & self._word_is(lambda word: word[-1].lower() in self.language.possessives, closings)
        # A quotation is open if no sure end has come since it began. Its first mark ends it, unless a sure end follows.
        marks = np.r_[-_LONGEST_QUOTATION, openings, len(self.kinds)]
        after = np.searchsorted(marks, closings)
        sure = np.r_[-_LONGEST_QUOTATION, closings[~may_be], len(self.kinds) + _LONGEST_QUOTATION]
        next_sure = np.searchsorted(sure, closings)
        began = marks[after - 1]
        is_open = (closings - began < _LONGEST_QUOTATION) & (sure[next_sure - 1] <= began)
        ends_later = sure[next_sure] <= np.minimum(marks[after], began + _LONGEST_QUOTATION)
        is_first = np.diff(began, prepend=-2 * _LONGEST_QUOTATION) != 0
        places = closings[may_be & ~(is_open & ~ends_later & is_first)]
        is_straight = self._of_gap(lambda gap: gap[0] == "'", places) > 0
        self._take_mark(places[is_straight], "'")
        self._take_mark(places[~is_straight], "’")

    def attach_periods(self) -> None:
        """Of abbreviations, initials and ordinals."""
        language, places = self.language, self._with_gap(lambda gap: gap.startswith("."))
        is_spaced = self._of_gap(lambda gap: gap_kind(gap[1:]), places) == SPACE

        def is_next(test: Callable[[str], object], among: np.ndarray, step: int = 1) -> np.ndarray:
            found = among.copy()
            found[among] = self._word_is(test, places[among] + step)
            return found

        def is_own(test: Callable[[str], object]) -> np.ndarray:
            return self._word_is(test, places)

        listed = language.titles | language.abbreviations
        is_short = is_own(lambda word: word in listed or _INITIALS.fullmatch(word))
        is_short |= is_next(lambda word: word[0].isdigit(), is_own(language.before_numbers.__contains__) & is_spaced)
        is_short |= is_next("et".__eq__, is_own("al".__eq__), step=-1)
        if language.has_ordinals:
            is_number = is_own(_ORDINAL.fullmatch) & is_spaced
            is_short |= is_next(lambda word: word[0].islower() or word in language.after_ordinals, is_number)
            is_short |= is_next(lambda word: word.lower() in language.before_ordinals, is_number, step=-1)
        places, fold = places[is_short], case_folder(language.code)
        # In J. A. Smith, the A is an initial.
        in_name = is_own(language.titles.__contains__) | (np.diff(places, append=-1) == 1)
        ends_sentence = is_next(
            lambda word: word[0].isupper() and fold(counted(word)) in language.function_words, ~in_name
        )
        self._take_mark(places, ".")
        self.kinds[places[ends_sentence]] = CLOSING

    def _with_gap(self, test: Callable[[str], object]) -> np.ndarray:
        passing = np.array([bool(test(gap)) for gap in self.gaps], bool)
        return np.flatnonzero(passing.take(self.gap_codes)) if passing.any() else np.zeros(0, int)

    def _of_gap(self, function: Callable[[str], int], places: np.ndarray) -> np.ndarray:
        distinct, back = np.unique(self.gap_codes[places], return_inverse=True)
        return np.array([function(self.gaps[code]) for code in distinct.tolist()], int)[back]

    def _word_is(self, test: Callable[[str], object], places: np.ndarray) -> np.ndarray:
        distinct, back = np.unique(self.words.codes.take(places, mode="clip"), return_inverse=True)
        return np.array([bool(test(self.words.types[code])) for code in distinct.tolist()], bool)[back]

    def _take_mark(self, places: np.ndarray, mark: str) -> None:
        """From the start of the gap to the end of the word."""
        self.words.ends[places] += len(mark.encode())
        self._respell(places, lambda word: word + mark)
        self._shorten(places, lambda gap: gap[1:])

    def _respell(self, places: np.ndarray, change: Callable[[str], str]) -> None:
        _recode(self.words.types, self.words.codes, places, change)

    def _shorten(self, places: np.ndarray, change: Callable[[str], str]) -> None:
        _recode(self.gaps, self.gap_codes, places, change)
        self.kinds[places] = self._of_gap(gap_kind, places)


def _recode(strings: list[str], codes: np.ndarray, places: np.ndarray, change: Callable[[str], str]) -> None:
    distinct, back = np.unique(codes[places], return_inverse=True)
    codes[places] = len(strings) + back
    strings += [change(strings[code]) for code in distinct.tolist()]
