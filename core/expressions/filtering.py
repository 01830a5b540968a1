"""The filters, which all apply after LocalMaxs has compared every n-gram."""

import math
from collections.abc import Callable

import numpy as np

from phraseweave.core.corpus.spelling import counted
from phraseweave.core.corpus.tokens import UNKNOWN, Tokens
from phraseweave.core.counting.occurrences import Finder
from phraseweave.core.expressions.families import Families
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.runtime.threads import parallel_map
from phraseweave.core.settings import Entries

NESTED_SHARE = 0.8


def filter_expressions(
    ranked: Expressions,
    hosts: Callable[[], np.ndarray],
    *,
    min_frequency: int,
    min_per_million: float,
    min_documents: int,
    min_length: int,
    fold_nested: bool,
    glossary: Entries,
) -> Expressions:
    keep = (ranked.frequency >= min_frequency) & _is_wanted(
        ranked, min_per_million, min_documents, min_length, glossary
    )
    if fold_nested:
        keep &= ~((hosts() >= 0) & keep[hosts()])
    return ranked if keep.all() else ranked.take(np.flatnonzero(keep))


def _is_wanted(
    ranked: Expressions, min_per_million: float, min_documents: int, min_length: int, glossary: Entries
) -> np.ndarray:
    is_frequent = ranked.frequency >= least_frequency(ranked.tokens, min_per_million)
    return (
        is_frequent
        & (ranked.documents >= min_documents)
        & (ranked.length >= min_length)
        & ~in_glossary(ranked, glossary)
    )


def least_frequency(tokens: Tokens, per_million: float) -> int:
    return math.ceil(round(per_million * tokens.size / 1e6, 9))


def glossary_keys(finder: Finder, term: str) -> set[tuple[str, ...]]:
    """The words that a glossary's entry stands for, without their case, as a glossary's capitals say little."""
    tokens = finder.tokens
    keys = {tuple(tokens.fold(counted(word)) for word in tokens.split(term))}
    if UNKNOWN not in (ids := finder.encode(term)):  # which may be its lemmas, or the citation form of its family
        keys.add(tuple(tokens.caseless[each] for each in ids))
    return keys


def in_glossary(expressions: Expressions, glossary: Entries) -> np.ndarray:
    if not glossary:
        return np.zeros(len(expressions), bool)
    tokens = expressions.tokens
    known = {key for term in glossary for key in glossary_keys(expressions.finder, term)}
    words = expressions.words()
    possible = tokens.among(["", *(word for term in known for word in term)])[words].all(axis=1)
    for row in np.flatnonzero(possible):
        possible[row] = tuple(tokens.caseless[each] for each in words[row] if each) in known
    return possible


def find_hosts(expressions: Expressions) -> np.ndarray:
    """For each row, the longest expression that holds it and most of its occurrences, or -1."""
    words, longest = expressions.words(), int(expressions.length.max(initial=2))
    hosts, shortest = np.full(len(expressions), -1), int(expressions.length.min(initial=2))

    def nested(span: tuple[int, int, int]) -> tuple[np.ndarray, np.ndarray]:
        length, start, size = span
        outer = np.flatnonzero(expressions.length == length)[::-1]  # the best is written last
        parts = words[outer, start : start + size]
        if isinstance(families := expressions.finder, Families):  # whose rows hold citation forms
            owners = families.owners_of(parts)
            outer, parts = outer[owners >= 0], families.tokens.ids_of(families.citations(owners[owners >= 0]))
        held = expressions.frequency[outer] >= NESTED_SHARE * expressions.finder.find_all(parts).count
        inner = expressions.rows_with(parts[held])
        is_shorter = (inner >= 0) & (expressions.length[inner] < length)
        return inner[is_shorter], outer[held][is_shorter]

    spans = [
        (n, start, size) for n in range(2, longest + 1) for size in range(shortest, n) for start in range(n - size + 1)
    ]
    for inner, outer in parallel_map(nested, spans, "Finding nested expressions"):
        hosts[inner] = outer
    return hosts


def frequency_curve(
    ranked: Expressions,
    hosts: Callable[[], np.ndarray],
    *,
    min_per_million: float,
    min_documents: int,
    min_length: int,
    fold_nested: bool,
    glossary: Entries,
) -> tuple[np.ndarray, np.ndarray]:
    """Minimum frequencies, and how many expressions each would leave under the other filters."""
    if not len(ranked):
        return np.zeros(0, int), np.zeros(0, int)
    frequency = ranked.frequency * _is_wanted(ranked, min_per_million, min_documents, min_length, glossary)
    rows = np.bincount(frequency, minlength=ranked.frequency.max() + 1)
    if fold_nested:  # a row stays folded for as long as its host stays too
        rows -= np.bincount(np.minimum(frequency, frequency[hosts()])[hosts() >= 0], minlength=len(rows))
    steps = np.geomspace(ranked.frequency.min(), ranked.frequency.max(), 120).round().astype(int)
    steps = np.unique(steps)
    return steps, np.cumsum(rows[::-1])[::-1][steps]
