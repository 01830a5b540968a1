"""Changes to a few families: an acronym joins its expansion, and users merge, split and rename."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import UNKNOWN
from phraseweave.core.counting.index import Index
from phraseweave.core.expressions.acronyms import Definition
from phraseweave.core.expressions.families import Families, exact_keys
from phraseweave.core.expressions.forms import citations
from phraseweave.core.expressions.gathering import gather_families
from phraseweave.core.grammar.stems import Stems
from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.settings import Entries, split_pair

_USUALLY = 0.8  # of a word's occurrences are the acronym: not so for "us" and "US"


class _Draft:
    """A changed family gets a new number, and its hits a new run at the end of the pool."""

    def __init__(self, families: Families) -> None:
        self.before = families
        self.hits: dict[int, np.ndarray] = {}  # by family: start << 4 | length
        self.acronyms: dict[int, int] = {}
        self.became: dict[int, int] = {}
        self.new_keys: dict[int, int] = {}

    def owner(self, ids: Sequence[int]) -> int:
        """A phrase that occurs, but is in no family, becomes one."""
        key = int(exact_keys(np.array([ids]))[0])
        family = self.new_keys.get(key, self.before.owner_of(ids))
        if family < 0 and len(ids) < self.before.index.depth and len(starts := self.before.index.starts(ids)):
            family = self.new_keys[key] = self._add(starts.astype(np.int64) << 4 | len(ids))
        while family in self.became:
            family = self.became[family]
        return family

    def merge(self, one: int, other: int) -> int:
        """A hit that lies within another is not counted again."""
        if one == other:
            return one
        hits = np.r_[self._hits_of(one), self._hits_of(other)]
        hits = hits[np.lexsort((-(hits & 15), hits >> 4))]
        ends = (hits >> 4) + (hits & 15)
        return self._add(hits[ends > np.r_[0, np.maximum.accumulate(ends)[:-1]]], one, other)

    def split(self, ids: Sequence[int]) -> None:
        if (family := self.owner(ids)) < 0:
            return
        hits, own = self._hits_of(family), self.before.index.starts(ids).astype(np.int64) << 4 | len(ids)
        if len(rest := np.setdiff1d(hits, own)) and len(own):
            remaining = self._add(rest, family)
            self.new_keys[int(exact_keys(np.array([ids]))[0])] = self._add(own)
            if self.acronyms[remaining] in self.before.tokens.spelled[own >> 4] and len(ids) == 1:
                self.acronyms[remaining] = 0

    def name_acronym(self, family: int, spelling: int) -> None:
        family = family if family in self.hits else self._add(self._hits_of(family), family)
        self.acronyms[family] = self.acronyms[family] or spelling

    def _hits_of(self, family: int) -> np.ndarray:
        if family in self.hits:
            return self.hits[family]
        run = slice(self.before.first[family], self.before.first[family] + self.before.count[family])
        return self.before.starts[run].astype(np.int64) << 4 | self.before.lengths[run]

    def _add(self, hits: np.ndarray, *replaced: int) -> int:
        family = len(self.before.count) + len(self.hits)
        self.hits[family] = np.sort(hits)
        known = (self.acronyms[each] if each in self.acronyms else int(self.before.acronym[each]) for each in replaced)
        self.acronyms[family] = next(filter(None, known), 0)
        self.became |= dict.fromkeys(replaced, family)
        return family

    def finished(self, lexicon: Lexicon) -> Families:
        before = self.before
        if not self.hits:
            return before
        runs = [hits[: 0 if family in self.became else None] for family, hits in self.hits.items()]
        hits, sizes = np.concatenate(runs), np.array(list(map(len, runs)), np.int32)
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
            starts=frozen(np.r_[before.starts, (hits >> 4).astype(np.int32)]),
            lengths=np.r_[before.lengths, (hits & 15).astype(np.uint8)],
            first=first,
            count=count,
            cited=np.r_[before.cited, np.zeros_like(sizes)],
            acronym=np.r_[before.acronym, np.array(list(self.acronyms.values()), np.int32)],
        )
        added = len(before.count) + np.flatnonzero(sizes)
        after.cited[added] = citations(after, added, lexicon)
        return after


def find_families(index: Index, stems: Stems, definitions: Sequence[Definition], lexicon: Lexicon) -> Families:
    """With their acronyms. One that is also an ordinary word is named, but its occurrences are not added."""
    families = gather_families(index, stems, lexicon)
    draft, tokens = _Draft(families), families.tokens
    for found in definitions:
        spelling, word = int(tokens.spelled[found.acronym]), int(tokens.ids[found.acronym])
        if (expansion := draft.owner(tokens.ids[found.start :][: found.length].tolist())) < 0:
            continue
        if (own := families.owner_of([word])) >= 0 and own not in draft.became:
            written = tokens.spelled[families.starts[families.first[own] :][: families.count[own]]]
            if (
                np.mean(~lexicon.has_small[written] | (written == spelling) | lexicon.has_inner_capital[written])
                >= _USUALLY
            ):
                expansion = draft.merge(expansion, own)
                plain = tokens.spellings[spelling].removesuffix("s")
                spelling = next((each for each in set(written.tolist()) if tokens.spellings[each] == plain), spelling)
        draft.name_acronym(expansion, spelling)
    return draft.finished(lexicon)


def edited(families: Families, lexicon: Lexicon, regroup: Entries, rename: Entries) -> Families:
    """An entry whose words the corpus lacks does nothing."""
    draft, encode = _Draft(families), families.index.encode

    def owner(phrase: str) -> int:
        return draft.owner(ids) if (ids := encode(phrase)) and UNKNOWN not in ids else -1

    for entry in regroup:
        owners = list(map(owner, split_pair(entry) if "=" in entry else [entry]))
        if min(owners) >= 0 and len(owners) == 2:
            draft.merge(*owners)
        elif min(owners) >= 0:
            draft.split(encode(entry))
    after = draft.finished(lexicon)
    names = {after.owner_of(encode(form)): name for form, name in map(split_pair, rename)}
    return replace(after, names={name: family for family, name in names.items() if family >= 0}) if names else after
