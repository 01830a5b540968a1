import zipfile

import pytest

from core.analysis import Analysis
from core.corpus import sources
from core.errors import LimitError
from tests.corpus.fixtures import written
from tests.helpers import analyse, count, found, zipped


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
    report = {entry["file"]: entry["skipped"] for entry in analysis.loaded().report}
    assert report == {"../../up.txt": False, "inner/b.txt": False, "x/bad.docx": True, "x/y/a.txt": False}
    assert count(analysis, "sea gate") == 3
    assert not list(tmp_path.iterdir())


def test_the_same_file_twice_counts_once():
    files = {"a.txt": "sea gate\n", "b.txt": "sea gate\r\n".encode("utf-16")}
    assert found(analyse(files)) == {}
    assert "same text as a.txt" in analyse(files).loaded().report[1]["note"]
    assert found(analyse(files, duplicates="keep")) == {"sea gate": 2}


def test_files_of_one_name_in_two_folders_are_both_read(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "text.txt").write_text(f"sea gate {folder}")
    for paths in ([tmp_path], [tmp_path / "a", tmp_path / "b"], list(tmp_path.glob("*/text.txt"))):
        assert count(Analysis(sources.from_paths(paths)), "sea gate") == 2


def test_an_oversized_zip_is_refused_unread(monkeypatch):
    monkeypatch.setenv("PHRASEWEAVE_MAX_TEXT_MB", "1")
    archive = zipped({"a.txt": "a " * 300_000, "b.txt": "b " * 300_000})
    monkeypatch.setattr(zipfile.ZipFile, "open", lambda *_: pytest.fail("a member was unpacked"))
    with pytest.raises(LimitError, match=r"big\.zip goes past the limit of 1 MB"):
        analyse({"big.zip": archive}).loaded()


def test_a_word_file_is_measured_unpacked(monkeypatch):
    monkeypatch.setenv("PHRASEWEAVE_MAX_TEXT_MB", "1")
    with pytest.raises(LimitError, match=r"a\.docx"):
        analyse({"a.docx": written("docx", ["word " * 300_000, "end"])}).loaded()


def test_too_many_files_and_too_deep_nesting(monkeypatch):
    archive = zipped({"a.txt": "text"})
    for _ in range(3):
        archive = zipped({"inner.zip": archive})
    with pytest.raises(LimitError, match=r"deep\.zip.*3 zips inside one another"):
        analyse({"deep.zip": archive}).loaded()
    monkeypatch.setenv("PHRASEWEAVE_MAX_FILES", "5")
    with pytest.raises(LimitError, match=r"many\.zip.*5 files"):
        analyse({"many.zip": zipped({f"{number}.txt": "text" for number in range(9)})}).loaded()


def test_a_job_too_large_for_memory_says_what_would_fit(monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 13_000_000}))
    with pytest.raises(LimitError, match="About 1 MB of text would fit"):
        analyse("word " * 1_000_000).loaded()
