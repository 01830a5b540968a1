import json
import os
import subprocess
import sys
from fractions import Fraction
from urllib.parse import unquote

import networkx
import numpy as np
import pytest
from hypothesis import given, strategies
from lxml import etree

from phraseweave.core import stages
from phraseweave.core.display.network_pictures import by_position
from phraseweave.core.errors import InputError
from phraseweave.core.export import graph_html, graph_model, graph_svg
from phraseweave.core.networks.model import build_network
from phraseweave.core.networks.questions import encode_evidence
from phraseweave.core.networks.structure import learn_families
from phraseweave.core.queries.network_view import CLUSTER_VIEW, TAG_NETWORK, phrase_view
from tests.helpers import analyse, corpora, from_segments, harbour
from tests.reference import networks


@given(
    corpora,
    strategies.lists(strategies.sampled_from("abc"), min_size=2, max_size=5),
    strategies.sampled_from([1, 2, 5]),
)
def test_parents_equal_the_reference(segments, phrase, tenths):
    segments = [*segments, ["a"], ["b"], ["c"]]
    analysis = from_segments(segments)
    passes = learn_families(
        analysis.get(stages.INDEX), analysis.get(stages.INDEX).encode(" ".join(phrase)), tenths / 10
    )
    for position in range(len(phrase)):
        for direction, others in (
            ("forward", range(position - 1, -1, -1)),
            ("backward", range(position + 1, len(phrase))),
        ):
            family = passes[direction][position]
            assert family.parents == networks.parents(segments, phrase, position, others, Fraction(tenths, 10))
            if family.parents:
                assert family.probability == float(networks.conditional(segments, phrase, position, family.parents))


def planted(structure, size=40_000):
    """Words are a0 … c9. A planted link holds seven times in ten, and the word is random otherwise."""
    random = np.random.default_rng(1)

    def noisy(values):
        return np.where(random.random(size) < 0.7, values, random.integers(10, size=size))

    a, b, c = random.integers(10, size=(3, size))
    if structure in ("chain", "common cause"):
        b = noisy(a)
    c = {"chain": noisy(b), "common cause": noisy(a), "joint": noisy((a + b) % 10), "independent": c}[structure]
    return from_segments([[f"a{x}", f"b{y}", f"c{z}"] for x, y, z in zip(a, b, c, strict=True)])


@pytest.mark.parametrize(
    ("structure", "parents"),
    [
        ("chain", [(), (0,), (1,)]),
        ("common cause", [(), (0,), (0,)]),
        ("joint", [(), (), (0, 1)]),
        ("independent", [(), (), ()]),
    ],
)
def test_a_planted_structure_comes_back(structure, parents):
    analysis = planted(structure)
    view = phrase_view(analysis, "a0 b0 c0")
    assert view.parents() == parents
    for arrow in view.arrows:
        if arrow.direction == "forward":
            assert abs(arrow.probability - 0.73) < 4 * (0.73 * 0.27 / arrow.contexts) ** 0.5
    # Given exactly its parents, the network is exact.
    evidence = {parent: view.phrase[parent] for parent in parents[2]}
    for filler in view.ask(evidence)[-1].fillers if evidence else ():
        assert filler.model == pytest.approx(filler.corpus)


@given(corpora)
def test_tables_count_every_padded_window(segments):
    tokens = from_segments(segments).get(stages.TOKENS)
    states = list(range(1, min(3, len(tokens.words))))
    network = build_network(tokens, [(), (0,), (0, 1), (1,)], [states] * 4)
    windows = networks.windows(segments, 4)
    for position, parents in enumerate(network.parents):
        expected = np.zeros_like(network.counts[position])
        for window in windows:
            expected[
                tuple(
                    min(tokens.id_of(window[at]) - 1 if window[at] else 9, len(states)) for at in (*parents, position)
                )
            ] += 1
        assert (network.counts[position] == expected).all()
        assert network.table(position).sum(axis=-1) == pytest.approx(1)


def test_an_unseen_pair_of_parents_backs_off_to_the_nearer():
    index = analyse("a b x. c d y. c d x. c d y.").get(stages.INDEX)
    network = build_network(index.tokens, [(), (), (0, 1)], [index.encode(each) for each in ("a c", "b d", "x y")])
    assert network.counts[2][0, 1].sum() == 0
    assert network.table(2)[0, 1] == pytest.approx([1 / 3, 2 / 3, 0])


