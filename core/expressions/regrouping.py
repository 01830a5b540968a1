"""Changes to a few families: an acronym joins its expansion, and users merge, split and rename."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import UNKNOWN
from phraseweave.core.counting.index import Index
from phraseweave.core.expressions.acronyms import Definition
from phraseweave.core.expressions.families import Families, packed, unpacked
from phraseweave.core.expressions.forms import citations
from phraseweave.core.expressions.gathering import gather_families
from phraseweave.core.grammar.stems import Stems
from phraseweave.core.runtime.arrays import exact_keys, frozen
from phraseweave.core.settings import Entries, split_pair

_RARE = 0.1  # of a family's occurrences
_USUALLY = 0.8  # of a word's occurrences are the acronym: not so for "us" and "US"


class _Draft:
    """A changed family gets a new number, and its hits a new run at the end of the pool."""

    def __init__(self, families: Families) -> None:
        self.before = families
        self.hits: dict[int, np.ndarray] = {}  # by family, packed
        self.acronyms: dict[int, int] = {}
        self.became: dict[int, int] = {}
        self.new_keys: dict[int, int] = {}

    def owner(self, ids: Sequence[int]) -> int:
        """A phrase that occurs, but is in no family, becomes one."""
        key = int(exact_keys(np.array([ids]))[0])
        family = self.new_keys.get(key, self.before.owner_of(ids))
        if family < 0 and len(ids) < self.before.index.depth and len(starts := self.before.index.starts(ids)):
            family = self.new_keys[key] = self._add(packed(starts, len(ids)))
        return self.latest(family)

    def latest(self, family: int) -> int:
        while family in self.became:
            family = self.became[family]
        return family

    def renew(self, family: int) -> int:
        """So that it is cited and scored again."""
        return family if family in self.hits else self._add(self._hits_of(family), family)

    def merge(self, one: int, other: int) -> int:
        """A hit that lies within another is not counted again."""
        if one == other:
            return one
        hits = np.r_[self._hits_of(one), self._hits_of(other)]
        starts, lengths = unpacked(hits)
        order = np.lexsort((~lengths, starts))  # the longest first
        ends = (starts + lengths)[order]
        return self._add(hits[order][ends > np.r_[0, np.maximum.accumulate(ends)[:-1]]], one, other)

    def split(self, ids: Sequence[int]) -> None:
        if (family := self.owner(ids)) < 0:
            return
        hits, own = self._hits_of(family), packed(self.before.index.starts(ids), len(ids))
        if len(rest := np.setdiff1d(hits, own)) and len(own):
            remaining = self._add(rest, family)
            self.new_keys[int(exact_keys(np.array([ids]))[0])] = self._add(own)
            if self.acronyms[remaining] in self.before.tokens.spelled[unpacked(own)[0]] and len(ids) == 1:
                self.acronyms[remaining] = 0

    def name_acronym(self, family: int, spelling: int) -> None:
        family = self.renew(family)
        self.acronyms[family] = self.acronyms[family] or spelling

    def _hits_of(self, family: int) -> np.ndarray:
        if family in self.hits:
            return self.hits[family]
        run = slice(self.before.first[family], self.before.first[family] + self.before.count[family])
        return packed(self.before.starts[run], self.before.lengths[run])

    def _add(self, hits: np.ndarray, *replaced: int) -> int:
        family = len(self.before.count) + len(self.hits)
        self.hits[family] = np.sort(hits)
        known = (self.acronyms[each] if each in self.acronyms else int(self.before.acronym[each]) for each in replaced)
        self.acronyms[family] = next(filter(None, known), 0)
        self.became |= dict.fromkeys(replaced, family)
        return family

    def finished(self, lexicon: Lexicon, shortest: int = 1) -> Families:
        before = self.before
        if not self.hits:
            return before
        runs = [hits[:0] if family in self.became else hits for family, hits in self.hits.items()]
        (starts, lengths), sizes = unpacked(np.concatenate(runs)), np.array(list(map(len, runs)), np.int32)
        count, successor = np.r_[before.count, sizes], np.arange(len(before.count) + len(runs))
        count[list(self.became)] = 0
        for old, new in sorted(self.became.items(), reverse=True):
            successor[old] = successor[new]
        keys, places = np.unique(np.r_[np.array(list(self.new_keys), np.uint64), before.keys], return_index=True)
        first = np.r_[before.first, (len(before.starts) + np.cumsum(sizes) - sizes).astype(np.int32)]
        after = replace(
            before,
            keys=keys,
            owners=successor[np.r_[np.array(list(self.new_keys.values()), int), before.owners][places]],
            starts=frozen(np.r_[before.starts, starts]),
            lengths=np.r_[before.lengths, lengths],
            first=first,
            count=count,
            cited=np.r_[before.cited, np.zeros_like(sizes)],
            acronym=np.r_[before.acronym, np.array(list(self.acronyms.values()), np.int32)],
        )
        added = len(before.count) + np.flatnonzero(sizes)
        after.cited[added] = citations(after, added, lexicon, shortest)
        return after


def find_families(index: Index, stems: Stems, definitions: Sequence[Definition], lexicon: Lexicon) -> Families:
    """With their acronyms. One that is also an ordinary word, or has another expansion, is named but not counted."""
    families = gather_families(index, stems, lexicon)
    draft, tokens = _Draft(families), families.tokens
    meanings: dict[int, Counter[int]] = defaultdict(Counter)  # by the acronym's family, or else its negative id
    spellings: dict[int, int] = {}
    owner, family_of = cache(lambda *ids: draft.owner(ids)), cache(lambda word: families.owner_of([word]))
    for found in definitions:
        word = int(tokens.ids[found.acronym])
        own = family_of(word) if family_of(word) >= 0 else -word
        if (expansion := owner(*tokens.ids[found.start :][: found.length].tolist())) >= 0:
            meanings[own][expansion] += 1
            spellings.setdefault(own, int(tokens.spelled[found.acronym]))
    for own, counts in meanings.items():
        spelling, ((commonest, count), *_) = spellings[own], counts.most_common()
        is_clear = count >= _USUALLY * counts.total()
        if is_clear and own >= 0 and own not in draft.became:
            written = tokens.spelled[families.starts[families.first[own] :][: families.count[own]]]
            if np.mean(~lexicon.has_small[written] | lexicon.has_inner_capital[written]) >= _USUALLY:
                plain = tokens.spellings[spelling].removesuffix("s")
                spelling = next((each for each in set(written.tolist()) if tokens.spellings[each] == plain), spelling)
                draft.merge(draft.latest(commonest), own)
        for expansion in [commonest] if is_clear else counts:
            draft.name_acronym(draft.latest(expansion), spelling)
    return draft.finished(lexicon)


def edited(families: Families, lexicon: Lexicon, regroup: Entries, rename: Entries, shortest: int = 1) -> Families:
    """An entry whose words the corpus lacks does nothing, nor does a name that is another family's form.

    Where single words are not wanted, `healthcare` gives way to `health care`, if that is not rare."""
    draft, encode, tokens = _Draft(families), families.index.encode, families.tokens

    def owner(phrase: str) -> int:
        return draft.owner(ids) if (ids := encode(phrase)) and UNKNOWN not in ids else -1

    for entry in regroup:
        owners = list(map(owner, split_pair(entry) if "=" in entry else [entry]))
        if min(owners) >= 0 and len(owners) == 2:
            merged, words = draft.merge(*owners), [encode(each) for each in split_pair(entry)]
            shorter, longer = sorted(words, key=len)
            spelling = int(tokens.spelled[families.index.starts(shorter)[0]]) if families.index.count(shorter) else 0
            if (
                len(shorter) == 1 < len(longer)
                and lexicon.has_inner_capital[spelling]
                and not lexicon.is_long[spelling]
            ):
                draft.name_acronym(merged, spelling)
        elif min(owners) >= 0:
            draft.split(encode(entry))
    if shortest > 1:
        spaced = families.sets(np.arange(len(families.count))).count_where(families.lengths > 1)
        for each in np.flatnonzero((families.lengths[families.cited] == 1) & (spaced > _RARE * families.count)):
            draft.renew(draft.latest(int(each)))
    after, names = draft.finished(lexicon, min(shortest, 2)), {}
    for form, name in map(split_pair, rename):
        if (family := after.owner_of(encode(form))) >= 0 and after.owner_of(encode(name)) in (-1, family):
            names[family] = name
    return replace(after, names={name: family for family, name in names.items()}) if names else after
