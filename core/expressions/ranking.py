"""From scored candidates to expressions, best first."""

import numpy as np

from core.expressions import phrase_score, term_score
from core.expressions.expressions import Expressions, word_rows
from core.expressions.glue import MEASURES, Candidates
from core.expressions.habits import Habits, observe
from core.expressions.index import Index
from core.expressions.lexicon import Lexicon
from core.expressions.localmaxs import is_local_maximum
from core.parallel import slices, spread
from core.settings import Selection

PART_HELP = {"phrases": phrase_score.PARTS, "terms": term_score.PARTS}


def rank_expressions(
    index: Index, candidates: Candidates, lexicon: Lexicon, settings: Selection, *, measure: str
) -> Expressions:
    """Everything that qualifies at any frequency and, for phrases, under either rule: both controls
    are then only masks."""
    tokens, terms = index.tokens, settings.ranking == "terms"

    rules = [settings.rule] if terms else ["strict", "relaxed"]

    def wins(part: slice) -> np.ndarray:
        glues = candidates.glue[part], candidates.down[part], candidates.up[part]
        return np.any([is_local_maximum(*glues, rule=rule, measure=measure) for rule in rules], axis=0)

    maximal = np.concatenate(spread(wins, slices(len(candidates.glue), 32)))
    if terms:
        start = index.positions[candidates.first]
        ends = lexicon.is_function[tokens.ids[start]] | lexicon.is_function[tokens.ids[start + candidates.length - 1]]
    rows = np.flatnonzero(~ends if terms else maximal)
    habits = observe(
        index, candidates.first[rows], candidates.length[rows], candidates.frequency[rows], lexicon.is_break
    )
    if terms:
        varied = np.maximum(habits.same_before, habits.same_after) < candidates.frequency[rows]
        free = maximal[rows] | varied | ((habits.whole > 0) & (candidates.length[rows] <= term_score.LONGEST_SINGLE))
        rows, habits = rows[free], Habits(**{name: column[free] for name, column in vars(habits).items()})

    length, frequency, glue = candidates.length[rows], candidates.frequency[rows], candidates.glue[rows]
    words = word_rows(tokens, habits.position, length)
    if terms:
        parts = term_score.term_parts(tokens, words, length, frequency, maximal[rows], habits, lexicon)
    else:
        cohesion = glue if MEASURES[measure].grows_with_frequency else frequency * glue
        parts = phrase_score.phrase_parts(words, length, frequency, cohesion, habits, lexicon)
    found = Expressions(
        index,
        candidates.first[rows],
        length,
        frequency,
        glue,
        candidates.down[rows],
        candidates.up[rows],
        maximal[rows],
        habits.position,
        habits.documents,
        habits.dispersion,
        np.stack(parts, axis=1, dtype=np.float32),
        tuple(PART_HELP[settings.ranking]),
    )
    return found.take(np.argsort(-found.score, kind="stable"))  # ties stay in alphabetical order


def apply_rule(phrases: Expressions, *, rule: str, measure: str) -> Expressions:
    return phrases.take(
        np.flatnonzero(is_local_maximum(phrases.glue, phrases.down, phrases.up, rule=rule, measure=measure))
    )
