import io
import zipfile

import psutil
import pytest

from phraseweave.cli import main
from phraseweave.core.corpus.samples import FOLDER
from tests.helpers import csv_rows, found, harbour, zipped

HARBOUR = FOLDER / "harbour_en.txt"


def file(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def listed(user):
    return [row[0] for row in user.cells("expressions")]


def test_from_an_upload_to_a_network_and_the_same_files_as_the_command_line(server, visit, tmp_path):
    user = visit(server.url + "corpus")
    user.upload(HARBOUR)
    user.go("Expressions")
    user.choose("Kind", "Every kind")
    assert listed(user) == list(found(harbour()))
    user.click("Counts")
    counts = [int(each) for each in user.page.locator(".st-key-lengths .bartext").all_text_contents()]
    kinds = [row[1] for row in user.cells("expressions")]
    assert [sum(counts), sum(counts[len(counts) // 2 :])] == [len(kinds), kinds.count("fragment")]
    user.page.keyboard.press("Escape")
    user.click("Relaxed")
    assert listed(user) == list(found(harbour(rule="relaxed")))
    user.click_row("expressions", "coast guard")
    assert [row[1::2] for row in user.cells("phrase-lines")] == [["coast guard", "harbour_en.txt"]] * 2

    user.go("Clusters")
    user.slide("Number of clusters", -9)
    user.open_cluster(2, 2)
    user.click("Download")
    main(["analyze", str(HARBOUR), "--rule", "relaxed", "--clusters", "3", "--out", str(tmp_path)])
    cluster = user.download("This cluster (CSV)")
    assert cluster == (tmp_path / "clusters/length-2_cluster-02.csv").read_bytes()
    assert [row["expression"] for row in csv_rows(cluster)] == [row[0] for row in user.cells("members")]
    archive = zipfile.ZipFile(io.BytesIO(user.download("All clusters (zip)")))
    written = {each.relative_to(tmp_path).as_posix(): each.read_bytes() for each in tmp_path.rglob("[!.]*.*")}
    assert {name: archive.read(name) for name in archive.namelist()} == written
    user.page.keyboard.press("Escape")
    user.click("How many clusters?")
    assert "too few different expressions" in user.text()

    user.page.locator(".st-key-cluster-network button:visible").click()
    user.settle()
    assert any(each["expression"] in user.text() for each in csv_rows(cluster))


def test_work_outlasts_reloads_and_restarts_and_stays_private(start_server, visit):
    server = start_server(command=["-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port"])
    listening = [
        each.laddr.ip for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]
    user = visit(server.url + "corpus")
    user.upload(file("private.txt", HARBOUR.read_text(encoding="utf-8")))
    user.go("Expressions")
    user.choose("Kind", "Every kind")
    tab = visit(server.url, beside=user)
    for each, number in ((user, 0), (tab, 1), (user, 2), (user, 3)):  # as fast as clicks come
        each.rows("expressions").nth(number).get_by_label("Accept").click()
    user.settle()
    user.slide("Minimum frequency", 1)
    assert "0 gained, 14 lost" in user.text()
    user.click("Undo")
    assert len(listed(user)) == 20
    user.slide("Minimum frequency", 1)
    user.go("Clusters")
    user.open_cluster(2, 1)
    user.click("Rename")
    user.type("Your name for it", "Places")
    user.page.reload()
    user.page.get_by_text("1. Places").wait_for()

    for each in (user, tab):
        each.page.goto("about:blank")
    server.stop()
    server.start()
    user.open(server.url)
    accepted = list(found(harbour()))[:4]
    user.choose("Kind", "Every kind")
    assert set(listed(user)) == {*found(harbour(min_frequency=3)), *accepted}
    user.review()
    user.click("My decisions")
    assert {row[1] for row in user.cells("batch-table")} == set(accepted)

    stranger = visit(server.url + "corpus?mode=projects&token=guess")
    assert [row[0] for row in stranger.cells("projects")] == ["State of the Union addresses (open)"]
    owner = visit(server.owner_link)
    assert "token" not in owner.page.url
    owner.project_list()
    owner.click_row("projects", "private.txt")
    carried = owner.download("Download project file")
    stranger.upload({"name": "a.phraseweave", "mimeType": "application/zip", "buffer": carried})
    stranger.type("Name", "Carried")
    assert stranger.cells("projects")[0][0] == "Carried (open)"
    stranger.click("Delete")
    stranger.click("Delete for good")
    assert len(stranger.cells("projects")) == 1


def test_markup_in_text_and_names_stays_literal(server, visit):
    name, phrases = "![x](y) <b>$5.txt", ["<b>bold</b> </script>", "$5 and $6", "![x](y) **z**"]
    user = visit(server.url + "corpus")
    user.upload(file(name, "\n".join(phrases * 2)))
    user.click("Already tokenised")
    assert user.cells("files")[0][0] == name
    user.go("Expressions")
    user.choose("Kind", "Every kind")
    assert sorted(listed(user)) == sorted(phrases)
    user.click_row("expressions", phrases[0])
    user.click("Why?")
    assert "<b>bold</b> </script>" in user.page.locator(".st-key-competitors").text_content()
    user.click("Review")
    for page in ("Expressions", "Clusters", "Networks", "Search", "Export", "Corpus"):
        user.go(page)
        assert not user.page.get_by_test_id("stMain").locator("b, .katex, img").count(), page
        assert page != "Clusters" or phrases[0] in user.page.locator(".card bdi").all_inner_texts()


def test_awkward_uploads_get_sentences(server, visit):
    user = visit(server.url + "corpus")
    user.upload(file("nothing.txt", ""))
    assert "nothing.txt: It is empty" in user.text()
    user.upload(file("two.csv", "source,target\nthe sea gate is shut,a comporta está fechada\n"))
    assert "could each be the text" in user.text()
    user.choose("Text column", "target")
    assert "comporta" in user.text()
    user.click("Pasted text")
    user.field("Text").fill("Yes. No thanks.")
    user.click("Load this text")
    for page in ("Expressions", "Clusters", "Networks"):
        user.go(page)
        assert "Try a lower minimum frequency" in user.text()
    for page in ("Search", "Compare", "Export"):
        user.go(page)


def test_long_work_shows_progress_and_can_be_cancelled(server, visit):
    user = visit(server.url + "corpus")
    user.page.locator("input[type=file]").first.set_input_files(
        {
            "name": "many.zip",
            "mimeType": "application/zip",
            "buffer": zipped({f"{n}.txt": f"sea gate {n}" for n in range(40_000)}),
        }
    )
    user.page.get_by_text("Reading files…").wait_for()
    user.click("Cancel")
    assert "Stopped." in user.text()
    user.choose("Corpus", "Harbour")
    assert "harbour_en.txt" in user.text()


def test_a_filtered_download_holds_every_row(server, visit):
    user = visit(server.url + "corpus")
    user.upload(file("many.txt", "".join(f"red{n} x{n}. blue{n} y{n}. " * 2 for n in range(120))))
    user.go("Expressions")
    user.choose("Kind", "Every kind")
    user.type("Search", "red*")
    assert len(listed(user)) == 110  # of 120: the rest come on scrolling
    user.click("All these")
    assert len(csv_rows(user.download("Download as CSV"))) == 120
    user.click("Reject all")
    assert user.page.locator('.st-key-expressions .rejected[aria-pressed="true"]').count() == 110


@pytest.mark.parametrize(
    ("mode", "label", "typed", "table", "expected"),
    [
        ("Complete my text", "Type here, and click a suggestion to take it", "the coast g", "Next-word", "guard"),
        (
            "Keypad digits",
            "Digits as on a phone (2 for abc, 3 for def…), with a space or 0 between words",
            "732",
            "readings",
            "sea",
        ),
    ],
)
def test_predictions(server, visit, mode, label, typed, table, expected):
    user = visit(server.url + "search?corpus=harbour")
    user.click("Text entry")
    user.click(mode)
    user.type(label, typed)
    assert expected in user.cells(table)[0]


def test_a_download_waits_to_be_fetched_while_others_work(server, visit):
    user, other = visit(server.url + "export"), visit(server.url)
    with user.page.expect_download() as started:
        user.button("Download the settings").click()
    for page in ("Corpus", "Search", "Corpus"):
        other.go(page)
    assert user.page.request.get(started.value.url).body() == started.value.path().read_bytes()
