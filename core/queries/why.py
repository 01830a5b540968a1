"""Why a phrase is or is not among the expressions, and which settings would let it in."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.tokens import BOUNDARY, UNKNOWN
from phraseweave.core.counting.habits import dispersion_of
from phraseweave.core.expressions.contest import Contest, hold_contest
from phraseweave.core.expressions.families import Families
from phraseweave.core.expressions.filtering import glossary_keys, least_frequency
from phraseweave.core.queries.kinds import Judgement, judge_kinds
from phraseweave.core.ranking import admitting_settings, ranker_of
from phraseweave.core.ranking.ranker import Hearing
from phraseweave.core.settings import LONGEST, describe_settings


@dataclass(frozen=True)
class Explanation:
    phrase: str
    frequency: int
    kept: bool
    reason: str
    contest: Contest | None = None
    remedy: dict[str, Any] = field(default_factory=dict)  # settings under which it is kept
    parts: dict[str, float] = field(default_factory=dict)  # of its score
    judgement: Judgement | None = None  # of its kind

    @property
    def advice(self) -> str:
        if self.kept or not (self.contest or self.remedy):
            return ""
        if not self.remedy:
            return "No rule, measure or frequency would let it in."
        others = {name: value for name, value in self.remedy.items() if name != "glossary"}
        ways = [f"with {describe_settings(others)}"] if others else []
        if "glossary" in self.remedy:
            ways.append("if it were taken out of the glossary")
        return f"It would be kept {', and '.join(ways)}."

    @property
    def verdict(self) -> str:
        return f"{'Kept' if self.kept else 'Not kept'}. {self.reason}"

    def to_dict(self) -> dict[str, Any]:
        contest, judgement = self.contest, self.judgement
        return {
            "phrase": self.phrase,
            "frequency": self.frequency,
            "glue": contest.phrase.glue if contest else None,
            "kept": self.kept,
            "reason": self.reason,
            "remedy": self.remedy,
            "shorter": [vars(gram) for gram in contest.shorter] if contest else [],
            "longer": [vars(gram) for gram in contest.longer] if contest else [],
            "score_parts": self.parts,
            "kind": judgement and judgement.kind,
            "tag_pattern": judgement and judgement.tag_pattern,
            "kind_reason": judgement and judgement.reason,
        }

    def __repr__(self) -> str:
        parts = ", ".join(f"{name.lower()} {points:+.2f}" for name, points in self.parts.items())
        kind = f"Kind: {self.judgement.kind}. {self.judgement.reason}" if self.judgement else ""
        lines = [self.verdict, self.advice, *kind.splitlines(), *(self.contest.arithmetic() if self.contest else [])]
        return "\n  ".join([self.phrase, *filter(None, [*lines, parts and f"Score: {parts}"])])


def explain(analysis: Analysis, phrase: str) -> Explanation:
    tokens, settings = analysis.get(stages.TOKENS), analysis.settings
    finder = analysis.get(stages.FINDER)
    ids = finder.encode(phrase)
    frequency = len(occurrences := finder.occurrences(ids))
    if len(ids) < ranker_of(settings).shortest:
        return Explanation(phrase, frequency, False, "A phrase has at least two words. Terms may be single words.")
    if not frequency:
        return Explanation(phrase, 0, False, absence(analysis, phrase))
    if len(ids) > LONGEST:
        return Explanation(
            phrase, frequency, False, f"It has {len(ids)} words, and an expression has at most {LONGEST}."
        )

    obstacles: list[str] = []
    remedy: dict[str, Any] = {}
    if len(ids) > settings.max_length:
        obstacles.append(f"It has {len(ids)} words, and the longest allowed has {settings.max_length}.")
        remedy["max_length"] = len(ids)
    if len(ids) < settings.min_length:
        size = "one word" if len(ids) == 1 else f"{len(ids)} words"
        obstacles.append(f"It has {size}, and the shortest allowed has {settings.min_length}.")
        remedy["min_length"] = len(ids)
    wide = analysis.change(remedy)
    contest = hold_contest(wide.get(stages.INDEX), ids, settings.measure) if len(ids) > 1 else None
    if frequency < settings.min_frequency:
        obstacles.append(f"It occurs {_times(frequency)}, and the minimum frequency is {settings.min_frequency:,}.")
        remedy["min_frequency"] = frequency
    if frequency < least_frequency(tokens, settings.min_per_million):
        rate = math.floor(frequency * 1e8 / tokens.size) / 100
        obstacles.append(f"It occurs {rate:g} times per million, and the minimum is {settings.min_per_million:g}.")
        remedy["min_per_million"] = rate
    if (documents := dispersion_of(occurrences)[0]) < settings.min_documents:
        where = "one document" if documents == 1 else f"{documents:,} documents"
        obstacles.append(f"It occurs in {where}, and the minimum is {settings.min_documents:,}.")
        remedy["min_documents"] = documents

    ranked = wide.get(stages.RANKED)
    (row,) = ranked.rows_of([phrase])
    key, glossary = tuple(tokens.caseless[each] for each in ids), settings.glossary
    others = tuple(term for term in glossary if key not in glossary_keys(finder, term))
    if others != glossary:
        obstacles.append("It is in your glossary of known terms.")
        remedy["glossary"] = others
    hearing = Hearing(
        ids=ids,
        tokens=tokens,
        lexicon=wide.get(stages.LEXICON),
        frequency=frequency,
        contest=contest,
        rule=settings.rule,
        is_ranked=row >= 0,
        is_candidate=isinstance(finder, Families) and finder.owner_of(ids) >= 0,
    )
    admitted, verdict = ranker_of(settings).judge(hearing)
    winning = {} if admitted else admitting_settings(wide.get(stages.INDEX), ids, settings) if contest else None
    if not admitted:
        obstacles.append(verdict)
    if not obstacles and analysis.get(stages.EXPRESSIONS).rows_of([phrase])[0] < 0:
        assert settings.fold_nested, "a filter left it out that is not explained here"
        obstacles.append(f"It is folded under “{ranked.take(wide.get(stages.HOSTS)[[row]]).texts[0]}”.")
    if obstacles and settings.fold_nested:
        remedy["fold_nested"] = False
    remedy = {} if winning is None else remedy | winning

    parts = ranked.points_of(row) if row >= 0 else {}
    reason, (judgement,) = " ".join(obstacles) or verdict, judge_kinds(analysis, [ids])
    return Explanation(phrase, frequency, not obstacles, reason, contest, remedy, parts, judgement)


def folded_under(analysis: Analysis, phrase: str) -> list[str]:
    ranked = analysis.get(stages.RANKED)
    (row,) = ranked.rows_of([phrase])
    return ranked.take(analysis.get(stages.HOSTS) == row).texts.to_pylist() if row >= 0 else []


def absence(analysis: Analysis, phrase: str) -> str:
    """Why a phrase has no occurrences."""
    index, tokens = analysis.get(stages.INDEX), analysis.get(stages.TOKENS)
    words, ids = tokens.split(phrase), index.encode(phrase)
    if len(index.tokens.origins) and UNKNOWN not in ids:
        return "It is no verb with its particle, object or prepositional phrase here. Leave out any other word."
    count, cuts = _across_punctuation(analysis, ids)
    if count:
        places = " or ".join(f"“{tokens.shown[ids[cut]]}”" for cut in cuts)
        return (
            f"These words stand in this order {_times(count)}, but with punctuation or a line's end after {places}. "
            "No expression crosses one."
        )
    spelled = [[[each] for each in np.flatnonzero(tokens.among([word])).tolist()] for word in words]
    if attested := index.attested(spelled):
        other = tokens.text_of(max(attested, key=index.count))
        return f"It does not occur with these capitals, but “{other}” does."
    if unknown := [word for word in words if not tokens.readings(word)]:
        return f"It does not occur in the corpus, which has no word “{unknown[0]}”."
    return "Its words all occur, but never in this order."


def _across_punctuation(analysis: Analysis, ids: list[int]) -> tuple[int, list[int]]:
    """How often the words follow each other in a document, and after which of them a segment then ends."""
    tokens = analysis.get(stages.TOKENS)
    places = analysis.get(stages.INDEX).occurrences(ids[:1]).positions
    for word in ids[1:]:
        following = places[:, -1] + 1 + (tokens.ids[places[:, -1] + 1] == BOUNDARY)
        places = np.c_[places, following][tokens.ids[following] == word]
    places = places[tokens.document_of(places[:, 0]) == tokens.document_of(places[:, -1])]
    return len(places), np.flatnonzero((np.diff(places) > 1).any(axis=0)).tolist()


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"
