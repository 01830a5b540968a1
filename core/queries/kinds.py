"""The kind of any phrase, listed or not, and what made it so."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.counting.habits import observe
from phraseweave.core.counting.occurrences import OccurrenceSets
from phraseweave.core.expressions.clues import AFTER, BEFORE, SAMPLED, Clues
from phraseweave.core.expressions.corrections import corrections_by_ids
from phraseweave.core.expressions.kinds import deciding_rules
from phraseweave.core.grammar.tagsets import tag_patterns
from phraseweave.core.ranking import ranker_of
from phraseweave.core.settings import LONGEST, Kind


@dataclass(frozen=True)
class Judgement:
    kind: Kind  # the user's, if they have corrected ours
    found: Kind  # ours
    tag_pattern: str
    reason: str  # in lines


def judge_kinds(analysis: Analysis, phrases: Sequence[Sequence[int]]) -> list[Judgement | None]:
    """None for one that does not occur, or is too short or long to be an expression."""
    index, lexicon = analysis.get(stages.INDEX), analysis.get(stages.LEXICON)
    shortest = ranker_of(analysis.settings).shortest
    hits = {tuple(ids): index.occurrences(ids) for ids in phrases if shortest <= len(ids) <= LONGEST}
    if not (hits := {ids: found for ids, found in hits.items() if len(found)}):
        return [None] * len(phrases)
    sets = OccurrenceSets.of(index.tokens, list(hits.values()))
    sets = replace(sets, gaps=sets.gaps[:0], length=np.array(list(map(len, hits)), np.uint8))
    clues = Clues(sets, observe(sets, lexicon.is_break), lexicon)
    rules, places = deciding_rules(clues)
    corrected = corrections_by_ids(analysis.get(stages.EXPRESSIONS), analysis.settings.corrected_kinds)
    tokens, judgements = index.tokens, {}
    for row, (ids, pattern) in enumerate(zip(hits, tag_patterns(clues.classes).to_pylist(), strict=True)):
        rule, count = rules[places[row]], len(hits[ids])
        before, after = (tokens.spellings[tokens.spelled[clues.neighbour(side)[row]]] for side in (BEFORE, AFTER))
        kind, said = corrected.get(ids, rule.kind), [rule.reason.format(before=before, after=after)]
        if kind != rule.kind:
            said[0] = f"You chose this kind. Phraseweave's is “{rule.kind}”. {said[0]}"
        if pattern:
            tagged = (tokens.classes[hits[ids].positions] == clues.classes[row, : len(ids)]).all(axis=1).sum()
            among = "its occurrences" if count <= SAMPLED else f"{SAMPLED} of its occurrences"
            said.append(f"It is tagged {pattern} in {tagged:,} of {count:,} occurrences.")
            if not len(tokens.origins) and len(ids) > 1:
                said.append(
                    f"By the words around {among}, the chance that it is a whole phrase is {clues.whole[row]:.0%}."
                )
        judgements[ids] = Judgement(kind, rule.kind, pattern, "\n".join(said))
    return [judgements.get(tuple(ids)) for ids in phrases]
