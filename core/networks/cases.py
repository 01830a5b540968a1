"""What a network counts: occurrences, each with a value for every variable.

Any figure is the number of cases that meet some conditions, so the same conditions give its lines. Variables count
from 0 here, and from 1 wherever users see them.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from phraseweave.core.corpus.tokens import UNKNOWN, Tokens
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.errors import PhraseError
from phraseweave.core.grammar.tagsets import UPOS

OTHER = "(other)"
IS, IS_NOT, HAS_CLASS = "=", "!", ":"
Given = Mapping[int, str]  # the values that the user has fixed, by variable


class Condition(NamedTuple):
    variable: int
    sign: str
    value: str

    def __str__(self) -> str:
        return f"{self.variable + 1}{self.sign}{self.value}"


def parse_conditions(written: Iterable[str]) -> tuple[Condition, ...]:
    """Whatever is none is passed over."""
    found = (re.fullmatch(r"(\d{1,2})([=!:])(.+)", each, re.DOTALL) for each in written)
    return tuple(Condition(int(each[1]) - 1, each[2], each[3]) for each in found if each)


def conditions_of(given: Given) -> tuple[Condition, ...]:
    return tuple(Condition(variable, IS, value) for variable, value in sorted(given.items()))


def given_by(conditions: Iterable[Condition]) -> dict[int, str]:
    return {each.variable: each.value for each in conditions if each.sign == IS}


def toggled(given: Given, click: Condition) -> dict[int, str]:
    """With that value fixed or, if it was, freed."""
    others = without(given, click.variable)
    return others if given.get(click.variable) == click.value else others | {click.variable: click.value}


def without(given: Given, variable: int) -> dict[int, str]:
    return {place: value for place, value in given.items() if place != variable}


@dataclass(frozen=True)
class Variable:
    name: str  # in a sentence
    codes: np.ndarray  # by case; 0 is no value, as beyond the end of a segment
    labels: Sequence[str]  # by code
    lookup: Callable[[str], int] | None = None  # of a typed value, where the labels are too many to search
    classes: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint8))  # by case, if they are known

    def code_of(self, value: str) -> int:
        if self.lookup:
            return self.lookup(value)
        if value in self.labels[1:]:
            return self.labels.index(value, 1)
        return next((code for code, each in enumerate(self.labels) if code and _loose(each) == _loose(value)), UNKNOWN)

    def lack_of(self, value: str) -> str:
        if self.lookup:
            return f"“{value}” is not a word of this corpus. Check its spelling and capitals."
        commonest = [self.labels[code] for code in np.argsort(-self.counts(), kind="stable")[:8] if code]
        return f"There is no “{value}” in {self.name}. It has, for example: {', '.join(commonest)}."

    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.labels))

    def take(self, cases: Any) -> "Variable":
        return replace(
            self, codes=self.codes[cases], classes=self.classes[cases] if len(self.classes) else self.classes
        )

    def meets(self, condition: Condition) -> np.ndarray:
        if condition.sign != HAS_CLASS:
            return (self.codes == self.code_of(condition.value)) == (condition.sign == IS)
        is_known = len(self.classes) and condition.value in UPOS
        return self.classes == UPOS.index(condition.value) if is_known else np.zeros(len(self.codes), bool)


@dataclass(frozen=True)
class Cases:
    found: Occurrences
    variables: dict[int, Variable]

    def __len__(self) -> int:
        return len(self.found)

    def meeting(self, conditions: Iterable[Condition]) -> np.ndarray:
        meets = np.ones(len(self), bool)
        for each in conditions:
            meets &= each.variable in self.variables and self.variables[each.variable].meets(each)
        return meets

    def where(self, conditions: Iterable[Condition]) -> "Cases":
        if (meets := self.meeting(conditions)).all():
            return self
        rows = np.flatnonzero(meets)
        return Cases(self.found.take(rows), {place: each.take(rows) for place, each in self.variables.items()})

    def spelled(self, given: Given) -> dict[int, str]:
        """Typed values as their labels. What no case has is refused with a sentence."""
        if not given.keys() <= self.variables.keys():
            raise PhraseError("This network has no such position.")
        codes = {place: self.variables[place].code_of(value) for place, value in given.items()}
        if unknown := [place for place, code in codes.items() if code == UNKNOWN]:
            raise PhraseError(self.variables[unknown[0]].lack_of(given[unknown[0]]))
        if given and not self.meeting(conditions_of(given)).any():
            wanted = " with ".join(f"“{value}” as {self.variables[place].name}" for place, value in given.items())
            raise PhraseError(f"Nothing here has {wanted}, so there is nothing to count.")
        return {place: self.variables[place].labels[code] for place, code in codes.items()}


def _loose(value: str) -> str:
    return value.casefold().replace("–", "-")


def words_at(tokens: Tokens, positions: np.ndarray, name: str) -> Variable:
    classes = tokens.classes[positions] if len(tokens.classes) else tokens.classes
    return Variable(name, tokens.ids[positions], tokens.shown, tokens.best_id, classes)


def word_cases(found: Occurrences) -> Cases:
    """With a variable for the word in each slot."""
    slots = enumerate(found.positions.T)
    return Cases(found, {slot: words_at(found.tokens, positions, f"word {slot + 1}") for slot, positions in slots})
