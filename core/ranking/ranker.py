"""What a ranker is, and how its signals become a ranked table."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from phraseweave.core.corpus.lexicon import Lexicon
from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.expressions.clues import Clues
from phraseweave.core.expressions.contest import Contest
from phraseweave.core.expressions.glue import every_ngram
from phraseweave.core.expressions.kinds import find_kinds
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.ranking.evidence import Evidence
from phraseweave.core.settings import FRAGMENT, Rule

WEIGHTS: dict[str, dict[str, float]] = tomllib.loads(Path(__file__).with_name("weights.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Signal:
    measure: Callable[[Any], Any]  # from what its ranker knows of the candidates, a value for each
    meaning: str  # for users


@dataclass(frozen=True, kw_only=True)
class Hearing:
    """An attested phrase, for a ranker to say why it admits it or not."""

    ids: list[int]
    tokens: Tokens
    lexicon: Lexicon
    frequency: int
    contest: Contest | None  # a single word has none
    rule: Rule
    is_ranked: bool
    is_candidate: bool  # whether it has a family, where rows are families


@dataclass(frozen=True, kw_only=True)
class Ranker:
    """The first three are stages. Each may name `tokens`, `lexicon` and `index` as parameters, and settings
    as keyword-only ones."""

    singles: Callable[..., np.ndarray | None]  # which n-grams seen once are scored: see `score_candidates`
    shortlist: Callable[..., Expressions]  # from `candidates`, best first
    select: Callable[..., Expressions]  # from `shortlist`, for a setting that is only a mask
    signals: Mapping[str, Signal]
    judge: Callable[[Hearing], tuple[bool, str]]  # whether it admits the phrase, and why
    method: str  # for a methods paragraph, around {localmaxs}
    by_localmaxs: bool = False  # whether the glue measure and the rule decide what it lists
    fragments_last: bool = True  # and folded away; not where being whole is beside the point
    links_verbs: bool = False  # whether it counts verbs with their partners, in place of running text
    groups_forms: bool = False  # whether a row is a family. Then its stages may name `families` and `facts` too.
    chance: Callable[[np.ndarray], np.ndarray] | None = None  # that a row with this score is what is looked for

    @property
    def shortest(self) -> int:
        """The fewest words of anything that it lists."""
        return 1 if self.groups_forms else 2


def every_ngram_if_wanted(tokens: Tokens, *, keeps_singles: bool) -> np.ndarray | None:
    return every_ngram(tokens) if keeps_singles else None


def keep_all(shortlist: Expressions) -> Expressions:
    return shortlist


def rank(
    evidence: Evidence, signals: Mapping[str, Signal], weights: Mapping[str, float], *, fragments_last: bool = True
) -> Expressions:
    """Best first. Ties stay in alphabetical order."""
    candidates, habits = evidence.candidates, evidence.habits
    points = np.empty((len(candidates), len(signals)), np.float32)
    for column, (name, signal) in enumerate(signals.items()):
        points[:, column] = weights[name] * signal.measure(evidence)
    clues = Clues(candidates.occurrences(evidence.index), habits, evidence.lexicon)
    found = Expressions(
        finder=evidence.index,
        spelled=evidence.spelled,
        length=candidates.length,
        alphabetical=np.arange(len(candidates), dtype=np.int32),
        example=habits.example,
        frequency=candidates.frequency,
        documents=habits.documents,
        dispersion=habits.dispersion,
        glue=candidates.glue,
        down=candidates.down,
        up=candidates.up,
        local_maximum=evidence.local_maximum,
        kind=find_kinds(clues),
        classes=clues.classes,
        points=points,
        signals=list(signals),
    )
    return found.take(np.lexsort((-found.score, (found.kind == FRAGMENT) & fragments_last)))
