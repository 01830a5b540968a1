import doctest
import os
import subprocess
import sys
import warnings
from pathlib import Path

import pandas as pd
import pytest
from pgmpy.inference import VariableElimination

import phraseweave as pw
from phraseweave.cli import main
from phraseweave.core import stages
from tests.corpus.fixtures import PARAGRAPHS
from tests.helpers import analyse, conllu, count
from tests.test_cli import HARBOUR, ROOT, contents


def read(path):
    return pd.read_csv(path, encoding="utf-8-sig", keep_default_na=False, na_values=[""])


def test_the_documented_examples_run():
    for results in (doctest.testfile(str(ROOT / "docs/python.md"), False, encoding="utf-8"), doctest.testmod(pw)):
        assert results.attempted
        assert not results.failed


@pytest.mark.parametrize("preset", ["phrases", "terms", "paper"])
def test_a_data_frame_gives_the_command_lines_tables(preset, tmp_path):
    years = [None, *range(1990, 1989 + len(PARAGRAPHS))]  # which pandas holds as floats
    frame = pd.DataFrame({"year": years, "text": [*PARAGRAPHS[:-1], "null NaN. null NaN."]})
    frame.convert_dtypes().to_csv(tmp_path / "a.csv", index=False)
    main(["analyze", f"{tmp_path}/a.csv", f"--preset={preset}", "--where=year=1991..", f"--out={tmp_path}/out"])
    study = pw.analyze(frame, preset=preset, where="year=1991..")
    for name in ("expressions", "clusters"):
        own = getattr(study, name)().replace("DataFrame.json", "a.csv", regex=True)
        pd.testing.assert_frame_equal(own.mask(own.isna()), read(tmp_path / f"out/{name}.csv"), check_dtype=False)
    assert "null NaN" in study.expressions().expression.tolist()
    assert study.change(where="year=1990").words().document.nunique() == 1


def test_export_writes_the_command_lines_files(tmp_path):
    main(["analyze", HARBOUR, "--clusters=3", "--format=csv", "--format=tbx", f"--out={tmp_path}/a"])
    pw.analyze([Path(HARBOUR)], clusters=3.0).export(tmp_path / "b", "csv", "tbx")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")


@pytest.mark.parametrize("format", [1, 2])
def test_a_project_file_opens_with_its_decisions_and_names(format):
    study = pw.open_project(ROOT / f"tests/workspace/saved/format-{format}.phraseweave")
    assert study.decisions().to_numpy().tolist() == [["água doce", "accepted", "=1+1"], ["maré alta", "rejected", ""]]
    assert study.clusters().name.tolist() == ["Águas"]
    assert study.change(min_frequency=9).expressions().expression.tolist() == ["água doce"]


@pytest.mark.parametrize(
    ("ask", "done", "spared"),
    [
        (pw.Study.decisions, None, stages.LOADED),
        (pw.Study.files, stages.LOADED, stages.TOKENS),
        (pw.Study.words, stages.LEMMAS, stages.INDEX),
        (lambda study: study.network("sea gate"), stages.INDEX, stages.CANDIDATES),
        (lambda study: study.explain("sea gate"), stages.RANKED, stages.LENGTHS),
        (pw.Study.document_matrix, stages.EXPRESSIONS, stages.LENGTHS),
    ],
)
def test_only_what_is_needed_is_worked_out(ask, done, spared):
    study = pw.analyze(HARBOUR)
    ask(study)
    assert done is None or study._analysis.is_ready(done)
    assert not study._analysis.is_ready(spared)


def test_words_have_their_segments_lemmas_and_tags(tmp_path):
    contraction = "1-2\tdo" + "\t_" * 8 + "\n" + conllu("de/de o/o mar/mar")
    (tmp_path / "a.conllu").write_text(conllu("Águas/água ,/, doces/doce") + contraction, encoding="utf-8")
    for unit in ("form", "lemma"):
        assert pw.analyze(tmp_path / "a.conllu", unit=unit).words().to_numpy().tolist() == [
            ["a.conllu", 1, "Águas", "água", "X", "X"],
            ["a.conllu", 2, "doces", "doce", "X", "X"],
            ["a.conllu", 3, "do", "de+o", "X", "X+X"],
            ["a.conllu", 3, "mar", "mar", "X", "X"],
        ]
    words = pw.analyze(pd.DataFrame({"text": ["Sea gate. Low", "tide"]}), language="fi", case="fold").words()
    assert (words.form.tolist(), words.segment.tolist()) == (["Sea", "gate", "Low", "tide"], [1, 1, 2, 3])
    assert words.lemma.isna().all()


