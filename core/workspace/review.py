"""The user's list: the expressions that the settings give, and after them every other phrase decided on.

Screens and files both take their rows from here, through a `Listing`.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.summaries import ClusterSummary
from phraseweave.core.counting.habits import split_shares
from phraseweave.core.counting.occurrences import Occurrences, runs_of_words
from phraseweave.core.grammar.tagsets import tag_patterns
from phraseweave.core.queries.kinds import judge_kinds
from phraseweave.core.queries.list_search import rows_holding
from phraseweave.core.queries.terms import families_of, term_columns
from phraseweave.core.ranking import ranker_of
from phraseweave.core.ranking.feedback import rerank
from phraseweave.core.settings import KINDS, LONGEST
from phraseweave.core.workspace.cluster_names import place_names
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, ClusterName, Decision, Verdict
from phraseweave.core.workspace.rulings import Ruling, gather, identity

_Z = 1.959964  # for a 95% interval


@dataclass(frozen=True)
class Precision:
    reviewed: int
    accepted: int
    low: float
    high: float


@dataclass(frozen=True)
class Review:
    analysis: Analysis
    decisions: Sequence[Decision] = field(default_factory=list)
    names: Sequence[ClusterName] = field(default_factory=list)

    @property
    def extracted(self) -> int:
        """How many rows the settings give. The phrases that they leave out have the later ones."""
        return len(self.analysis.get(stages.EXPRESSIONS))

    @cached_property
    def _by_identity(self) -> dict[Hashable, Ruling]:
        return gather(self.analysis.get(stages.FINDER), self.decisions)

    @cached_property
    def _row_by_identity(self) -> dict[Hashable, int]:
        keys = list(self._by_identity)
        rows = self.analysis.get(stages.EXPRESSIONS).rows_of_ids(
            [key if isinstance(key, tuple) else () for key in keys]
        )
        left_out = sorted(np.flatnonzero(rows < 0), key=lambda place: self._by_identity[keys[place]].phrase)
        rows[left_out] = self.extracted + np.arange(len(left_out))
        return dict(zip(keys, rows.tolist(), strict=True))

    @cached_property
    def rulings(self) -> dict[int, Ruling]:
        """By row. The one decided on last comes last."""
        return {self._row_by_identity[key]: ruling for key, ruling in self._by_identity.items()}

    @cached_property
    def left_out(self) -> list[Ruling]:
        """Of the later rows, in order."""
        return [self.rulings[row] for row in sorted(self.rulings) if row >= self.extracted]

    @cached_property
    def conflicts(self) -> list[Ruling]:
        return [each for each in self.rulings.values() if each.conflict]

    def rows(self, verdict: Verdict) -> np.ndarray:
        return np.array([row for row, each in self.rulings.items() if each.verdict == verdict], int)

    def row_of(self, phrase: str) -> int:
        """Or -1."""
        row = self._row_by_identity.get(identity(self.analysis.get(stages.FINDER), phrase))
        return int(self.analysis.get(stages.EXPRESSIONS).rows_of([phrase])[0]) if row is None else row

    def ruling_on(self, phrase: str) -> Ruling:
        return self._by_identity.get(identity(self.analysis.get(stages.FINDER), phrase), Ruling())

    def spelling(self, typed: str) -> str:
        """What to save a decision on a typed phrase under: the corpus's own spelling of it."""
        finder = self.analysis.get(stages.FINDER)
        ids, tokens = finder.encode(typed), finder.tokens
        if (row := self.row_of(typed)) >= 0:
            return self.table([row])["expression"][0].as_py()
        if tokens.lemmas or not len(found := finder.occurrences(ids).take(slice(10_000))):
            return tokens.join(tokens.split(typed))
        return Counter(tokens.texts(tokens.spelled[found.positions]).to_pylist()).most_common(1)[0][0]

    @cached_property
    def figures(self) -> pa.Table:
        """Every row's text and counts. The later rows have no glue or score, and `example` 0 if they do not occur."""
        expressions, finder = self.analysis.get(stages.EXPRESSIONS), self.analysis.get(stages.FINDER)
        columns = ("length", "frequency", "documents", "dispersion", "score", "glue", "local_maximum", "example")
        own = pa.table(
            {"expression": self._texts()}
            | {name: pa.array(getattr(expressions, name), from_pandas=True) for name in columns}  # a word has no glue
            | {"kind": pa.array(KINDS).take(expressions.kind), "tag_pattern": tag_patterns(expressions.classes)}
        )
        if len(expressions.tokens.origins):
            own = own.append_column("split", pa.array(split_shares(expressions.occurrence_sets())))
        if chance := ranker_of(self.analysis.settings).chance:
            own = own.append_column("chance", pa.array(chance(expressions.score)))
        families = families_of(self.analysis)
        later, phrases = [], [finder.encode(each.phrase) for each in self.left_out]
        for ruling, ids, judgement in zip(self.left_out, phrases, judge_kinds(self.analysis, phrases), strict=True):
            found = finder.occurrences(ids)
            later.append(
                {
                    "expression": families.text_of(ruling.phrase) if families else ruling.phrase,
                    "length": min(len(ids), 255),
                    "frequency": len(found),
                    "documents": len(np.unique(found.documents())),
                    "example": int(self.analysis.get(stages.INDEX).starts(ids).min()) if len(found) else 0,
                    "kind": judgement and judgement.kind,
                    "tag_pattern": judgement and judgement.tag_pattern,
                }
            )
        return pa.concat_tables([own, pa.Table.from_pylist(later, own.schema)]) if later else own

    @cached_property
    def is_fragment(self) -> np.ndarray:
        return self.where("kind", "fragment")

    def where(self, column: str, value: object) -> np.ndarray:
        """By row: whether its figure is this."""
        return np.array(pc.equal(self.figures[column], value).fill_null(False), bool)

    def sorted_by(self, column: str, descending: bool) -> np.ndarray:
        """Every row. Ties stay in the list's order."""
        if (column, descending) not in self._orders:
            values = pc.utf8_lower(self.figures[column]) if column == "expression" else self.figures[column]
            order = pc.array_sort_indices(values, order="descending" if descending else "ascending")
            self._orders[column, descending] = order.to_numpy().astype(np.int32)
        return self._orders[column, descending]

    @cached_property
    def _orders(self) -> dict[tuple[str, bool], np.ndarray]:
        return {}

    def holding(self, typed: str) -> np.ndarray:
        """By row: whether it holds a match of a query."""
        if (found := self._holding.get(typed)) is None:
            later = self.figures.slice(self.extracted)
            others = list(zip(later["example"].to_pylist(), later["length"].to_pylist(), strict=True))
            found = rows_holding(self.analysis, typed, others)
            self._holding.clear()
            self._holding[typed] = found
        return found

    @cached_property
    def _holding(self) -> dict[str, np.ndarray]:
        """The last, as a page asks several times."""
        return {}

    def examples(self, rows: np.ndarray) -> Occurrences:
        """One occurrence of each of these rows, which all have one."""
        starts, lengths = (self.figures[name].take(rows).to_numpy() for name in ("example", "length"))
        return runs_of_words(self.analysis.get(stages.COUNTED), starts, lengths)

    @property
    def judged(self) -> np.ndarray:
        """The rows that are accepted or rejected."""
        return np.r_[self.rows(ACCEPTED), self.rows(REJECTED)]

    def term_columns(self, rows: np.ndarray) -> dict[str, pa.Array]:
        """Of these rows, where the rows are families."""
        if not (families := families_of(self.analysis)):
            return {}
        figures, tokens = self.figures.take(rows), self.analysis.get(stages.COUNTED)
        starts, lengths = (figures[name].to_numpy().astype(np.int32) for name in ("example", "length"))
        words = tokens.ids_of(tokens.spelled_at(starts, lengths * (starts > 0) * (lengths <= LONGEST)))
        return term_columns(self.analysis, families, figures["expression"].combine_chunks(), words)

    def _texts(self) -> pa.Array:
        """The commonest spellings, but never a rejected one in place of one that was accepted."""
        texts = self.analysis.get(stages.EXPRESSIONS).texts
        disputed = [row for row, each in sorted(self.rulings.items()) if row < len(texts) and each.conflict]
        if not disputed or families_of(self.analysis):
            return texts
        accepted = pa.array([self.rulings[row].phrase for row in disputed], texts.type)
        return pc.replace_with_mask(texts, np.isin(np.arange(len(texts)), disputed), accepted)

    def table(self, rows: Sequence[int] | np.ndarray) -> pa.Table:
        """These rows' figures, with `decision`, `note` and `conflict`."""
        rows = np.asarray(rows, int)
        table, rulings = self.figures.take(rows), [Ruling(), *self.rulings.values()]
        place = np.zeros(len(self.figures), np.int32)
        place[list(self.rulings)] = np.arange(1, len(rulings))
        used, among_used = np.unique(place[rows], return_inverse=True)
        for column, attribute in {"decision": "verdict", "note": "note", "conflict": "conflict"}.items():
            values = pa.array([getattr(rulings[each], attribute) for each in used], pa.string())
            table = table.append_column(column, values.take(among_used))
        return table

    @cached_property
    def learned_order(self) -> np.ndarray:
        """The extracted rows, best first in the light of the verdicts so far."""
        expressions = self.analysis.get(stages.EXPRESSIONS)
        judged = {row: each.verdict for row, each in self.rulings.items() if each.verdict and row < len(expressions)}
        accepted = np.array([verdict == ACCEPTED for verdict in judged.values()], float)
        points = rerank(expressions, np.array(list(judged), int), accepted, self.analysis.get(stages.LEXICON))
        return np.argsort(-(expressions.score + points), kind="stable")

    def random_order(self) -> np.ndarray:
        expressions = self.analysis.get(stages.EXPRESSIONS)
        return np.random.default_rng(self.analysis.settings.seed).permutation(np.argsort(expressions.alphabetical))

    def precision(self) -> Precision | None:
        """Wilson's interval, from the random order as far as it has been reviewed without a gap.
        Verdicts further on were not chosen at random, and would flatter the estimate."""
        order = self.random_order()
        judged = np.isin(order, self.judged)
        size = len(order) if judged.all() else int(judged.argmin())
        if not size:
            return None
        accepted = int(np.isin(order[:size], self.rows(ACCEPTED)).sum())
        centre = (accepted + _Z**2 / 2) / (size + _Z**2)
        margin = _Z * np.sqrt(accepted * (size - accepted) / size + _Z**2 / 4) / (size + _Z**2)
        return Precision(size, accepted, max(0.0, centre - margin), min(1.0, centre + margin))

    @cached_property
    def cluster_names(self) -> dict[tuple[int, int], str]:
        """By length and cluster."""
        return place_names(self.analysis, self.names)

    def name_of(self, summary: ClusterSummary) -> str:
        """The user's, or else ours."""
        return self.cluster_names.get((summary.length, summary.number), summary.name)

    def members_of(self, summary: ClusterSummary, *, is_random: bool = False) -> np.ndarray:
        """Their rows, best first or shuffled by the seed."""
        group = self.analysis.get(stages.GROUP, length=summary.length)
        members = group.members_of(summary.number)
        if is_random:
            members = np.random.default_rng(self.analysis.settings.seed).permutation(np.sort(members))
        return group.rows[members]

    def verdicts_in(self, summary: ClusterSummary) -> set[str]:
        """On its members. An undecided one has the empty verdict."""
        group = self.analysis.get(stages.GROUP, length=summary.length)
        return set(self.verdicts[group.rows[group.clusters.labels == summary.number]]) if self.decisions else {""}

    @cached_property
    def verdicts(self) -> np.ndarray:
        """By row."""
        verdicts = np.full(self.extracted + len(self.left_out), "", object)
        verdicts[list(self.rulings)] = [each.verdict for each in self.rulings.values()]
        return verdicts

    @property
    def homeless_names(self) -> list[ClusterName]:
        return [each for each in self.names if each.name not in self.cluster_names.values()]
