"""A phrase against the n-grams that it competes with, with the arithmetic behind each glue."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.counting.index import Index
from phraseweave.core.expressions.glue import MEASURES, glue
from phraseweave.core.expressions.localmaxs import beats, is_local_maximum
from phraseweave.core.settings import MeasureName, Rule


@dataclass(frozen=True)
class Gram:
    text: str
    frequency: int
    glue: float


@dataclass(frozen=True)
class Cut:
    left: str
    left_count: int
    right: str
    right_count: int


@dataclass(frozen=True)
class Contest:
    measure: MeasureName
    phrase: Gram
    shorter: list[Gram]  # best first; none for a bigram
    longer: list[Gram]  # the best few, best first
    cuts: list[Cut]
    total: int

    def won(self, rule: Rule) -> bool:
        down, up = (grams[0].glue if grams else -np.inf for grams in (self.shorter, self.longer))
        return bool(is_local_maximum(np.float64(self.phrase.glue), down, up, rule=rule, measure=self.measure))

    def verdict(self, rule: Rule) -> str:
        own = figure(self.phrase.glue)
        down, up = (
            f"“{grams[0].text}” ({figure(grams[0].glue)})" if grams else "" for grams in (self.shorter, self.longer)
        )
        if rule == "relaxed" and down and (up or MEASURES[self.measure].never_negative):
            relation = "is above" if self.won(rule) else "is not above"
            longer = f"the best longer phrase, {up}" if up else "0, as it is part of no longer phrase"
            return f"Its glue ({own}) {relation} the average of its better part, {down}, and {longer}."
        if self.longer and not beats(self.phrase.glue, self.longer[0].glue):
            relation = "is beaten by" if beats(self.longer[0].glue, self.phrase.glue) else "only ties with"
            return f"Its glue ({own}) {relation} the longer phrase {up}."
        if not self.won(rule):
            return f"Its glue ({own}) is beaten by its own part {down}."
        parts = f" is at least that of its better part, {down}, and" if down else ""
        longer = f"beats every longer phrase, the best being {up}" if up else "has no longer phrase to beat"
        return f"Its glue ({own}){parts} {longer}."

    def arithmetic(self) -> list[str]:
        """Lines that work the glue out from the counts."""
        formula = MEASURES[self.measure].formula
        terms = {
            "X": (
                "mean count of the left parts",
                [(f"{cut.left_count:,}", cut.left_count) for cut in self.cuts],
            ),
            "Y": (
                "mean count of the right parts",
                [(f"{cut.right_count:,}", cut.right_count) for cut in self.cuts],
            ),
            "P": (
                "mean product of the two",
                [(f"{cut.left_count:,} × {cut.right_count:,}", cut.left_count * cut.right_count) for cut in self.cuts],
            ),
        }
        values = {"f": f"{self.phrase.frequency:,}", "N": f"{self.total:,}"}
        lines = [f"f = {values['f']}  (times it occurs)"]
        covered = np.mean([cut.left_count + cut.right_count for cut in self.cuts]) - self.phrase.frequency
        if self.measure == "phi2" and covered > self.total:
            values["N"] = f"{covered:,.2f}".removesuffix(".00")
            lines.append(f"N = {values['N']}  (X + Y − f, as that is more than the {self.total:,} words in the corpus)")
        elif "{N}" in formula:
            lines.append(f"N = {values['N']}  (words in the corpus)")
        for symbol, (meaning, items) in terms.items():
            values[symbol] = f"{np.mean([value for _, value in items]):,.2f}".removesuffix(".00")
            shown = " + ".join(text for text, _ in items)
            shown = f"({shown}) / {len(items)}" if len(items) > 1 else shown
            if f"{{{symbol}}}" in formula:
                lines.append(f"{symbol} = {' = '.join(dict.fromkeys([shown, values[symbol]]))}  ({meaning})")
        symbols = formula.replace("{", "").replace("}", "")
        return [*lines, f"glue = {symbols} = {formula.format(**values)} = {figure(self.phrase.glue)}"]


def figure(value: float) -> str:
    """Three significant digits, or whole numbers, and never an exponent."""
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return np.format_float_positional(value, 3, fractional=False, trim="-")


def hold_contest(index: Index, phrase: Sequence[int], measure: MeasureName) -> Contest:
    """`phrase` is attested, and has from two to `index.depth - 1` words."""
    tokens, n = index.tokens, len(phrase)
    found = index.starts(phrase)
    longer = []
    for shift in (-1, 0):
        words, examples = np.unique(tokens.ids[found + (n if shift == 0 else -1)], return_index=True)
        longer.append(found[examples[words != BOUNDARY]] + shift)

    def best(positions: np.ndarray, size: int) -> list[Gram]:
        frequency, left, right = _counts(index, positions, size)
        sums = zip(frequency, left.sum(axis=1), right.sum(axis=1), (left * right).sum(axis=1), strict=True)
        glues = np.array([glue(MEASURES[measure].code, *each, size - 1, float(tokens.size)) for each in sums])
        top = np.argsort(-glues, kind="stable")[:4]
        texts = [tokens.text_of(tokens.ids[at : at + size]) for at in positions[top]]
        return list(
            dict.fromkeys(
                Gram(text, int(frequency[row]), float(glues[row])) for text, row in zip(texts, top, strict=True)
            )
        )

    _, (left,), (right,) = _counts(index, found[:1], n)
    shown = [tokens.shown[each] for each in phrase]
    cuts = [
        Cut(tokens.join(shown[:cut]), int(left[cut - 1]), tokens.join(shown[cut:]), int(right[cut - 1]))
        for cut in range(1, n)
    ]
    shorter = best(found[0] + np.arange(2), n - 1) if n > 2 else []
    return Contest(measure, best(found[:1], n)[0], shorter, best(np.concatenate(longer), n + 1), cuts, tokens.size)


def _counts(index: Index, positions: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For the n-gram at each position: its count, and those left and right of each cut."""
    words = index.tokens.ids[positions[:, None] + np.arange(size)]

    def count(part: np.ndarray) -> np.ndarray:
        return index.find_all(part).count.astype(float)

    left = np.stack([count(words[:, :cut]) for cut in range(1, size)], axis=1)
    right = np.stack([count(words[:, cut:]) for cut in range(1, size)], axis=1)
    return count(words), left, right
