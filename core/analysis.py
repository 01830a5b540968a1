"""Wires the stages together, lazily. Each result is cached under the settings that it depends on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from core import progress
from core.cache import MemoryCache
from core.clusters.clustering import CURVE_KS, form_clusters, silhouette
from core.clusters.features import Features, LocalCounts, count_locally, measure_features
from core.clusters.group import Group
from core.clusters.points import Points, prepare_points
from core.corpus.corpus import Corpus
from core.corpus.languages import language_code
from core.corpus.loading import load_corpus, require_text
from core.corpus.sources import Source, fingerprint
from core.corpus.subcorpus import select_documents
from core.corpus.tagger import tag_corpus
from core.corpus.tokenizing import has_layer, tokenize
from core.corpus.tokens import Tokens
from core.disk_cache import DiskCache
from core.expressions.expressions import Expressions
from core.expressions.filtering import filter_expressions, find_hosts, frequency_curve
from core.expressions.glue import Candidates, every_ngram, score_candidates
from core.expressions.index import Index, build_index
from core.expressions.lexicon import Lexicon, build_lexicon
from core.expressions.ranking import apply_rule, rank_expressions
from core.expressions.term_score import promising_singles
from core.networks.summaries import ClusterSummary, summarise_clusters
from core.parallel import spread
from core.settings import Filtering, Settings

Result = TypeVar("Result")
STAGES = tuple(vars(Settings()))  # in the order that data flows


@dataclass(frozen=True)
class Analysis:
    source: Source
    settings: Settings = field(default_factory=Settings)
    cache: MemoryCache = field(default_factory=MemoryCache)
    disk: DiskCache | None = None

    def change(self, values: Mapping[str, Any]) -> "Analysis":
        return replace(self, settings=self.settings.change(values))

    def key(self, up_to: str, *more: object) -> str:
        """Names the source, and is a fingerprint of the settings as far as this stage's and of anything more."""
        stages = STAGES[: STAGES.index(up_to) + 1]
        return f"{self.source.fingerprint}/{fingerprint([getattr(self.settings, stage) for stage in stages], more)}"

    def cached(
        self, up_to: str, name: object, compute: Callable[[], Result], beside: "Analysis | None" = None
    ) -> Result:
        """`beside` is a second analysis that the result depends on."""
        analyses = [self, beside] if beside else [self]
        key = "+".join(each.key(up_to, name) for each in analyses)
        known = key in self.cache
        result = self.cache.get(key, compute)
        for each in () if known else analyses:
            if not each.source.exists():  # it was deleted while this was worked out
                self.cache.forget(each.source.fingerprint)
        return result

    def _kept(
        self, up_to: str, name: object, kind: type[Result], compute: Callable[[], Result], **upstream: Any
    ) -> Result:
        """Cached on disk too."""
        key, disk = self.key(up_to, name), self.disk
        return self.cached(
            up_to, name, lambda: disk.get(self.source, key, kind, compute, **upstream) if disk else compute()
        )

    def loaded(self) -> Corpus:
        """Everything that could be read, which may be nothing, with the report on each file."""

        def compute() -> Corpus:
            with progress.turn("loading"):
                return load_corpus(self.source, self.settings.reading)

        return self._kept("reading", "corpus", Corpus, compute)

    def chosen(self) -> Corpus:
        """The documents that are analysed, as they were read."""
        return self.cached("subcorpus", "chosen", lambda: self._select(require_text(self.loaded(), self.source.name)))

    def _select(self, corpus: Corpus) -> Corpus:
        return select_documents(corpus, self.settings.subcorpus.where, once=self.settings.reading.duplicates == "once")

    def language(self) -> str:
        chosen = self.settings.tagging.language
        return self.chosen().language if chosen == "auto" else language_code(chosen)

    def corpus(self) -> Corpus:
        """The documents that are analysed, with tags if they are wanted."""
        corpus, unit = self.chosen(), self.settings.units.unit
        wanted = self.settings.tagging.tagger or (unit in ("lemma", "tag") and not has_layer(corpus, unit))
        if not wanted or (has_layer(corpus, "lemma") and has_layer(corpus, "tag")):
            return corpus
        # The whole corpus, and under one key however it was asked for, so that it is tagged once a language.
        whole = self.change({"tagger": True, "language": self.language()})
        return self.cached(
            "subcorpus", "tagged", lambda: self._select(whole._kept("tagging", "tagged", Corpus, whole._tag))
        )

    def _tag(self) -> Corpus:
        corpus, language = self.loaded(), self.language()
        with progress.turn("loading"):
            return tag_corpus(corpus, tokenizer=self.settings.reading.tokenizer, language_code=language)

    def tokens(self) -> Tokens:
        def compute() -> Tokens:
            corpus, language, settings = self.corpus(), self.language(), self.settings
            with progress.turn("loading"):
                return tokenize(corpus, settings.units, tokenizer=settings.reading.tokenizer, language_code=language)

        return self._kept("units", "tokens", Tokens, compute)

    def index(self) -> Index:
        tokens = self.tokens()
        return self._kept(
            "counting", "index", Index, lambda: build_index(tokens, self.settings.counting), tokens=tokens
        )

    def lexicon(self) -> Lexicon:
        words = self.settings.selection.function_words
        return self.cached("units", ("lexicon", words), lambda: build_lexicon(self.tokens(), words))

    def _singles(self) -> object:
        """Which n-grams seen once are candidates, as part of a key."""
        selection = self.settings.selection
        if selection.ranking == "terms":
            return ("promising", selection.function_words)
        return "all" if self.settings.filtering.min_frequency == 1 else None

    def candidates(self) -> Candidates:
        def compute() -> Candidates:
            tokens, singles = self.tokens(), self._singles()
            rare = None
            if singles:
                rare = every_ngram(tokens) if singles == "all" else promising_singles(tokens, self.lexicon())
            return score_candidates(self.index(), self.settings.scoring, rare=rare)

        return self.cached("scoring", ("candidates", self._singles()), compute)

    def finish(self) -> None:
        """Work out every cluster, letting go on the way of what only a change of settings would need."""
        self.expressions()
        self.cache.discard(self.key("scoring", ("candidates", self._singles())))
        self.cache.discard(self.key("scoring", self._shortlist_name()))
        clustering = self.settings.clustering

        def cluster(length: int) -> None:
            self.group(length)
            self.cache.discard(self.key("filtering", ("points", length, clustering.scaling, clustering.seed)))

        spread(cluster, self.lengths(), "Clustering")

    def ranked(self) -> Expressions:
        """The expressions before any filter."""
        selection, measure = self.settings.selection, self.settings.scoring.measure

        def shortlist() -> Expressions:
            return rank_expressions(self.index(), self.candidates(), self.lexicon(), selection, measure=measure)

        def compute() -> Expressions:
            found = self._kept("scoring", self._shortlist_name(), Expressions, shortlist, index=self.index())
            return found if selection.ranking == "terms" else apply_rule(found, rule=selection.rule, measure=measure)

        return self.cached("selection", ("ranked", self._singles()), compute)

    def _shortlist_name(self) -> object:
        selection = self.settings.selection
        return self._singles(), selection if selection.ranking == "terms" else selection.function_words

    def hosts(self) -> np.ndarray:
        return self.cached("selection", ("hosts", self._singles()), lambda: find_hosts(self.ranked()))

    def folded_under(self, phrase: str) -> list[str]:
        (row,) = self.ranked().rows_of([phrase])
        return self.ranked().take(self.hosts() == row).texts.to_pylist() if row >= 0 else []

    def expressions(self) -> Expressions:
        return self.cached("filtering", "expressions", lambda: filter_expressions(*self._to_filter()))

    def frequency_curve(self) -> tuple[np.ndarray, np.ndarray]:
        return self.cached("filtering", "curve", lambda: frequency_curve(*self._to_filter()))

    def _to_filter(self) -> tuple[Expressions, Filtering, np.ndarray | None]:
        filtering = self.settings.filtering
        return self.ranked(), filtering, self.hosts() if filtering.fold_nested else None

    def lengths(self) -> dict[int, int]:
        """How many expressions there are of each length that has any."""
        counts = np.bincount(self.expressions().length)
        return {length: int(count) for length, count in enumerate(counts) if count}

    def local_counts(self) -> LocalCounts:
        return self.cached("selection", ("local counts", self._singles()), lambda: count_locally(self.ranked()))

    def _members(self, length: int) -> tuple[np.ndarray, Expressions, Features]:
        def compute() -> tuple[np.ndarray, Expressions, Features]:
            expressions = self.expressions()
            rows = expressions.rows_of_length(length)
            members = expressions.take(rows)
            return (
                rows,
                members,
                measure_features(members, self.local_counts(), length),
            )

        return self.cached("filtering", ("members", length), compute)

    def points(self, length: int) -> Points:
        scaling, seed = self.settings.clustering.scaling, self.settings.clustering.seed
        return self.cached(
            "filtering",
            ("points", length, scaling, seed),
            lambda: prepare_points(self._members(length)[2].matrix(), scaling=scaling, seed=seed),
        )

    def group(self, length: int) -> Group:
        def compute() -> Group:
            clustering, points = self.settings.clustering, self.points(length)
            progress.report(f"Clustering expressions of {length} words")
            return Group(
                length,
                *self._members(length),
                form_clusters(points, clustering.clusters, seed=clustering.seed),
            )

        return self.cached("clustering", ("group", length), compute)

    def summaries(self, length: int) -> list[ClusterSummary]:
        threshold = self.settings.linking.threshold
        return self.cached("linking", ("summaries", length), lambda: summarise_clusters(self.group(length), threshold))

    def silhouette(self, length: int) -> float | None:
        seed = self.settings.clustering.seed
        return self.cached(
            "clustering",
            ("silhouette", length),
            lambda: silhouette(self.points(length), self.group(length).clusters, seed=seed),
        )

    def silhouette_curve(self, length: int) -> dict[int, float]:
        ks = [k for k in CURVE_KS if k <= len(self.points(length).weights)]
        widths = {k: self.change({"clusters": k}).silhouette(length) for k in ks}
        return {k: width for k, width in widths.items() if width is not None}
