"""Kinds against treebanks and WordNet, how well clusters hold together, and members for a reader to judge."""

import zipfile
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.common import analysis_of, chosen, heading, row
from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.clusters.group import FRAGMENTS
from phraseweave.core.clusters.patterns import PATTERNS, link_patterns
from phraseweave.core.corpus.languages import language_name
from phraseweave.core.corpus.samples import sample_source
from phraseweave.core.corpus.sources import from_bytes
from phraseweave.core.grammar.tagsets import CLASS_NAMES, UPOS
from phraseweave.core.queries.cluster_search import all_clusters
from phraseweave.core.settings import FRAGMENT, KINDS, PRESETS
from training.treebanks import TREEBANKS, as_text, split
from training.trees import head_if_whole


def _analysis(data: Path, name: str) -> Analysis:
    return Analysis(sample_source(name)) if name == "state-of-the-union" else analysis_of(data / f"{name}.zip")


def wholeness(data: Path) -> None:
    """An expression is whole if most of its occurrences are."""
    heading("Held-out text", "Expressions", "Whole", "Neither fragment nor grammar", "Whole, of those")
    totals = np.zeros(4, int)
    for language in TREEBANKS:
        gold = as_text(split(data, language)[1], language)
        ends = [*gold.tokens.starts[gold.tokens.document_starts[1:]], len(gold.corpus.text)]
        texts = {
            f"{number:04}.txt": gold.corpus.text[start:end].tobytes()
            for number, (start, end) in enumerate(zip([0, *ends], ends, strict=False))
        }
        reading = {"language": language, "line_breaks": "lines", "duplicates": "keep", "encoding": "utf-8"}
        expressions = Analysis(from_bytes(language, texts)).change(reading).get(stages.EXPRESSIONS)
        assert np.array_equal(expressions.tokens.ids, gold.tokens.ids), "the files were divided otherwise"
        rows, starts = expressions.occurrence_sets().hits()
        hits = [head_if_whole(gold, *each) is not None for each in zip(starts, expressions.length[rows], strict=True)]
        whole = np.bincount(rows, hits) > expressions.frequency / 2
        kept = ~np.isin(expressions.kind, [FRAGMENT, KINDS.index("grammar")])
        counts = np.array([len(whole), whole.sum(), kept.sum(), (whole & kept).sum()])
        totals += counts
        _wholeness_row(language_name(language), *counts)
    _wholeness_row("All", *totals)


def _wholeness_row(name: str, listed: int, whole: int, kept: int, whole_kept: int) -> None:
    row(name, f"{listed:,}", f"{whole / listed:.1%}", f"{kept:,}", f"{whole_kept / kept:.1%}")


def wordnet(data: Path) -> None:
    with zipfile.ZipFile(data / "gold_more.zip") as archive:
        entries = set(archive.read("wordnet/multiword.txt").decode().lower().splitlines())
    heading("Corpus", "Expressions", "Fragments", "In WordNet", "No fragment, of those")
    for name in ("state-of-the-union", "eu_en_2m", "eu_en_20m"):
        expressions = _analysis(data, name).get(stages.EXPRESSIONS)
        known = np.array([each.lower() in entries for each in expressions.texts.to_pylist()])
        is_fragment = expressions.kind == FRAGMENT
        row(
            name,
            f"{len(known):,}",
            f"{is_fragment.mean():.0%}",
            f"{known.sum():,}",
            f"{1 - is_fragment[known].mean():.1%}",
        )


def agreement(data: Path) -> None:
    heading("Corpus", "Members with their cluster's kind", "At the worst length", "Pairs with their cluster's pattern")
    for name in ("state-of-the-union", "eu_en_2m", "eu_pt", "eu_fr", "eu_de"):
        clusters = [each for each in all_clusters(_analysis(data, name)) if each.number != FRAGMENTS]
        sizes, lengths = np.array([[each.size, each.length] for each in clusters]).T
        kinds, patterns = np.array([[each.kind_agreement, each.agreement] for each in clusters]).T
        worst = min(np.average(kinds, weights=sizes * (lengths == each)) for each in set(lengths))
        shares = np.average(kinds, weights=sizes), worst, np.average(patterns, weights=sizes * (lengths == 2))
        row(name, *(f"{each:.1%}" for each in shares))


def paper_patterns(data: Path) -> None:
    """The pairs of EU law that are no fragments."""
    group = analysis_of(data / "eu_en_2m.zip", **PRESETS["paper"]).get(stages.GROUP, length=2)
    links = link_patterns(group.features.forward, group.features.backward, 0.2)[:, 0]

    def commonest(names: list[str]) -> str:
        shares = [(name, count / len(names)) for name, count in Counter(names).most_common()]
        return ", ".join(f"{name} {share:.0%}" for name, share in shares if share >= 0.025)

    heading("Pattern", "Pairs", "First word", "Second word", "Kinds")
    for place, pattern in enumerate(PATTERNS):
        members = group.members.take((links == place) & (group.members.kind != FRAGMENT))
        words = (commonest([CLASS_NAMES[UPOS[code]] for code in column]) for column in members.classes.T[:2])
        row(pattern.name, f"{len(members):,}", *words, commonest([KINDS[code] for code in members.kind]))


def members(data: Path) -> None:
    """Random members of every cluster of 2 to 5 words. The reader is to get only the last column, shuffled."""
    heading("Corpus", "Words", "Cluster", "Expression")
    for name, most in {"state-of-the-union": 20, "eu_pt": 5, "eu_fr": 5}.items():
        analysis, random = _analysis(data, name), np.random.default_rng(2)
        for length in range(2, 6):
            group = analysis.get(stages.GROUP, length=length)
            for number in group.numbers():
                for text in group.members.take(random.permutation(group.members_of(number))[:most]).texts:
                    row(name, length, number, text)


if __name__ == "__main__":
    for part, data in chosen(__doc__, wholeness, wordnet, agreement, paper_patterns, members, unasked=[members]):
        part(data)
