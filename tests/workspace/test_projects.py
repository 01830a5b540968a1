import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from core.errors import InputError, LimitError
from core.settings import Settings
from core.workspace.library import Library
from core.workspace.links import link_changes, link_query
from core.workspace.records import ClusterName, Decision
from core.workspace.store import Store
from tests.helpers import found, zipped

SAVED = Path(__file__).with_name("saved")  # by released versions: never regenerate these
FILES = {"cais.txt": "água doce. água doce. maré alta. maré alta.".encode()}


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "home")


def assert_whole(workspace, project):
    store = workspace.library.store
    assert (project.name, project.settings) == ("Cais", Settings().change({"clusters": 3, "language": "pt"}))
    assert found(workspace.analysis(project)) == {"maré alta": 2, "água doce": 2}
    assert store.decisions(project.id) == [Decision("água doce", "accepted", "=1+1"), Decision("maré alta", "rejected")]
    assert store.cluster_names(project.id) == [ClusterName("Águas", ("água doce",))]


def make_project(workspace):
    store, project = workspace.library.store, workspace.upload("Cais", FILES)
    store.change_settings(project.id, {"clusters": 3})
    store.change_settings(project.id, {"language": "pt"})
    store.decide(project.id, ["água doce"], note="=1+1")
    store.decide(project.id, ["água doce"], verdict="accepted")
    store.decide(project.id, ["maré alta"], verdict="rejected")
    store.name_cluster(project.id, ClusterName("Águas", ("água doce",)))
    return store.project(project.id)


def test_a_project_outlasts_a_restart_and_travels(library, tmp_path):
    project = make_project(library.workspace("mine"))
    again = Library(tmp_path / "home").workspace("mine")
    assert_whole(again, again.projects()[0])
    elsewhere = Library(tmp_path / "other").workspace("theirs")
    assert_whole(elsewhere, elsewhere.import_project(again.export_project(project), "a.phraseweave"))


def test_what_format_1_saved_still_opens(tmp_path):
    shutil.copy(SAVED / "format-1.sqlite", tmp_path / "projects.sqlite")
    workspace = Library(tmp_path).workspace("mine")
    assert_whole(workspace, workspace.projects()[0])
    assert_whole(workspace, workspace.import_project((SAVED / "format-1.phraseweave").read_bytes(), "a"))


def test_only_the_owner_sees_another_workspace(library):
    project, stranger, owner = (
        make_project(library.workspace("mine")),
        library.workspace("other"),
        library.workspace(library.owner_secret),
    )
    assert (stranger.project(project.id), stranger.projects(), stranger.others_projects()) == (None, [], [])
    assert owner.others_projects() == [project]
    assert_whole(owner, owner.project(project.id))


def test_a_served_corpus_closes_with_its_offer_and_travels_whole(tmp_path):
    (tmp_path / "cais.txt").write_bytes(FILES["cais.txt"])
    visitor = Library(tmp_path / "home", [tmp_path / "cais.txt"]).workspace("mine")
    project = visitor.open_offer("cais.txt")
    carried = visitor.export_project(project)
    later = Library(tmp_path / "home").workspace("mine")
    with pytest.raises(InputError, match="not being served"):
        later.analysis(project)
    with pytest.raises(InputError, match="offers no corpus"):
        later.open_offer(str(tmp_path / "cais.txt"))
    assert len(found(later.analysis(later.import_project(carried, "a")))) == 2


def test_deleting_leaves_no_text_behind(library, tmp_path):
    workspace = library.workspace("mine")
    project = make_project(workspace)
    found(workspace.analysis(project))
    workspace.delete(project)
    assert not [file for file in (tmp_path / "home").rglob("*") if file.is_file() and b"doce" in file.read_bytes()]


def test_uploads_are_bounded(library, monkeypatch):
    monkeypatch.setenv("PHRASEWEAVE_MAX_VISITOR_MB", "1")
    library.workspace("mine").upload("one", {"a.txt": b"a" * 600_000})
    with pytest.raises(LimitError, match="1 MB for each visitor"):
        library.workspace("mine").upload("two", {"a.txt": b"b" * 600_000})
    monkeypatch.setenv("PHRASEWEAVE_MAX_UPLOAD_MB", "1")
    with pytest.raises(LimitError, match=r"big\.txt.*1 MB an upload"):
        library.workspace(library.owner_secret).upload("big", {"big.txt": b"b" * 1_600_000})


