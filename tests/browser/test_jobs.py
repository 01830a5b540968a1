"""Three whole jobs, as their users would do them."""

import io

import openpyxl
from translate.storage.tbx import tbxfile

from phraseweave.cli import main
from phraseweave.core.corpus.samples import FOLDER, sample_source
from tests.helpers import csv_rows, zipped


def test_a_terminologist_builds_a_termbase(server, visit):
    user = visit(server.url)
    user.this_corpus()
    archive = zipped({"horta.txt": (FOLDER / "horta_pt.txt").read_bytes()})
    user.upload({"name": "horta.zip", "mimeType": "application/zip", "buffer": archive})
    assert "Portuguese" in user.text()
    user.go("Expressions")
    user.click("Terms")
    user.type("Search", "pelo menos")
    assert "starts with the function word “pelo”" in user.text()
    user.click("Add it to my list")

    user.review()
    accepted = {"pelo menos"}
    for batch in range(5):
        for row in user.rows("batch-table").all():
            row.get_by_label("Reject" if batch % 2 else "Accept").click()
        accepted |= set() if batch % 2 else set(user.batch())
        user.click("Next batch")
    assert len(accepted) == 31

    user.page.close()
    later = visit(server.url + "export", beside=user)
    assert {unit.source for unit in tbxfile.parsestring(later.download("Termbase (TBX)")).units} == accepted
    head, *rows = openpyxl.load_workbook(io.BytesIO(later.download("Excel workbook")))["Expressions"].values
    assert {row[0] for row in rows if row[head.index("decision")] == "accepted"} == accepted
    assert sum(row[head.index("decision")] == "rejected" for row in rows) == 20


def test_a_phraseologist_compares_two_periods(server, visit, tmp_path):
    user = visit(server.url + "clusters")
    user.slide("Number of clusters", -2)
    user.go("Compare")
    for side, label, value in (("A", "From", "1801"), ("A", "To", "1900"), ("B", "From", "1946")):
        user.click(f"Side {side}")
        user.type(label, value)
        user.page.locator("h1").click()
    user.open(user.page.url)
    assert "A: year=1801..1900" in user.text()
    user.click("Typical of B")
    assert "health care" in [row[0] for row in user.cells("comparison")]
    user.click("By cluster")
    assert len(user.cells("shares")) == 11  # with the fragments

    user.go("Networks")
    user.click("A cluster")
    user.click("4")
    user.click("Download")
    assert b"word 4" in user.download("Picture (SVG)")
    user.page.keyboard.press("Escape")
    user.go("Export")
    assert "at most 10 medoids" in user.text()
    assert "Typical of B: year=1946.." in user.download("Report (HTML)").decode()
    (tmp_path / "settings.toml").write_bytes(user.download("Download the settings"))
    assert "phraseweave analyze sample:state-of-the-union --settings" in user.text()
    main(["analyze", "sample:state-of-the-union", f"--settings={tmp_path}/settings.toml", f"--out={tmp_path}/out"])
    user.go("Clusters")
    user.open_cluster(4, 1)
    user.click("Download")
    assert csv_rows(user.download("This cluster (CSV)"))[0] in csv_rows(
        next(tmp_path.glob("out/clusters/length-4_cluster-01.csv")).read_bytes()
    )


def test_a_teacher_shows_a_class_the_paper(start_server, visit, tmp_path):
    corpus = tmp_path / "addresses.zip"
    corpus.write_bytes(zipped({file.name: file.read() for file in sample_source("state-of-the-union").files()[:60]}))
    server = start_server(corpus)
    teacher = visit(server.owner_link)
    teacher.click("Paper")
    teacher.go("Export")
    link = teacher.page.locator("code", has_text="corpus=").inner_text()
    assert link == f"{server.url}?corpus=addresses.zip&preset=paper"

    student = visit(link)
    student.type("Search", "Great Britain")
    student.click("Why?")
    assert "glue = f² / P" in student.text()
    student.go("Clusters")
    student.click("2")
    assert len(set(student.cards())) == 30
    for pattern in ("predict each other", "predicts the second", "predicts the first", "loosely bound"):
        assert any(pattern in each for each in student.cards())
    student.project_list()
    assert len(student.cells("projects")) == 1


def test_a_terminologist_regroups_a_family(server, visit):
    user = visit(server.url)
    user.this_corpus()
    user.upload(
        {"name": "a.txt", "mimeType": "text/plain", "buffer": b"The lock opens. The locks leak. We saw the sluice."}
    )
    user.go("Expressions")
    user.click("Terms")
    user.type("Search", "locks")
    user.click_row("expressions", "lock")
    user.click("Forms")
    user.type("Merge with", "kraken")
    assert "“kraken” does not occur" in user.text()
    user.type("Merge with", "sluice")
    user.type("Its name", "weir")
    user.type("Search", "")
    assert ["weir", "3"] in [[row[0], row[3]] for row in user.cells("expressions")]
    user.click_row("expressions", "weir")
    user.page.get_by_role("button", name="Split off").last.click()
    user.settle()
    user.open(user.page.url)
    assert {("weir", "2"), ("sluice", "1")} <= {(row[0], row[3]) for row in user.cells("expressions")}
