"""A cache must never answer for other settings than those asked about."""

from dataclasses import replace

import pytest

from core.comparison import cluster_shares, compare
from core.corpus.samples import FOLDER
from core.disk_cache import DiskCache
from core.export.tables import Results
from core.network_view import cluster_view, phrase_view
from core.settings import OPTIONS
from core.workspace.review import Review
from tests.corpus.test_tagger import needs_model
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
    comparison, view = compare(analysis, other), cluster_view(analysis, 3, 1)
    medoid = analysis.summaries(3)[0].medoid
    return {
        "files": files,
        "curve": [each.tolist() for each in analysis.frequency_curve()],
        "silhouette": analysis.silhouette(3),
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
