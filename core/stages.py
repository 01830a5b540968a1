"""The stages from files to clusters, and what each needs. `runtime/stage.py` says how to read these.

The stages that answer a single question stand with it, in `queries/`.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from phraseweave.core.analysis import SOURCE, Analysis
from phraseweave.core.clusters.features import count_for_features
from phraseweave.core.clusters.group import (
    Group,
    form_group,
    gather_members,
    group_silhouette,
    move_corrected,
    place_members,
)
from phraseweave.core.clusters.islands import lay_out
from phraseweave.core.clusters.points import Points
from phraseweave.core.clusters.profile import profile
from phraseweave.core.clusters.summaries import ClusterSummary, summarise_clusters
from phraseweave.core.corpus.added_fields import add_fields
from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.general_use import wordfreq_version
from phraseweave.core.corpus.lexicon import build_lexicon
from phraseweave.core.corpus.loading import load_corpus
from phraseweave.core.corpus.paragraphs import repeated_share
from phraseweave.core.corpus.subcorpus import language_of, select_documents
from phraseweave.core.corpus.tokenizing import fold_case, tokenize_characters, tokenize_forms
from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.counting.index import Index, build_index
from phraseweave.core.expressions.acronyms import find_definitions
from phraseweave.core.expressions.corrections import correct_kinds
from phraseweave.core.expressions.families import Families
from phraseweave.core.expressions.filtering import filter_expressions, find_hosts, frequency_curve
from phraseweave.core.expressions.glue import Candidates, score_candidates
from phraseweave.core.expressions.regrouping import find_families
from phraseweave.core.expressions.table import Expressions, count_lengths, finder_of
from phraseweave.core.grammar.layers import Layers, built_in_layers, find_classes, find_lemmas
from phraseweave.core.grammar.lemmas import library_version
from phraseweave.core.grammar.links import Links, find_links
from phraseweave.core.grammar.spacy_tagger import model_versions, spacy_layers
from phraseweave.core.grammar.stems import find_stems
from phraseweave.core.grammar.units import as_forms, as_lemmas, as_tags
from phraseweave.core.grammar.verb_expressions import link_verbs
from phraseweave.core.ranking import RANKERS
from phraseweave.core.ranking.ranker import Ranker
from phraseweave.core.ranking.word_facts import WordFacts, word_facts
from phraseweave.core.runtime.stage import Later, Need, Saved, Stage, Switch
from phraseweave.core.runtime.threads import parallel_map

READ = Stage(load_corpus, source=SOURCE, saved=Saved(Corpus), turn="loading")
LOADED = Stage(add_fields, corpus=READ)
CORPUS = Stage(select_documents, corpus=LOADED)
LANGUAGE = Stage(language_of, corpus=Later(CORPUS))
FORMS = Stage(tokenize_forms, corpus=CORPUS, language_code=LANGUAGE, saved=Saved(Tokens), turn="loading")
REPEATED_SHARE = Stage(repeated_share, corpus=CORPUS, forms=FORMS)
_BUILT_IN = Later(Stage(built_in_layers, corpus=CORPUS, forms=FORMS))
SPACY = Stage(spacy_layers, corpus=CORPUS, forms=FORMS, saved=Saved(Layers), turn="loading", version=model_versions)
CLASSES = Stage(find_classes, corpus=CORPUS, forms=FORMS, built_in=_BUILT_IN, spacy=Later(SPACY), saved=Saved(Layers))
LEMMAS = Stage(find_lemmas, corpus=CORPUS, forms=FORMS, classes=CLASSES, spacy=Later(SPACY), version=library_version)
TAGGED_FORMS = Stage(as_forms, forms=FORMS, layers=CLASSES)
LINKS = Stage(find_links, corpus=CORPUS, forms=TAGGED_FORMS, saved=Saved(Links))
_UNITS = {
    "form": TAGGED_FORMS,
    "lemma": Stage(
        as_lemmas, corpus=CORPUS, forms=FORMS, lemmas=Later(LEMMAS), built_in=_BUILT_IN, saved=Saved(Tokens)
    ),
    "tag": Stage(as_tags, corpus=CORPUS, forms=FORMS, layers=CLASSES, spacy=Later(SPACY), saved=Saved(Tokens)),
    "character": Stage(tokenize_characters, corpus=CORPUS, language_code=LANGUAGE, saved=Saved(Tokens), turn="loading"),
}
TOKENS = Stage(fold_case, tokens=Switch("unit", _UNITS))
LEXICON = Stage(build_lexicon, tokens=TOKENS)
_VERBS = Stage(link_verbs, tokens=TOKENS, forms=TAGGED_FORMS, links=LINKS)
COUNTED = Switch("ranking", {name: _VERBS if each.links_verbs else TOKENS for name, each in RANKERS.items()})
INDEX = Stage(build_index, tokens=COUNTED, saved=Saved(Index, {"tokens": COUNTED}))
TEXT_INDEX = Stage(build_index, tokens=TOKENS, saved=Saved(Index, {"tokens": TOKENS}))  # for most rankers, the same
DEFINITIONS = Stage(find_definitions, corpus=CORPUS, lexicon=LEXICON)
FAMILIES = Stage(
    find_families,
    index=INDEX,
    stems=Stage(find_stems, tokens=TOKENS, lexicon=LEXICON, version=library_version),
    definitions=DEFINITIONS,
    lexicon=LEXICON,
    saved=Saved(Families, {"index": INDEX}),
)
WORD_FACTS = Stage(word_facts, families=FAMILIES, lexicon=LEXICON, saved=Saved(WordFacts), version=wordfreq_version)


@dataclass(frozen=True)
class _Ranking:
    singles: Stage[Any]
    candidates: Stage[Candidates]
    shortlist: Stage[Expressions]
    ranked: Stage[Expressions]


def _ranking_stages(ranker: Ranker) -> _Ranking:
    def needs(function: Callable[..., Any], **more: Need) -> dict[str, Any]:
        """Those that the ranker's function asks for, so that it is not run again for a change in another."""
        offered = {
            "tokens": COUNTED,
            "lexicon": LEXICON,
            "index": INDEX,
            "families": FAMILIES,
            "facts": WORD_FACTS,
        } | more
        return {name: offered[name] for name in inspect.signature(function).parameters if name in offered}

    singles = Stage(ranker.singles, **needs(ranker.singles))
    candidates = Stage(score_candidates, index=INDEX, singles=singles)
    shortlist = Stage(
        ranker.shortlist,
        saved=Saved(Expressions, {"finder": FAMILIES if ranker.groups_forms else INDEX}),
        **needs(ranker.shortlist, candidates=candidates),
    )
    return _Ranking(singles, candidates, shortlist, Stage(ranker.select, **needs(ranker.select, shortlist=shortlist)))


