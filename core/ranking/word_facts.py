"""What the term ranking knows of each word."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.general_use import general_shares
from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.expressions.families import Families
from phraseweave.core.expressions.gathering import HEAD_LAST

NEAR = 150  # words, within which a term is soon repeated
WINDOW = 64  # words that keep each other company


@dataclass(frozen=True)
class WordFacts:
    """By id. The forms of a word share their counts."""

    count: np.ndarray
    as_head: np.ndarray  # of how many repeated families of two or three words
    as_modifier: np.ndarray
    bursts: np.ndarray
    letters: np.ndarray  # the logarithm of its length
    shapes: np.ndarray  # a row each for having a hyphen, a digit and a final apostrophe
    # These are empty for a language whose general frequencies are not known.
    rarity: np.ndarray  # in general use, in powers of ten
    excess: np.ndarray  # how much commoner it is here, likewise
    standing: np.ndarray  # the logarithm of its place among the corpus's keywords
    company: np.ndarray  # by window of the text: how keen its words are, against the corpus's usual


def word_facts(families: Families, lexicon: Lexicon) -> WordFacts:
    tokens, stem = families.tokens, np.unique(families.hashes, return_inverse=True)[1]
    count = np.bincount(stem, tokens.counts)[stem]
    cited = families.cited[families.count > 1]
    cited = cited[np.isin(families.lengths[cited], (2, 3))]
    ends = [stem[tokens.ids[families.starts[cited] + offset]] for offset in (0, families.lengths[cited] - 1)]
    head, modifier = (
        np.bincount(each, minlength=len(stem))[stem] for each in ends[:: -1 if tokens.language in HEAD_LAST else 1]
    )
    # A word's own family has its occurrences in the order of the text.
    distances = np.diff(families.starts, append=0)
    near = np.r_[0, np.cumsum((distances > 0) & (distances < NEAR), dtype=np.int32)]
    own = families.sets(families.owners_of(np.arange(len(stem), dtype=np.int32)[:, None]))
    repeated = (near[own.first + (own.count - 1).clip(0)] - near[own.first]) / own.count.clip(1)
    bursts = burstiness(repeated, own.count, len(tokens.ids), own.count)
    words = pa.array(tokens.words)
    letters = np.log(np.array(pc.utf8_length(words)).clip(1, 20))
    shapes = np.array([np.array(pc.match_substring_regex(words, each)) for each in ("-", r"\pN", "'.?$")])
    known = (count, head, modifier, bursts, letters, shapes)
    if (shares := general_shares(tokens.shown, tokens.language)) is None:
        return WordFacts(*known, *[np.zeros(0)] * 4)
    # Where case is kept, each capitalisation would add the word's share again.
    caseless = np.unique(np.array(tokens.caseless, object), return_index=True)[1] if not tokens.folded else slice(None)
    share = np.bincount(stem[caseless], shares[caseless], stem.max() + 1)[stem].clip(2e-8, 1e-2)
    excess = np.log10(np.maximum(count, 1) / tokens.size / share)
    keyness = np.where(lexicon.is_break | lexicon.is_code, 0, count * (excess.clip(0, 3) * np.log(10) - 1).clip(0))
    ranked = np.sort(keyness[np.unique(stem, return_index=True)[1]])
    standing = np.log1p(len(ranked) - np.searchsorted(ranked, keyness, side="right"))
    is_key = (standing < np.log(60))[tokens.ids]
    company = np.add.reduceat(is_key, np.arange(0, len(is_key), WINDOW), dtype=np.float32)
    company = np.convolve(np.pad(company, 1, "edge"), [1, 1, 1], "valid")
    return WordFacts(*known, -np.log10(share), excess, standing, company / max(company.mean(), 1e-9))


def burstiness(share: np.ndarray, count: np.ndarray, size: int, seen: np.ndarray) -> np.ndarray:
    """How much more often than by chance an occurrence is soon followed by another, as a logarithm of the odds."""
    expected = (1 - np.exp(-(count - 1).clip(0) * NEAR / size)).clip(0.01, 0.99)
    smoothed = (share * seen + 2 * expected) / (seen + 2)
    return np.log(smoothed / (1 - smoothed)) - np.log(expected / (1 - expected))