def test_the_document_matrix_counts_each_expression_in_each_document():
    matrix = pw.analyze(pd.DataFrame({"text": PARAGRAPHS})).document_matrix()
    assert matrix.shape == (len(PARAGRAPHS), 20)
    for phrase in matrix:
        assert matrix[phrase].tolist() == [count(analyse(each), phrase) for each in PARAGRAPHS]


def test_a_networks_answers_sum_to_one_and_are_pgmpys():
    network = pw.analyze(HARBOUR).network("the harbour master")
    for given in ({1: "the"}, {"2": "fish"}, {1: "the", 3: "office"}):
        sums = network.ask(given).groupby("position")[["corpus", "network"]].sum()
        assert sums.to_numpy() == pytest.approx(1)
        assert len(sums) == 3 - len(given)
    answer = network.ask({2: "harbour"}).set_index(["position", "word"]).loc[3, "master"]
    assert (answer["count"], answer.corpus, answer.network) == (3, 0.75, pytest.approx(0.75))
    inferred = VariableElimination(network.to_pgmpy()).query(["X3"], {"X2": "harbour"}, show_progress=False)
    assert inferred.get_value(X3="master") == pytest.approx(0.75)
    assert network._repr_svg_().startswith("<svg")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pw.analyze("missing.txt"), "does not exist"),
        (lambda: pw.analyze([]), "A corpus is a path"),
        (lambda: pw.analyze(7), "A corpus is a path"),
        (lambda: pw.analyze(HARBOUR, preset="idioms"), "preset must be one of"),
        (lambda: pw.analyze(HARBOUR, min_freq=3), "There is no setting “min_freq”"),
        (lambda: pw.analyze(HARBOUR, min_frequency=2.5), "must be a whole number"),
        (lambda: pw.analyze(HARBOUR, glossary=Path("missing.txt")), "missing.txt"),
        (lambda: pw.analyze(pd.DataFrame({"n": [1, 2]})).words(), "None of its columns holds text"),
        (lambda: pw.analyze(pd.DataFrame()).words(), "no text was found"),
        (lambda: pw.open_project(HARBOUR), "not a Phraseweave project"),
        (lambda: pw.analyze(HARBOUR).export("out", "pdf"), "format must be one of"),
        (lambda: pw.analyze(HARBOUR).network("zebra crossing"), "“zebra” is not a word"),
        (lambda: pw.analyze(HARBOUR).network("sea gate").ask({0: "sea"}), "are 1 to 2"),
        (lambda: pw.analyze(HARBOUR).compare(pw.analyze(HARBOUR, case="fold")), "the same case"),
    ],
)
def test_errors_are_sentences(call, message):
    with pytest.raises(pw.InputError, match=message):
        call()


def test_nothing_is_printed_but_a_bar_on_long_work(capfd, monkeypatch, tmp_path):
    with warnings.catch_warnings(action="error"):
        pw.analyze(HARBOUR).export(tmp_path)
    assert capfd.readouterr() == ("", "")
    monkeypatch.setattr("phraseweave.feedback._PATIENCE", 0)
    pw.analyze(HARBOUR).expressions()
    assert "Reading files:" in capfd.readouterr().err


def test_a_skipped_file_is_a_warning(tmp_path):
    (tmp_path / "scan.png").touch()
    study = pw.analyze([HARBOUR, tmp_path / "scan.png"])
    with pytest.warns(pw.SkippedFileWarning, match="It is a picture") as caught:
        study.expressions()
    assert caught[0].filename == __file__
    assert study.files().skipped.tolist() == [False, True]


def test_importing_claims_no_name_and_meets_none_of_the_users(tmp_path):
    for name in ("core", "pages", "app"):
        (tmp_path / f"{name}.py").write_text("mine = True")
    script = """
import sys
path = list(sys.path)
import phraseweave as pw
assert len(pw.analyze("sample:harbour").expressions()) == 20
assert sys.path == path and not {"core", "pages", "app"} & sys.modules.keys()
import core
assert core.mine
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)


def test_paths_may_be_text_and_start_at_home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "known.txt").write_text("harbour master")
    study = pw.analyze(HARBOUR, glossary="~/known.txt", min_frequency=None)
    assert (study.settings["glossary"], study.settings["min_frequency"]) == (("harbour master",), 2)
    study.export("~/out")
    assert (tmp_path / "out/expressions.csv").exists()


def test_data_frames_as_people_have_them():
    frame = pd.DataFrame({"year": pd.Categorical([1990.0, None]), "text": [["sea", "gate"], "low tide"]})
    for each in (frame, frame.set_index("year"), frame.set_index("year", drop=False)):
        words = pw.analyze(each, where={"year": 1990}, language="en").words()
        assert (words.form.tolist(), words.segment.tolist()) == (["sea", "gate"], [1, 1])
    assert len(pw.analyze(frame.text).words()) == 4
