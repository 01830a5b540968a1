"""Finds the families that may be terms: every stretch of the right shape is keyed, and the keys are counted."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import BOUNDARY
from phraseweave.core.counting.index import Index
from phraseweave.core.expressions.families import BASE, Families, packed, unpacked
from phraseweave.core.expressions.forms import citations
from phraseweave.core.grammar.stems import Stems
from phraseweave.core.grammar.tagsets import are_among
from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.runtime.threads import CORES, parallel_map, slices

HEAD_LAST = ("en", "de", "nl", "af", "sv", "da", "nb", "nn", "fi", "et", "hu", "tr", "zh", "ja", "ko")
LONGEST_SINGLE = 4  # words of a term that is seen only once
_MOST_SMALL_WORDS = 3  # function words and numbers inside a term
_AT_ONCE, _SLOT_BITS = 400_000, 22  # words, to spare memory
_MOST_PARTS = 24
NOUNS = ("NOUN", "PROPN", "X")


@dataclass(frozen=True)
class _Roles:
    """By position: what the word there may be in a term."""

    is_edge: np.ndarray
    is_last: np.ndarray
    is_word: np.ndarray  # a term on its own
    is_plain: np.ndarray  # part of a term that is seen only once
    opens: np.ndarray  # these three, by its class, in a noun phrase
    closes: np.ndarray
    may_be_inner: np.ndarray
    is_outside: np.ndarray  # next to a whole one
    is_tagged: bool


def _roles(lexicon: Lexicon) -> _Roles:
    tokens = lexicon.tokens
    ids, classes, words = tokens.ids, tokens.classes, pa.array(tokens.words)
    is_edge = np.array(pc.match_substring_regex(words, r"^[^./@]*\pL[^./@]*$")) & ~lexicon.is_break
    is_edge &= ~np.array(pc.match_substring_regex(words, r"^\pN+\pL{1,2}$"))  # 19th, and Article 8a
    is_last = is_edge & ~np.array(pc.match_substring_regex(words, "'s?$"))  # no possessive
    is_word = is_last & (np.array(pc.utf8_length(words)) > 1) & ~(lexicon.is_code & np.array(pc.utf8_is_alpha(words)))
    by_word = (is_edge[ids], is_last[ids], is_word[ids], (is_edge | lexicon.is_link)[ids])
    if not len(classes):
        return _Roles(*by_word, is_edge[ids], is_edge[ids], ids != BOUNDARY, lexicon.is_break[ids], False)
    is_head_last = tokens.language in HEAD_LAST
    return _Roles(
        *by_word,
        opens=are_among(classes, *NOUNS, "ADJ", *["VERB"] * (tokens.language == "en")),
        closes=are_among(classes, *NOUNS, *["ADJ", "VERB"] * (not is_head_last)),
        may_be_inner=are_among(classes, *NOUNS, "ADJ", "VERB", "ADP", "DET", "NUM", "CCONJ"),
        is_outside=lexicon.is_break[ids] | ~are_among(classes, *NOUNS, "ADJ"),
        is_tagged=True,
    )


def gather_families(index: Index, stems: Stems, lexicon: Lexicon) -> Families:
    """Those that occur twice and once look like a noun phrase, or that once stand whole. A word always qualifies."""
    hashes, scales = _hashed(stems.texts)
    parts = min(max(CORES, len(index.tokens.ids) // _AT_ONCE), _MOST_PARTS)
    part_of = _by_initial(stems.texts, index.tokens.counts * ~lexicon.is_break, parts)
    gather = partial(_gather, index, _roles(lexicon), hashes, scales, part_of[index.tokens.ids])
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
    index: Index, roles: _Roles, hashes: np.ndarray, scales: np.ndarray, part_of: np.ndarray, part: int
) -> tuple[np.ndarray, ...]:
    """The keys of this part's families, their counts, and their hits' starts and lengths."""
    ids = index.tokens.ids
    starts = np.flatnonzero(roles.is_edge & (part_of == part))
    keys, small = hashes[ids[starts]], np.zeros(len(starts), np.uint8)
    is_phrase, is_plain = roles.opens[starts], roles.is_outside[starts - 1]
    is_word = roles.is_word[starts]
    found = [(keys[is_word], packed(starts[is_word], 1), is_word[is_word], is_word[is_word])]
    for length in range(2, index.depth):
        goes_on = np.flatnonzero((ids[starts + length - 1] != BOUNDARY) & (small <= _MOST_SMALL_WORDS))
        starts, keys, small = starts[goes_on], keys[goes_on], small[goes_on]
        is_phrase, is_plain = is_phrase[goes_on], is_plain[goes_on]
        lasts = starts + length - 1
        keys = keys * scales[ids[lasts]] + hashes[ids[lasts]]
        small += ~roles.is_edge[lasts]
        is_plain &= roles.is_plain[lasts]
        own = np.flatnonzero(roles.is_last[lasts])
        fits = is_phrase[own] & roles.closes[lasts[own]]
        is_whole = fits & roles.is_outside[lasts[own] + 1]
        fits = fits if roles.is_tagged and length <= 3 else is_whole & roles.is_outside[starts[own] - 1]
        found.append(
            (keys[own], packed(starts[own], length), fits, is_whole & is_plain[own] & (length <= LONGEST_SINGLE))
        )
        is_phrase &= roles.may_be_inner[lasts]
    return _grouped(*map(np.concatenate, zip(*found, strict=True)))


def _grouped(keys: np.ndarray, hits: np.ndarray, fits: np.ndarray, is_whole: np.ndarray) -> tuple[np.ndarray, ...]:
    """Most stretches never fit, and a small table of the keys that do saves sorting those."""
    slots, may_fit = keys * BASE >> np.uint64(64 - _SLOT_BITS), np.zeros(2**_SLOT_BITS, bool)
    may_fit[slots[fits | is_whole]] = True
    order = np.flatnonzero(may_fit[slots])
    order = order[np.argsort(keys[order])]
    firsts = np.flatnonzero(np.diff(keys[order], prepend=~keys[order[:1]]))
    count = np.diff(firsts, append=len(order)).astype(np.int32)
    fitting, whole = (np.logical_or.reduceat(each[order], firsts) for each in (fits, is_whole))
    is_kept = whole | (fitting & (count > 1))
    families = np.repeat(np.arange(is_kept.sum()), count[is_kept])
    hits = np.sort(families << 36 | hits[order[np.repeat(is_kept, count)]])
    return (keys[order[firsts[is_kept]]], count[is_kept], *unpacked(hits))


def _hashed(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each text as a number in the base BASE with its bytes for digits, and BASE to the power of its length."""
    _, offsets, data = pa.array(texts, pa.large_string()).buffers()
    ends = np.frombuffer(offsets, np.int64, len(texts) + 1)
    sizes = np.diff(ends)
    powers = np.cumprod(np.r_[np.uint64(1), np.full(sizes.max(), BASE)])
    digits = np.frombuffer(data, np.uint8, ends[-1]) * powers[np.repeat(ends[1:], sizes) - 1 - np.arange(ends[-1])]
    sums = np.r_[np.uint64(0), np.cumsum(digits, dtype=np.uint64)]
    return sums[ends[1:]] - sums[ends[:-1]], powers[sizes]
