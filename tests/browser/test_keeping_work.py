"""Double clicks, second tabs, failed uploads and moved folders lose nothing."""

import psutil
import pytest
from translate.storage.tbx import tbxfile

from tests.browser.test_dashboard import HARBOUR, file, listed
from tests.helpers import csv_rows


@pytest.fixture
def user(server, visit):
    """With an upload of the harbour's notices open."""
    user = visit(server.url + "corpus?corpus=harbour")
    user.upload(HARBOUR)
    user.go("Expressions")
    return user


def click_twice(user, control, pause):
    """At one place on the screen, whatever is drawn there by then."""
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    user.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for count in (1, 2 if pause < 500 else 1):
        user.page.mouse.down(click_count=count)
        user.page.mouse.up(click_count=count)
        user.page.wait_for_timeout(pause)
    user.settle()


def decide(user, table, row, action):
    user.rows(table).nth(row).get_by_label(action).click()
    user.settle()


def projects(user):
    return [row[0] for row in user.cells("projects")]


@pytest.mark.parametrize("pause", [0, 250, 900])
def test_deleting_twice_deletes_one_project(user, pause):
    user.this_corpus()
    user.upload(file("doomed.txt", "sea gate"))
    user.project_list()
    user.click("Delete")
    click_twice(user, user.button("Delete for good"), pause)
    assert projects(user) == ["harbour_en.txt (open)", "Harbour notices (English, short)"]


def test_bulk_actions_spare_earlier_verdicts_and_undo_says_what_it_undoes(user):
    user.click("Relaxed")
    decide(user, "expressions", 0, "Accept")
    user.click("All these")
    user.click("Reject all")
    size = len(listed(user))
    assert user.verdicts("expressions") == ["accepted"] + ["rejected"] * (size - 1)
    assert user.history() == [f"Undo: reject {size - 1} expressions"]
    user.page.keyboard.press("Escape")
    user.click("Undo")
    assert user.verdicts("expressions") == ["accepted"] + [""] * (size - 1)
    assert user.history() == [f"Undo: accept “{listed(user)[0]}”", f"Redo: reject {size - 1} expressions"]


def test_a_tab_left_open_neither_overwrites_nor_exports_stale_decisions(user, server, visit):
    user.review()
    first, second = user.batch()[:2]
    other = visit(user.page.url, beside=user)
    for row in (0, 1):
        decide(other, "batch-table", row, "Accept")
    user.click("Reject the rest")
    assert user.verdicts("batch-table") == ["accepted"] * 2 + ["rejected"] * 8
    user.go("Export")
    decide(other, "batch-table", 0, "Reject")
    assert [unit.source for unit in tbxfile.parsestring(user.download("Termbase (TBX)")).units] == [second] != [first]
    decide(other, "batch-table", 1, "Reject")
    other.go("Export")
    other.filter("Decision", "Rejected")
    assert other.button("Termbase (TBX)").is_disabled()


def test_a_click_moves_no_row(user):
    user.filter("Decision", "Undecided")
    before = listed(user)
    for row in range(3):
        decide(user, "expressions", row, "Accept")
    assert listed(user) == before
    user.review()
    user.click("My decisions")
    order = [row[1] for row in user.cells("batch-table")]
    click_twice(user, user.rows("batch-table").nth(2).get_by_label("Reject"), 900)
    click_twice(user, user.rows("batch-table").nth(1).get_by_label("Reject"), 250)
    assert [row[1] for row in user.cells("batch-table")] == order
    assert user.verdicts("batch-table") == ["accepted", "rejected", ""]


def test_an_added_phrase_is_in_the_list_and_its_download(user):
    user.type("Search", "red flag")
    user.click("Add it to my list")
    assert listed(user) == ["red flag"]
    user.type("Search", "")
    assert listed(user)[-1] == "red flag"
    user.choose("Kind", "Every kind")
    assert "21 expressions, with 1 of yours" in user.text()
    user.click("All these")
    assert [row["expression"] for row in csv_rows(user.download("Download as CSV"))] == listed(user)


