import json
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from phraseweave.core import stages
from phraseweave.core.errors import InputError, LimitError, MissingCorpusError, SaveError
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.export.tables import decisions_table
from phraseweave.core.settings import Settings
from phraseweave.core.workspace.editor import Editor
from phraseweave.core.workspace.formats import STORE_FORMAT
from phraseweave.core.workspace.library import Library
from phraseweave.core.workspace.links import link_changes, link_query
from phraseweave.core.workspace.records import ClusterName, Decision
from phraseweave.core.workspace.store import Store
from phraseweave.core.workspace.workspace import Workspace, file_stem
from tests.helpers import csv_rows, found, listed, zipped

SAVED = Path(__file__).with_name("saved")  # by released versions: never regenerate these
FILES = {"cais.txt": "água doce. água doce. maré alta. maré alta.".encode()}


def assert_whole(workspace, project, cluster_by="grammar"):
    review = Editor(workspace, project).review()
    settings = Settings().change({"clusters": 3, "language": "pt", "cluster_by": cluster_by})
    assert (project.name, project.settings) == ("Cais", settings)
    assert found(review.analysis) == {"maré alta": 2, "água doce": 2}
    assert review.decisions == [Decision("água doce", "accepted", "=1+1"), Decision("maré alta", "rejected")]
    assert review.names == [ClusterName("Águas", ("água doce",), 1)]


def make_project(workspace):
    editor = Editor(workspace, workspace.upload("Cais", FILES, names=[ClusterName("Águas", ("água doce",), 1)]))
    editor.change({"clusters": 3})
    editor.change({"language": "pt"})
    editor.decide(["água doce"], note="=1+1")
    editor.decide(["água doce"], verdict="accepted")
    editor.decide(["maré alta"], verdict="rejected")
    return editor.now().project


def opened(folder, *served, secret="mine"):
    """As after a restart."""
    return Workspace.of(Library(folder, served), secret)


def traces(folder):
    return [file for file in folder.rglob("*") if file.is_file() and b"doce" in file.read_bytes()]


def test_a_project_outlasts_a_restart_and_travels(library, tmp_path):
    project = make_project(Workspace.of(library, "mine"))
    again = opened(tmp_path / "home")
    assert_whole(again, again.projects()[0])
    elsewhere = opened(tmp_path / "other", secret="theirs")
    assert_whole(elsewhere, elsewhere.import_project(again.export_project(project), "a.phraseweave"))


@pytest.mark.parametrize("format", range(1, STORE_FORMAT + 1))
def test_what_each_format_saved_still_opens(format, tmp_path):
    cluster_by = "statistics" if format == 1 else "grammar"  # so that its clusters are still the same
    shutil.copy(SAVED / f"format-{format}.sqlite", tmp_path / "projects.sqlite")
    for _ in range(2):
        workspace = opened(tmp_path)
        assert_whole(workspace, workspace.projects()[0], cluster_by)
    editor = Editor(workspace, workspace.projects()[0])
    assert editor.previous_settings() == Settings().change({"clusters": 3, "cluster_by": cluster_by})
    carried = (SAVED / f"format-{format}.phraseweave").read_bytes()
    assert_whole(workspace, workspace.import_project(carried, "a"), cluster_by)


def test_a_format_1_store_of_several_projects_migrates_whole(tmp_path):
    shutil.copy(SAVED / "format-1-several.sqlite", tmp_path / "projects.sqlite")
    workspace = opened(tmp_path)
    sample, second, first = (Editor(workspace, each) for each in workspace.projects())
    assert (first.project.label, second.project.label) == ("Pasted text", "Pasted text (2)")
    assert [each.phrase for each in sample.decisions()] == ["sea gate", "coast guard"]
    assert len(found(first.analysis)) == 210
    assert first.review().cluster_names == {(2, 1): "Large"}
    assert [entry["note"] for entry in second.analysis.get(stages.LOADED).report] == ["", "It is empty."]
    assert len(opened(tmp_path, secret="theirs").projects()) == 1


@pytest.mark.parametrize("unit", ["form", "lemma"])
def test_a_format_1_project_keeps_the_lemmas_that_its_decisions_are_written_in(tmp_path, unit):
    shutil.copy(SAVED / "format-1.sqlite", tmp_path / "projects.sqlite")
    with closing(sqlite3.connect(tmp_path / "projects.sqlite")) as database, database:
        database.execute("UPDATE projects SET settings = ?", [json.dumps({"unit": unit})])
    archive = zipfile.ZipFile(SAVED / "format-1.phraseweave")
    members = {name: archive.read(name) for name in archive.namelist()}
    members["project.json"] = json.dumps(json.loads(members["project.json"]) | {"settings": {"unit": unit}})
    workspace = opened(tmp_path)
    workspace.import_project(zipped(members), "a")
    assert len(workspace.projects()) > 1
    assert {(each.settings.unit, each.settings.tagger) for each in workspace.projects()} == {(unit, unit == "lemma")}


