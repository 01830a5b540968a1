"""A network as boxes and arrows, before it is laid out. Every figure in it knows which cases it counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from phraseweave.core.counting.windows import commonest
from phraseweave.core.grammar.tagsets import CLASS_NAMES, UPOS
from phraseweave.core.networks.cases import (
    HAS_CLASS,
    IS,
    IS_NOT,
    OTHER,
    Cases,
    Condition,
    Given,
    conditions_of,
    without,
)

WORD_BARS, CLASS_BARS = 6, 2  # the first include (other)
FIXED_SHARE = 0.8  # of one word, for a slot to be called fixed
ArrowKind = Literal["forward", "backward", "mutual"]


@dataclass(frozen=True)
class Figure:
    count: int
    total: int
    conditions: tuple[Condition, ...]
    anywhere: bool = False  # whether they are met in the whole corpus, and not only among the network's own cases

    @property
    def share(self) -> float:
        return self.count / self.total if self.total else 0.0


@dataclass(frozen=True)
class Bar:
    label: str
    figure: Figure
    kind: Literal["value", "given", "rival", "other", "class"]  # a rival could be given instead, and shows no figure

    @property
    def can_be_given(self) -> bool:
        return self.kind in ("value", "given", "rival")


@dataclass(frozen=True)
class Box:
    variable: int
    title: str
    note: str = ""
    bars: Sequence[Bar] = ()  # none for a word that the query spells out

    @property
    def kind(self) -> Literal["plain", "given", "fixed", "open"]:
        if any(bar.kind == "given" for bar in self.bars):
            return "given"
        is_fixed = any(bar.kind == "value" and bar.figure.share >= FIXED_SHARE for bar in self.bars)
        return "fixed" if is_fixed else "open" if self.bars else "plain"


@dataclass(frozen=True)
class Arrow:
    """Two sources are joint: the figure holds only where both stand."""

    sources: tuple[int, ...]
    target: int
    label: str  # the values that its figure is about
    figure: Figure
    kind: ArrowKind
    is_strong: bool
    is_example: bool = False  # whether the figure only illustrates it, and is not its strength


@dataclass(frozen=True, kw_only=True)
class Diagram:
    title: str
    caption: str
    boxes: list[Box]
    arrows: list[Arrow]
    formula: str
    sentences: list[str]
    threshold: float | None = None  # from which an arrow is strong; none where the arrows were learned


def bars_of(cases: Cases, variable: int, context: Given, *, wanted: str = "", in_order: bool = False) -> list[Bar]:
    """`cases` are those that meet the context. The `wanted` value has a bar if it occurs."""
    own, conditions = cases.variables[variable], conditions_of(context)
    counts = own.counts()
    codes = commonest(counts, WORD_BARS)
    if len(codes) + bool(len(cases) - counts[codes].sum()) > WORD_BARS:
        codes.pop()
    if wanted and (code := own.code_of(wanted)) > 0 and counts[code] and code not in codes:
        codes[-1] = code

    def bar(label: str, count: int, kind: Literal["value", "other", "class"], sign: str, *values: str) -> Bar:
        more = tuple(Condition(variable, sign, value) for value in values)
        return Bar(label, Figure(int(count), len(cases), conditions + more), kind)

    bars = [
        bar(own.labels[each], counts[each], "value", IS, own.labels[each])
        for each in (sorted if in_order else list)(codes)
    ]
    if rest := len(cases) - counts[codes].sum():
        bars.append(bar(OTHER, rest, "other", IS_NOT, *(each.label for each in bars)))
    classes = np.bincount(own.classes)
    names = {UPOS[each]: classes[each] for each in commonest(classes, CLASS_BARS)}
    return bars + [bar(CLASS_NAMES[name], count, "class", HAS_CLASS, name) for name, count in names.items()]


def given_bars(cases: Cases, variable: int, given: Given, before: Sequence[Bar]) -> list[Bar]:
    """For a variable that is given. Its values stay where they stood `before`, for a second click to meet."""
    own = bars_of(cases, variable, given)
    values = [bar.label for bar in before if bar.kind == "value"]
    if given[variable] not in values:
        values = [*values[: WORD_BARS - 1], given[variable]]
    return [
        Bar(value, own[0].figure, "given")
        if value == given[variable]
        else Bar(value, Figure(0, 0, conditions_of({**given, variable: value})), "rival")
        for value in values
    ] + own[1:]


def all_bars(everything: Cases, given: Given, in_order: Sequence[int] = ()) -> dict[int, list[Bar]]:
    """By variable, among the cases that have the given values."""
    cases = everything.where(conditions_of(given))
    bars = {place: bars_of(cases, place, given, in_order=place in in_order) for place in cases.variables}
    for place in given:
        others = without(given, place)
        before = bars_of(everything.where(conditions_of(others)), place, others, in_order=place in in_order)
        bars[place] = given_bars(cases, place, given, before)
    return bars


def percent(share: float) -> str:
    """Only none and all are 0% and 100%."""
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"
