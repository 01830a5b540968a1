"""A small neural network that reads a stretch of words. `training/spans.py` makes its weights, for two tasks: whether
the stretch is a whole phrase, and how its two ends are linked.

It sees the words at and around the two ends. Of each it sees the class and one cue: the word itself if it is a common
grammatical one (or, for links, verb), or else its capital or its ending. It knows no expression.
"""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.grammar.network import WEIGHTS, languages
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.runtime.kernels import AHEAD, kernel, prefetch, unordered_kernel

Task = Literal["spans", "links"]
CUT, NOMINAL, VERBAL, OTHER = range(4)  # the readings of "spans": not whole, or else whole and by the class of its head
ANY_LANGUAGE = "any"  # for tags that come with a corpus, or from spaCy
CAPITAL = "A"
# Each slot is so far from the first word, or from the last.
FROM_FIRST, FROM_LAST = np.arange(-2, 6), np.arange(-3, 4)
SLOTS = len(FROM_FIRST) + len(FROM_LAST)


@dataclass(frozen=True)
class SpanNetwork:
    cues: np.ndarray  # words, endings after a hyphen, and CAPITAL. The first is empty, for any other word.
    rows: np.ndarray  # by slot, code of UPOS or place of a cue after those, and unit
    by_length: np.ndarray  # by length and unit
    output: np.ndarray  # by reading and unit
    output_bias: np.ndarray


def read_spans(task: Task, tokens: Tokens, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """For each span, the probability of each reading. The tokens have classes."""
    network = load_network(task, tokens.language)
    cues = np.zeros(len(tokens.spellings), np.int32)  # only for the words that are read
    is_read = np.zeros(len(cues), bool)
    _mark_read(tokens.spelled, starts, lengths, is_read)
    cues[is_read] = len(UPOS) + cues_of(tokens.spelling_array.filter(is_read), network.cues.tolist())
    chances = np.empty((len(starts), len(network.output)), np.float32)
    weights = (network.rows, network.by_length, network.output, network.output_bias)
    _read(tokens.classes, tokens.spelled, cues, starts, lengths, *weights, chances)
    return chances


def possible_cues(words: pa.Array) -> list[pa.Array]:
    """For each word, the most telling first."""
    lower = pc.replace_substring(pc.utf8_lower(words), "’", "'")
    capital = pc.if_else(pc.match_substring_regex(words, r"^\p{Lu}"), CAPITAL, None)
    return [lower, capital, pc.binary_join_element_wise("-", pc.utf8_slice_codeunits(lower, -2), "")]


def cues_of(words: pa.Array, cues: list[str]) -> np.ndarray:
    """For each word, a place among the cues."""
    places = (pc.index_in(each, pa.array(cues)) for each in possible_cues(words))
    return pc.coalesce(*places).fill_null(0).to_numpy()


@cache
def load_weights(task: Task, language: str) -> dict[str, np.ndarray]:
    with np.load(WEIGHTS / task / f"{language if language in languages() else ANY_LANGUAGE}.npz") as arrays:
        return {name: each.astype(np.float32) if each.dtype == np.float16 else each for name, each in arrays.items()}


def load_network(task: Task, language: str) -> SpanNetwork:
    return SpanNetwork(**{name: load_weights(task, language)[name] for name in SpanNetwork.__annotations__})


@kernel
def _mark_read(spelled: np.ndarray, starts: np.ndarray, lengths: np.ndarray, is_read: np.ndarray) -> None:
    """Set `is_read` for each spelling that stands in a span, or within the slots' reach of one."""
    for span in range(len(starts)):
        prefetch(spelled, starts[min(span + AHEAD, len(starts) - 1)])
        for at in range(max(starts[span] + FROM_FIRST[0], 0), starts[span] + lengths[span] + FROM_LAST[-1]):
            is_read[spelled[at]] = True


@unordered_kernel
def _read(
    classes: np.ndarray, spelled: np.ndarray, cues: np.ndarray, starts: np.ndarray, lengths: np.ndarray,
    rows: np.ndarray, by_length: np.ndarray, output: np.ndarray, output_bias: np.ndarray, chances: np.ndarray,
) -> None:  # fmt: skip
    """Fill a row of `chances` for each span. `classes` and `spelled` are by position, and `cues` by spelling."""
    units = np.empty(rows.shape[2], np.float32)
    for span in range(len(starts)):
        first, last = starts[span], starts[span] + lengths[span] - 1
        soon = starts[min(span + AHEAD, len(starts) - 1)]
        prefetch(spelled, soon)
        prefetch(classes, soon)
        for i in range(len(units)):
            units[i] = by_length[lengths[span], i]
        for slot in range(SLOTS):
            from_first = slot < len(FROM_FIRST)
            at = first + FROM_FIRST[slot] if from_first else last + FROM_LAST[slot - len(FROM_FIRST)]
            if at <= last if from_first else at >= first:  # a slot does not reach past the other end
                at = max(at, 0)
                by_class, by_cue = rows[slot, classes[at]], rows[slot, cues[spelled[at]]]
                for i in range(len(units)):
                    units[i] += by_class[i] + by_cue[i]
        total = np.float32(0)
        for reading in range(len(output)):
            score = output_bias[reading]
            for i in range(len(units)):
                score += output[reading, i] * max(units[i], np.float32(0))
            chances[span, reading] = np.exp(score)
            total += chances[span, reading]
        for reading in range(len(output)):
            chances[span, reading] /= total
