"""Phrases with an open slot, such as "on the * of"."""

from dataclasses import dataclass

import numpy as np

from core.corpus.tokens import BOUNDARY
from core.errors import InputError
from core.expressions.expressions import Expressions
from core.expressions.index import Index
from core.networks.windows import find_windows
from core.settings import LONGEST

SLOT = "*"


@dataclass(frozen=True)
class Filled:
    """A frame's fillings, commonest first."""

    length: int
    slots: list[int]
    words: np.ndarray  # a row a filling, a column a slot
    counts: np.ndarray
    starts: np.ndarray  # of every occurrence of the frame
    filling_of: np.ndarray  # by occurrence


@dataclass(frozen=True)
class Frame:
    text: str
    fillers: int
    frequency: int
    examples: list[str]


def fill_frame(index: Index, frame: str) -> Filled:
    words: list[int | None] = []
    for part in frame.split(SLOT):
        words += [*index.encode(part), None]
    words.pop()
    slots = [position for position, word in enumerate(words) if word is None]
    fixed = {position: word for position, word in enumerate(words) if word is not None}
    if not slots or not fixed or len(words) > LONGEST:
        raise InputError(f"Type up to {LONGEST} words, with {SLOT} for each open slot, as in: on the {SLOT} of")
    windows = find_windows(index, fixed)
    found = np.stack([windows.words_at(slot) for slot in slots], axis=1)
    complete = (found != BOUNDARY).all(axis=1)
    if not complete.any():
        raise InputError(
            f"“{frame.strip()}” does not occur in this corpus without punctuation between its words. "
            "Check its spelling and capitals."
        )
    group, firsts = _groups(found[complete])
    counts = np.bincount(group)
    order = np.argsort(-counts, kind="stable")
    return Filled(
        len(words),
        slots,
        found[complete][firsts[order]],
        counts[order],
        windows.starts[complete],
        np.argsort(order)[group],
    )


def shared_frames(expressions: Expressions, most: int = 200) -> list[Frame]:
    """The frames with an inner slot that several expressions share, by their number of fillers."""
    tokens, words = expressions.index.tokens, expressions.words()
    found = []
    for length in range(3, words.shape[1] + 1):
        rows = np.flatnonzero(expressions.length == length)
        for slot in range(1, length - 1) if len(rows) else ():
            group, _ = _groups(np.delete(words[rows, :length], slot, axis=1))
            sizes = np.bincount(group)
            found += [
                (rows[group == each], slot) for each in np.argsort(-sizes, kind="stable")[:most] if sizes[each] > 1
            ]
    frames = []
    for rows, slot in sorted(found, key=lambda each: -len(each[0]))[:most]:
        shown = [tokens.shown[word] for word in words[rows[0]] if word]
        shown[slot] = SLOT
        examples = [tokens.shown[word] for word in words[rows[:5], slot]]
        frames.append(Frame(tokens.join(shown), len(rows), int(expressions.frequency[rows].sum()), examples))
    return frames


def _groups(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each distinct row, in their sorted order, and the first row with each number."""
    group = np.zeros(len(rows), np.int64)
    for column in rows.T:
        _, firsts, group = np.unique(group << 32 | column, return_index=True, return_inverse=True)
    return group, firsts
