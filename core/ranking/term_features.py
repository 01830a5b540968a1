"""What the term ranking knows of a family. Each group of features is one signal, with its points shown under Why?."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.counting.habits import Habits, observe
from phraseweave.core.expressions.clues import Clues
from phraseweave.core.expressions.families import Families
from phraseweave.core.expressions.gathering import HEAD_LAST, NOUNS
from phraseweave.core.expressions.kinds import find_kinds
from phraseweave.core.grammar.spans import NOMINAL
from phraseweave.core.grammar.tagsets import are_among
from phraseweave.core.ranking.ranker import Signal
from phraseweave.core.ranking.word_facts import NEAR, WINDOW, WordFacts, burstiness
from phraseweave.core.runtime.arrays import places_of
from phraseweave.core.settings import FRAGMENT

_SAMPLED = 24  # occurrences of a family
Columns = list[np.ndarray]


@dataclass(frozen=True, kw_only=True)
class Dossier:
    """Arrays have a row for each of these families."""

    families: Families
    rows: np.ndarray
    lexicon: Lexicon
    facts: WordFacts
    habits: Habits  # of all its forms
    clues: Clues  # of its citation form

    @property
    def tokens(self) -> Tokens:
        return self.families.tokens

    @cached_property
    def frequency(self) -> np.ndarray:
        return self.families.count[self.rows]

    @cached_property
    def length(self) -> np.ndarray:
        return self.families.lengths[self.families.cited[self.rows]].astype(np.int32)

    @cached_property
    def spelled(self) -> np.ndarray:
        return self.families.citations(self.rows)

    @cached_property
    def words(self) -> np.ndarray:
        return self.tokens.ids_of(self.spelled)

    @cached_property
    def ends(self) -> tuple[np.ndarray, np.ndarray]:
        """The ids of the head, and of the word at the other end."""
        first, last = self.words[:, 0], self.words[np.arange(len(self.rows)), self.length - 1]
        return (last, first) if self.tokens.language in HEAD_LAST else (first, last)

    @cached_property
    def sampled_hits(self) -> np.ndarray:
        """Some of each, evenly spread, as places of the pool."""
        taken = np.minimum(self.frequency, _SAMPLED)
        numbers, rows = places_of(np.zeros_like(taken), taken)
        return self.families.first[self.rows][rows] + numbers.astype(np.int64) * self.frequency[rows] // taken[rows]

    @cached_property
    def sample(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Of each of those: its row, its first position and its last."""
        starts, rows = (
            self.families.starts[self.sampled_hits],
            np.repeat(np.arange(len(self.rows)), np.minimum(self.frequency, _SAMPLED)),
        )
        return rows, starts, starts + self.families.lengths[self.sampled_hits] - 1

    @cached_property
    def kind(self) -> np.ndarray:
        self.clues.readings  # noqa: B018 - once for all the rules and features
        return find_kinds(self.clues)

    def share(self, values: np.ndarray) -> np.ndarray:
        """The mean over each row's sample."""
        return np.bincount(self.sample[0], values, len(self.rows)) / np.minimum(self.frequency, _SAMPLED)

    def over_words(self, by_id: np.ndarray) -> Columns:
        """For the head, for the other end, and the least and the greatest among its content words."""
        at_ends = [by_id[each].astype(np.float32) for each in self.ends]
        low, high = np.minimum(*at_ends), np.maximum(*at_ends)
        for offset in range(1, self.words.shape[1] - 1):
            rows = np.flatnonzero((self.length > offset + 1) & ~self.lexicon.is_break[self.words[:, offset]])
            inner = by_id[self.words[rows, offset]]
            low[rows], high[rows] = np.minimum(low[rows], inner), np.maximum(high[rows], inner)
        return [*at_ends, low, high]

    def has(self, by_id: np.ndarray) -> np.ndarray:
        return by_id[self.words].any(axis=1)


