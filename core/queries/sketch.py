"""A word sketch: the collocates of a word by grammatical relation, as lemmas."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.errors import PhraseError
from phraseweave.core.grammar import links
from phraseweave.core.grammar.tagsets import UPOS
from phraseweave.core.queries.search import LEMMA_TOKENS, TEXT, has_lemmas, read_query, search
from phraseweave.core.runtime.arrays import places_of
from phraseweave.core.runtime.stage import Stage
from phraseweave.core.search.collocates import log_dice
from phraseweave.core.search.query import escaped

_NOUNS, _ANY = ("NOUN", "PROPN"), tuple(UPOS)


@dataclass(frozen=True)
class Relation:
    link: int
    heads: tuple[str, ...]  # the classes that they may have
    dependents: tuple[str, ...]
    of_head: str  # what the dependent is called in the head's sketch
    of_dependent: str


RELATIONS = (
    Relation(links.MODIFIER, _NOUNS, ("ADJ",), "modifier", "modified noun"),
    Relation(links.MODIFIER, _NOUNS, (*_NOUNS, "VERB"), "noun or participle modifier", "noun that it modifies"),
    Relation(links.OBJECT, ("VERB",), _NOUNS, "object", "verb that takes it"),
    Relation(links.SUBJECT, ("VERB",), _NOUNS, "subject", "verb that it is the subject of"),
    Relation(links.PARTICLE, ("VERB",), _ANY, "particle", "verb that has it as its particle"),
    Relation(links.PREPOSITION, _ANY, _ANY, "preposition", "word that governs it"),
    Relation(links.AFTER_PREPOSITION, _ANY, _NOUNS, "noun after it", "preposition before it"),
    Relation(links.ADVERB, ("VERB", "ADJ", "ADV"), ("ADV",), "adverb", "word that it modifies"),
    Relation(links.CONJUNCT, _ANY, _ANY, "and/or", "and/or"),
)
NAMES = list(dict.fromkeys(name for each in RELATIONS for name in (each.of_head, each.of_dependent)))


@dataclass(frozen=True)
class Pairs:
    """Every link of the corpus, once from each end, in the order of the words' positions."""

    lemmas: Tokens
    words: np.ndarray
    others: np.ndarray
    names: np.ndarray  # a place in NAMES: what the other is to the word

    @cached_property
    def totals(self) -> np.ndarray:
        """By name and lemma: how often it is that to any word."""
        cells = self.names.astype(np.int32) * len(self.lemmas.words) + self.lemmas.ids[self.others]
        return np.bincount(cells, minlength=len(NAMES) * len(self.lemmas.words)).reshape(len(NAMES), -1)


@dataclass(frozen=True)
class Sketch:
    cql: str
    found: Occurrences
    pairs: Pairs
    hits: np.ndarray  # for each link from a hit to a word outside it
    links: np.ndarray  # its place among the pairs

    @property
    def lemma(self) -> str:
        """Of its first hit's first word."""
        return "".join(self.pairs.lemmas.shown[each] for each in self.pairs.lemmas.ids[self.found.firsts[:1]])

    def table(self) -> pa.Table:
        """By relation, and then the strongest first. `id` is the collocate's."""
        lemmas, pairs = self.pairs.lemmas, self.pairs
        cells = pairs.names[self.links].astype(np.int64) * len(lemmas.words) + lemmas.ids[pairs.others[self.links]]
        cells, together = np.unique(cells, return_counts=True)
        names, ids = np.divmod(cells, len(lemmas.words))
        strength = log_dice(together, np.bincount(names, together)[names], pairs.totals[names, ids])
        columns = {
            "relation": pa.array(NAMES).take(names),
            "collocate": pa.array([lemmas.shown[each] for each in ids.tolist()], pa.string()),
        }
        table = pa.table(columns | {"frequency": together, "log_dice": strength, "id": ids})
        return table.take(np.lexsort((ids, -strength, names)))

    def lines(self, relation: str, word: int) -> tuple[Occurrences, np.ndarray]:
        """A hit for each time that this lemma stands in this relation to it, and where it then stands."""
        others = self.pairs.others[self.links]
        wanted = (self.pairs.names[self.links] == NAMES.index(relation)) & (self.pairs.lemmas.ids[others] == word)
        return self.found.take(self.hits[wanted]), others[wanted]


def best_of_each(table: pa.Table) -> pa.Table:
    """Of a sketch's table: each relation's strongest."""
    names = pc.index_in(table["relation"], pa.array(NAMES)).to_numpy()
    rows = np.arange(len(names)) - np.searchsorted(names, names) < 6
    # A relation that the word seldom has is mostly the tagger's mistakes.
    return table.filter(
        rows & (np.bincount(names, table["frequency"])[names] >= 0.01 * pc.sum(table["frequency"], min_count=0).as_py())
    )


def _pairs(found: links.Links, forms: Tokens, lemmas: Tokens) -> Pairs:
    table = np.full((2, links.LINKS, len(UPOS), len(UPOS)), -1, np.int8)
    for each in RELATIONS:
        cells = np.ix_(np.isin(UPOS, each.heads), np.isin(UPOS, each.dependents))
        table[0, each.link][cells], table[1, each.link][cells] = (
            NAMES.index(each.of_head),
            NAMES.index(each.of_dependent),
        )
    dependents = np.flatnonzero(found.kinds).astype(np.int32)
    heads = found.heads[dependents]
    names = table[:, found.kinds[dependents], forms.classes[heads], forms.classes[dependents]].ravel()
    words, others = np.r_[heads, dependents], np.r_[dependents, heads]
    order = np.argsort(words, kind="stable")
    order = order[names[order] >= 0]
    return Pairs(lemmas, words[order], others[order], names[order])


PAIRS = Stage(_pairs, found=stages.LINKS, forms=stages.TAGGED_FORMS, lemmas=LEMMA_TOKENS)


def sketch(analysis: Analysis, typed: str) -> Sketch:
    """A plain word stands for all the forms of its lemma."""
    if not has_lemmas(analysis):
        raise PhraseError(
            "A word sketch needs word classes and lemmas, which this language lacks. See the Corpus page."
        )
    pairs, hits = analysis.get(PAIRS), search(analysis, _as_lemma(analysis, typed))
    found = hits.occurrences
    owners, slots = np.nonzero(found.positions)
    low, high = (np.searchsorted(pairs.words, found.positions[owners, slots], side) for side in ("left", "right"))
    places, runs = places_of(low, high - low)
    owners = owners[runs]
    is_outside = (found.positions[owners] != pairs.others[places, None]).all(axis=1)
    return Sketch(hits.query.cql, found, pairs, owners[is_outside], places[is_outside])


def _as_lemma(analysis: Analysis, typed: str) -> str:
    """A form stands for its commonest lemma."""
    query, lemmas = read_query(analysis, typed), analysis.get(LEMMA_TOKENS)
    if query.cql == typed.strip() or len(query.items) > 1 or not (word := query.items[0].spelling):
        return typed
    own = lemmas.ids[search(analysis, typed).occurrences.firsts]
    if len(own):
        word = lemmas.words[np.bincount(own).argmax()]
    return f'[lemma="{escaped(word)}"%c]'


def prepare_search(analysis: Analysis) -> None:
    """Work out what the first search for a lemma, and the first sketch, would have to wait for."""
    analysis.get(TEXT, with_lemmas=False)
    if has_lemmas(analysis):
        analysis.get(TEXT, with_lemmas=True)
        analysis.get(PAIRS)
