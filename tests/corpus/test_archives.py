import bz2
import gzip
import io
import lzma
import tarfile

import pytest

from phraseweave.core import stages
from phraseweave.core.errors import LimitError
from tests.helpers import analyse, notes, segments, zipped

FILES = {"./old/a.txt": b"lamp oil", "./ação/b.csv": b"text\nsea fog", "./.hidden": b"x"}


def tar(files, link=""):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.type = len(data), tarfile.SYMTYPE if name == link else tarfile.REGTYPE
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


PACKED = {
    "a.tar": tar(FILES),
    "a.tar.gz": gzip.compress(tar(FILES)),
    "unpacked.tar.gz": tar(FILES),
    "packed.tar": gzip.compress(tar(FILES)),
    "a.TGZ": gzip.compress(tar(FILES)),
    "a.tar.bz2": bz2.compress(tar(FILES)),
    "a.tar.xz": lzma.compress(tar(FILES)),
    "a.zip": zipped({"old/a.txt.gz": gzip.compress(b"lamp oil"), "ação/b.csv.gz": gzip.compress(b"text\nsea fog")}),
}


@pytest.mark.parametrize("name", PACKED)
def test_every_kind_of_archive(name):
    assert list(notes({name: PACKED[name]})) == ["ação/b.csv", "old/a.txt"]
    assert segments({name: PACKED[name]}, where="folder=ação") == ["sea fog"]


@pytest.mark.parametrize("name", PACKED)
def test_an_archive_that_is_cut_off_is_reported(name):
    data = PACKED[name].rstrip(b"\0")
    for size in (30, 1024, len(data) // 2, len(data) - 8):
        report = analyse({name: data[: min(size, len(data) - 8)], "b.txt": "fog"}).get(stages.LOADED).report
        assert any(each["skipped"] and "whole" in each["note"] for each in report)


def test_a_link_in_a_tar_is_not_followed():
    assert "a link" in notes({"a.tar": tar({"a.txt": b"fog", "b.txt": b""}, link="b.txt")})["b.txt"]


@pytest.mark.parametrize(
    ("limit", "files"),
    [
        ("MAX_TEXT_MB", {"a.txt.gz": gzip.compress(bytes(3_000_000))}),
        ("MAX_TEXT_MB", {"a.tgz": gzip.compress(tar({"a.txt": bytes(3_000_000)}))}),
        ("MAX_TEXT_MB", {"a.odt": zipped({"content.xml": bytes(3_000_000)})}),
        ("MAX_FILES", {"a.tar": tar(dict.fromkeys("abc", b"fog"))}),
        ("MAX_NESTING", {"a.gz.gz.gz": gzip.compress(gzip.compress(gzip.compress(b"fog")))}),
    ],
)
def test_the_limits_of_zips_hold_for_all(monkeypatch, limit, files):
    monkeypatch.setenv(f"PHRASEWEAVE_{limit}", "2")
    with pytest.raises(LimitError, match=limit):
        notes(files)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("lição/verão.txt", "utf-8"), ("lição/verão.txt", "cp850"), ("año.txt", "cp437"), ("маяк/письмо.txt", "cp866")],
)
def test_names_in_a_zip_that_does_not_say_their_encoding(name, encoding):
    stand_in = "x" * len(name.encode(encoding))
    assert list(notes({"a.zip": zipped({stand_in: "fog"}).replace(stand_in.encode(), name.encode(encoding))})) == [name]