def test_a_migration_that_fails_leaves_the_store_as_it_was(tmp_path, monkeypatch):
    shutil.copy(SAVED / "format-1.sqlite", tmp_path / "projects.sqlite")
    monkeypatch.setattr(
        "phraseweave.core.workspace.formats.write_pieces", lambda connection, _: connection.execute("no room")
    )
    with pytest.raises(SaveError):
        Store(tmp_path / "projects.sqlite")
    assert (tmp_path / "projects.sqlite").read_bytes() == (SAVED / "format-1.sqlite").read_bytes()


def test_the_sql_needs_no_recent_sqlite(tmp_path, monkeypatch):
    statements = []

    def connect(*arguments, real=sqlite3.connect, **options):
        connection = real(*arguments, **options)
        connection.set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect)
    workspace = opened(tmp_path)
    workspace.delete(make_project(workspace))
    assert len(statements) > 50
    assert not re.findall(r"ON CONFLICT|RETURNING|DROP COLUMN|json_\w+", " ".join(statements))


def test_projects_of_one_name_keep_their_labels(workspace):
    first, second, third = (workspace.upload("Cais", FILES) for _ in range(3))
    workspace.delete(first)
    workspace.upload("Aaa", FILES)
    assert [workspace.choices(third)[each.id] for each in (second, third)] == ["Cais (2)", "Cais (3)"]
    assert file_stem(third) == "Cais-3"
    assert len(found(workspace.analysis(second))) == 2  # they held the same file


def test_only_the_owner_sees_another_workspace(library):
    project, stranger, owner = (
        make_project(Workspace.of(library, "mine")),
        Workspace.of(library, "other"),
        Workspace.of(library, library.owner_secret),
    )
    assert (stranger.project(project.id), stranger.projects(), stranger.others_projects()) == (None, [], [])
    assert owner.others_projects() == [project]
    assert_whole(owner, owner.project(project.id))


def test_a_served_corpus_closes_with_its_offer_and_travels_whole(tmp_path):
    (tmp_path / "cais.txt").write_bytes(FILES["cais.txt"])
    visitor = opened(tmp_path / "home", tmp_path / "cais.txt")
    project = visitor.open_offer("cais.txt")
    carried = visitor.export_project(project)
    later = opened(tmp_path / "home")
    with pytest.raises(InputError, match="not being served"):
        later.analysis(project)
    with pytest.raises(InputError, match="offers no corpus"):
        later.open_offer(str(tmp_path / "cais.txt"))
    assert len(found(later.analysis(later.import_project(carried, "a")))) == 2


def test_a_moved_corpus_is_found_again_and_its_decisions_always_export(tmp_path):
    (tmp_path / "before").mkdir()
    (tmp_path / "before/cais.txt").write_bytes(FILES["cais.txt"])
    visitor = opened(tmp_path / "home", tmp_path / "before")
    editor = Editor(visitor, visitor.open_offer("before"))
    editor.decide(["água doce"], verdict="accepted")
    (tmp_path / "before").rename(tmp_path / "after")
    with pytest.raises(MissingCorpusError) as raised:
        visitor.analysis(editor.project)
    assert str(tmp_path) not in str(raised.value)
    assert csv_rows(to_csv(decisions_table(editor.decisions()))) == [
        {"phrase": "água doce", "verdict": "accepted", "note": ""}
    ]
    carried = Editor(visitor, visitor.import_project(visitor.export_project(editor.project), "a"))
    carried.add_files(FILES)
    assert listed(carried.now().review(), status="accepted") == ["água doce"]

    editor = Editor(opened(tmp_path / "home", tmp_path / "after"), editor.project)
    with pytest.raises(InputError, match="no corpus at"):
        editor.relink(str(tmp_path / "after"))  # a path is for the owner alone
    editor.relink("after")
    assert listed(editor.now().review(), status="accepted") == ["água doce"]
    (tmp_path / "after").rename(tmp_path / "later")
    owner = Editor(Workspace.of(visitor.library, visitor.library.owner_secret), editor.project)
    owner.relink(f'"{tmp_path / "later"}"')
    assert len(found(owner.now().analysis)) == 2


