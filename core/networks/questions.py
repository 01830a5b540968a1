"""Fix the words at some positions, and see the others: the corpus's figures, and the network's."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from phraseweave.core.corpus.tokens import BOUNDARY, UNKNOWN
from phraseweave.core.counting.index import Index
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.counting.windows import commonest, find_windows
from phraseweave.core.errors import PhraseError
from phraseweave.core.networks.model import Network


@dataclass(frozen=True)
class Filler:
    word: int
    text: str
    count: int
    corpus: float
    model: float | None  # None for a word that the network files under (other)


@dataclass(frozen=True)
class Answer:
    position: int
    contexts: int
    fillers: list[Filler]
    blank: float  # the share of the contexts whose segment does not reach this position
    other_corpus: float  # what (other) holds: the words that are not states, and blanks
    other_model: float | None


@dataclass(frozen=True)
class TableRow:
    words: list[str]  # the parents', and then its own
    count: int
    contexts: int  # 0 where the probability is backed off
    probability: float


def probability_rows(network: Network, position: int, phrases: np.ndarray, most: int = 60) -> list[TableRow]:
    """The part of a position's table that concerns these phrases: their own rows, and then the rivals."""
    axes, table, counts = (*network.parents[position], position), network.table(position), network.counts[position]
    places = [{word: place for place, word in enumerate(network.states[axis])} for axis in axes]
    cells = [
        tuple(place[phrase[axis]] for place, axis in zip(places, axes, strict=True))
        for phrase in phrases.tolist()
        if all(phrase[axis] in place for place, axis in zip(places, axes, strict=True))
    ]
    for context in dict.fromkeys(cell[:-1] for cell in cells):
        cells += [
            (*context, own) for own in np.argsort(-table[context], kind="stable")[:12].tolist() if table[context][own]
        ]
    return [
        TableRow(
            [network.labels[axis][each] for axis, each in zip(axes, cell, strict=True)],
            int(counts[cell]),
            int(counts[cell[:-1]].sum()),
            float(table[cell]),
        )
        for cell in list(dict.fromkeys(cells))[:most]
    ]


def encode_evidence(index: Index, typed: Mapping[int, str]) -> dict[int, int]:
    """Typed words as ids. Evidence that the corpus never shows is refused with a sentence."""
    evidence = {position: index.tokens.best_id(word.strip()) for position, word in typed.items() if word.strip()}
    for position, word in evidence.items():
        if word == UNKNOWN:
            raise PhraseError(
                f"“{typed[position].strip()}” is not a word of this corpus. Check its spelling and capitals."
            )
    if evidence and not len(find_windows(index, evidence, list(evidence))):
        raise PhraseError(
            "These words never stand at these positions together, so there is nothing to count. Free one of them."
        )
    return evidence


def ask(windows: Occurrences, network: Network, evidence: Mapping[int, int], most: int = 8) -> list[Answer]:
    """An answer for each free position. `windows` hold the evidence, which is among the network's states, and
    have a slot for each position."""
    answers = []
    for position in sorted(set(range(len(network.states))) - set(evidence)):
        counts, states, total = windows.fillers(position), network.states[position], len(windows)
        inferred = network.infer(position, evidence)
        model = {} if inferred is None else dict(zip([*states, BOUNDARY], inferred.tolist(), strict=True))
        fillers = [
            Filler(word, windows.tokens.shown[word], int(counts[word]), counts[word] / total, model.get(word))
            for word in commonest(counts, most)
        ]
        other = 1 - counts[states].sum() / total
        answers.append(Answer(position, total, fillers, counts[BOUNDARY] / total, other, model.get(BOUNDARY)))
    return answers
