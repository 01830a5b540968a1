import io
import json
import re

import numpy as np
import pytest
from PIL import Image

from tests.browser.test_dashboard import file

PHRASE = "we sail as far as we can"
# A point of a mark that nothing else covers. For an arrow, it lies on the line.
_POINT = """mark => {
    mark.scrollIntoView({block: "nearest", inline: "nearest"});
    const [box, path] = [mark.getBoundingClientRect(), mark.querySelector("path")];
    if (!path) return [box.x + box.width / 2, box.y + box.height / 2];
    const point = (_, n) => path.getPointAtLength(8 * n + 8).matrixTransform(path.getScreenCTM());
    const points = Array.from({length: 40}, point);
    const free = points.find(({x, y}) => mark.contains(mark.getRootNode().elementFromPoint(x, y)));
    return [free.x, free.y];
}"""

_HEARD = """([pick, before]) =>
    location.href !== before && `${new URL(location).searchParams.getAll("pick")}` === `${pick}`"""


@pytest.fixture
def sailor(server, visit):
    """On a text whose sentences are the phrase, with now and then another word."""
    random = np.random.default_rng(0)
    rivals = [*PHRASE.split()[:3], "fast", "as", "we", "like"]
    lines = [np.where(random.random(7) < 0.3, rivals, PHRASE.split())[: random.integers(4, 11)] for _ in range(60)]
    user = visit(server.url + "corpus")
    user.upload(file("sailing.txt", "".join(f"{' '.join(each)}. " for each in lines) + "so far. we can swim. "))
    user.go("Networks")
    return user


def marks(user):
    found = user.page.locator(".graph .mark").evaluate_all("marks => marks.map(m => [m.dataset.action, m.textContent])")
    return [json.loads(action) | {"text": " ".join(text.split())} for action, text in found]


def lines(user):
    return int(re.sub(r"\D", "", user.page.locator(".st-key-network-download button:visible p").inner_text()))


def click_mark(user, number):
    mark, before = marks(user)[number], user.page.url
    user.page.mouse.click(*user.page.locator(".graph .mark").nth(number).evaluate(_POINT))
    user.page.wait_for_function(_HEARD, arg=[mark["pick"], before if mark["fix"] else ""])
    user.settle(rest=3)


def fixed(user):
    return [json.loads(each.get_attribute("data-action"))["fix"] for each in user.page.locator(".graph .given").all()]


@pytest.mark.parametrize("phrase", ["as far", "as far as we", PHRASE])
def test_every_label_bar_and_arrow_opens_as_many_lines_as_it_says(sailor, phrase):
    sailor.type("Phrase", phrase)
    far = f"{phrase.split().index('far') + 1}=far"

    def toggle(word):
        click_mark(sailor, [each["fix"] for each in marks(sailor)].index(word))

    for wanted in ([], [far]):
        for word in wanted:
            toggle(word)
        start = marks(sailor)
        assert sum(not each["text"] for each in start) >= 2  # arrows
        for number, mark in enumerate(start):
            click_mark(sailor, number)
            said = re.search(r"([\d,]+) of [\d,]+", mark["text"])
            if said or not mark["fix"]:  # a greyed word has no figure, and an arrow has its label's
                assert lines(sailor) == (int(said[1]) if said else mark["count"]), mark
            if mark["fix"]:
                assert (mark["fix"] in fixed(sailor)) == (mark["fix"] not in wanted)
                toggle(mark["fix"])
                if fixed(sailor) != wanted:
                    toggle(far)
            assert marks(sailor) == start


def test_a_fixed_word_outlasts_a_reload_and_goes_into_the_files(sailor):
    sailor.type("Phrase", "as far as we")
    sailor.click("Fix a word")
    sailor.type("Position 2", "zebra")
    assert "“zebra”" in sailor.page.get_by_role("alert").inner_text()
    sailor.type("Position 2", "fast")
    sailor.open(sailor.page.url)
    assert fixed(sailor) == ["2=fast"]
    sailor.click("Model")
    count = sailor.cells("answers")[0][2]
    sailor.rows("answers").first.click()
    sailor.settle()
    assert lines(sailor) == int(count)

    sailor.click("Download")
    assert "fast → as" in sailor.download("Picture (SVG)").decode()
    assert Image.open(io.BytesIO(sailor.download("Picture (PNG)"))).convert("L").getextrema()[0] < 60
    assert json.loads(sailor.download("Model (JSON)"))["variables"][1]["states"][0] == "fast"
    sailor.page.set_content(sailor.download("Interactive page (HTML)").decode())
    sailor.page.locator(".rival").first.click()
    assert fixed(sailor) == [] != sailor.page.locator(".given", has_text="far").all()


def test_a_web_grows_and_its_labels_open_their_lines(server, visit):
    user = visit(server.url + "networks?mode=word&word=power")
    web = user.page.locator(".graph")

    def click(where, argument):
        web.locator("canvas").click(
            position=web.evaluate(f"({{network}}, n) => network.canvasToDOM({where})", argument)
        )
        user.settle()

    edges = web.evaluate("({network}) => network.labels.map(each => each.edge.title)")
    for number in range(0, len(edges), 3):
        click("network.labels[n]", number)
        assert f": {lines(user):,} of the " in edges[number]
    for is_grown in (True, False):
        click("Object.values(network.body.nodes).find(node => node.options.label === n)", "nuclear")
        assert (web.evaluate("({network}) => network.labels.length") > len(edges)) == is_grown


def test_a_searchs_pairs_and_a_clusters_bars_open_their_lines(server, visit):
    user = visit(server.url + "networks?mode=search")
    assert "Slot 4 depends on slot 2" in user.text()
    user.click("Pairs")
    count = user.cells("pairs")[0][2]
    user.rows("pairs").first.click()
    user.settle()
    assert lines(user) == int(count)
    user.open(server.url + "clusters?length=3&cluster=1")
    first = marks(user)[0]
    click_mark(user, 0)
    assert (lines(user), fixed(user)) == (first["count"], [first["fix"]])


def test_a_clusters_lines_follow_what_is_fixed_and_a_new_clustering_frees_it(server, visit):
    user = visit(server.url + "networks?mode=cluster")
    everything = lines(user)
    click_mark(user, len(marks(user)) - 1)  # a label, whose lines are of the whole corpus
    user.click("Fix a word")
    user.type("Position 1", "Great")
    assert [lines(user)] == [each["count"] for each in marks(user) if each["fix"] == "1=Great"]
    user.click("Free them all")
    assert lines(user) == everything
    user.open(server.url + "networks?mode=cluster&fix=1=zebra&pick=1=zebra")
    assert (lines(user), fixed(user)) == (everything, [])
