import os
import zipfile
from contextvars import copy_context

import pytest

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.corpus.document import Incoming
from phraseweave.core.corpus.folders import from_paths
from phraseweave.core.corpus.readers import read_file
from phraseweave.core.corpus.samples import FOLDER
from phraseweave.core.errors import LimitError, RuleError
from phraseweave.core.runtime.memory import free_memory
from phraseweave.core.runtime.progress import Cancelled, Monitor, monitor
from tests.corpus.fixtures import PARAGRAPHS, WRITERS, written
from tests.helpers import analyse, count, found, segments, zipped


def test_a_zip_as_a_mac_makes_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    members = {
        "__MACOSX/._a.txt": b"\0\5",
        "x/.DS_Store": b"\0",
        "x/y/a.txt": "sea gate",
        "x/bad.docx": "PK",
        "../../up.txt": "sea gate!",
    }
    analysis = analyse({"all.zip": zipped(members | {"inner.zip": zipped({"b.txt": "the sea gate"})})})
    report = {entry["file"]: entry["skipped"] for entry in analysis.get(stages.LOADED).report}
    assert report == {"../../up.txt": False, "inner/b.txt": False, "x/bad.docx": True, "x/y/a.txt": False}
    assert count(analysis, "sea gate") == 3
    assert not list(tmp_path.iterdir())


def test_the_same_file_twice_counts_once():
    files = {"a.txt": "sea gate\n", "b.txt": "sea gate\r\n".encode("utf-16")}
    assert found(analyse(files)) == {}
    assert "same text as a.txt" in analyse(files).get(stages.LOADED).report[1]["note"]
    assert found(analyse(files, duplicates="keep")) == {"sea gate": 2}


def test_files_of_one_name_in_two_folders_are_both_read(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "text.txt").write_text(f"sea gate {folder}")
    for paths in ([tmp_path], [tmp_path / "a", tmp_path / "b"], list(tmp_path.glob("*/text.txt"))):
        assert count(Analysis(from_paths(paths)), "sea gate") == 2


def test_an_oversized_zip_is_refused_unread(monkeypatch):
    monkeypatch.setenv("PHRASEWEAVE_MAX_TEXT_MB", "1")
    archive = zipped({"a.txt": "a " * 300_000, "b.txt": "b " * 300_000})
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("a member was unpacked"))
    with pytest.raises(LimitError, match=r"big\.zip goes past the limit of 1 MB"):
        analyse({"big.zip": archive}).get(stages.LOADED)


def test_a_word_file_is_measured_unpacked(monkeypatch):
    monkeypatch.setenv("PHRASEWEAVE_MAX_TEXT_MB", "1")
    with pytest.raises(LimitError, match=r"a\.docx"):
        analyse({"a.docx": written("docx", ["word " * 300_000, "end"])}).get(stages.LOADED)


def test_too_many_files_and_too_deep_nesting(monkeypatch):
    archive = zipped({"a.txt": "text"})
    for _ in range(3):
        archive = zipped({"inner.zip": archive})
    with pytest.raises(LimitError, match=r"deep\.zip.*3 archives inside one another"):
        analyse({"deep.zip": archive}).get(stages.LOADED)
    monkeypatch.setenv("PHRASEWEAVE_MAX_FILES", "5")
    with pytest.raises(LimitError, match=r"many\.zip.*5 files"):
        analyse({"many.zip": zipped({f"{number}.txt": "text" for number in range(9)})}).get(stages.LOADED)


def test_a_job_too_large_for_memory_says_what_would_fit(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 13_000_000}))
    with pytest.raises(LimitError, match="About 1 MB of text would fit"):
        analyse("word " * 1_000_000).get(stages.LOADED)


@pytest.mark.parametrize("suffix", ["md", "csv", "json", "html", "docx", "conllu"])
def test_the_memory_check_counts_every_format(suffix, monkeypatch):
    data = written(suffix, PARAGRAPHS * 20)
    monkeypatch.setattr("phraseweave.core.corpus.loading.free_memory", lambda: 300_000)
    with pytest.raises(LimitError, match="would fit"):
        analyse({f"a.{suffix}": data}).get(stages.LOADED)