def open_dossier(families: Families, rows: np.ndarray, facts: WordFacts, lexicon: Lexicon) -> Dossier:
    cited = families.index.find_all(families.tokens.ids_of(families.citations(rows)))
    clues = Clues(cited, observe(cited, lexicon.is_break), lexicon)
    # Most have no other form.
    several, habits = np.flatnonzero(cited.count < families.count[rows]), clues.habits.take(np.arange(len(rows)))
    for name, column in vars(observe(families.sets(rows[several]), lexicon.is_break)).items():
        getattr(habits, name)[several] = column
    return Dossier(families=families, rows=rows, lexicon=lexicon, facts=facts, habits=habits, clues=clues)


def _use(d: Dossier) -> Columns:
    _, firsts, lasts = d.sample
    inflected = d.share(d.families.endings[d.tokens.ids[lasts if d.tokens.language in HEAD_LAST else firsts]] > 0)
    rate = np.log(d.frequency / d.tokens.size)
    return [np.log(d.frequency), rate, d.frequency == 1, inflected, (inflected > 0) & (inflected < 1)]


def _spread(d: Dossier) -> Columns:
    """Stretches of the text stand in for documents, which may be sentences or books."""
    rows, firsts, _ = d.sample
    distance = d.families.starts.take(d.sampled_hits + 1, mode="clip") - firsts
    is_repeated = (
        (distance > 0)
        & (distance < NEAR)
        & (d.sampled_hits + 1 < (d.families.first[d.rows] + d.families.count[d.rows])[rows])
    )
    place, size = firsts / len(d.tokens.ids), len(d.tokens.ids)
    bursts = burstiness(d.share(is_repeated), d.frequency, size, np.minimum(d.frequency, _SAMPLED))
    return [
        bursts,
        d.share(is_repeated),
        np.sqrt((d.share(place**2) - d.share(place) ** 2).clip(0)),
        *d.over_words(d.facts.bursts),
    ]


