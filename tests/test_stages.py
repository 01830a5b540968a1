"""A cache must never answer for other settings than those asked about."""

import gc
from dataclasses import fields, replace
from functools import partial
from typing import Literal, get_args, get_origin

import numpy as np
import pytest

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.samples import FOLDER
from phraseweave.core.export.tables import Results
from phraseweave.core.expressions.table import count_lengths
from phraseweave.core.queries.comparison import cluster_shares, compare
from phraseweave.core.queries.completion import PREDICTOR
from phraseweave.core.queries.examples import SPLIT
from phraseweave.core.queries.frames import SHARED_FRAMES
from phraseweave.core.queries.networks import CLUSTER_NETWORK, phrase_network
from phraseweave.core.queries.search import search
from phraseweave.core.queries.sketch import sketch
from phraseweave.core.runtime.disk_cache import DiskCache
from phraseweave.core.runtime.stage import Stage
from phraseweave.core.settings import OPTIONS, Settings
from phraseweave.core.workspace.review import Review
from tests.grammar.test_tagger import needs_model
from tests.helpers import analyse, exported

HARBOUR = (FOLDER / "harbour_en.txt").read_text(encoding="utf-8")
FILES = {
    "a/notices.txt": HARBOUR + "\nHarbour Master. Harbour Master. the café noir, the café noir, 5 m² each",
    "a/copy.txt": "dry\ndock\ndry\ndock\nspring tide",
    "b/copy.txt": "dry\ndock\ndry\ndock\nspring tide",
    "b/table.csv": "text,remark\nthe old boat sank and the old boat rose,wet paint\nred sky at night,wet paint",
    "b/many.txt": "".join(
        f"p{n} q{n} r{n}. " * (2 + n % 7) + f"q{n}. " * (n % 11) + f"p{n}. " * (n % 5) for n in range(90)
    ),
}
TAGGED = {"a.pos": "".join(f"a{n % 7}_N{n % 3} b{n % 7}_V{n % 5}\n" for n in range(90))}
CHANGES = {
    "tokenizer": "whitespace",
    "read_as": "table.csv=txt",
    "encoding": "windows-1252",
    "text_column": "remark",
    "header": "no",
    "line_breaks": "wrapped",
    "fields": ["file\tera", "notices\told"],
    "duplicates": "keep",
    "language": "fr",
    "tagger": True,
    "where": "folder=a",
    "unit": "character",
    "case": "fold",
    "min_length": 3,
    "max_length": 3,
    "measure": "dice",
    "rule": "relaxed",
    "ranking": None,  # the other one
    "function_words": ["harbour", "of"],
    "min_frequency": 1,
    "min_per_million": 2000,
    "min_documents": 2,
    "fold_nested": True,
    "glossary": ["harbour master"],
    "corrected_kinds": ["harbour master=locution", "fish market=fragment"],
    "regroup": ["boats", "sea gate=fish market"],
    "rename": ["harbour master=port captain"],
    "cluster_by": "statistics",
    "clusters": 5,
    "scaling": "standard",
    "seed": 7,
    "threshold": 0.8,
}


