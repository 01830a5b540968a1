"""A web of words, each joined to those that it stands beside. Function words between two are the link's label."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.counting.index import Index
from phraseweave.core.networks.cases import conditions_of
from phraseweave.core.networks.diagram import ArrowKind, Figure
from phraseweave.core.runtime.arrays import equal_rows, first_of_each
from phraseweave.core.search.collocates import log_dice

MEMBERS = 50
_MOST_WORDS = 90  # of a cluster's, beyond which the picture cannot be read
_FIRST_PARTNERS, _LATER_PARTNERS = 16, 8
_MOST_BETWEEN = 2
Stretch = tuple[int, ...]  # two words, with any that stand between them


@dataclass(frozen=True)
class Thread:
    source: str  # the word that predicts the stretch better
    target: str
    between: str
    phrase: str
    figure: Figure
    kind: ArrowKind
    is_strong: bool

    @property
    def first(self) -> str:
        """Of its two words, in the text."""
        return self.figure.conditions[0].value


@dataclass(frozen=True)
class Web:
    title: str
    caption: str
    words: dict[str, Figure]
    threads: list[Thread]
    grown: list[str]  # the words whose partners were added
    threshold: float


def member_stretches(members: np.ndarray, lexicon: Lexicon) -> tuple[list[Stretch], int]:
    """Of the first members that can be drawn whole, and how many those are. Two words have one link, and no word has
    one to itself."""
    links, taken = dict[frozenset[int], Stretch](), 0
    for words in members.tolist():
        if taken == MEMBERS or len(frozenset().union(*links)) >= _MOST_WORDS:
            break
        ends = [place for place, word in enumerate(words) if not lexicon.is_function[word]]
        ends = ends if len(ends) > 1 else sorted({0, *ends, len(words) - 1})
        own = [(frozenset((words[a], words[b])), tuple(words[a : b + 1])) for a, b in pairwise(ends)]
        wider = dict(own) | links
        if all(len(pair) == 2 and wider[pair] == stretch for pair, stretch in own):
            links, taken = links | wider, taken + 1
    return list(links.values()), taken


def partners(index: Index, lexicon: Lexicon, word: int, most: int) -> list[Stretch]:
    """The content words next to it, past any function words, with the highest logDice. Each has one stretch."""
    ids, counts, found = index.tokens.ids, index.tokens.counts, []
    for step in (-1, 1):
        starts = index.starts([word])
        for distance in range(1, 2 + _MOST_BETWEEN * (not lexicon.is_function[word])):
            reached = ids[starts + step * distance]
            is_between = lexicon.is_function[reached] & (reached != BOUNDARY)
            ends = starts[~is_between & (reached != BOUNDARY) & (reached != word) & ~lexicon.is_code[reached]]
            rows = ids[ends[:, None] + step * np.arange(distance + 1)]
            group = equal_rows(rows)
            rows, together = rows[first_of_each(group)], np.bincount(group)
            strength = log_dice(together, counts[word], counts[rows[:, -1]]) - 99 * (together == 1)
            best = np.argsort(-strength, kind="stable")[:most]
            found += [(-strength[each], rows[each, -1], tuple(rows[each, ::step].tolist())) for each in best]
            starts = starts[is_between]
    stretches: dict[int, Stretch] = {}
    for _, partner, stretch in sorted(found):
        stretches.setdefault(partner, stretch)
    return list(stretches.values())[:most]


def weave(
    index: Index, lexicon: Lexicon, stretches: Iterable[Stretch], grown: Sequence[int], threshold: float, title: str
) -> Web:
    """With the partners of the `grown` words too."""
    tokens, stretches, threads = index.tokens, list(stretches), dict[frozenset[int], Thread]()
    for word in grown:
        stretches += partners(index, lexicon, word, _LATER_PARTNERS if stretches else _FIRST_PARTNERS)
    for stretch in stretches:
        if stretch[0] != stretch[-1]:
            threads.setdefault(frozenset((stretch[0], stretch[-1])), _thread(index, stretch, threshold))
    words = dict.fromkeys([*(word for each in stretches for word in (each[0], each[-1])), *grown])
    return Web(
        title,
        "Each link is a phrase of the corpus, labelled with any small words inside it. Its arrow starts at the word "
        "that better predicts the phrase, and says what share of that word's occurrences are in it. An orange "
        "arrow runs against the order of reading.",
        {
            tokens.shown[word]: Figure(index.count([word]), tokens.size, conditions_of({0: tokens.shown[word]}))
            for word in words
        },
        list(threads.values()),
        [tokens.shown[word] for word in grown],
        threshold,
    )


def _thread(index: Index, stretch: Stretch, threshold: float) -> Thread:
    tokens, together = index.tokens, index.count(stretch)
    words, (first, last) = [tokens.shown[word] for word in stretch], tokens.counts[[stretch[0], stretch[-1]]].tolist()
    source, target = (words[0], words[-1]) if first <= last else (words[-1], words[0])
    figure = Figure(together, min(first, last), conditions_of(dict(enumerate(words))))
    direction: ArrowKind = "forward" if first <= last else "backward"
    kind = "mutual" if together / max(first, last) >= threshold else direction
    return Thread(source, target, tokens.join(words[1:-1]), tokens.join(words), figure, kind, figure.share >= threshold)
