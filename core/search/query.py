"""A query, as the matcher takes it: a row of items, each a condition on one token with a number of repeats."""

from dataclasses import dataclass
from typing import Literal

import regex

from phraseweave.core.corpus.spelling import HAS_WORD

Attribute = Literal["word", "lemma", "tag"]
_SPECIAL = regex.compile(r'[\\.^$*+?()[\]{}|"]')
_LITERAL = regex.compile(r"(?:[^\\.^$*+?()[\]{}|]|\\\W)*")
_PLAIN = regex.compile(r"(?:[\p{L}\p{M}\p{N}'|-]|\.[*+]|\\\.)*")


@dataclass(frozen=True)
class Test:
    attribute: Attribute
    pattern: str  # a regular expression for the whole value
    ignores_case: bool

    @property
    def literal(self) -> str | None:
        """The one value that the pattern spells out, if that is all it does."""
        return regex.sub(r"\\(.)", r"\1", self.pattern) if _LITERAL.fullmatch(self.pattern) else None

    @property
    def is_plain(self) -> bool:
        """Letters, wildcards and alternatives alone, which mean the same to every engine."""
        return bool(_PLAIN.fullmatch(self.pattern))


@dataclass(frozen=True)
class Joined:
    operator: Literal["and", "or", "not"]
    parts: "tuple[Condition, ...]"


Condition = Test | Joined
ANY_WORD = Joined("and", ())


@dataclass(frozen=True)
class Item:
    condition: Condition
    least: int = 1
    most: int = 1
    cql: str = ""  # as it was written

    @property
    def spelling(self) -> str | None:
        """Of the one word or mark that it asks for."""
        test = self.condition
        return test.literal if isinstance(test, Test) and test.attribute == "word" else None

    @property
    def is_mark(self) -> bool:
        """Punctuation, which lets a match cross the end of a segment."""
        return bool(self.spelling) and not HAS_WORD(self.spelling)

    @property
    def is_open(self) -> bool:
        """Whether hits may differ in what fills it."""
        return not self.is_mark and (self.spelling is None or self.least != self.most)


@dataclass(frozen=True)
class Query:
    cql: str
    items: tuple[Item, ...]

    def tests(self) -> list[Test]:
        found, conditions = [], [item.condition for item in self.items]
        while conditions:
            if isinstance(condition := conditions.pop(), Test):
                found.append(condition)
            else:
                conditions += condition.parts
        return found

    @property
    def needs_lemmas(self) -> bool:
        return any(test.attribute == "lemma" for test in self.tests())


def escaped(text: str) -> str:
    """As a pattern that stands between CQL's quotes."""
    return _SPECIAL.sub(r"\\\g<0>", text)