@pytest.mark.parametrize(
    "files",
    [
        {
            "proc/self/cgroup": "0::/box/app\n",
            "sys/fs/cgroup/box/app/memory.max": "max\n",
            "sys/fs/cgroup/box/memory.max": "9000\n",
            "sys/fs/cgroup/box/memory.current": "7000\n",
            "sys/fs/cgroup/box/memory.stat": "anon 6000\ninactive_file 1000\n",
        },
        {
            "proc/self/cgroup": "5:cpu:/\n4:memory:/docker/abc\n",
            "sys/fs/cgroup/memory/memory.limit_in_bytes": "9000\n",
            "sys/fs/cgroup/memory/memory.usage_in_bytes": "7000\n",
            "sys/fs/cgroup/memory/memory.stat": "total_rss 6000\ntotal_inactive_file 1000\n",
        },
    ],
)
def test_a_containers_limit_is_seen(files, tmp_path, monkeypatch):
    make(tmp_path, files)
    monkeypatch.setattr("phraseweave.core.runtime.memory._ROOT", tmp_path)
    assert free_memory() == 3000


@pytest.mark.parametrize("suffix", sorted(WRITERS.keys() - {"txt"}))
def test_cancelling_interrupts_one_file(suffix):
    class Leaving(Monitor):
        def is_abandoned(self):
            return True

    def read(data):
        monitor.set(Leaving())
        read_file(f".{suffix}", Incoming(data), verbatim=False)

    with pytest.raises(Cancelled):
        copy_context().run(read, written(suffix))


def make(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_nothing_in_a_folder_is_passed_over_in_silence(tmp_path, monkeypatch):
    names = ["corpus/a.txt", "corpus/locked/b.txt", "corpus/.git/config", "elsewhere/c.txt"]
    make(tmp_path, {name: f"sea gate {name}" for name in names})
    for name, target in {"linked": "../elsewhere", "up": "..", "broken.txt": "nowhere"}.items():
        (tmp_path / "corpus" / name).symlink_to(target)

    def scandir(path, real=os.scandir):
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", str(path))
        return real(path)

    with monkeypatch.context() as patched:
        patched.setattr(os, "scandir", scandir)
        source = from_paths([tmp_path / "corpus"])
    assert {entry["file"]: entry["note"] for entry in Analysis(source).get(stages.LOADED).report} == {
        "a.txt": "",
        "broken.txt": "It is a broken link, a device, or out of reach.",
        "linked/c.txt": "",
        "locked/": "It could not be opened: Permission denied.",
        "up/": "It links back to a folder that holds it.",
    }


def test_a_text_in_two_periods_belongs_to_each_and_counts_once():
    files = {"1990/a.txt": "sea gate", "1990/b.txt": "low tide", "2000/a.txt": "sea gate", "2000/c.txt": "red flag"}
    assert segments(files, where="folder=2000") == ["sea gate", "red flag"]
    assert segments(files, where=["folder=1990", "folder=2000"]) == ["sea gate", "low tide", "red flag"]
    assert [entry["file"] for entry in analyse(files).get(stages.CORPUS).report if entry["skipped"]] == ["2000/a.txt"]


def test_a_subcorpus_has_its_own_language():
    english, french = ((FOLDER / name).read_bytes() for name in ("harbour_en.txt", "eau_fr.txt"))
    analysis = analyse({"en/a.txt": english * 9, "fr/b.txt": french}, language="auto")
    assert analysis.get(stages.TOKENS).language == "en"
    assert analysis.change({"where": "folder=fr"}).get(stages.TOKENS).language == "fr"


def test_a_rule_reaches_the_one_file_that_it_names():
    files = {"texto.txt": "maré".encode("cp850"), "old/texto.txt": "água doce", "old/x=y.txt": "pão".encode("cp850")}
    for rules in (["texto.txt=cp850", "old/x=y.txt=cp850"], ["the corpus/texto.txt=cp850", "x=y.txt=cp850"]):
        assert segments(files, encoding=["utf-8", *rules]) == ["água doce", "pão", "maré"]


@pytest.mark.parametrize(
    ("setting", "rule", "fault"),
    [
        ("encoding", "c.txt=utf-8", "matches no file"),
        ("encoding", "a.txt=utf-8", "could mean several files"),
        ("line_breaks", "corpus/x/a.txt=lines", "matches no file"),
        ("text_column", "b.csv=text", "matches no file"),
        ("where", "file=a.txt", "matches no file"),
    ],
)
def test_a_rule_that_matches_no_file_is_an_error(setting, rule, fault):
    with pytest.raises(RuleError, match=fault) as raised:
        analyse({"x/a.txt": "sea gate", "y/a.txt": "low tide"}, **{setting: rule}).get(stages.CORPUS)
    assert (raised.value.setting, raised.value.rule) == (setting, rule)


@pytest.mark.parametrize("rule", ["q1=why", "a.csv=q1=why"])
def test_a_column_may_have_an_equals_sign_in_its_name(rule):
    table = {"a.csv": "q1=why,q2=how,n=1\nthe sea gate shut,a red flag flew,a\nthe low tide came,an old boat sank,b\n"}
    assert segments(table, text_column=rule, where="n=1=b") == ["the low tide came"]