def everything(analysis):
    """What each stage leads to, by the question asked."""
    files = exported(Results(Review(analysis)), "csv")
    del files["settings.toml"]
    curve = [each.tolist() for each in analysis.get(stages.FREQUENCY_CURVE)]
    # The rest needs clusters of three words, which these few texts give only if none is set aside.
    analysis = analysis.change({"cluster_by": "statistics", "min_documents": 1})
    other = replace(analyse(HARBOUR), settings=analysis.settings, cache=analysis.cache).change(
        {"where": [], "fields": [], "read_as": []}
    )
    comparison, view = compare(analysis, other), analysis.get(CLUSTER_NETWORK, length=3, number=1)
    tagged = replace(other, source=analyse(TAGGED).source).change(
        {"where": [], "tokenizer": "standard", "unit": "form", "tagger": False, "min_length": 2}
    )
    medoid = analysis.get(stages.SUMMARIES, length=3)[0].medoid
    return {
        "files": files,
        "curve": curve,
        "silhouette": analysis.get(stages.SILHOUETTE, length=3),
        "map": [each.members.tolist() for each in analysis.get(stages.ISLANDS, length=3)],
        "cluster": (view.diagram({}), view.sample, view.model({}).labels, view.model({}).table(1).tolist()),
        "phrase": phrase_network(analysis, medoid).diagram({}),
        "split": analysis.get(SPLIT),
        "comparison": comparison.table(comparison.rows()).to_pylist(),
        "reversed": compare(other, analysis).counts.tolist(),
        "shares": cluster_shares(analysis, other, 3),
        "tags": tagged.get(CLUSTER_NETWORK, length=2, number=1).of_tags.diagram({}),
        "classes": analysis.get(stages.TOKENS).classes.tolist(),
        "lemmas": analysis.change({"unit": "lemma"}).get(stages.TOKENS).words,
        "fields": analysis.get(stages.CORPUS).fields,
        "search": search(analysis, "{the} *").occurrences.positions.tolist(),
        "sketch": sketch(analysis, "harbour").table().to_pylist(),
        "verbs": analysis.change({"ranking": "verbs", "unit": "form"}).get(stages.EXPRESSIONS).glue.tolist(),
        "bundles": analysis.change({"ranking": "bundles"}).get(stages.EXPRESSIONS).local_maximum.tolist(),
        "frames": analysis.get(SHARED_FRAMES),
        "completion": analysis.get(PREDICTOR).next_words("the harbour "),
    }


# Each stage that reads settings, by its function, with the settings that it must heed.
READERS = {
    "loading.load_corpus": "tokenizer read_as encoding text_column header line_breaks language",
    "added_fields.add_fields": "fields",
    "subcorpus.select_documents": "where duplicates",
    "subcorpus.language_of": "language",
    "tokenizing.tokenize_forms": "tokenizer",
    "layers.find_classes": "tagger",
    "layers.find_lemmas": "tagger",
    "units.as_lemmas": "tokenizer",
    "units.as_tags": "tokenizer",
    "tokenizing.fold_case": "case",
    "lexicon.build_lexicon": "function_words",
    "index.build_index": "max_length",
    "ranker.every_ngram_if_wanted": "keeps_singles",
    "glue.score_candidates": "measure",
    "phrases._shortlist": "measure",
    "phrases._select": "rule measure",
    "terms._select": "regroup rename min_length rule measure",
    "comparison._pooled_families": "regroup rename",
    "bundles._shortlist": "min_per_million rule measure",
    "verbs._shortlist": "rule measure",
    "filtering.filter_expressions": "min_frequency min_per_million min_documents min_length fold_nested glossary",
    "filtering.frequency_curve": "min_per_million min_documents min_length fold_nested glossary",
    "corrections.correct_kinds": "corrected_kinds",
    "group.place_members": "cluster_by scaling seed",
    "group.form_group": "cluster_by clusters seed",
    "group.move_corrected": "cluster_by scaling",
    "islands.lay_out": "cluster_by scaling seed",
    "group.group_silhouette": "seed",
    "summaries.summarise_clusters": "threshold",
    "examples._meaningful_split": "where",
    "networks._of_cluster": "threshold seed",
    "networks._of_phrase": "threshold",
}


def short_name(stage):
    return ".".join(stage.name.split(".")[-2:])


def test_every_setting_is_tried_and_is_read_where_it_should_be():
    assert CHANGES.keys() == OPTIONS.keys()
    declared = [each for each in gc.get_objects() if type(each) is Stage and each.name.startswith("phraseweave")]
    assert {short_name(each): " ".join(each.reads) for each in declared if each.reads} == READERS