def _keyness(d: Dossier) -> Columns:
    facts = d.facts
    company = np.log(0.2 + d.share(facts.company[d.sample[1] // WINDOW]))
    return [*d.over_words(facts.rarity), *d.over_words(facts.excess), *d.over_words(facts.standing), company]


def _productivity(d: Dossier) -> Columns:
    facts = d.facts
    return [
        np.log1p(each[word]) - 0.5 * np.log(facts.count[word])
        for each in (facts.as_head, facts.as_modifier)
        for word in d.ends
    ]


def _cohesion(d: Dossier) -> Columns:
    return [(np.log(d.frequency) - each).clip(max=0) for each in d.over_words(np.log(np.maximum(d.facts.count, 1)))]


def _freedom(d: Dossier) -> Columns:
    _, firsts, lasts = d.sample
    ids, is_break, habits = d.tokens.ids, d.lexicon.is_break, d.habits
    sides = [d.share(is_break[ids[firsts - 1]]), d.share(is_break[ids[lasts + 1]])]
    same = [
        np.where(is_break[ids[where]], 0, (count - 1).clip(0) / d.frequency)
        for count, where in ((habits.same_before, habits.usually_before), (habits.same_after, habits.usually_after))
    ]
    step = 1 if d.tokens.language in HEAD_LAST else -1
    fixed = (np.maximum(habits.same_before, habits.same_after) - 1).clip(0) / d.frequency
    return [
        *sides[::step],
        *same[::step],
        fixed,
        (fixed >= 0.8) * np.log(d.frequency),
        d.kind == FRAGMENT,
        np.log1p(d.clues.passage),
        habits.whole / d.frequency,
        np.log1p(habits.whole),
        d.share(ids[lasts + 1] == BOUNDARY),
        d.share((ids[lasts + 1] == BOUNDARY) & (ids[firsts - 1] == BOUNDARY)),
        *(d.share(d.lexicon.is_link[ids[each]]) for each in (firsts - 1, lasts + 1)),
    ]


def _word_classes(d: Dossier) -> Columns:
    _, firsts, lasts = d.sample
    classes = d.tokens.classes
    head, other, beyond, before = (
        (lasts, firsts, lasts + 1, firsts - 1)
        if d.tokens.language in HEAD_LAST
        else (firsts, lasts, firsts - 1, lasts + 1)
    )
    at_ends = [
        d.share(are_among(classes[end], name)) for end in (head, other) for name in ("NOUN", "PROPN", "ADJ", "VERB")
    ]
    beside = [are_among(classes[each], *NOUNS, "ADJ") for each in (beyond, before)]
    inside = [
        are_among(d.clues.classes[:, 1:], *each).any(axis=1) & (d.length > 2)
        for each in (["DET"], ["CCONJ"], ["VERB"], ["ADP"])
    ]
    readings = [d.clues.whole * (d.length > 1), d.clues.readings[:, NOMINAL]]
    return [
        *at_ends,
        *map(d.share, [*beside, ~beside[0] & ~beside[1], are_among(classes[firsts - 1], "DET")]),
        *inside,
        *readings,
    ]


def _capitals(d: Dossier) -> Columns:
    _, firsts, lasts = d.sample
    lexicon, spelled = d.lexicon, d.tokens.spelled
    first, last = spelled[firsts], spelled[lasts]
    is_inner = d.tokens.ids[firsts - 1] != BOUNDARY
    is_telling = d.tokens.language != "de"  # where every noun has a capital
    both = lexicon.starts_capital[first] & lexicon.starts_capital[last] & is_telling
    one = (lexicon.starts_capital[first] & is_inner | lexicon.starts_capital[last] & (lasts > firsts)) & is_telling
    shouts = lexicon.starts_capital[first] & ~lexicon.has_small[first] & ~lexicon.has_small[last]
    has_acronym = d.families.acronym[d.rows] > 0
    return [
        *map(d.share, [both, both & is_inner, one & ~both, shouts]),
        lexicon.has_inner_capital[d.spelled].any(axis=1),
        has_acronym,
    ]


def _wording(d: Dossier) -> Columns:
    lexicon = d.lexicon
    content = (~lexicon.is_break[d.words]).sum(axis=1)
    small = [d.has(lexicon.is_link), d.has(lexicon.is_function & ~lexicon.is_link), d.has(lexicon.is_code)]
    return [
        d.length == 1,
        content == 2,
        content == 3,
        (content - 3).clip(0),
        *small,
        *map(d.has, d.facts.shapes),
        *(d.facts.letters[each] for each in d.ends),
    ]


GROUPS = {
    "Use": Signal(_use, "How often it occurs, and whether in more than one inflection."),
    "Spread": Signal(_spread, "Whether it comes in bursts, and how far over the corpus it reaches."),
    "Keyness": Signal(
        _keyness, "How rare its words are in the general language, how much commoner here, and how near other keywords."
    ),
    "Productivity": Signal(_productivity, "How many other recurring phrases its first and last words form."),
    "Cohesion": Signal(_cohesion, "How much of its words' use it accounts for."),
    "Freedom": Signal(_freedom, "How often it stands whole, and not always beside the same word."),
    "Word classes": Signal(_word_classes, "How it and its neighbours are tagged: a whole noun phrase does best."),
    "Capitals": Signal(_capitals, "Whether it is written as a name or an acronym, or has an acronym."),
    "Wording": Signal(_wording, "Its length, and any function words, numbers or hyphens in it."),
}


def features(dossier: Dossier) -> dict[str, np.ndarray]:
    """By group, a column a feature. The groups that this language has no data for are left out."""
    lacking = {"Keyness": not len(dossier.facts.rarity), "Word classes": not len(dossier.tokens.classes)}
    wanted = [name for name in GROUPS if not lacking.get(name)]
    return {name: np.array(GROUPS[name].measure(dossier), np.float32).T for name in wanted}
