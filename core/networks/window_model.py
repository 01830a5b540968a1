"""The model of a phrase's positions, from a window that slides over every segment of the corpus."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

import numpy as np

from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.networks.model import MOST_STATES, Network, Parents, state_labels, state_numbers
from phraseweave.core.networks.structure import Direction, Link
from phraseweave.core.runtime.kernels import kernel
from phraseweave.core.runtime.threads import CORES, parallel_map, slices

_NEIGHBOURS = 2
# Tables and inference are exponential in how entangled the positions are, so more links leave room for fewer words.
_MOST_ENTANGLED = 4
_LARGEST_FACTOR = 250_000  # cells


def model_parents(length: int, distant: Iterable[Link], direction: Direction) -> Parents:
    """Each position's two neighbours on one side, and as many of the `distant` links, in their order, as will fit."""
    links = {(first, last) for last in range(length) for first in range(max(0, last - _NEIGHBOURS), last)}

    def parents(links: set[Link]) -> Parents:
        ordered = sorted(links if direction == "forward" else {link[::-1] for link in links})
        return {place: tuple(parent for parent, child in ordered if child == place) for place in range(length)}

    for link in dict.fromkeys((min(each), max(each)) for each in distant):
        if link not in links and _treewidth(parents(links | {link})) <= _MOST_ENTANGLED:
            links.add(link)
    return parents(links)


def interleaved(lists: Iterable[Sequence[int]]) -> list[int]:
    """The first of each, then the second of each, and so on."""
    return [each for each in chain.from_iterable(zip_longest(*lists)) if each]


def build_network(tokens: Tokens, parents: Sequence[Sequence[int]], fillers: Sequence[Sequence[int]]) -> Network:
    """`fillers` are each position's words, most wanted first."""
    graph = {place: tuple(each) for place, each in enumerate(parents)}
    most = min(MOST_STATES, int(_LARGEST_FACTOR ** (1 / (_treewidth(graph) + 1))) - 1)
    states = {place: list(dict.fromkeys(words))[:most] for place, words in enumerate(fillers)}
    state_of = np.stack([state_numbers(each, len(tokens.words)) for each in states.values()])
    strides, shapes = np.zeros((len(graph), len(graph)), np.int32), {}
    for place, each in graph.items():
        shapes[place] = [len(states[axis]) + 1 for axis in (*each, place)]
        strides[place, [*each, place]] = np.cumprod([1, *shapes[place][:0:-1]])[::-1]
    cells = int(max(map(np.prod, shapes.values())))
    parts = slices(len(tokens.ids), CORES)
    tallies = sum(parallel_map(lambda part: _tally(tokens.ids, part.start, part.stop, state_of, strides, cells), parts))
    counts = {
        place: np.array(tallies)[place, : np.prod(shape)].reshape(shape).copy() for place, shape in shapes.items()
    }
    labels = {place: state_labels([tokens.shown[word] for word in words]) for place, words in states.items()}
    return Network({place: f"word {place + 1}" for place in graph}, graph, states, labels, counts)


def _treewidth(parents: Parents) -> int:
    import networkx

    moral = networkx.empty_graph(len(parents))
    for place, each in parents.items():
        moral.add_edges_from(networkx.complete_graph([place, *each]).edges)
    return networkx.approximation.treewidth_min_fill_in(moral)[0]


@kernel
def _tally(ids: np.ndarray, low: int, high: int, state_of: np.ndarray, strides: np.ndarray, cells: int) -> np.ndarray:
    """Count the windows of the segments that start from `low` to `high`, each padded with blanks on both sides.

    `state_of` has a row a position and a column an id. The result has a flat table for each position, in which a state
    of another position counts for so many `strides`.
    """
    n = len(strides)
    tallies, states = np.zeros((n, cells), np.int64), np.empty(n, np.int32)
    for start in range(max(low, 1), high):
        if ids[start] == BOUNDARY or ids[start - 1] != BOUNDARY:
            continue
        end = start
        while ids[end] != BOUNDARY:
            end += 1
        for window in range(start - n + 1, end):
            for place in range(n):
                states[place] = state_of[place, ids[window + place] if start <= window + place < end else BOUNDARY]
            for place in range(n):
                cell = 0
                for other in range(n):
                    cell += strides[place, other] * states[other]
                tallies[place, cell] += 1
    return tallies
