"""A corpus as the tagger reads it: its words, with a punctuation mark standing for each end of a segment."""

import numpy as np
import pyarrow as pa

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens

_MARKS = ("-", '"', ")", "(", ",", ":", ";", "\n", ".")  # of several in one gap, the last counts
_STRENGTH = np.zeros(256, np.uint8)
for _place, _bytes in enumerate((b"", b"\"'", b")]", b"([", b",", b":", b";", b"\n", b".!?")):
    _STRENGTH[list(_bytes)] = _place
_LOOKED_AT = 3  # bytes of a gap


def running_text(corpus: Corpus, tokens: Tokens) -> tuple[pa.Array, np.ndarray]:
    """The distinct words and marks, and by position a place among them."""
    boundaries = np.flatnonzero(tokens.ids == BOUNDARY)
    start = tokens.ends[boundaries - 1].astype(np.int64)
    end = tokens.starts.take(boundaries + 1, mode="clip")
    marks = np.where((start == 0) | (end == 0), len(_MARKS) - 1, 0)  # before the first word, and after the last
    for offset in range(_LOOKED_AT):
        strength = _STRENGTH[corpus.text.take(start + offset, mode="clip")]
        marks = np.maximum(marks, np.where(start + offset < end, strength, 0))
    codes = tokens.spelled.copy()
    codes[boundaries] = len(tokens.spellings) + marks
    words = [each.replace("’", "'") for each in tokens.spellings]
    return pa.array([*words, *_MARKS], pa.large_string()), codes