def test_every_cluster_has_a_valid_model_and_a_bigrams_has_its_pattern():
    analysis = harbour(clusters=5, threshold=0.7)
    for length in analysis.get(stages.LENGTHS):
        for summary in analysis.get(stages.SUMMARIES, length=length):
            view = analysis.get(CLUSTER_VIEW, length=length, number=summary.number)
            assert view.model().pgmpy.check_model()
            assert view.model("backward").pgmpy.check_model()
            assert length > 2 or not summary.number or view.pattern == summary.links[0]


@pytest.mark.parametrize(
    ("extra", "pattern"),
    [
        ("", "mutual"),
        ("gate. " * 20, "forward"),
        ("sea. " * 20, "backward"),
        ("sea. gate. " * 20, "independent"),
        ("sea. gate. " * 8, "mutual"),
    ],
)
def test_the_four_patterns(extra, pattern):
    assert analyse("sea gate. sea gate. " + extra).get(stages.SUMMARIES, length=2)[0].pattern == pattern


def test_unknown_and_impossible_evidence_get_a_sentence():
    index = harbour().get(stages.INDEX)
    with pytest.raises(InputError, match="“zebra” is not a word"):
        encode_evidence(index, {0: "zebra"})
    with pytest.raises(InputError, match="never stand"):
        encode_evidence(index, {0: "tide", 1: "harbour"})


def test_evidence_outside_the_usual_states_becomes_one():
    analysis = harbour()
    evidence = encode_evidence(analysis.get(stages.INDEX), {0: "fish"})
    (answer,) = phrase_view(analysis, "sea gate").ask(evidence, "forward")
    assert [(each.text, each.count, each.corpus) for each in answer.fillers] == [("market", 3, 1)]
    assert answer.other_corpus == answer.other_model == 1


def test_exports_keep_awkward_words_and_answers():
    from pgmpy.inference import VariableElimination
    from pgmpy.readwrite import BIFReader

    words = ["café,", '"环境"', "</script><b>&'"]
    analysis = from_segments([words, words, [words[0], "x", "y"], ["z", words[1], "y"]])
    view = phrase_view(analysis, " ".join(words))
    network, drawing = view.model(), by_position(view)

    reader = BIFReader(string=graph_model.to_bif(network).decode(), include_properties=True)
    again = VariableElimination(reader.get_model()).query(["X3"], {"X1": "s0"}, show_progress=False)
    assert again.values == pytest.approx(network.infer(2, {0: view.phrase[0]}))
    assert [unquote(reader.variable_properties[f"X{n}"][0].split("=")[1].strip()) for n in (1, 2, 3)] == words
    assert [each["states"][0] for each in json.loads(graph_model.to_json(network))["variables"]] == words
    graph = networkx.parse_graphml(graph_model.to_graphml(drawing))
    assert [label.split("\n")[1] for _, label in graph.nodes(data="label")] == words
    assert set(words) <= set(etree.fromstring(graph_svg.to_svg(drawing)).itertext())
    assert b"</script><b>" not in graph_html.to_html(drawing, words[2])


def tag_structure():
    """Word 3's tag follows word 1's, across a word whose tag is free."""
    random = np.random.default_rng(0)
    lines = [
        f"u{n}_{a} v{n}_{random.choice(['P', 'Q'])} w{n}_{a}{a}"
        for n in range(60)
        for a in random.choice(["M", "N"], 3)
    ]
    analysis = analyse("\n".join(lines), clusters=1, cluster_by="statistics")
    return analysis.get(TAG_NETWORK, length=3, number=1).parents, harbour(clusters=1, cluster_by="statistics").get(
        CLUSTER_VIEW, length=3, number=1
    ).arrows


def test_the_tag_network_is_learned_alike_under_any_hash_seed():
    assert tag_structure()[0] == [(), (), (0,)]
    command = [sys.executable, "-c", "from tests.networks.test_networks import *; print(tag_structure())"]
    runs = [
        subprocess.Popen(command, env=os.environ | {"PYTHONHASHSEED": seed}, stdout=subprocess.PIPE, text=True)
        for seed in "12"
    ]
    assert [run.communicate()[0].strip() for run in runs] == [str(tag_structure())] * 2
