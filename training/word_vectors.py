"""Which words are used alike: Explosion's word vectors (CC0), as spaCy's medium models carry them.

They tell the tagger about the many words that a small treebank lacks. Nothing else of those models is read.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import wordfreq
from spacy.vocab import Vocab

from phraseweave.core.grammar.word_features import hashes

_MOST_WORDS = 170_000


@dataclass(frozen=True)
class Lexicon:
    keys: np.ndarray  # see `lexicon_rows`
    rows: np.ndarray
    vectors: np.ndarray  # by row; the first, for an unknown word, is zero


def read_lexicon(models: Path, language: str) -> Lexicon:
    """Of the commonest words. `models` is a folder that the model is installed or unpacked in."""
    vocabulary = Vocab().from_disk(min(models.glob(f"{language}_core_*_md/*/vocab")))
    frequency = wordfreq.get_frequency_dict(language)
    row_of = {
        vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items() if key in vocabulary.strings
    }

    def commonness(word: str) -> float:
        share = 1.0 if word.islower() else 0.3 if word.istitle() else 0.01
        return share * frequency.get(word.casefold(), 0)

    words = sorted(filter(commonness, row_of), key=lambda word: (-commonness(word), word))[:_MOST_WORDS]
    keys, firsts = np.unique(hashes(pa.array(words)), return_index=True)
    rows = np.array([row_of[words[each]] + 1 for each in firsts], np.uint16)
    vectors = np.asarray(vocabulary.vectors.data)
    vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    vectors = (vectors - vectors.mean(axis=0)) / vectors.std(axis=0)
    return Lexicon(keys, rows, np.r_[np.zeros_like(vectors[:1]), vectors])
