"""Finds the families that may be terms: every stretch of the right shape is keyed, and the keys are counted."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.counting.index import Index
from phraseweave.core.expressions.families import Families, unpacked
from phraseweave.core.expressions.forms import citations
from phraseweave.core.grammar.stems import Stems
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.runtime.arrays import BASE, frozen
from phraseweave.core.runtime.kernels import kernel
from phraseweave.core.runtime.threads import parallel_map, slices

HEAD_LAST = ("en", "de", "nl", "af", "sv", "da", "nb", "nn", "fi", "et", "hu", "tr", "zh", "ja", "ko")
LONGEST_SINGLE = 4  # words of a term that is seen only once
_MOST_SMALL_WORDS = 3  # function words and numbers inside a term
_AT_ONCE = 400_000  # words, to spare memory
_FEWEST_PARTS, _MOST_PARTS = 4, 24  # not by the cores, since they decide how families are numbered
NOUNS = ("NOUN", "PROPN", "X")


# What a word may be, as bits. In a term: at either end, its last word, a term on its own, or in one seen only once.
_EDGE, _LAST, _WORD, _PLAIN = 1, 2, 4, 8
_OPENS, _CLOSES, _INNER, _OUTSIDE = 16, 32, 64, 128  # in a noun phrase, by its class; or next to a whole one
_NEVER, _IF_REPEATED, _ALWAYS = range(3)  # whether a stretch makes its family a candidate


def _roles(lexicon: Lexicon) -> np.ndarray:
    """By position."""
    tokens = lexicon.tokens
    words = pa.array(tokens.words)
    is_edge = np.array(pc.match_substring_regex(words, r"^[^./@]*\pL[^./@]*$")) & ~lexicon.is_break
    is_edge &= ~np.array(pc.match_substring_regex(words, r"^\pN+\pL{1,2}$"))  # 19th, and Article 8a
    is_last = is_edge & ~np.array(pc.match_substring_regex(words, "'s?$"))  # no possessive
    is_word = is_last & (np.array(pc.utf8_length(words)) > 1) & ~(lexicon.is_code & np.array(pc.utf8_is_alpha(words)))
    by_word = _EDGE * is_edge | _LAST * is_last | _WORD * is_word | _PLAIN * (is_edge | lexicon.is_link)
    by_word |= _OUTSIDE * lexicon.is_break
    if not len(tokens.classes):
        return (by_word | (_OPENS | _CLOSES) * is_edge | _INNER).astype(np.uint8)[tokens.ids]
    by_class = (
        _OPENS * np.isin(UPOS, [*NOUNS, "ADJ", *["VERB"] * (tokens.language == "en")])
        | _CLOSES * np.isin(UPOS, [*NOUNS, *["ADJ", "VERB"] * (tokens.language not in HEAD_LAST)])
        | _INNER * np.isin(UPOS, [*NOUNS, "ADJ", "VERB", "ADP", "DET", "NUM", "CCONJ"])
        | _OUTSIDE * ~np.isin(UPOS, [*NOUNS, "ADJ"])
    )
    return by_word.astype(np.uint8)[tokens.ids] | by_class.astype(np.uint8)[tokens.classes]


def gather_families(index: Index, stems: Stems, lexicon: Lexicon) -> Families:
    """Those that occur twice and once look like a noun phrase, or that once stand whole. A word always qualifies."""
    hashes, scales = _hashed(stems.texts)
    parts = min(max(_FEWEST_PARTS, len(index.tokens.ids) // _AT_ONCE), _MOST_PARTS)
    roles = _roles(lexicon)
    part_of = _by_initial(stems.texts, index.tokens.counts * ~lexicon.is_break, parts)[index.tokens.ids]
    gather = partial(_gather, index, roles, hashes, scales, np.where(roles & _EDGE, part_of, parts))
    keys, count, starts, lengths = map(
        np.concatenate, zip(*parallel_map(gather, range(parts), "Finding terms"), strict=True)
    )
    order, first = np.argsort(keys), np.cumsum(count, dtype=np.int32) - count
    families = Families(
        index=index,
        hashes=hashes,
        scales=scales,
        endings=stems.endings,
        keys=keys[order],
        owners=order,
        starts=frozen(starts),
        lengths=lengths,
        first=first,
        count=count,
        cited=first,
        acronym=np.zeros(len(keys), np.int32),
    )
    cited, repeated = first.copy(), np.flatnonzero(count > 1)
    found = parallel_map(lambda part: citations(families, repeated[part], lexicon), slices(len(repeated), 2 * parts))
    cited[repeated] = np.concatenate(found)
    return replace(families, cited=cited)


def _by_initial(stems: list[str], counts: np.ndarray, parts: int) -> np.ndarray:
    """By id, one of so many parts of about equal weight. The forms of a family start with the same letter, and so
    fall in the same part."""
    initial = pc.utf8_slice_codeunits(pa.array(stems), 0, 1).dictionary_encode().indices.to_numpy()
    weights = np.bincount(initial, counts)
    loads, part_of = np.zeros(parts), np.zeros(len(weights), np.uint8)
    for each in np.argsort(-weights):
        part_of[each] = loads.argmin()
        loads[part_of[each]] += weights[each]
    return part_of[initial]


def _gather(
    index: Index, roles: np.ndarray, hashes: np.ndarray, scales: np.ndarray, part_of: np.ndarray, part: int
) -> tuple[np.ndarray, ...]:
    """The keys of this part's families, their counts, and their hits' starts and lengths."""
    tokens, starts = index.tokens, np.flatnonzero(part_of == part)
    columns = [np.empty(len(starts) * (index.depth - 1), kind) for kind in (np.uint64, np.int64, np.uint8)]
    size = _key_stretches(tokens.ids, roles, hashes, scales, starts, index.depth - 1, len(tokens.classes) > 0, *columns)
    keys, hits, claims = (each[:size] for each in columns)
    claimed = pc.unique(keys[claims != _NEVER])  # few are, so the rest are never counted
    family = pc.index_in(keys, claimed).fill_null(len(claimed)).to_numpy()
    count = np.bincount(family, minlength=len(claimed) + 1).astype(np.int32)
    is_kept = np.r_[count[:-1] > 1, False]
    is_kept[family[claims == _ALWAYS]] = True
    own = np.flatnonzero(is_kept[family])
    hits = np.sort(family[own].astype(np.int64) << 36 | hits[own])
    return (claimed.to_numpy()[is_kept[:-1]], count[is_kept], *unpacked(hits))


@kernel
def _key_stretches(
    ids: np.ndarray, roles: np.ndarray, hashes: np.ndarray, scales: np.ndarray, starts: np.ndarray, longest: int,
    is_tagged: bool, keys: np.ndarray, hits: np.ndarray, claims: np.ndarray,
) -> int:  # fmt: skip
    """Fill in the last three for each stretch of the right shape from these `starts`, and return how many there are.

    `ids` and `roles` are by position, and `hashes` and `scales` by id. A hit is as `packed` makes it.
    """
    found = 0
    for start in starts:
        key, small = hashes[ids[start]], 0
        if roles[start] & _WORD:
            keys[found], hits[found], claims[found] = key, start << 4 | 1, _ALWAYS
            found += 1
        starts_whole = roles[start - 1] & _OUTSIDE > 0
        is_phrase, is_plain = roles[start] & _OPENS > 0, starts_whole
        for length in range(2, longest + 1):
            word, role = ids[start + length - 1], roles[start + length - 1]
            if word == BOUNDARY or small > _MOST_SMALL_WORDS:
                break
            key = key * scales[word] + hashes[word]
            small += role & _EDGE == 0
            is_plain &= role & _PLAIN > 0
            if role & _LAST:
                fits = is_phrase and role & _CLOSES > 0
                is_whole = fits and starts_whole and roles[start + length] & _OUTSIDE > 0
                if is_whole and is_plain and length <= LONGEST_SINGLE:
                    claims[found] = _ALWAYS
                else:
                    claims[found] = _IF_REPEATED if is_whole or (fits and is_tagged and length <= 3) else _NEVER
                keys[found], hits[found] = key, start << 4 | length
                found += 1
            is_phrase &= role & _INNER > 0
    return found


def _hashed(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each text as a number in the base BASE with its bytes for digits, and BASE to the power of its length."""
    _, offsets, data = pa.array(texts, pa.large_string()).buffers()
    ends = np.frombuffer(offsets, np.int64, len(texts) + 1)
    sizes = np.diff(ends)
    powers = np.cumprod(np.r_[np.uint64(1), np.full(sizes.max(), BASE)])
    digits = np.frombuffer(data, np.uint8, ends[-1]) * powers[np.repeat(ends[1:], sizes) - 1 - np.arange(ends[-1])]
    sums = np.r_[np.uint64(0), np.cumsum(digits, dtype=np.uint64)]
    return sums[ends[1:]] - sums[ends[:-1]], powers[sizes]