@pytest.mark.parametrize("restart", [False, True])
def test_a_passing_read_error_is_not_remembered(restart, tmp_path, monkeypatch):
    monkeypatch.setattr("phraseweave.core.workspace.served.RELIST_SECONDS", 0)
    (tmp_path / "corpus").mkdir()
    for name in "ab":
        (tmp_path / f"corpus/{name}.txt").write_text(f"sea gate. {name}")
    workspace = opened(tmp_path / "home", tmp_path / "corpus")
    project = workspace.open_offer("corpus")

    def refuse(path, *arguments, real=Path.open, **options):
        if path.name == "b.txt":
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments, **options)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "open", refuse)
        assert found(workspace.analysis(project)) == {}
        assert workspace.analysis(project).get(stages.LOADED) is workspace.analysis(project).get(stages.LOADED)
    workspace.library.tidy()  # waits for the writing
    workspace = opened(tmp_path / "home", tmp_path / "corpus") if restart else workspace
    assert found(workspace.analysis(project)) == {"sea gate": 2}


def test_deleting_leaves_no_text_behind(workspace, tmp_path):
    editor = Editor(workspace, make_project(workspace))
    editor.add_files({"b.txt": b"arroz doce"})
    found(editor.now().analysis)
    editor.undo(editor.next_steps()[0])
    found(editor.now().analysis)
    workspace.delete(editor.project)
    assert not traces(tmp_path / "home")
    assert not workspace.library.cache.sources()


def test_deleting_a_project_while_it_loads_leaves_no_text_behind(workspace, tmp_path):
    project = workspace.upload("Cais", FILES)
    analysis = workspace.analysis(project)
    files = analysis.source.files()
    replace(analysis, source=replace(analysis.source, files=lambda: workspace.delete(project) or files)).get(
        stages.LOADED
    )
    workspace.library.disk.sweep(lambda source: True)  # waits for the writing
    assert not traces(tmp_path / "home")
    assert not workspace.library.cache.sources()


def test_a_cached_file_that_cannot_be_deleted_is_reported_and_goes_later(workspace, tmp_path, monkeypatch):
    project = make_project(workspace)
    with monkeypatch.context() as patched:
        patched.setattr(shutil, "rmtree", lambda *_, **__: None)  # as Windows does with a mapped file
        with pytest.raises(InputError, match="still in use"):
            workspace.delete(project)
    assert traces(tmp_path / "home")
    opened(tmp_path / "home")
    assert not traces(tmp_path / "home")


def test_a_home_that_cannot_be_written_to_gets_advice(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Set PHRASEWEAVE_HOME"):
        Library(tmp_path / "file/home")


@pytest.fixture
def small_disk(tmp_path):
    mount = ["mount", "-t", "tmpfs", "-o", "size=50m", "tmpfs", tmp_path]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small disk")
    yield tmp_path
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


def test_on_a_full_disk_visitors_read_and_projects_can_be_deleted(small_disk):
    workspace = opened(small_disk)
    large = workspace.upload("Large", {"a.txt": random.Random(1).randbytes(25_000_000)})
    project = make_project(workspace)
    with suppress(OSError), (small_disk / "filler").open("wb", buffering=0) as filler:
        while filler.write(bytes(4096)):
            pass
    newcomer = opened(small_disk, secret="new")
    editor = Editor(newcomer, newcomer.open_offer("harbour"))
    assert "harbour master" in listed(editor.review())
    with pytest.raises(SaveError, match="disk is full"):
        editor.decide(["harbour master"], verdict="accepted")
    workspace.delete(large)
    assert shutil.disk_usage(small_disk).free > 20_000_000
    assert_whole(workspace, project)
    editor.decide(["harbour master"], verdict="accepted")
    assert len(editor.now().decisions()) == 1


def test_uploads_are_bounded(library, monkeypatch):
    monkeypatch.setenv("PHRASEWEAVE_MAX_VISITOR_MB", "1")
    Workspace.of(library, "mine").upload("one", {"a.txt": b"a" * 600_000})
    with pytest.raises(LimitError, match="1 MB for each visitor"):
        Workspace.of(library, "mine").upload("two", {"a.txt": b"b" * 600_000})
    monkeypatch.setenv("PHRASEWEAVE_MAX_UPLOAD_MB", "1")
    with pytest.raises(LimitError, match=r"big\.txt.*1 MB an upload"):
        Workspace.of(library, library.owner_secret).upload("big", {"big.txt": b"b" * 1_600_000})


def test_damaged_and_newer_project_files_are_refused(library):
    workspace, good = Workspace.of(library, "mine"), (SAVED / "format-1.phraseweave").read_bytes()
    manifest = json.loads(zipfile.ZipFile(BytesIO(good)).read("project.json"))
    for data in (b"", good[:200], good[:100] + b"xx" + good[102:], zipped({"project.json": "[]"})):
        with pytest.raises(InputError, match="damaged"):
            workspace.import_project(data, "a")
    with pytest.raises(InputError, match="newer"):
        workspace.import_project(zipped({"project.json": json.dumps(manifest | {"format": 99})}), "a")
    assert workspace.projects() == []


@pytest.mark.parametrize("fault", ["newer", "cut", "overwritten", "foreign", "empty"])
def test_a_damaged_or_newer_store_is_left_untouched(tmp_path, fault):
    path, good = tmp_path / "projects.sqlite", (SAVED / "format-1.sqlite").read_bytes()
    path.write_bytes(
        {
            "cut": good[:9000],
            "overwritten": good[:12288] + b"x" * 4096 + good[16384:],
            "foreign": b"text" * 99,
            "empty": b"",
        }.get(fault, good)
    )
    if fault == "newer":
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(InputError, match="newer" if fault == "newer" else "damaged"):
        Store(path)
    assert path.read_bytes() == before


def test_two_writers_lose_nothing(workspace):
    editor = Editor(workspace, workspace.upload("Cais", FILES))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: editor.decide([f"phrase {number}"], verdict="accepted"), range(60)))
    assert len(editor.decisions()) == 60


