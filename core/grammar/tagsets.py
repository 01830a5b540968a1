"""Word classes: the universal ones (UPOS), and the common tag sets that map to them."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.runtime.arrays import equal_rows, first_of_each

# By code. 0 is no class: a boundary's, or that of a word whose class is not known.
UPOS = ["", *"ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()]  # noqa: SIM905
CLASS_NAMES = {
    **{"NOUN": "noun", "PROPN": "proper noun", "VERB": "verb", "AUX": "auxiliary", "ADJ": "adjective"},
    **{"ADV": "adverb", "ADP": "preposition", "DET": "determiner", "PRON": "pronoun", "NUM": "number"},
    **{"CCONJ": "conjunction", "SCONJ": "subordinator", "PART": "particle", "INTJ": "interjection"},
    **{"SYM": "symbol", "PUNCT": "punctuation mark", "X": "foreign word"},
}
BROAD_CLASSES = {"PROPN": "NOUN", "X": "NOUN", "PRON": "DET"}  # inside a phrase, most pronouns are possessives
_TAG_SETS: list[dict[str, str]] = [
    {name: name for name in UPOS[1:]} | {"CCONJ": "C?CONJ"},
    *tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")).values(),
]
_COVERED = 0.9  # of the words, for a tag set to be taken for the corpus's


def possible_classes(tags: Sequence[str], counts: np.ndarray) -> list[list[int]]:
    """For each tag, the codes that it may stand for, under the tag set that explains most of the words.
    All are empty if none explains enough. A contraction, or a tag in doubt, goes by its first part."""
    firsts = [re.split(r"(?<=\w)[+-](?=\w)", tag)[0] for tag in tags]
    readings = [
        [[UPOS.index(name) for name, pattern in tag_set.items() if re.fullmatch(pattern, tag, re.I)] for tag in firsts]
        for tag_set in _TAG_SETS
    ]
    covered = [sum(count for count, codes in zip(counts, each, strict=True) if codes) for each in readings]
    best = int(np.argmax(covered))
    return readings[best] if covered[best] >= _COVERED * counts.sum() else [[] for _ in tags]


def are_among(classes: np.ndarray, *names: str) -> np.ndarray:
    return np.isin(UPOS, names)[classes]


def tag_patterns(classes: np.ndarray) -> pa.Array:
    """For each row of codes, their names, as in "ADJ NOUN"."""
    pattern_of = equal_rows(classes)
    distinct = classes[first_of_each(pattern_of)]
    ends = np.r_[0, np.count_nonzero(distinct, axis=1).cumsum()]
    names = pa.ListArray.from_arrays(ends, pa.array(UPOS).take(distinct[distinct > 0]))
    return pc.binary_join(names, " ").take(pattern_of)