def test_a_conflict_is_shown_and_settled(user):
    user.this_corpus()
    user.upload(file("capitals.txt", "Sea Gate. " * 2 + "SEA GATE. " * 3))
    user.go("Expressions")
    decide(user, "expressions", listed(user).index("Sea Gate"), "Accept")
    decide(user, "expressions", listed(user).index("SEA GATE"), "Reject")
    user.click("Ignore")
    assert (listed(user), user.verdicts("expressions")) == (["Sea Gate"], ["accepted"])
    assert "Accepted as “Sea Gate”, but rejected as “SEA GATE”" in user.text()
    decide(user, "expressions", 0, "Accept")
    assert user.verdicts("expressions") == ["accepted"]
    assert "but rejected" not in user.text()


def test_a_slip_in_typing_offers_no_undo(user):
    user.click("Relaxed")
    user.go("Search")
    user.type("Query", "on {teh * of")
    assert "on ▶{teh" in user.text()
    assert "Undo" not in user.text()
    user.go("Networks")
    user.type("Phrase", "coast gaurd")
    assert "“gaurd” is not a word" in user.text()
    assert "Undo" not in user.text()


def test_each_tab_keeps_its_project_and_buttons_act_on_the_one_shown(user, server, visit):
    other = visit(server.url + "corpus", beside=user)
    other.upload(file("other.txt", "low tide. low tide."))
    user.project_list()
    user.open(user.page.url)  # a reload
    assert "harbour_en.txt (open)" in projects(user)
    user.click_row("projects", "other.txt")
    user.go("Expressions")
    user.page.go_back()
    user.settle()
    with user.page.expect_download() as started:
        user.button("Download project file").click()
    assert started.value.suggested_filename == "harbour_en-txt.phraseweave"


def test_a_corpus_grows_and_decisions_are_copied(user):
    decide(user, "expressions", 0, "Accept")
    accepted = listed(user)[0]
    user.this_corpus()
    user.click("Into this project")
    user.upload(file("more.txt", "dry dock. dry dock."))
    assert [row[0] for row in user.cells("files")] == ["harbour_en.txt", "more.txt"]
    user.click("Remove files")
    user.choose("Files to remove", "harbour_en.txt")
    user.page.keyboard.press("Escape")
    user.click("Remove from this project")
    user.go("Expressions")
    assert listed(user) == ["dry dock", accepted]

    user.this_corpus()
    user.click("As a new project")
    user.click("Pasted text")
    user.click("Load this text")
    assert "There is no text in the box" in user.text()
    user.field("Text").fill(f"{accepted}. {accepted}.")
    user.click("Load this text")
    user.project_list()
    assert len(projects(user)) == 3
    user.choose("Copy decisions into it from", "harbour_en.txt")
    user.click("Copy decisions")
    user.go("Expressions")
    assert user.verdicts("expressions") == ["accepted"]


def test_files_that_do_not_arrive_are_named_and_hidden_ones_are_not_read(start_server, visit, tmp_path):
    texts = {"a.txt": "sea gate", "lost.txt": "low tide", "large.txt": "word " * 300_000, ".git/config": "[core]"}
    for name, text in texts.items():
        (tmp_path / "notices" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "notices" / name).write_text(text)
    user = visit(start_server(HARBOUR, PHRASEWEAVE_MAX_UPLOAD_MB="1").url + "corpus")
    user.page.evaluate(
        """() => {
            const send = XMLHttpRequest.prototype.send;
            XMLHttpRequest.prototype.send = function (body) {
                const files = body instanceof FormData ? [...body.values()] : [];
                const lost = files.some((file) => file.name?.endsWith("lost.txt"));
                lost ? this.dispatchEvent(new Event("error")) : send.call(this, body);
            };
        }"""
    )
    user.click("A folder")
    user.upload(tmp_path / "notices")
    assert [row[0] for row in user.cells("files")] == ["a.txt"]
    assert "2 files could not be uploaded" in user.text()
    assert "large.txt: File must be 1.0MB or smaller" in user.text()
    assert "lost.txt" in user.text()


