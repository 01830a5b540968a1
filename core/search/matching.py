"""Finds a query's matches: from each starting word, the shortest.

A repeated item is written out as slots, of which some are optional. The states of the automaton are the bits of one
number, so a word costs the same whatever the query (Navarro and Raffinot's extended shift-and).
"""

import time
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pyarrow.compute as pc
import regex

from phraseweave.core.counting.occurrences import BLANK, Occurrences
from phraseweave.core.errors import QueryError
from phraseweave.core.runtime import progress
from phraseweave.core.runtime.kernels import inlined, kernel
from phraseweave.core.search.query import Condition, Item, Query, Test
from phraseweave.core.search.text import Text

MOST_CELLS = 60_000_000  # hits times slots
_SECONDS = 2  # for a regular expression, over all the words


@dataclass(frozen=True)
class Hits:
    """In text order. Punctuation has no slot."""

    query: Query
    occurrences: Occurrences
    items: np.ndarray  # by slot: its place in the query

    def __len__(self) -> int:
        return len(self.occurrences)

    def slots_of(self, item: int) -> list[int]:
        return np.flatnonzero(self.items == item).tolist()


def find_hits(text: Text, query: Query) -> Hits:
    """In a corpus. None reaches into the next document."""
    positions, items = match(text, query)
    is_word = np.array([not query.items[each].is_mark for each in items])
    for slot in np.flatnonzero(~is_word):  # under the whitespace tokenizer, punctuation is a word
        is_word[slot] = text.tokens.ids[positions[:, slot]].any()
        positions[:, slot] *= text.tokens.ids[positions[:, slot]] != 0
    found = Occurrences(text.tokens, positions if is_word.all() else positions[:, is_word])
    if any(item.is_mark for item in query.items):
        firsts, documents = found.firsts, found.documents()
        is_own = np.diff(firsts, append=-1) != 0  # an optional mark gives its word a second start
        found = found.take(is_own & (documents == text.tokens.document_of(found.lasts)))
    return Hits(query, found, items[is_word])


def match(text: Text, query: Query) -> tuple[np.ndarray, np.ndarray]:
    """The positions of each match, with a column a slot, and each slot's item."""
    items = np.repeat(np.arange(len(query.items)), [item.most for item in query.items])
    is_optional = np.array([repeat >= item.least for item in query.items for repeat in range(item.most)])
    fitting = [_fitting(text, item) for item in query.items]
    backward, forward = (_automaton(fitting, items[::step], is_optional[::step]) for step in (-1, 1))
    needed = np.flatnonzero(~is_optional).tolist()
    sizes = [text.counts[each].sum() for each in fitting]
    rarest, is_start = min(needed, key=lambda slot: sizes[items[slot]]), np.zeros(len(text.types), bool)
    _find_starts(text.types, *backward, len(items), fitting[items[rarest]], rarest, is_start)
    if (count := np.count_nonzero(is_start)) * len(items) > MOST_CELLS:
        raise QueryError(f"This query is too wide: it has {count:,} matches. Add a word, or shorten a gap.")
    starts = np.flatnonzero(is_start).astype(np.int32)
    if not is_optional.any():
        return starts[:, None] + np.arange(len(items), dtype=np.int32), items
    positions = np.full((len(starts), len(items)), BLANK, np.int32)
    _fill_slots(text.types, *forward, *backward, starts, positions)
    return positions, items


def _automaton(fitting: list[np.ndarray], items: np.ndarray, is_optional: np.ndarray) -> tuple[np.ndarray, int]:
    """Bit n stands for the nth of these slots: by type, those that it fits; and those that are optional."""
    bits = 2 << np.arange(len(items), dtype=np.int64)
    fits = sum(each * bits[items == item].sum() for item, each in enumerate(fitting))
    return np.asarray(fits, np.int64), int(bits[is_optional].sum())


def _fitting(text: Text, item: Item) -> np.ndarray:
    """By type."""
    fits = _meeting(text, item.condition) & text.is_word
    if item.is_mark:
        values, codes = text.layers["word"]
        mark = regex.sub("['\"]", lambda each: "['‘’]" if each[0] == "'" else '["“”„«»]', regex.escape(item.spelling))
        gaps = np.flatnonzero(~text.is_word)
        fits[gaps] = [bool(regex.search(mark, values[code])) for code in codes[gaps].tolist()]
    return fits


