"""Two corpora or subcorpora side by side.

Every expression of either side is counted again on both, since "not selected" is not "absent".
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.summaries import ClusterSummary
from phraseweave.core.corpus.lexicon import Lexicon, build_lexicon
from phraseweave.core.corpus.tokenizing import pool_tokens
from phraseweave.core.counting.habits import documents_before, observe
from phraseweave.core.counting.index import Index, build_index
from phraseweave.core.counting.occurrences import Finder
from phraseweave.core.errors import InputError
from phraseweave.core.expressions.acronyms import Definition
from phraseweave.core.expressions.families import Families
from phraseweave.core.expressions.regrouping import edited, find_families
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.grammar.stems import find_stems
from phraseweave.core.grammar.tagsets import tag_patterns
from phraseweave.core.ranking import RANKERS, ranker_of
from phraseweave.core.runtime.stage import Other, Stage, Switch
from phraseweave.core.search import collocates
from phraseweave.core.settings import FRAGMENT, HOW_TO_READ, KINDS, Entries, Settings


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Rows stand in order of G², highest first. Arrays with two columns have one for each side."""

    union: Expressions  # in the two sides pooled
    counts: np.ndarray
    documents: np.ndarray
    selected: np.ndarray
    sizes: tuple[int, int]
    log_ratio: np.ndarray
    g2: np.ndarray
    grammatical: np.ndarray  # whether it is a fragment, or has a function word at an end

    def rows(self, favouring: int | None = None, *, grammatical: bool = True) -> np.ndarray:
        """All rows, or those that are relatively more frequent on this side."""
        lean = self.counts[:, 0] * self.sizes[1] - self.counts[:, 1] * self.sizes[0]
        wanted = ~self.grammatical | grammatical
        return np.flatnonzero(wanted if favouring is None else wanted & (lean < 0 if favouring else lean > 0))

    def table(self, rows: np.ndarray) -> pa.Table:
        columns = {"expression": self.union.take(rows).texts, "length": self.union.length[rows]}
        for side, name in enumerate("ab"):
            columns[f"frequency_{name}"] = self.counts[rows, side]
            columns[f"per_million_{name}"] = self.counts[rows, side] * 1e6 / self.sizes[side]
            columns[f"documents_{name}"] = self.documents[rows, side]
            columns[f"selected_{name}"] = self.selected[rows, side]
        kinds = {
            "kind": pa.array(KINDS).take(self.union.kind[rows]),
            "tag_pattern": tag_patterns(self.union.classes[rows]),
        }
        return pa.table(columns | {"log_ratio": self.log_ratio[rows], "g2": self.g2[rows]} | kinds)


def as_side(analysis: Analysis, shared: Settings, where: Entries) -> Analysis:
    """Both sides of a comparison are analysed with the same settings, though each is read in its own way."""
    own = {name: getattr(analysis.settings, name) for name in HOW_TO_READ}
    return analysis.change(shared.values() | own | {"where": where})


def side_name(analysis: Analysis) -> str:
    return ", ".join(analysis.settings.where) or analysis.source.name


def are_same(a: Analysis, b: Analysis) -> bool:
    return a.key(stages.CORPUS) == b.key(stages.CORPUS)


def compare(a: Analysis, b: Analysis) -> Comparison:
    one, other, names = ranker_of(a.settings), ranker_of(b.settings), ["unit", "case"]
    if (one.links_verbs, one.groups_forms) != (other.links_verbs, other.groups_forms):
        names.append("ranking")
    for name in names:
        if getattr(a.settings, name) != getattr(b.settings, name):
            raise InputError(f"The two sides count different things. Give them the same {name}.")
    return a.beside(b).get(_COMPARISON)


def cluster_shares(a: Analysis, b: Analysis, length: int) -> list[tuple[ClusterSummary, float, float]]:
    """Clusters fitted once on both sides pooled, and the share of each side's occurrences in each."""
    comparison, pair = compare(a, b), a.beside(b)
    group = pair.get(_CLUSTERING.group, length=length)
    shares = [
        (np.bincount(group.clusters.labels, counts)[group.numbers()] / max(1, counts.sum())).tolist()
        for counts in comparison.counts[group.rows].T
    ]
    return list(zip(pair.get(_CLUSTERING.summaries, length=length), *shares, strict=True))