def saved_decisions(path, project):
    with Store(path).read(project.id) as parts:
        return parts.decisions()


SAVER = """
import sys
from pathlib import Path
from phraseweave.core.errors import InputError
from phraseweave.core.workspace.records import Decision
from phraseweave.core.workspace.store import Store
store = Store(Path(sys.argv[1]))
if sys.argv[4:]:  # no file may grow past this size, as on a full disk
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[4]),) * 2)
try:
    for batch in range(10_000):
        with store.edit(sys.argv[2]) as parts:
            for n in range(200):
                parts.set_decision(Decision(f"{sys.argv[3]} {batch} {n}", "accepted"))
            parts.record("accept")
        print(batch, flush=True)
except InputError as error:
    sys.exit(str(error))
"""


def test_killing_the_process_loses_no_confirmed_decision(library, tmp_path):
    project, path = Workspace.of(library, "mine").upload("Cais", FILES), tmp_path / "home/projects.sqlite"
    for run in range(1, 7):
        with subprocess.Popen(
            [sys.executable, "-c", SAVER, path, project.id, f"run{run}"], stdout=subprocess.PIPE
        ) as saver:
            confirmed = [saver.stdout.readline() for _ in range(run)]
            with pytest.raises(subprocess.TimeoutExpired):
                saver.wait(0.0007 * run)
            saver.kill()
            confirmed += saver.stdout.readlines()
        saved = sum(each.phrase.startswith(f"run{run} ") for each in saved_decisions(path, project))
        assert saved in (200 * len(confirmed), 200 * (len(confirmed) + 1))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_is_reported_and_corrupts_nothing(library, tmp_path):
    project, path = Workspace.of(library, "mine").upload("Cais", FILES), tmp_path / "home/projects.sqlite"
    run = subprocess.run([sys.executable, "-c", SAVER, path, project.id, "x", "200000"], capture_output=True, text=True)
    assert "could not be saved" in run.stderr
    assert len(saved_decisions(path, project)) == 200 * len(run.stdout.split()) > 0


def test_a_deleted_project_leaves_no_empty_corpus_in_the_cache(library):
    workspace = Workspace.of(library, "mine")
    project = workspace.upload("Cais", FILES)
    waiting = workspace.analysis(project)
    workspace.delete(project)
    with pytest.raises(InputError, match="deleted"):
        waiting.get(stages.LOADED)
    assert len(found(workspace.analysis(workspace.upload("Cais", FILES)))) == 2


def test_a_link_neither_carries_nor_wipes_what_is_personal():
    mine = Settings().change({"glossary": ["sea gate"], "text_column": "private.csv=en", "rule": "relaxed"})
    mine = mine.change({"corrected_kinds": ["sea gate=name"]})
    assert link_query(mine, None) == "preset=phrases&rule=relaxed"
    after = mine.change(link_changes(parse_qs("preset=paper")))
    assert after.differences(mine) == {
        "rule": "strict",
        "cluster_by": "statistics",
        "clusters": 30,
        "scaling": "standard",
    }
    shared = Settings().change({"where": ["year=1..2", "party=A"], "clusters": 5, "fold_nested": True})
    assert Settings().change(link_changes(parse_qs(link_query(shared, "harbour")))) == shared
