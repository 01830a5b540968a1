"""Termhood: how much an n-gram behaves like the name of a concept. The score is a sum of points."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.corpus.tokens import BOUNDARY, Tokens
from core.expressions.habits import Habits
from core.expressions.lexicon import Lexicon
from core.parallel import frozen

PARTS = {
    "Use": "How often it stands whole, between function words or punctuation, and with varied neighbours.",
    "Variants": "Higher if it also occurs with other endings, such as a plural.",
    "Keyness": "Higher if its words are rare in the general language, and commoner here.",
    "Ending": "Higher if its last word often ends a segment, as nouns do.",
    "Capitals": "Higher if it is usually capitalised at both ends, as names and defined terms are.",
    "Wording": "Lower for each word past two, for numbers, and for function words other than links such as “of”.",
    "Local maximum": "A little higher if LocalMaxs keeps it.",
    "Word classes": "Higher if it is tagged as a noun phrase. Zero without tags.",
}
LONGEST_SINGLE = 4
_NOUN, _ADJECTIVE, _INNER = ("NOUN", "PROPN", "NN", "NP"), ("ADJ", "JJ"), ("ADP", "DET", "IN", "DT")
_HEAD_LAST = ("en", "de", "nl", "sv", "da", "nb", "zh", "ja")


def promising_singles(tokens: Tokens, lexicon: Lexicon) -> np.ndarray:
    """By position, with bit n set where n words would be a candidate even if seen once: they stand
    whole, and hold only content words and links."""
    is_break = lexicon.is_break[tokens.ids]
    is_content = ~is_break & ~lexicon.is_code[tokens.ids]
    may_be_inner = is_content | lexicon.is_link[tokens.ids]
    starts = np.flatnonzero(is_break[:-1] & is_content[1:]) + 1
    bits = np.zeros(len(tokens.ids), np.uint16)
    for n in range(2, LONGEST_SINGLE + 1):
        starts = starts[may_be_inner[starts + n - 1]]
        bits[starts[is_content[starts + n - 1] & is_break[starts + n]]] |= 1 << n
    return frozen(bits)


def term_parts(
    tokens: Tokens, words: np.ndarray, length: np.ndarray, frequency: np.ndarray, local_maximum: np.ndarray,
    habits: Habits, lexicon: Lexicon,
) -> list[np.ndarray]:  # fmt: skip
    """One array for each of PARTS."""
    length = length.astype(np.int32)
    last = words[np.arange(len(words)), length - 1]
    content = ~lexicon.is_break[words]
    use = (frequency - np.maximum(habits.same_before, habits.same_after) + 1 + habits.whole) / 2
    ending = np.bincount(tokens.ids[:-1][tokens.ids[1:] == BOUNDARY], minlength=len(tokens.words))
    capital = np.array([each[:1].isupper() for each in tokens.spellings], bool)
    misfit = (lexicon.is_function & ~lexicon.is_link)[words].any(axis=1)
    return [
        1.5 * np.log(use),
        0.75 * np.log(_with_variants(tokens, words, use) / use),
        0.5 * (_keyness(tokens)[words] * content).sum(axis=1) / np.maximum(content.sum(axis=1), 1),
        0.75 * np.log((ending + 0.2) / (tokens.counts + 2))[last],
        1.5 * (capital[tokens.spelled[habits.position]] & capital[tokens.spelled[habits.position + length - 1]]),
        -0.5 * (length - 2) - 3.0 * misfit - 5.0 * lexicon.is_code[words].any(axis=1),
        0.25 * local_maximum,
        2.0 * _is_noun_phrase(tokens, habits.position, length),
    ]


def _with_variants(tokens: Tokens, words: np.ndarray, amount: np.ndarray) -> np.ndarray:
    """`amount` summed over the n-grams that differ only in a final s or x of their words."""
    stems = pc.utf8_rtrim(pa.array(tokens.caseless), "sx").dictionary_encode().indices.to_numpy()
    rows = np.ascontiguousarray(stems[words])
    packed = pa.Array.from_buffers(pa.binary(rows.itemsize * rows.shape[1]), len(rows), [None, pa.py_buffer(rows)])
    group = packed.dictionary_encode().indices.to_numpy()
    return np.bincount(group, amount)[group]


def _keyness(tokens: Tokens) -> np.ndarray:
    """By id: how rare the word is in general use, plus half its excess here, in powers of ten."""
    import wordfreq

    if tokens.language not in wordfreq.available_languages():
        return np.zeros(len(tokens.words))
    general = wordfreq.get_frequency_dict(tokens.language)
    # wordfreq lists no compounds with hyphens: such a word is as rare as its rarest part, or rarer.
    share = np.array(
        [general.get(word) or min(general.get(part, 0) for part in word.split("-")) / 10 for word in tokens.caseless]
    )
    share = np.clip(share, 1e-7, 1e-3)
    excess = np.log10(np.maximum(tokens.counts, 1) / tokens.size / share).clip(0, 3)
    return (-np.log10(share) - 3) + excess * tokens.counts / (tokens.counts + 2) / 2


def _is_noun_phrase(tokens: Tokens, position: np.ndarray, length: np.ndarray) -> np.ndarray:
    if not len(tokens.tags):
        return np.zeros(len(position), bool)

    def tagged(prefixes: tuple[str, ...], offset: np.ndarray) -> np.ndarray:
        matches = np.array([name.upper().startswith(prefixes) for name in tokens.tag_names], bool)
        return matches[tokens.tags[position + offset]]

    final = _NOUN if tokens.language in _HEAD_LAST else _NOUN + _ADJECTIVE
    fits = tagged(_NOUN + _ADJECTIVE, 0 * length) & tagged(final, length - 1)
    for offset in range(1, length.max(initial=0)):
        fits &= tagged(_NOUN + _ADJECTIVE + _INNER, np.minimum(offset, length - 1))
    return fits
