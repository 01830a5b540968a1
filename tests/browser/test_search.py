"""Asking the State of the Union addresses, on screens of every size."""

import pytest

from tests.helpers import csv_rows

PAGES = ("Expressions", "Search", "Compare", "Clusters")


def number(text):
    return int(text.replace(",", "").split()[0])


def lines_shown(user):
    return number(user.page.locator(".st-key-search-download button:visible p").inner_text())


def in_view(user, table):
    """The cells of the rows that can be seen whole."""
    return user.page.locator(f".st-key-{table} .table").evaluate(
        """table => {
            const top = table.querySelector("th").getBoundingClientRect().bottom;
            const bottom = table.getBoundingClientRect().bottom;
            const seen = (box) => box.top >= top - 1 && box.bottom <= Math.min(bottom, innerHeight);
            return [...table.querySelectorAll(".rows tr")].filter(row => seen(row.getBoundingClientRect()))
                .map(row => [...row.cells].map(cell => cell.textContent));
        }"""
    )


def test_every_figure_opens_the_lines_that_it_counts(server, visit):
    user = visit(server.url + "search")
    user.type("Query", "{power}")
    for view, table, column in [
        ("Fillers", "fillers", 1),
        ("Collocates", "collocates", 1),
        ("Word sketch", "sketch", 2),
        ("Trend", "rates", 2),
    ]:
        user.click(view)
        for row in (0, 1):
            user.rows(table).nth(row).click()
            user.settle()
            assert lines_shown(user) == number(user.cells(table)[row][column]), view
    user.open(user.page.url)
    assert lines_shown(user) == number(user.cells("rates")[1][2])
    user.go("Export")
    user.page.go_back()
    user.page.locator(".st-key-rates").wait_for()
    assert user.field("Query").input_value() == "{power}"


def test_a_concordance_scrolls_to_its_end_sorts_samples_and_downloads(server, visit):
    user = visit(server.url + "search?q=as+well+as&view=lines")
    everything = csv_rows(user.download(f"{lines_shown(user)} lines"))
    assert everything[0]["year"] == "1790"
    user.page.locator(".st-key-search-lines .table").evaluate("table => table.scrollTop = table.scrollHeight")
    user.page.wait_for_timeout(300)
    user.settle()
    last = in_view(user, "search-lines")[-1]
    assert last[3] == everything[-1]["document"]
    assert set(last[0].split()) < set(everything[-1]["left"].split()), "a word was cut"
    user.click("Sort and filter")
    user.choose("Sort by", "1 right")
    user.choose("Sample", "20 random")
    words = user.page.locator(".st-key-search-lines .mark-1").all_inner_texts()
    assert len(words) == 20
    assert words == sorted(words, key=str.casefold)


def test_review_takes_keys_and_skips(server, visit):
    user = visit(server.url + "?mode=review")
    first = user.batch()
    for key in "arsa":
        user.page.keyboard.press(key)
        user.settle()
    assert user.verdicts("batch-table")[:5] == ["accepted", "rejected", "", "accepted", ""]
    assert user.page.locator(".st-key-batch-table .mark-4").first.inner_text() == first[0]
    user.click("Next batch")
    assert set(user.batch()).isdisjoint(first[:4])


def test_fields_from_a_table_give_a_trend_and_a_wrong_table_changes_nothing(server, visit):
    user = visit(server.url + "corpus")
    user.upload(
        [{"name": f"{n}.txt", "mimeType": "text/plain", "buffer": b"The sea gate is shut. " * n} for n in (1, 2)]
    )
    user.click("Add fields from a table")
    for table, said in [(b"file,year\nx,1990", "No column of the table"), (b"file;year\n1;1990\n2;1991", "2 rows")]:
        box = user.page.locator('[class*="st-key-fields"] input[type=file]')
        box.set_input_files({"name": "fields.csv", "mimeType": "text/csv", "buffer": table})
        user.page.get_by_text(said).wait_for()
    user.open(f"{user.page.url.replace('/corpus', '/search')}&q=gate&view=trend")
    assert [row[1:3] for row in user.cells("rates")] == [["1990", "1"], ["1991", "2"]]


@pytest.mark.parametrize(
    ("width", "height", "rows", "lines"), [(1024, 700, 14, 9), (1366, 768, 18, 12), (1920, 1080, 30, 25)]
)
def test_data_fills_the_window(server, visit, width, height, rows, lines):
    user = visit(server.url)
    user.page.set_viewport_size({"width": width, "height": height})
    tables = [("expressions", "phrase-lines"), ("fillers", "search-lines"), ("comparison", "side-lines"), None]
    for page, pair in zip(PAGES, tables, strict=True):
        user.go(page)
        assert "2,022,828 words · English" in user.page.locator("header.title").inner_text()
        main = user.page.get_by_test_id("stMain")
        assert main.evaluate(
            "main => main.scrollWidth <= main.clientWidth && main.scrollHeight <= main.clientHeight"
        ), page
        if pair:
            assert len(in_view(user, pair[0])) >= rows, page
            assert len(in_view(user, pair[1])) >= lines, page
            assert user.rows(pair[0]).first.locator("td").first.bounding_box()["width"] >= 100, page


@pytest.mark.parametrize("sample", ["harbour", "eau"])
def test_a_short_sample_opens_no_page_on_an_error(server, visit, sample):
    user = visit(f"{server.url}?corpus={sample}")
    for page in (*PAGES, "Networks", "Export"):
        user.go(page)
        assert not user.page.locator(".notice.problem").count(), page


def test_back_brings_no_other_pages_query(server, visit):
    user = visit(server.url + "search?corpus=harbour")
    user.type("Query", "ferry")
    user.go("Expressions")
    rows = user.cells("expressions")
    user.go("Search")
    user.page.go_back()
    user.settle()
    assert "ferry" not in user.page.url
    assert user.cells("expressions") == rows
