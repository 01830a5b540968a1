"""Why a phrase is or is not among the expressions, and which settings would let it in."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from core.analysis import Analysis
from core.corpus.tokens import BOUNDARY
from core.expressions.explanation import Contest, hold_contest
from core.expressions.filtering import glossary_keys
from core.expressions.glue import MEASURES
from core.settings import LONGEST, describe_settings


@dataclass(frozen=True)
class Explanation:
    phrase: str
    frequency: int
    kept: bool
    reason: str
    contest: Contest | None = None
    remedy: dict[str, Any] = field(default_factory=dict)  # settings under which it is kept
    parts: dict[str, float] = field(default_factory=dict)  # of its score

    @property
    def advice(self) -> str:
        if self.kept or not self.contest:
            return ""
        if not self.remedy:
            return "No rule, measure or frequency would let it in."
        others = {name: value for name, value in self.remedy.items() if name != "glossary"}
        ways = [f"with {describe_settings(others)}"] if others else []
        if "glossary" in self.remedy:
            ways.append("if it were taken out of the glossary")
        return f"It would be kept {', and '.join(ways)}."


def explain(analysis: Analysis, phrase: str) -> Explanation:
    tokens, settings = analysis.tokens(), analysis.settings
    ids = analysis.index().encode(phrase)
    frequency = analysis.index().count(ids)
    if len(ids) < 2:
        return Explanation(phrase, frequency, False, "An expression has at least two words.")
    if not frequency:
        return Explanation(phrase, 0, False, absence(analysis, phrase))
    if len(ids) > LONGEST:
        return Explanation(
            phrase, frequency, False, f"It has {len(ids)} words, and an expression has at most {LONGEST}."
        )

    obstacles: list[str] = []
    remedy: dict[str, Any] = {}
    if len(ids) > settings.counting.max_length:
        obstacles.append(f"It has {len(ids)} words, and the longest allowed has {settings.counting.max_length}.")
        remedy["max_length"] = len(ids)
    wide = analysis.change(remedy)
    contest = hold_contest(wide.index(), ids, settings.scoring.measure)
    if frequency < settings.filtering.min_frequency:
        obstacles.append(
            f"It occurs {_times(frequency)}, and the minimum frequency is {settings.filtering.min_frequency:,}."
        )
        remedy["min_frequency"] = frequency

    ranked = wide.ranked()
    (row,) = ranked.rows_of([phrase])
    rule, terms = settings.selection.rule, settings.selection.ranking == "terms"
    key, glossary = tuple(tokens.caseless[each] for each in ids), settings.filtering.glossary
    others = tuple(term for term in glossary if key not in glossary_keys(analysis.index(), term))
    if others != glossary:
        obstacles.append("It is in your glossary of known terms.")
        remedy["glossary"] = others
    winning: dict[str, Any] | None = {}
    if row < 0 if terms else not contest.won(rule):
        obstacles.append(_not_a_term(wide, ids, frequency) if terms else contest.verdict(rule))
        winning = _winning_settings(wide, ids)
        remedy |= {"ranking": "phrases"} if terms else {}
    if not obstacles and analysis.expressions().rows_of([phrase])[0] < 0:
        obstacles.append(f"It is folded under “{ranked.take(wide.hosts()[[row]]).texts[0]}”.")
    if obstacles and settings.filtering.fold_nested:
        remedy["fold_nested"] = False
    remedy = {} if winning is None else remedy | winning

    parts = dict(zip(ranked.part_names, ranked.parts[row].tolist(), strict=True)) if row >= 0 else {}
    merit = "It has no function word at either end, and is no mere fragment of a longer phrase."
    reason = " ".join(obstacles) or (merit if terms else contest.verdict(rule))
    return Explanation(phrase, frequency, not obstacles, reason, contest, remedy, parts)


def absence(analysis: Analysis, phrase: str) -> str:
    """Why a phrase has no occurrences."""
    index, tokens = analysis.index(), analysis.tokens()
    words, ids = tokens.split(phrase), index.encode(phrase)
    count, cuts = _across_punctuation(analysis, ids)
    if count:
        places = " or ".join(f"“{tokens.shown[ids[cut]]}”" for cut in cuts)
        return (
            f"These words stand in this order {_times(count)}, but with punctuation or a line's end after {places}. "
            "No expression crosses one."
        )
    spelled = [[[each] for each in np.flatnonzero(tokens.among([word])).tolist()] for word in words]
    if attested := index.attested(spelled):
        other = tokens.join([tokens.shown[each] for each in max(attested, key=index.count)])
        return f"It does not occur with these capitals, but “{other}” does."
    if unknown := [word for word in words if not tokens.readings(word)]:
        return f"It does not occur in the corpus, which has no word “{unknown[0]}”."
    return "Its words all occur, but never in this order."


def _across_punctuation(analysis: Analysis, ids: list[int]) -> tuple[int, list[int]]:
    """How often the words follow each other in a document, and after which of them a segment then ends."""
    tokens = analysis.tokens()
    places = analysis.index().occurrences(ids[:1])[:, None]
    for word in ids[1:]:
        following = places[:, -1] + 1 + (tokens.ids[places[:, -1] + 1] == BOUNDARY)
        places = np.c_[places, following][tokens.ids[following] == word]
    places = places[tokens.document_of(places[:, 0]) == tokens.document_of(places[:, -1])]
    return len(places), np.flatnonzero((np.diff(places) > 1).any(axis=0)).tolist()


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


def _not_a_term(analysis: Analysis, ids: list[int], frequency: int) -> str:
    for place, word in (("starts", ids[0]), ("ends", ids[-1])):
        if analysis.lexicon().is_function[word]:
            return f"It {place} with the function word “{analysis.tokens().shown[word]}”."
    if frequency == 1:
        return (
            "A term seen only once must have at most four words, with no number and only linking words inside, "
            "and stand between function words or punctuation."
        )
    return "It always has the same neighbour and is no local maximum, so it looks like part of a longer phrase."


def _winning_settings(analysis: Analysis, ids: list[int]) -> dict[str, Any] | None:
    """The smallest change of measure and rule that makes the phrase a local maximum."""
    settings = analysis.settings
    for measure in dict.fromkeys([settings.scoring.measure, *MEASURES]):
        contest = hold_contest(analysis.index(), ids, measure)
        for rule in (settings.selection.rule, "strict", "relaxed"):
            if contest.won(rule):
                return settings.change({"measure": measure, "rule": rule}).differences(settings)
    return None