def test_damaged_and_newer_project_files_are_refused(library):
    workspace, good = library.workspace("mine"), (SAVED / "format-1.phraseweave").read_bytes()
    manifest = json.loads(zipfile.ZipFile(BytesIO(good)).read("project.json"))
    for data in (b"", good[:200], good[:100] + b"xx" + good[102:], zipped({"project.json": "[]"})):
        with pytest.raises(InputError, match="damaged"):
            workspace.import_project(data, "a")
    with pytest.raises(InputError, match="newer"):
        workspace.import_project(zipped({"project.json": json.dumps(manifest | {"format": 2})}), "a")
    assert workspace.projects() == []


@pytest.mark.parametrize("fault", ["newer", "cut", "overwritten", "foreign"])
def test_a_damaged_or_newer_store_is_left_untouched(tmp_path, fault):
    path, good = tmp_path / "projects.sqlite", (SAVED / "format-1.sqlite").read_bytes()
    path.write_bytes(
        {"cut": good[:9000], "overwritten": good[:12288] + b"x" * 4096 + good[16384:], "foreign": b"text" * 99}.get(
            fault, good
        )
    )
    if fault == "newer":
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer" if fault == "newer" else "damaged"):
        Store(path)
    assert path.read_bytes() == before


def test_two_writers_lose_nothing(library):
    project = library.workspace("mine").upload("Cais", FILES)
    with ThreadPoolExecutor(4) as pool:
        list(
            pool.map(
                lambda number: library.store.decide(project.id, [f"phrase {number}"], verdict="accepted"), range(60)
            )
        )
    assert len(library.store.decisions(project.id)) == 60


SAVER = """
import sys
from pathlib import Path
from core.errors import InputError
from core.workspace.store import Store
store = Store(Path(sys.argv[1]))
if sys.argv[4:]:  # no file may grow past this size, as on a full disk
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[4]),) * 2)
try:
    for batch in range(10_000):
        store.decide(sys.argv[2], [f"{sys.argv[3]} {batch} {n}" for n in range(200)], verdict="accepted")
        print(batch, flush=True)
except InputError as error:
    sys.exit(str(error))
"""


def test_killing_the_process_loses_no_confirmed_decision(library, tmp_path):
    project, path = library.workspace("mine").upload("Cais", FILES), tmp_path / "home/projects.sqlite"
    for run in range(1, 7):
        with subprocess.Popen(
            [sys.executable, "-c", SAVER, path, project.id, f"run{run}"], stdout=subprocess.PIPE
        ) as saver:
            confirmed = [saver.stdout.readline() for _ in range(run)]
            with pytest.raises(subprocess.TimeoutExpired):
                saver.wait(0.0007 * run)
            saver.kill()
            confirmed += saver.stdout.readlines()
        saved = sum(each.phrase.startswith(f"run{run} ") for each in Store(path).decisions(project.id))
        assert saved in (200 * len(confirmed), 200 * (len(confirmed) + 1))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_is_reported_and_corrupts_nothing(library, tmp_path):
    project, path = library.workspace("mine").upload("Cais", FILES), tmp_path / "home/projects.sqlite"
    run = subprocess.run([sys.executable, "-c", SAVER, path, project.id, "x", "200000"], capture_output=True, text=True)
    assert "could not be saved" in run.stderr
    assert len(Store(path).decisions(project.id)) == 200 * len(run.stdout.split()) > 0


def test_a_deleted_project_leaves_no_empty_corpus_in_the_cache(library):
    workspace = library.workspace("mine")
    project = workspace.upload("Cais", FILES)
    waiting = workspace.analysis(project)
    workspace.delete(project)
    with pytest.raises(InputError, match="deleted"):
        waiting.loaded()
    assert len(found(workspace.analysis(workspace.upload("Cais", FILES)))) == 2


def test_a_link_neither_carries_nor_wipes_what_is_personal():
    mine = Settings().change({"glossary": ["sea gate"], "text_column": "private.csv=en", "rule": "relaxed"})
    assert link_query(mine, None) == "preset=phrases&rule=relaxed"
    after = mine.change(link_changes(parse_qs("preset=paper")))
    assert after.differences(mine) == {"rule": "strict", "clusters": 30, "scaling": "standard"}
    shared = Settings().change({"where": ["year=1..2", "party=A"], "clusters": 5, "fold_nested": True})
    assert Settings().change(link_changes(parse_qs(link_query(shared, "harbour")))) == shared
