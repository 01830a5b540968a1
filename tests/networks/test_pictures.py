import json
from itertools import combinations
from urllib.parse import unquote

import networkx
import pytest
from hypothesis import given, strategies
from lxml import etree

from phraseweave.core import stages
from phraseweave.core.display.diagram_layout import lay_out
from phraseweave.core.display.web_layout import WORD_HEIGHT, lay_out_web, word_width
from phraseweave.core.export import graph_html, graph_model, graph_svg
from phraseweave.core.networks.cases import Condition, parse_conditions, toggled
from phraseweave.core.queries import networks
from tests.helpers import addresses, analyse, corpora, from_segments, harbour
from tests.reference.networks import windows


def check_figures(subject, given):
    """Each has as many lines as it says, also by way of the page's address, and each box adds up."""
    diagram = subject.diagram(given)
    bars = [bar for box in diagram.boxes for bar in box.bars if bar.kind != "rival"]
    for figure in (each.figure for each in [*bars, *diagram.arrows]):
        assert len(subject.lines(parse_conditions(map(str, figure.conditions)), figure.anywhere)) == figure.count
    for box in (each for each in diagram.boxes if each.bars):
        assert sum(bar.figure.share for bar in box.bars if bar.kind != "class") == pytest.approx(1)
    return diagram


def check_every_click(subject):
    start = check_figures(subject, {})
    for number, placed in enumerate(lay_out(start).boxes):
        for bar, top in (row for row in placed.rows if row[0].can_be_given):
            click = Condition(placed.box.variable, "=", bar.label)
            after = lay_out(check_figures(subject, subject.checked(toggled({}, click)))).boxes[number]
            assert [(each.label, y) for each, y in after.rows if each.kind == "given"] == [(bar.label, top)]


@given(corpora, strategies.lists(strategies.sampled_from("abc"), min_size=2, max_size=4), strategies.integers(0, 1))
def test_a_phrases_figures_are_counts_of_windows(segments, phrase, place):
    segments = [*segments, list("abc")]
    diagram = check_figures(networks.phrase_network(from_segments(segments), " ".join(phrase)), {place: "b"})
    everything, words = windows(segments, len(phrase)), [box.title for box in diagram.boxes]
    assert words[place] == "b"
    for box in diagram.boxes:
        for bar in (each for each in box.bars if each.kind == "value"):
            assert bar.figure.count == sum(w[place] == "b" and w[box.variable] == bar.label for w in everything)
    for arrow in diagram.arrows:
        contexts = [w for w in everything if all(w[each] == words[each] for each in arrow.sources)]
        together = sum(w[arrow.target] == words[arrow.target] for w in contexts)
        assert (arrow.figure.count, arrow.figure.total) == (together, len(contexts))


@pytest.mark.parametrize("settings", [{}, {"unit": "lemma", "case": "fold"}, {"unit": "tag"}, {"unit": "character"}])
def test_every_figure_of_a_cluster_opens_its_lines(settings):
    analysis = harbour(clusters=1, cluster_by="statistics", max_length=3, **settings)
    for length in analysis.get(stages.LENGTHS):
        cluster = analysis.get(networks.CLUSTER_NETWORK, length=length, number=1)
        check_every_click(cluster)
        check_every_click(networks.phrase_network(analysis, cluster.members.texts[0].as_py()))
        if len(cluster.members.tokens.tags):
            check_every_click(cluster.of_tags)


def test_every_figure_of_a_search_opens_its_lines():
    check_every_click(networks.network_of_search(addresses(), "{take} ... _NOUN", ["year", "party"]))


def test_the_arrows_follow_a_fixed_word():
    text = "in accordance with. " * 3 + "in connection with. " * 2 + "a connection to. " * 2 + "in a box. " * 30
    diagram = networks.phrase_network(analyse(text), "in accordance with").diagram({1: "connection"}, "forward")
    last = next(each for each in diagram.arrows if each.target == 2)
    assert (last.figure.count, last.figure.total, diagram.title) == (2, 2, "in connection with")
    assert "accordance" not in diagram.formula + "".join([*diagram.sentences, *(each.label for each in diagram.arrows)])


def test_joint_parents_are_drawn_and_exported_as_joint():
    diagram = networks.phrase_network(addresses(), "trial by jury").diagram({}, "forward")
    (arrow,) = (each for each in diagram.arrows if each.target == 2)
    assert (arrow.sources, arrow.label, arrow.figure.count, arrow.figure.total) == ((0, 1), "trial + by → jury", 6, 7)
    graph = networkx.parse_graphml(graph_model.to_graphml(diagram))
    (joint,) = graph.predecessors("X3")
    assert sorted(graph.predecessors(joint)) == ["X1", "X2"]
    assert (graph.edges[joint, "X3"]["count"], graph.edges["X2", joint].get("count")) == (6, None)


def test_a_web_joins_content_words_in_the_direction_of_prediction():
    text = "the balance of power. " * 3 + "the power plant. " * 2 + "a plant. " * 20 + "power. " * 10
    analysis = analyse(text, language="en")
    web = networks.word_web(analysis, "power")
    assert {(each.source, each.between, each.target, each.figure.count, each.figure.total) for each in web.threads} == {
        ("balance", "of", "power", 3, 3),
        ("power", "", "plant", 2, 15),
    }
    assert [each.kind for each in web.threads] == ["mutual", "forward"]


@pytest.mark.parametrize("length", [2, 3, 5])
def test_no_word_of_a_web_covers_another_and_every_figure_opens_its_lines(length):
    analysis = addresses()
    start = networks.cluster_web(analysis, length, 1)
    web = networks.cluster_web(analysis, length, 1, list(start.words)[:3])
    assert set(web.words) > set(start.words)
    for figure in [*web.words.values(), *(each.figure for each in web.threads)]:
        assert len(networks.web_lines(analysis, figure.conditions)) == figure.count
    for (a, (x, y)), (b, (u, v)) in combinations(lay_out_web(web).places.items(), 2):
        assert abs(x - u) >= (word_width(a) + word_width(b)) / 2 or abs(y - v) >= WORD_HEIGHT, (a, b)


def test_exports_keep_awkward_words_and_answers():
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader

    words = ["café,", '"环境"', "</g><b>&'"]
    analysis = from_segments([words, words, [words[0], "x", "y"], ["z", words[1], "y"]])
    subject, web = (
        networks.phrase_network(analysis, " ".join(words)),
        lay_out_web(networks.word_web(analysis, words[1])),
    )
    network, diagram = subject.model({}), subject.diagram({})

    reader = BIFReader(string=graph_model.to_bif(network).decode(), include_properties=True)
    again = VariableElimination(reader.get_model()).query(["X3"], {"X1": "s0"}, show_progress=False)
    assert again.values == pytest.approx(network.infer(2, {0: words[0]}))
    assert [unquote(reader.variable_properties[f"X{n}"][0].split("=")[1].strip()) for n in (1, 2, 3)] == words
    assert [each["states"][0] for each in json.loads(graph_model.to_json(network))["variables"]] == words
    for picture, about in ((diagram, diagram), (web, web.web)):
        labels = {label for _, label in networkx.parse_graphml(graph_model.to_graphml(picture)).nodes(data="label")}
        texts = etree.fromstring(graph_svg.to_svg(picture)).findall(".//{*}text")
        assert set(words) <= labels & {each.text for each in texts}
        assert about.caption in " ".join(each.text for each in texts)
        assert not any(each.get("stroke") for each in texts)  # some renderers would paint it over the letters
    assert b"</g><b>" not in graph_html.diagram_html(subject, {}, None) + graph_html.web_html(web)