@pytest.mark.parametrize(
    ("reader", "name"),
    [(reader, name) for reader, names in READERS.items() for name in names.split() if name in ("seed", "threshold")],
)
def test_each_stage_heeds_a_setting_that_others_read_too(reader, name, monkeypatch):
    for bound in ("clusters.points.ALL_UP_TO", "clusters.points.SAMPLE_SIZE", "clusters.clustering.SILHOUETTE_SAMPLE"):
        monkeypatch.setattr(f"phraseweave.core.{bound}", 40)  # so that samples are drawn
    monkeypatch.setattr("phraseweave.core.networks.of_cluster.SAMPLED_MEMBERS", 3)
    before, read = everything(analyse(FILES)), Analysis._read
    monkeypatch.setattr(
        Analysis,
        "_read",
        lambda self, stage: read(self.change({name: CHANGES[name]}) if short_name(stage) == reader else self, stage),
    )
    assert everything(analyse(FILES)) != before


@pytest.mark.parametrize("ranking", ["phrases", "terms"])
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[needs_model] if name == "tagger" else []) for name in CHANGES]
)
def test_a_warm_cache_gives_what_a_cold_one_does(name, ranking, tmp_path):
    def fresh(**caches):
        return replace(analyse(FILES, ranking=ranking), **caches)

    change = {name: CHANGES[name] or ("terms" if ranking == "phrases" else "phrases")}
    warm = fresh(disk=DiskCache(tmp_path, 10**9))
    before, cold = everything(warm), everything(fresh().change(change))
    assert cold != before or (ranking == "phrases" and name in ("regroup", "rename")), "this change shows nothing"
    warm.disk.sweep(lambda source: True)  # waits for the writing
    assert everything(fresh(disk=warm.disk).change(change)) == cold
    assert everything(warm.change(change)) == cold
    assert everything(warm) == before


def shout(length, *, case):
    return [case.upper(), length]


def repeat(shouted, *, seed):
    return [shouted] * seed


def test_a_stage_is_keyed_by_what_it_reads_and_by_nothing_else():
    first = Stage(shout)
    second, analysis = Stage(repeat, shouted=first), analyse("", seed=2)
    result = analysis.get(second, length=3)
    assert result == [["KEEP", 3]] * 2
    assert analysis.change({"clusters": 5}).get(second, length=3) is result
    assert analysis.change({"seed": 1}).is_ready(first, length=3)
    assert not analysis.change({"case": "fold"}).is_ready(second, length=3)
    assert not analysis.is_ready(second, length=4)
    analysis.release(second, length=3)
    assert not analysis.is_ready(second, length=3)


def test_another_version_of_outside_weights_is_another_key():
    one, other = (Stage(count_lengths, expressions=stages.EXPRESSIONS, version=partial(str, each)) for each in (1, 2))
    assert analyse("").key(one) != analyse("").key(other)


@pytest.mark.parametrize(
    ("ranking", "change", "stage"),
    [
        ("phrases", {"rule": "relaxed", "min_frequency": 5}, stages.SHORTLIST),
        ("phrases", {"function_words": ["of"]}, stages.CANDIDATES),
        ("terms", {"min_frequency": 1, "glossary": ["sea gate"]}, stages.RANKED),
        ("terms", {"rule": "relaxed"}, stages.CANDIDATES),
        ("terms", {"duplicates": "keep", "where": "folder=a"}, stages.LOADED),
    ],
)
def test_a_change_spares_the_stages_that_it_cannot_touch(ranking, change, stage):
    analysis = analyse(FILES, ranking=ranking)
    analysis.get(stages.EXPRESSIONS)
    assert analysis.change(change).is_ready(stage)


def test_every_choice_is_of_its_settings_type():
    for each in fields(Settings):
        kind, option = get_args(each.type)
        assert set(option.choices or ()) == (set(get_args(kind)) if get_origin(kind) is Literal else set())


def test_a_stage_whose_key_would_be_unsound_is_refused():
    with pytest.raises(TypeError, match="no name of its own"):
        Stage(lambda: 1)
    with pytest.raises(TypeError, match="not JSON serializable"):  # an array's repr leaves its middle out
        analyse("").get(Stage(shout), length=np.arange(2000))
