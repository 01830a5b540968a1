import numpy as np
import pytest
from hypothesis import given, strategies

from phraseweave.core import stages
from phraseweave.core.errors import InputError
from phraseweave.core.networks.window_model import build_network
from phraseweave.core.queries.networks import phrase_network
from tests.helpers import addresses, analyse, corpora, from_segments, harbour
from tests.reference import networks


@given(corpora)
def test_tables_count_every_padded_window(segments):
    tokens = from_segments(segments).get(stages.TOKENS)
    states = list(range(1, min(3, len(tokens.words))))
    network = build_network(tokens, [(), (0,), (0, 1), (0, 1, 2)], [states] * 4)
    windows = networks.windows(segments, 4)
    for position, parents in network.parents.items():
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


@given(corpora, strategies.integers(0, 3), strategies.sampled_from(["forward", "backward"]))
def test_answers_sum_to_one_and_are_exact_for_neighbours(segments, place, direction):
    segments = [*segments, list("abca")]
    rows = phrase_network(from_segments(segments), "a b c a").answers({place: "abca"[place]}, direction).to_pandas()
    windows = [each for each in networks.windows(segments, 4) if each[place] == "abca"[place]]
    assert rows.groupby("position")[["corpus", "network"]].sum().to_numpy() == pytest.approx(np.ones((3, 2)))
    for each in rows[rows.word != "(other)"].itertuples():
        assert each.corpus == sum(window[each.position - 1] == each.word for window in windows) / len(windows)
        assert abs(each.position - 1 - place) > 2 or each.network == pytest.approx(each.corpus)


@pytest.mark.parametrize(
    "phrase", ["as soon as possible", "President of the United States", "on the part of the Government"]
)
def test_the_model_keeps_the_dependences_of_real_text(phrase):
    network = phrase_network(addresses(), phrase)
    for place, word in enumerate(network.words):
        firsts = network.answers({place: word}).to_pandas().groupby("position").head(1)
        assert firsts.network.tolist() == pytest.approx(firsts.corpus.tolist(), abs=0.05)


def test_a_distant_dependence_is_kept_though_its_arrow_is_weak():
    fillers = np.random.default_rng(0).integers(400, size=(3000, 4))
    segments = [["if", f"w{a}", f"w{b}", f"w{c}", "then" if d < 60 else f"w{d}"] for a, b, c, d in fillers]
    network = phrase_network(
        from_segments([*segments, *([f"w{n % 400}"] * 9 for n in range(4000))]), "if w1 w2 w3 then"
    )
    first = network.answers({0: "if"}).to_pandas().query("position == 5").iloc[0]
    assert (0, 4) not in network.links
    assert (first.word, first.network) == ("then", pytest.approx(first.corpus, abs=0.01))


def test_twelve_entangled_words_still_have_room_for_their_own():
    words = list("abcdefghijkl")
    answers = phrase_network(from_segments([words] * 3), " ".join(words)).answers({0: "a"}).to_pandas()
    assert answers.groupby("position").head(1).word.tolist() == words[1:]


def test_unknown_and_impossible_evidence_get_a_sentence():
    network = phrase_network(harbour(), "sea gate")
    with pytest.raises(InputError, match="“zebra”"):
        network.checked({0: "zebra"})
    with pytest.raises(InputError, match="Nothing here has “tide” as word 1 with"):
        network.checked({0: "tide", 1: "harbour"})


def test_evidence_outside_the_usual_states_becomes_one():
    rows = phrase_network(harbour(), "sea gate").answers({0: "fish"}).to_pylist()
    assert [list(each.values()) for each in rows] == [[2, "market", 3, 1, 1], [2, "(other)", 0, 0, 0]]