def _pool(a: Index, b: Index) -> Index:
    if a.tokens.mode != b.tokens.mode and {a.tokens.language, b.tokens.language} <= {"zh", "ja", "th"}:
        raise InputError("One side is divided into words and the other is not. On the Corpus page, count characters.")
    return build_index(pool_tokens(a.tokens, b.tokens), max_length=max(a.depth, b.depth) - 1)


def _pooled_families(
    index: Index, a: Lexicon, definitions_a: list[Definition], definitions_b: list[Definition],
    *, regroup: Entries, rename: Entries,
) -> Families:  # fmt: skip
    """Formed on both sides at once, so that a form which only one side has is counted with the rest."""
    lexicon, border = build_lexicon(index.tokens, function_words=tuple(a.function_words)), len(a.tokens.ids)
    moved = [replace(each, acronym=each.acronym + border, start=each.start + border) for each in definitions_b]
    families = find_families(index, find_stems(index.tokens, lexicon), definitions_a + moved, lexicon)
    return edited(families, lexicon, regroup, rename)


def _compare(finder: Finder, a: Expressions, b: Expressions, lexicon_a: Lexicon, lexicon_b: Lexicon) -> Comparison:
    tokens, border, sizes = finder.tokens, len(a.tokens.ids), (a.tokens.size, b.tokens.size)
    examples, lengths = np.r_[a.example, border + b.example], np.r_[a.length, b.length]
    found = finder.find_all(tokens.ids_of(tokens.spelled_at(examples, lengths)))
    rows, row_of = found.distinct()
    found, selected = found.take(rows), np.zeros((len(rows), 2), bool)
    selected[row_of[: len(a)], 0] = selected[row_of[len(a) :], 1] = True
    count_b = found.count_from(border)
    counts = np.c_[found.count - count_b, count_b]
    # Hardie's log ratio. Zero stands as half an occurrence in the larger side, which is below any real rate.
    rates = np.maximum(counts / sizes, 0.5 / max(sizes))
    g2 = collocates.g2(counts[:, 0], sizes[0], counts.sum(axis=1), sum(sizes))
    habits, in_a = observe(found), documents_before(found, len(a.tokens.document_sizes))

    def own(name: str) -> np.ndarray:
        """Of the side which selected the expression."""
        return np.r_[getattr(a, name), getattr(b, name)][rows]

    # A family keeps the citation form that its side gave it.
    examples = examples[rows] if isinstance(finder, Families) else habits.example
    lengths = lengths[rows]
    spelled = tokens.spelled_at(examples, lengths)
    union = Expressions(
        finder=finder,
        spelled=spelled,
        length=lengths,
        alphabetical=np.argsort(np.lexsort(tokens.ids_of(spelled).T[::-1])),
        example=examples,
        frequency=found.count,
        documents=habits.documents,
        dispersion=habits.dispersion,
        glue=own("glue"),
        down=own("down"),
        up=own("up"),
        local_maximum=own("local_maximum"),
        kind=own("kind"),
        classes=own("classes"),
        points=g2[:, None],
        signals=["G²"],
    )
    is_function = tokens.among(lexicon_a.function_words + lexicon_b.function_words)[union.words()]
    order = np.lexsort((union.alphabetical, -g2))
    return Comparison(
        union=union.take(order),
        counts=counts[order],
        documents=np.c_[in_a, habits.documents - in_a][order],
        selected=selected[order],
        sizes=sizes,
        log_ratio=np.log2(rates[:, 0] / rates[:, 1])[order],
        g2=g2[order],
        grammatical=(is_function[:, 0] | is_function[np.arange(len(rows)), lengths - 1] | (union.kind == FRAGMENT))[
            order
        ],
    )


def _union(comparison: Comparison) -> Expressions:
    return comparison.union


_INDEX = Stage(_pool, a=stages.INDEX, b=Other(stages.INDEX))
_FAMILIES = Stage(
    _pooled_families,
    index=_INDEX,
    a=stages.LEXICON,
    definitions_a=stages.DEFINITIONS,
    definitions_b=Other(stages.DEFINITIONS),
)
_COMPARISON = Stage(
    _compare,
    finder=Switch[Any]("ranking", {name: _FAMILIES if each.groups_forms else _INDEX for name, each in RANKERS.items()}),
    a=stages.EXPRESSIONS,
    b=Other(stages.EXPRESSIONS),
    lexicon_a=stages.LEXICON,
    lexicon_b=Other(stages.LEXICON),
)
_UNION = Stage(_union, comparison=_COMPARISON)
_CLUSTERING = stages.clustering_stages(_INDEX, _UNION, among=_UNION, corrected=_UNION)
