"""A cache must never answer for other settings than those asked about."""

from dataclasses import fields, replace
from functools import partial
from typing import Literal, get_args, get_origin

import pytest

from phraseweave.core import stages
from phraseweave.core.corpus.samples import FOLDER
from phraseweave.core.export.tables import Results
from phraseweave.core.expressions.table import count_lengths
from phraseweave.core.queries.comparison import cluster_shares, compare
from phraseweave.core.queries.network_view import CLUSTER_VIEW, phrase_view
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
CHANGES = {
    "tokenizer": "whitespace",
    "encoding": "windows-1252",
    "text_column": "remark",
    "line_breaks": "wrapped",
    "duplicates": "keep",
    "language": "fr",
    "tagger": True,
    "where": "folder=a",
    "unit": "character",
    "case": "fold",
    "max_length": 3,
    "measure": "dice",
    "rule": "relaxed",
    "ranking": None,  # the other one
    "function_words": ["harbour", "of"],
    "min_frequency": 1,
    "fold_nested": True,
    "glossary": ["harbour master"],
    "clusters": 5,
    "scaling": "standard",
    "seed": 7,
    "threshold": 0.8,
}


def everything(analysis):
    """What each stage leads to, by the question asked."""
    files = exported(Results(Review(analysis)), "csv")
    del files["settings.toml"]
    other = replace(analyse(HARBOUR), settings=analysis.settings, cache=analysis.cache).change({"where": []})
    comparison, view = compare(analysis, other), analysis.get(CLUSTER_VIEW, length=3, number=1)
    medoid = analysis.get(stages.SUMMARIES, length=3)[0].medoid
    return {
        "files": files,
        "curve": [each.tolist() for each in analysis.get(stages.FREQUENCY_CURVE)],
        "silhouette": analysis.get(stages.SILHOUETTE, length=3),
        "cluster": (view.arrows, view.slots, view.model().labels, view.model().table(1).tolist()),
        "phrase": phrase_view(analysis, medoid).arrows,
        "comparison": comparison.table(comparison.rows()).to_pylist(),
        "reversed": compare(other, analysis).counts.tolist(),
        "shares": cluster_shares(analysis, other, 3),
    }


def test_every_setting_is_tried():
    assert CHANGES.keys() == OPTIONS.keys()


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
    assert cold != before, "this change shows nothing"
    warm.disk.sweep(lambda source: True)  # waits for the writing
    assert everything(fresh(disk=warm.disk).change(change)) == cold
    assert everything(warm.change(change)) == cold
    assert everything(warm) == before


def test_a_stage_is_keyed_by_what_it_reads_and_by_nothing_else():
    def shout(length, *, case):
        return [case.upper(), length]

    def repeat(shouted, *, seed):
        return [shouted] * seed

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