def test_uploads_do_not_stay_in_memory(server, user):
    def used():
        return psutil.Process(server.process.pid).memory_info().rss

    sizes = []
    for number in range(4):
        user.this_corpus()
        user.upload({"name": "scan.png", "mimeType": "image/png", "buffer": bytes([number]) * 45_000_000})
        user.page.get_by_text("It is a picture").first.wait_for()
        user.project_list()
        user.click("Delete")
        user.click("Delete for good")
        sizes.append(used())
    assert sizes[-1] - sizes[0] < 90_000_000  # keeping them would add 135 MB


def test_a_moved_folder_is_found_again(start_server, visit, tmp_path):
    (tmp_path / "before").mkdir()
    (tmp_path / "before/a.txt").write_text("We shut the sea gate. A sea gate is heavy.")
    server = start_server(tmp_path / "before")
    owner, student = visit(server.owner_link), visit(server.url)
    for each in (owner, student):
        decide(each, "expressions", 0, "Accept")
    (tmp_path / "before").rename(tmp_path / "after")
    student.open(student.page.url)
    assert "has been moved" in student.text()
    assert str(tmp_path) not in student.page.content()
    assert csv_rows(student.download("Download decisions (CSV)"))[0]["phrase"] == "sea gate"
    student.open(server.url + "corpus?mode=projects")
    assert "Its decisions are safe" in student.text()
    student.go("Expressions")
    owner.open(owner.page.url)
    owner.type("Where is its corpus now?", str(tmp_path / "after"))
    owner.click("Point the project there")
    assert owner.verdicts("expressions") == ["accepted"]


def test_a_rule_for_a_missing_file_can_be_dropped(user):
    user.go("Export")
    user.upload(file("settings.toml", 'encoding = ["gone.txt=utf-8"]'))
    assert "matches no file" in user.text()
    user.click("Drop that rule")
    assert "20 expressions" in user.text()


def test_the_panel_stays_on_its_phrase_after_a_verdict(user):
    user.filter("Decision", "Undecided")
    first = listed(user)[0]
    user.click("Spread and notes")
    user.click("Accepted")
    user.type("Your note", "mine")
    assert user.history() == [f"Undo: change the note on “{first}”"]


def test_a_link_opened_in_a_new_tab_keeps_the_project(user, server, visit):
    visit(server.url + "corpus?corpus=horta", beside=user)
    with user.page.context.expect_page() as opened:
        user.page.get_by_test_id("stTopNavLink").filter(has_text="Export").locator("visible=true").click(
            button="middle"
        )
    assert "harbour_en.txt" in opened.value.locator("header.title").inner_text()


def test_clicks_from_before_a_restart_are_not_made_again(start_server, visit):
    server = start_server(HARBOUR)
    user = visit(server.url)
    decide(user, "expressions", 0, "Accept")
    user.click("Undo")
    server.stop()
    server.start()
    user.page.wait_for_timeout(3000)
    for _ in range(3):  # a click that comes before the page is drawn again does nothing
        if "accepted" not in user.verdicts("expressions"):
            decide(user, "expressions", 1, "Accept")
    assert user.verdicts("expressions")[:2] == ["", "accepted"]


def test_a_click_outlasts_the_table_being_drawn_under_it(user):
    accept = user.rows("expressions").nth(1).get_by_label("Accept")
    accept.hover()
    user.page.mouse.down()
    user.rows("expressions").first.get_by_label("Reject").dispatch_event("click")  # an earlier click's answer arrives
    user.settle()
    user.page.mouse.up()
    user.settle()
    assert user.verdicts("expressions")[:2] == ["rejected", "accepted"]
