from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, strategies

from phraseweave.core import stages
from phraseweave.core.networks.structure import PhraseCounts, shared_links
from phraseweave.core.queries.networks import CLUSTER_NETWORK, phrase_network
from tests.helpers import addresses, analyse, corpora, from_segments, harbour
from tests.reference import networks


@given(
    corpora,
    strategies.lists(strategies.sampled_from("abc"), min_size=2, max_size=5),
    strategies.sampled_from([1, 2, 5]),
)
def test_parents_equal_the_reference(segments, phrase, tenths):
    segments = [*segments, ["a"], ["b"], ["c"]]
    analysis = from_segments(segments)
    index = analysis.get(stages.INDEX)
    passes = PhraseCounts(index, index.encode(" ".join(phrase))).passes(tenths / 10)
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
    arrows = [
        each for each in phrase_network(planted(structure), "a0 b0 c0").diagram({}, "forward").arrows if each.is_strong
    ]
    assert {each.target: each.sources for each in arrows} == {place: each for place, each in enumerate(parents) if each}
    for each in arrows:
        assert abs(each.figure.share - 0.73) < 4 * (0.73 * 0.27 / each.figure.total) ** 0.5


def test_a_cluster_has_the_very_parents_of_most_members():
    assert shared_links([{(0, 1), (1, 2)}, {(0, 1)}, {(0, 1), (2, 1)}, {(1, 2)}]) == {(0, 1)}
    assert shared_links([{(0, 3), (1, 3)}, {(1, 3), (2, 3)}, {(0, 3), (2, 3)}]) == set()


def test_every_cluster_has_a_valid_model_and_a_pairs_has_its_pattern():
    analysis = harbour(clusters=5, threshold=0.7)
    for length in analysis.get(stages.LENGTHS):
        for summary in analysis.get(stages.SUMMARIES, length=length):
            network = analysis.get(CLUSTER_NETWORK, length=length, number=summary.number)
            assert network.model({}).pgmpy.check_model()
            assert network.model({}, "backward").pgmpy.check_model()
            if length == 2 and summary.number:
                assert network.diagram({}).sentences[0].startswith(f"Pattern {summary.links[0] + 1}.")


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


def test_a_cluster_calls_no_figure_below_the_threshold_a_prediction():
    for length in (3, 4, 5):
        for summary in addresses().get(stages.SUMMARIES, length=length):
            arrows = addresses().get(CLUSTER_NETWORK, length=length, number=summary.number).diagram({}).arrows
            assert all(each.figure.share >= 0.2 for each in arrows if each.is_strong)
