import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from phraseweave.cli import build_parser, main
from phraseweave.core.corpus.folders import listed_results
from phraseweave.core.corpus.samples import FOLDER, sample_source
from phraseweave.core.export import FORMATS
from phraseweave.core.settings import OPTIONS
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
    assert len(list(tmp_path.glob("out/clusters/length-2*"))) == 3  # with the fragments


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


def test_a_network_answers_with_given_words(capsys):
    command = ["network", HARBOUR, "--phrase", "sea gate", "--given", "1=harbour"]
    main([*command, "--json"])
    (found,) = json.loads(capsys.readouterr().out)
    assert (found["given"], [each["word"] for each in found["positions"]]) == ({"1": "harbour"}, ["harbour", "master"])
    assert found["answers"][0] == {
        "position": 2,
        "word": "master",
        "count": 3,
        "corpus": 0.75,
        "network": pytest.approx(0.75),
    }
    main(command)
    assert "master 3 corpus 75.0% network 75.0%" in " ".join(capsys.readouterr().out.split())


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
    ran = compared = 0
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
                    printed = capsys.readouterr()
                    assert re.search(r"Wrote [1-9]", printed.err) if "analyze" in arguments else printed.out, line
                    ran += 1
            if shown:  # of the block's last command
                assert shown in printed.out
                compared += 1
    assert ran >= 5
    assert compared >= 1


def test_every_setting_is_documented():
    manual = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    assert [name for name in OPTIONS if f"`--{name.replace('_', '-')}" not in manual] == []


def analyze(out, *arguments):
    return main(["analyze", HARBOUR, "--out", str(out), *arguments])


def test_a_run_replaces_only_an_earlier_runs_files(tmp_path):
    analyze(tmp_path, "--format=csv", "--format=tbx")
    notes = tmp_path / "clusters/length-2_cluster-01 notes.csv"
    notes.write_text("mine")
    assert analyze(tmp_path, "--clusters=2") == 0
    assert notes.read_text() == "mine"
    assert len(list(tmp_path.glob("clusters/length-2*"))) == 4
    assert analyze(tmp_path, "--format=tbx", "--min-frequency=3") == 0


@pytest.mark.parametrize("earlier", [False, True])
@pytest.mark.parametrize("name", ["expressions.csv", "settings.toml", "clusters/length-2_cluster-09.csv"])
def test_a_file_that_the_user_wrote_or_edited_is_not_overwritten(name, earlier, tmp_path, capsys):
    if earlier:
        analyze(tmp_path)
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    assert analyze(tmp_path, "--clusters=2") == 1
    assert name in capsys.readouterr().err
    assert contents(tmp_path) == before


def test_edited_settings_replay_in_their_own_folder(tmp_path):
    analyze(tmp_path)
    (tmp_path / "settings.toml").write_text("clusters = 2  # fewer\n")
    assert analyze(tmp_path, "--settings", str(tmp_path / "settings.toml")) == 0
    assert (tmp_path / "settings.toml").read_text() == "clusters = 2  # fewer\n"
    assert len(list(tmp_path.glob("clusters/length-2*"))) == 3
    assert "settings.toml" in listed_results(tmp_path)  # or it would be read as text


@pytest.mark.parametrize("error", [KeyboardInterrupt(), PermissionError(13, "It is open in Excel")])
@pytest.mark.parametrize(("action", "step"), [("open", 20), ("rename", 1), ("rename", 9), ("rename", 24)])
def test_an_interrupted_run_leaves_the_earlier_one_whole(action, step, error, tmp_path, monkeypatch):
    analyze(tmp_path)
    before, real, calls = contents(tmp_path), getattr(Path, action), []

    def interrupted(*arguments, **options):
        calls.extend(filter(lambda path: tmp_path in path.parents, arguments[:1]))
        if len(calls) == step and tmp_path in arguments[0].parents:
            raise error
        return real(*arguments, **options)

    with monkeypatch.context() as patched:
        patched.setattr(Path, action, interrupted)
        assert analyze(tmp_path, "--clusters=2", "--rule=relaxed") != 0
    assert contents(tmp_path) == before


def test_texts_in_the_output_folder_are_read(tmp_path, capsys):
    (tmp_path / "more").mkdir()
    for name in ("a.txt", "more/b.txt"):
        (tmp_path / name).write_text(f"sea gate. {name}")
    for _ in range(2):
        main(["analyze", str(tmp_path), "--out", str(tmp_path / "more")])
        assert [row["expression"] for row in csv_rows((tmp_path / "more/expressions.csv").read_bytes())] == ["sea gate"]
    assert "Skipped more/: 4 of its files are the results of an earlier run" in capsys.readouterr().err


def test_the_sample_replays_with_its_fields(capsys):
    assert main(["explain", "sample:state-of-the-union", "--where=year=1790", "--phrase=United States", "--json"]) == 0
    texts = [file.read().decode() for file in sample_source("state-of-the-union").files() if "1790" in file.name]
    assert json.loads(capsys.readouterr().out)[0]["frequency"] == sum(each.count("United States") for each in texts) > 0
    assert main(["explain", "sample:harbor", "--phrase=a b"]) == 1
    assert "The samples are: state-of-the-union" in capsys.readouterr().err


@pytest.mark.parametrize(
    "fault",
    [
        "caching._CacheLocator.ensure_cache_path = fail",  # no folder can be written to
        "caching.IndexDataCacheFile.save = fail",  # the disk is full
    ],
)
def test_kernels_run_where_they_cannot_be_saved(fault, tmp_path):
    script = f"""
from numba.core import caching
def fail(*_):
    raise OSError
{fault}
from phraseweave.core.expressions.glue import signed_g2
print(signed_g2(1.0, 2.0, 2.0, 4.0))
"""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=environment).strip() == b"0.0"
