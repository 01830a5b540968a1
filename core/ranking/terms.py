"""Terms: n-grams with no function word at either end, by how much they behave like names of concepts."""

from functools import cache
from importlib.metadata import version

import numpy as np

from phraseweave.core.corpus.general_use import general_shares
from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.counting.index import Index
from phraseweave.core.expressions.glue import Candidates
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.grammar.tagsets import are_among
from phraseweave.core.ranking.evidence import Evidence, gather_evidence, local_maxima
from phraseweave.core.ranking.ranker import WEIGHTS, Hearing, Ranker, Signal, keep_all, rank
from phraseweave.core.runtime.arrays import equal_rows, frozen
from phraseweave.core.settings import MeasureName, Rule

_LONGEST_SINGLE = 4
_NOUNS = ("NOUN", "PROPN")
_HEAD_LAST = ("en", "de", "nl", "sv", "da", "nb", "zh", "ja")


def _singles(tokens: Tokens, lexicon: Lexicon) -> np.ndarray:
    """By position, with bit n set where n words would be a candidate even if seen once: they stand
    whole, and hold only content words and links."""
    is_break = lexicon.is_break[tokens.ids]
    is_content = ~is_break & ~lexicon.is_code[tokens.ids]
    may_be_inner = is_content | lexicon.is_link[tokens.ids]
    starts = np.flatnonzero(is_break[:-1] & is_content[1:]) + 1
    bits = np.zeros(len(tokens.ids), np.uint16)
    for n in range(2, _LONGEST_SINGLE + 1):
        starts = starts[may_be_inner[starts + n - 1]]
        bits[starts[is_content[starts + n - 1] & is_break[starts + n]]] |= 1 << n
    return frozen(bits)


def _shortlist(
    index: Index, candidates: Candidates, lexicon: Lexicon, *, rule: Rule, measure: MeasureName
) -> Expressions:
    starts, ids = candidates.occurrences(index).examples(), index.tokens.ids
    rows = np.flatnonzero(~lexicon.is_function[ids[starts]] & ~lexicon.is_function[ids[starts + candidates.length - 1]])
    candidates = candidates.take(rows)
    evidence = gather_evidence(index, lexicon, candidates, local_maxima(candidates, [rule], measure), measure)
    varied = evidence.same_neighbour < evidence.frequency
    whole = (evidence.habits.whole > 0) & (candidates.length <= _LONGEST_SINGLE)
    evidence = evidence.take(np.flatnonzero(evidence.local_maximum | varied | whole))
    del starts, rows, candidates  # they take much memory
    return rank(evidence, _SIGNALS, WEIGHTS["terms"])


def _free_uses(evidence: Evidence) -> np.ndarray:
    return (evidence.frequency - evidence.same_neighbour + 1 + evidence.habits.whole) / 2


def _use(evidence: Evidence) -> np.ndarray:
    return np.log(_free_uses(evidence))


def _variants(evidence: Evidence) -> np.ndarray:
    uses, group = _free_uses(evidence), equal_rows(evidence.lexicon.stems[evidence.words])
    return np.log(np.bincount(group, uses)[group] / uses)


def _keyness(evidence: Evidence) -> np.ndarray:
    content = ~evidence.lexicon.is_break[evidence.words]
    return (_word_keyness(evidence.tokens)[evidence.words] * content).sum(axis=1) / np.maximum(content.sum(axis=1), 1)


def _word_keyness(tokens: Tokens) -> np.ndarray:
    """By id: how rare the word is in general use, plus half its excess here, in powers of ten."""
    if (share := general_shares(tokens.shown, tokens.language)) is None:
        return np.zeros(len(tokens.words))
    share = np.clip(share, 1e-7, 1e-3)
    excess = np.log10(np.maximum(tokens.counts, 1) / tokens.size / share).clip(0, 3)
    return (-np.log10(share) - 3) + excess * tokens.counts / (tokens.counts + 2) / 2


def _ending(evidence: Evidence) -> np.ndarray:
    tokens = evidence.tokens
    endings = np.bincount(tokens.ids[:-1][tokens.ids[1:] == BOUNDARY], minlength=len(tokens.words))
    return np.log((endings + 0.2) / (tokens.counts + 2))[evidence.last(evidence.words)]


def _capitals(evidence: Evidence) -> np.ndarray:
    capital = evidence.lexicon.starts_capital
    return capital[evidence.spelled[:, 0]] & capital[evidence.last(evidence.spelled)]


def _wording(evidence: Evidence) -> np.ndarray:
    lexicon, words = evidence.lexicon, evidence.words
    misfit = (lexicon.is_function & ~lexicon.is_link)[words].any(axis=1)
    return -0.5 * (evidence.length - 2) - 3.0 * misfit - 5.0 * lexicon.is_code[words].any(axis=1)


def _is_noun_phrase(evidence: Evidence) -> np.ndarray:
    tokens, position, length = evidence.tokens, evidence.habits.example, evidence.length
    if not len(tokens.classes):
        return np.zeros(len(position), bool)
    final = _NOUNS if tokens.language in _HEAD_LAST else (*_NOUNS, "ADJ")
    fits = are_among(tokens.classes[position], *_NOUNS, "ADJ") & are_among(
        tokens.classes[position + length - 1], *final
    )
    for offset in range(1, length.max(initial=0)):
        fits &= are_among(tokens.classes[position + np.minimum(offset, length - 1)], *_NOUNS, "ADJ", "ADP", "DET")
    return fits


def _judge(hearing: Hearing) -> tuple[bool, str]:
    if hearing.is_ranked:
        return True, "It has no function word at either end, and is no mere fragment of a longer phrase."
    for place, word in (("starts", hearing.ids[0]), ("ends", hearing.ids[-1])):
        if hearing.lexicon.is_function[word]:
            return False, f"It {place} with the function word “{hearing.tokens.shown[word]}”."
    if hearing.contest.phrase.frequency == 1:
        return False, (
            "A term seen only once must have at most four words, with no number and only linking words inside, "
            "and stand between function words or punctuation."
        )
    return False, "It always has the same neighbour and is no local maximum, so it looks like part of a longer phrase."


_SIGNALS = {
    "Use": Signal(
        _use, "How often it stands whole, between function words or punctuation, and with varied neighbours."
    ),
    "Variants": Signal(_variants, "Higher if it also occurs with other endings, such as a plural."),
    "Keyness": Signal(_keyness, "Higher if its words are rare in the general language, and commoner here."),
    "Ending": Signal(_ending, "Higher if its last word often ends a segment, as nouns do."),
    "Capitals": Signal(_capitals, "Higher if it is usually capitalised at both ends, as names and defined terms are."),
    "Wording": Signal(
        _wording, "Lower for each word past two, for numbers, and for function words other than links such as “of”."
    ),
    "Local maximum": Signal(lambda evidence: evidence.local_maximum, "A little higher if LocalMaxs keeps it."),
    "Word classes": Signal(_is_noun_phrase, "Higher if it is tagged as a noun phrase. Zero without tags."),
}
RANKER = Ranker(
    singles=_singles,
    shortlist=_shortlist,
    select=keep_all,
    signals=_SIGNALS,
    judge=_judge,
    method="Phraseweave's term ranking, which admits phrases with no function word at either end whether or not "
    "they pass {localmaxs}",
    version=cache(lambda: version("wordfreq")),
)
