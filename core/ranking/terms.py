"""Terms: families of one word or more, by a learned estimate of whether each names a concept."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.expressions.contest import hold_contest
from phraseweave.core.expressions.families import Families
from phraseweave.core.expressions.gathering import LONGEST_SINGLE
from phraseweave.core.expressions.glue import Candidates
from phraseweave.core.expressions.localmaxs import is_local_maximum
from phraseweave.core.expressions.regrouping import edited
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.ranking.ranker import Hearing, Ranker, Signal
from phraseweave.core.ranking.term_features import GROUPS, features, open_dossier
from phraseweave.core.ranking.term_model import chance_of, load_model, weights_file
from phraseweave.core.ranking.word_facts import WordFacts
from phraseweave.core.runtime.arrays import frozen
from phraseweave.core.runtime.threads import CORES, parallel_map, slices
from phraseweave.core.settings import Entries, MeasureName, Rule

_AT_ONCE = 20_000  # families, to spare memory
_ALWAYS_LISTED, _HOPELESS = 20_000, -4.0  # rows, and a score: odds of 1 to 16
_START = "Start"


def _singles(families: Families) -> np.ndarray:
    """By position, with bit n set where a citation form of n words starts, since it may be seen only once."""
    bits, cited = np.zeros(len(families.tokens.ids), np.uint16), families.cited[families.count > 0]
    for length in range(2, families.index.depth):
        bits[families.starts[cited[families.lengths[cited] == length]]] |= 1 << length
    return frozen(bits)


def _shortlist(families: Families, facts: WordFacts, candidates: Candidates, lexicon: Lexicon) -> Expressions:
    """The glue is that of the citation form."""
    rows = np.flatnonzero(families.count)
    # Those that start alike are scored together, and so read the same stretches of the index and of the text.
    ids, starts = families.tokens.ids, families.starts[families.cited[rows]]
    rows = rows[np.argsort(ids[starts].astype(np.int64) << 32 | ids[starts + 1])]
    parts = slices(len(rows), max(CORES, len(rows) // _AT_ONCE))
    found = _joined(parallel_map(lambda part: _scored(families, rows[part], facts, lexicon), parts, "Ranking terms"))
    found = _in_order(found.take(np.flatnonzero(found.score >= _least_score(found.score))))
    phrases = np.flatnonzero(found.length > 1)
    sets = families.index.find_all(found.words()[phrases])
    places = np.searchsorted(
        candidates.first.astype(np.int64) << 8 | candidates.length, sets.first.astype(np.int64) << 8 | sets.length
    )
    for name in ("glue", "down", "up"):
        getattr(found, name)[phrases] = getattr(candidates, name)[places]
    return found


def _least_score(scores: np.ndarray) -> float:
    """A long list ends where hardly any more terms are to be expected."""
    return -np.inf if len(scores) <= _ALWAYS_LISTED else min(np.sort(scores)[-_ALWAYS_LISTED], _HOPELESS)


def _select(
    shortlist: Expressions, families: Families, facts: WordFacts, lexicon: Lexicon,
    *, regroup: Entries, rename: Entries, min_length: int, rule: Rule, measure: MeasureName,
) -> Expressions:  # fmt: skip
    """With the user's changes to the families. Only those are scored again."""
    changed = edited(families, lexicon, regroup, rename, min_length)
    found = replace(shortlist, finder=changed)
    if len(new := len(families.count) + np.flatnonzero(changed.count[len(families.count) :])):
        added = _scored(changed, new, facts, lexicon)
        for row in np.flatnonzero(added.length > 1):
            contest = hold_contest(changed.index, added.words()[row, : added.length[row]].tolist(), measure)
            added.glue[row] = contest.phrase.glue
            added.down[row], added.up[row] = (
                each[0].glue if each else -np.inf for each in (contest.shorter, contest.longer)
            )
        stays = changed.count[families.owners_of(shortlist.words())] > 0
        found = _in_order(_joined([found.take(stays), added]))
    return replace(
        found,
        local_maximum=(found.length > 1)
        & is_local_maximum(found.glue, found.down, found.up, rule=rule, measure=measure),
    )


def _scored(families: Families, rows: np.ndarray, facts: WordFacts, lexicon: Lexicon) -> Expressions:
    """Without their glue and their order."""
    dossier = open_dossier(families, rows, facts, lexicon)
    groups, width = features(dossier), families.index.depth - 1
    return Expressions(
        finder=families,
        spelled=np.pad(dossier.spelled, [(0, 0), (0, width - dossier.spelled.shape[1])]),
        length=dossier.length.astype(np.uint8),
        alphabetical=np.zeros(len(rows), np.int32),
        example=families.starts[families.cited[rows]],
        frequency=dossier.frequency,
        documents=dossier.habits.documents,
        dispersion=dossier.habits.dispersion,
        **{name: np.full(len(rows), np.nan) for name in ("glue", "down", "up")},
        local_maximum=np.zeros(len(rows), bool),
        kind=dossier.kind,
        classes=dossier.clues.classes,
        points=load_model(weights_file(groups)).points(groups),
        signals=[_START, *groups],
    )


def _joined(parts: list[Expressions]) -> Expressions:
    names = [each.name for each in fields(Expressions) if isinstance(getattr(parts[0], each.name), np.ndarray)]
    columns: dict[str, Any] = {name: np.concatenate([getattr(each, name) for each in parts]) for name in names}
    return replace(parts[0], **columns)


def _in_order(found: Expressions) -> Expressions:
    """Best first. Ties stand in alphabetical order."""
    order = np.lexsort(found.words().T[::-1])
    found.alphabetical[order] = np.arange(len(order))
    return found.take(order[np.argsort(-found.score[order], kind="stable")])


def _judge(hearing: Hearing) -> tuple[bool, str]:
    if hearing.is_ranked:
        return True, "It has no function word at either end, and may be a term. Its score says how likely that is."
    if hearing.is_candidate:
        return False, f"Its chance of being a term is under {chance_of(np.array(_HOPELESS)):.0%}, and the list is long."
    for place, word in (("starts with", hearing.ids[0]), ("ends with", hearing.ids[-1])):
        if hearing.lexicon.is_function[word]:
            return (
                False,
                f"It {place if len(hearing.ids) > 1 else 'is'} the function word “{hearing.tokens.shown[word]}”.",
            )
    if len(hearing.ids) == 1 or hearing.lexicon.is_code[[hearing.ids[0], hearing.ids[-1]]].any():
        return (
            False,
            "A term cannot be a number, a reference or a letter, nor have a number or reference at either end.",
        )
    if hearing.frequency == 1:
        return False, (
            f"A term seen only once must be a whole noun phrase of at most {LONGEST_SINGLE} words, with no number and "
            "only linking words inside."
        )
    return False, "It never stands as a noun phrase of its own, so it looks like part of something else."


RANKER = Ranker(
    singles=_singles,
    shortlist=_shortlist,
    select=_select,
    signals={
        _START: Signal(np.zeros_like, "The score of an average candidate. Each point doubles the odds."),
        **GROUPS,
    },
    judge=_judge,
    method="Phraseweave's learned term ranking, which counts the inflections, spellings and acronym of a term "
    "together, and admits noun phrases and single words whether or not they pass {localmaxs}",
    fragments_last=False,
    groups_forms=True,
    chance=chance_of,
)