_RANKINGS = {name: _ranking_stages(ranker) for name, ranker in RANKERS.items()}
SINGLES = Switch("ranking", {name: each.singles for name, each in _RANKINGS.items()})
CANDIDATES = Switch("ranking", {name: each.candidates for name, each in _RANKINGS.items()})
SHORTLIST = Switch("ranking", {name: each.shortlist for name, each in _RANKINGS.items()})
RANKED = Switch("ranking", {name: each.ranked for name, each in _RANKINGS.items()})  # before any filter
_OF_RANKED = Stage(finder_of, expressions=RANKED)
FINDER: Switch[Any] = Switch(
    "ranking", {name: _OF_RANKED if each.groups_forms else INDEX for name, each in RANKERS.items()}
)
HOSTS = Stage(find_hosts, expressions=RANKED)
FILTERED = Stage(filter_expressions, ranked=RANKED, hosts=Later(HOSTS))
EXPRESSIONS = Stage(correct_kinds, expressions=FILTERED)  # the same rows
FREQUENCY_CURVE = Stage(frequency_curve, ranked=RANKED, hosts=Later(HOSTS))
LENGTHS = Stage(count_lengths, expressions=FILTERED)


@dataclass(frozen=True)
class Clustering:
    """Each takes the argument `length`."""

    points: Stage[Points]
    formed: Stage[Group]  # by PAM
    group: Stage[Group]  # with the user's corrections
    summaries: Stage[list[ClusterSummary]]


def clustering_stages(index: Need, expressions: Need, among: Need, corrected: Need) -> Clustering:
    """Words are counted for all of `among`, which holds `expressions` and changes less often."""
    local = Stage(count_for_features, index=index, expressions=among)
    members = Stage(gather_members, expressions=expressions, local=local)
    points = Stage(place_members, members=members)
    formed = Stage(form_group, members=members, points=points)
    group = Stage(move_corrected, group=formed, corrected=corrected)
    return Clustering(points, formed, group, Stage(summarise_clusters, group=group))


_CLUSTERING = clustering_stages(INDEX, FILTERED, among=RANKED, corrected=EXPRESSIONS)
POINTS, FORMED = _CLUSTERING.points, _CLUSTERING.formed
GROUP, SUMMARIES = _CLUSTERING.group, _CLUSTERING.summaries
PROFILE = Stage(profile, group=GROUP)
ISLANDS = Stage(lay_out, group=GROUP)
SILHOUETTE = Stage(group_silhouette, points=POINTS, group=FORMED)


def finish(analysis: Analysis) -> None:
    """Work out every cluster, letting go on the way of what only a change of settings would need."""
    lengths = analysis.get(LENGTHS)
    for stage in (SINGLES, CANDIDATES, SHORTLIST):
        analysis.release(stage)

    def cluster(length: int) -> None:
        analysis.get(SUMMARIES, length=length)
        analysis.release(POINTS, length=length)

    parallel_map(cluster, lengths, "Clustering")
