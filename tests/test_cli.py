import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from core.corpus.samples import FOLDER
from core.export import FORMATS
from core.settings import OPTIONS
from phraseweave.cli import build_parser, main
from tests.helpers import csv_rows

HARBOUR = str(FOLDER / "harbour_en.txt")
ROOT = Path(__file__).parents[1]


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_the_settings_file_replays_a_run_byte_for_byte(tmp_path):
    (tmp_path / "known.txt").write_text("coast guard\n")
    common = ["analyze", HARBOUR, *(f"--format={name}" for name in FORMATS), "--out"]
    assert (
        main(
            [
                *common,
                str(tmp_path / "a"),
                "--preset",
                "terms",
                "--clusters",
                "3",
                "--seed",
                "5",
                "--glossary",
                str(tmp_path / "known.txt"),
            ]
        )
        == 0
    )
    assert main([*common, str(tmp_path / "b"), "--settings", str(tmp_path / "a/settings.toml")]) == 0
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


def test_a_flag_beats_the_file_which_beats_the_preset(tmp_path):
    (tmp_path / "mine.toml").write_bytes("\ufeffclusters = 4\r\nMin-Frequency = 5\r\n".encode())
    main(
        [
            "analyze",
            HARBOUR,
            "--out",
            str(tmp_path),
            "--preset",
            "paper",
            "--settings",
            str(tmp_path / "mine.toml"),
            "--min-frequency",
            "3",
        ]
    )
    assert {"clusters = 4", "min_frequency = 3", 'scaling = "standard"'} <= set(
        (tmp_path / "settings.toml").read_text().splitlines()
    )


def test_a_second_run_neither_reads_nor_keeps_the_first(tmp_path):
    shutil.copy(HARBOUR, tmp_path)
    sizes = []
    for k in "52":
        assert main(["analyze", str(tmp_path), "--out", str(tmp_path / "out"), "--clusters", k]) == 0
        sizes.append(len(csv_rows((tmp_path / "out/expressions.csv").read_bytes())))
    assert sizes[0] == sizes[1]
    assert len(list(tmp_path.glob("out/clusters/length-2*"))) == 2


def test_explain_and_network_print_json(capsys):
    main(["explain", HARBOUR, "--phrase", "harbour master", "--phrase", "zebra crossing", "--json"])
    kept, absent = json.loads(capsys.readouterr().out)
    assert (kept["frequency"], kept["glue"], kept["kept"]) == (3, 0.75, True)
    assert (absent["frequency"], absent["kept"]) == (0, False)
    main(["network", HARBOUR, "--phrase", "harbour master", "zebra crossing", "--json"])
    known, unknown = json.loads(capsys.readouterr().out)
    assert [(each["word"], each["parents"]) for each in known["positions"]] == [("harbour", []), ("master", [1])]
    assert (known["positions"][1]["probability"], known["backward"][0]["probability"]) == (0.75, 1)
    assert "zebra" in unknown["reason"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt does not exist"),
        (["empty.txt"], "empty.txt: It is empty"),
        ([HARBOUR, "--max-length", "13"], "max-length must be a whole number from 2 to 12"),
        ([HARBOUR, "--threshold", "nan"], "threshold must be"),
        ([HARBOUR, "--measure", "pmi"], "one of scp, dice"),
        ([HARBOUR, "--language", "klingon!"], "names no language"),
        ([HARBOUR, "--encoding", "utf-9"], "names no encoding"),
        ([HARBOUR, "--settings", HARBOUR], "not a settings file"),
        ([HARBOUR, "--settings", "missing.toml"], "missing.toml"),
        ([HARBOUR, "--out", "empty.txt"], "empty.txt"),
    ],
)
def test_errors_are_sentences(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("empty.txt").touch()
    assert main(["analyze", "--out", "out", *arguments]) == 1
    output = capsys.readouterr()
    assert message in output.err
    assert not output.out


@pytest.mark.parametrize(
    ("text", "advice"),
    [("Yes. No thanks.", "Try a lower minimum frequency"), ("环境保护政策。" * 2, "characters are counted")],
)
def test_advice(text, advice, tmp_path, capsys):
    (tmp_path / "a.txt").write_text(text, encoding="utf-8")
    assert main(["analyze", str(tmp_path / "a.txt"), "--out", str(tmp_path / "out")]) == 0
    assert advice in capsys.readouterr().err


def test_the_documented_commands_run(tmp_path, monkeypatch, capsys):
    """In order, as a reader would. Where a page shows what a command prints, it prints that."""
    shutil.copytree(FOLDER, tmp_path / "sample_corpora")
    monkeypatch.chdir(tmp_path)
    ran = 0
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        for block, shown in re.findall(
            r"```sh\n(.*?)```(?:\n+```text\n(.*?)```)?", page.read_text(encoding="utf-8"), re.S
        ):
            for line in re.findall(r"^phraseweave (.+)", block, re.M):
                arguments = shlex.split(line, comments=True)
                if arguments[0] == "serve":
                    build_parser().parse_args(arguments)
                else:
                    assert main(arguments) == 0, line
                    ran += 1
            assert shown in capsys.readouterr().out
    assert ran >= 5


def test_every_setting_is_documented():
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    assert [name for name in OPTIONS if f"`--{name.replace('_', '-')}" not in manual] == []
