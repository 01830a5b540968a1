"""What differs on Windows, simulated: its consoles, its file names, and files that are locked while mapped."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import phraseweave as pw
from phraseweave.core import stages
from phraseweave.core.export import FORMATS
from phraseweave.core.runtime.disk_cache import DiskCache
from phraseweave.core.workspace.library import OWNER, Library
from phraseweave.core.workspace.listing import Listing
from phraseweave.core.workspace.workspace import Workspace
from tests.helpers import analyse, found, segments, zipped

REFUSED = re.compile(r'[<>:"|?*\\\x00-\x1f]|[. ]$|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.I)


@pytest.mark.parametrize("encoding", ["cp1252", "cp437"])
def test_a_console_that_lacks_the_letters(encoding, tmp_path):
    (tmp_path / "маяк.txt").write_text("морской порт. морской порт.", encoding="utf-8")
    (tmp_path / "пусто.txt").touch()
    command = [sys.executable, "-m", "phraseweave", "search", tmp_path, "--query", "порт"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": encoding}, check=True)
    assert done.stdout.decode().count("морской") >= 2
    assert "пусто.txt: It is empty" in done.stderr.decode()


def test_no_file_gets_a_name_that_windows_refuses(tmp_path):
    names = ["CON.txt", "a:b?.txt", "dots..", "Same.txt", "same.TXT"]
    files = {name: f"sea gate {number}. sea gate.".encode() for number, name in enumerate(names)}
    workspace = Workspace(Library(tmp_path / "home"), OWNER)
    analysis = workspace.analysis(workspace.upload("nul", files))
    assert sorted(analysis.get(stages.CORPUS).names) == sorted(names)
    analysis.disk.sweep(lambda _: True)  # waits for the writing
    pw.analyze("sample:harbour", preset="terms").export(tmp_path / "out", *FORMATS)
    paths = [each.relative_to(tmp_path) for each in tmp_path.rglob("*")]
    assert not [each for each in [*paths, Path(Listing('"a*b" <c>?').file_name("csv"))] if REFUSED.search(each.name)]
    assert len({str(each).lower() for each in paths}) == len(paths)
    assert max(len(str(each)) for each in paths) < 200  # of 260, with the user's own folder before it


def test_a_zip_with_backslashes_has_folders():
    files = {"a.zip": zipped({"old\\a.txt": "lamp oil", "new\\b.txt": "sea fog"})}
    assert segments(files, where="folder=new") == ["sea fog"]


def test_a_saved_result_that_cannot_be_replaced_is_worked_out_again(tmp_path, monkeypatch):
    def fresh():
        return replace(analyse("sea gate. sea gate."), disk=DiskCache(tmp_path, 10**9))

    expected = found(first := fresh())
    first.disk.sweep(lambda _: True)
    for manifest in tmp_path.rglob("manifest.json"):
        manifest.write_text("damaged")
    monkeypatch.setattr(shutil, "rmtree", lambda *_, **__: None)  # a mapped file cannot be deleted
    assert found(second := fresh()) == expected
    assert not second.disk.sweep(lambda _: False)
    assert found(fresh()) == expected