def _meeting(text: Text, condition: Condition) -> np.ndarray:
    if isinstance(condition, Test):
        layers = [name for name in text.layers if name.removeprefix("own ") == condition.attribute]
        if not layers:
            raise QueryError(
                "This corpus has no word classes. Its language has no built-in tagger: see the Corpus page."
            )
        passing = {layer: _passing(text, layer, condition) for layer in layers}
        # N.* asks for the corpus's own nouns, and not for the word class NUM as well.
        if "own tag" in layers and passing["own tag"].any() and regex.search(r"(?<!\\)[.[]", condition.pattern):
            layers = ["own tag"]
        return reduce(np.logical_or, (passing[layer][text.layers[layer][1]] for layer in layers))
    parts = [_meeting(text, part) for part in condition.parts]
    if condition.operator == "not":
        return ~parts[0]
    return reduce(np.logical_or, parts) if condition.operator == "or" else reduce(np.logical_and, parts, text.is_word)


def _passing(text: Text, layer: str, test: Test) -> np.ndarray:
    """By distinct value of the layer."""
    if (literal := test.literal) is not None:
        wanted = text.tokens.fold(literal) if test.ignores_case else literal
        return pc.equal(text.values(layer, folded=test.ignores_case), wanted).to_numpy(zero_copy_only=False)
    if test.is_plain:  # Arrow's engine is many times faster
        pattern = text.tokens.fold(test.pattern) if test.ignores_case else test.pattern
        values = text.values(layer, folded=test.ignores_case)
        return pc.match_substring_regex(values, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)
    fits = regex.compile(test.pattern, regex.IGNORECASE | regex.FULLCASE if test.ignores_case else 0).fullmatch
    values, passing, deadline = text.values(layer, folded=False), [], time.monotonic() + _SECONDS
    try:
        for start in range(0, len(values), 2000):
            progress.check()
            for value in values[start : start + 2000].to_pylist():
                passing.append(fits(value, timeout=max(deadline - time.monotonic(), 0)) is not None)
    except TimeoutError:
        raise QueryError(f"The pattern “{test.pattern}” takes too long. Avoid a repeat inside a repeat.") from None
    return np.array(passing, bool)


@inlined
def _skip(state: int, optional: int) -> int:
    """Each state also reaches the optional slots that follow it. A carry runs along those."""
    entered = (state << 1) & optional
    return state | (((optional + entered) ^ optional) | entered) & optional


@kernel
def _find_starts(
    types: np.ndarray,
    fits: np.ndarray,
    optional: int,
    slots: int,
    anchors: np.ndarray,
    anchor: int,
    is_start: np.ndarray,
) -> None:
    """Read the text from its end with the slots reversed, and set `is_start` where they have all been passed.

    Every match has a type of `anchors` in the slot `anchor`, so only the words around those are read.
    """
    state, position = 0, len(types)  # the last that was read
    for found in range(len(types) - 1, -1, -1):
        if anchors[np.uint32(types[np.uint32(found)])]:
            if position > found + slots - anchor:
                state, position = 0, found + slots - anchor
            while position > max(found - anchor, 0):
                position -= 1
                state = _skip((_skip(state | 1, optional) << 1) & fits[types[position]], optional)
                is_start[position] = state >> slots


@kernel
def _fill_slots(
    types: np.ndarray, ahead: np.ndarray, ahead_optional: int, back: np.ndarray, back_optional: int,
    starts: np.ndarray, positions: np.ndarray,
) -> None:  # fmt: skip
    """Fill a row of `positions` for each start. `ahead` and `back` are the automata of the two directions."""
    slots = positions.shape[1]
    rests = np.empty(slots + 1, np.int64)  # by word of the match: bit n is set if the last n slots fit what is left
    for hit in range(len(starts)):
        start, size, state = starts[hit], 0, _skip(1, ahead_optional)
        while not state >> slots:
            state = _skip((state << 1) & ahead[types[start + size]], ahead_optional)
            size += 1
        rests[size] = _skip(1, back_optional)
        for word in range(size - 1, -1, -1):
            rests[word] = _skip((rests[word + 1] << 1) & back[types[start + word]], back_optional)
        word = 0
        for slot in range(slots):  # an optional one stays empty wherever the rest allows
            if not (ahead_optional >> slot + 1 & 1 and rests[word] >> slots - slot - 1 & 1):
                positions[hit, slot] = start + word
                word += 1
