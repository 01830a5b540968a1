"""Text entry from the index: the next word, the rest of an expression, and ambiguous input.

A word's probability is its share of what follows the longest context in the corpus, mixed with the
shorter contexts' by absolute discounting (Ney, Essen and Kneser 1994).
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from phraseweave.core import stages
from phraseweave.core.corpus.spelling import unaccented
from phraseweave.core.corpus.tokens import UNKNOWN
from phraseweave.core.counting.index import Index
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.runtime.stage import Stage
from phraseweave.core.settings import LONGEST

_DISCOUNT = 0.85
_MOST_RESTS = 5
_CONSIDERED = 100  # expressions, for each length of context
_KEYS = ["abc", "def", "ghi", "jkl", "mno", "pqrs", "tuv", "wxyz"]
_KEYPAD = str.maketrans(
    {letter: str(key) for key, letters in enumerate(_KEYS, 2) for letter in letters} | dict.fromkeys("-'.", "1")
)
_LAST_SEGMENT = regex.compile(r"(?r)(?:[\p{L}\p{M}\p{N} '’/-]|[.,](?=\S))*\Z")


def keypad(word: str) -> str:
    return unaccented(word).translate(_KEYPAD)


Code = Literal["keypad", "accents"]
CODES: dict[Code, Callable[[str], str]] = {"keypad": keypad, "accents": unaccented}


@dataclass(frozen=True)
class Suggestion:
    text: str
    completed: str  # all that was typed, with the suggestion taken
    probability: float


@dataclass(frozen=True)
class Resolved:
    typed: str
    word: str
    alternatives: list[str]
    known: bool


@dataclass(frozen=True)
class Predictor:
    index: Index
    reach: int = LONGEST  # the most words of context to use
    beam: int = 6  # readings of ambiguous input kept open, for later words to decide between

    def probabilities(self, context: Sequence[int], words: np.ndarray) -> np.ndarray:
        """P(word | context) for these ids."""
        tokens = self.index.tokens
        chances = tokens.counts[words] / tokens.size
        for size in range(1, min(len(context), self.index.depth - 1, self.reach) + 1):
            recent = list(context[-size:])
            if recent[0] == UNKNOWN:
                break
            followers, seen = self.index.followers(recent)
            if not len(followers):
                break
            places = np.searchsorted(followers, words) % len(followers)
            own = np.where(followers[places] == words, seen[places] - _DISCOUNT, 0)
            chances = (own + _DISCOUNT * len(followers) * chances) / seen.sum()
        return chances

    def starting_with(self, letters: str) -> np.ndarray:
        matches = pc.starts_with(self._unaccented, unaccented(letters)).to_numpy(zero_copy_only=False)
        return np.flatnonzero(matches[1:]) + 1

    def next_words(self, typed: str, most: int = 6) -> list[Suggestion]:
        """Completions of the word being typed or, after a space, words to follow."""
        tokens = self.index.tokens
        kept, context, letters = self._parse(typed)
        words = self.starting_with(letters)
        chances = self.probabilities(context, words)
        best = np.argsort(-chances, kind="stable")[:most]
        return [
            Suggestion(text, kept + text + tokens.gap_after(text), chance / chances.sum())
            for text, chance in zip([tokens.shown[word] for word in words[best]], chances[best], strict=True)
        ]

    def rests(self, typed: str, expressions: Expressions) -> list[Suggestion]:
        """What would complete an expression, the likeliest first. Each is a share of the same occurrences: those of
        the longest context that any follows, with the letters typed so far."""
        tokens = self.index.tokens
        kept, context, letters = self._parse(typed)
        may_follow = np.zeros(len(tokens.words), bool)
        may_follow[self.starting_with(letters)] = True
        context = list(takewhile(lambda word: word != UNKNOWN, context[::-1]))[: self.index.depth - 2][::-1]
        rests = list(dict.fromkeys(self._rests(context, may_follow, bool(letters), expressions)))
        for start in range(len(context) + bool(letters)):
            recent = context[start:]
            words, seen = self.index.followers(recent) if recent else (np.arange(len(may_follow)), tokens.counts)
            counts = np.array([self.index.count([*recent, *tokens.ids_of(np.array(rest))]) for rest in rests], int)
            if counts.any():
                best = np.argsort(-counts, kind="stable")[: min(_MOST_RESTS, np.count_nonzero(counts))]
                texts = [tokens.join([tokens.spellings[each] for each in rests[place]]) for place in best]
                return [
                    Suggestion(text, kept + text + tokens.gap_after(text[-1]), count / seen[may_follow[words]].sum())
                    for text, count in zip(texts, counts[best], strict=True)
                ]
        return []

    def _rests(
        self, context: list[int], may_follow: np.ndarray, has_letters: bool, expressions: Expressions
    ) -> Iterator[tuple[int, ...]]:
        """The spellings that are left of the commonest expressions that any end of the context begins."""
        tokens = self.index.tokens
        for size in range(len(context), -has_letters, -1):
            rows = np.flatnonzero(expressions.length > size + 1)
            for place, word in enumerate(context[len(context) - size :] if len(rows) else ()):
                rows = rows[tokens.ids_of(expressions.spelled[rows, place]) == word]
            rows = rows[may_follow[tokens.ids_of(expressions.spelled[rows, size])]] if len(rows) else rows
            for row in rows[np.argsort(-expressions.frequency[rows], kind="stable")[:_CONSIDERED]]:
                yield tuple(expressions.spelled[row, size : expressions.length[row]].tolist())

    def disguise(self, phrase: str, code: Code) -> str:
        """As it would be typed."""
        return " ".join(map(CODES[code], self.index.tokens.split(phrase)))

    def read(self, typed: str, code: Code) -> list[Resolved]:
        """On a keypad, 0 is the space."""
        return self.resolve(
            typed.replace("0", " ").split() if code == "keypad" else self.index.tokens.split(typed), code
        )

    def resolve(self, typed: Sequence[str], code: Code) -> list[Resolved]:
        """The likeliest words for a run of keypad codes or unaccented words, by beam search."""
        tokens = self.index.tokens
        options = [np.array(self._by_code[code].get(CODES[code](each), [UNKNOWN])) for each in typed]
        beam: list[tuple[float, list[int]]] = [(0.0, [])]
        for words in options:
            grown = [
                (score + np.log(chance), [*path, word])
                for score, path in beam
                for word, chance in zip(words.tolist(), self.probabilities(path, words), strict=True)
            ]
            beam = sorted(grown, key=lambda each: -each[0])[: self.beam]
        return [
            Resolved(each, each, [], False)
            if word == UNKNOWN
            else Resolved(
                each,
                tokens.shown[word],
                [tokens.shown[other] for other in words[np.argsort(-tokens.counts[words])] if other != word],
                True,
            )
            for each, word, words in zip(typed, beam[0][1], options, strict=True)
        ]

    def _parse(self, typed: str) -> tuple[str, list[int], str]:
        """What stays of the text, the ids before the word being typed, and that word's letters so far."""
        tokens = self.index.tokens
        segment = _LAST_SEGMENT.search(typed[-300:])
        words = tokens.split(segment[0] if segment else "")
        letters = words.pop() if words and typed.endswith(words[-1]) and tokens.gap_after(words[-1]) else ""
        # A sentence's capital should not lose the context.
        ids = [word if (word := tokens.best_id(each)) != UNKNOWN else tokens.best_id(each.lower()) for each in words]
        return typed[: len(typed) - len(letters)], ids, letters

    @cached_property
    def _unaccented(self) -> pa.Array:
        return pa.array(map(unaccented, self.index.tokens.words), pa.string())

    @cached_property
    def _by_code(self) -> dict[Code, dict[str, list[int]]]:
        tables: dict[Code, dict[str, list[int]]] = {name: {} for name in CODES}
        for name, encode in CODES.items():
            for number, word in enumerate(self.index.tokens.words[1:], 1):
                tables[name].setdefault(encode(word), []).append(number)
        return tables


def example_phrase(expressions: Expressions) -> str:
    """The best that is long enough to show completion on, or else whatever there is."""
    best = np.argsort(expressions.length < 3, kind="stable")[:1]
    return next(iter(expressions.take(best).texts.to_pylist()), expressions.tokens.join(expressions.tokens.shown[-1:]))


def _predictor(index: Index) -> Predictor:
    return Predictor(index)


PREDICTOR = Stage(_predictor, index=stages.TEXT_INDEX)
