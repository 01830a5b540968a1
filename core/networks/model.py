"""A Bayesian network with a variable a position, and probabilities from the whole corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from phraseweave.core.corpus.tokens import BOUNDARY, Tokens
from phraseweave.core.runtime.kernels import kernel
from phraseweave.core.runtime.threads import CORES, parallel_map, slices

MOST_WORDS = 50
OTHER = "(other)"
_LARGEST_FACTOR = 500_000  # cells; inference is exponential in how entangled the positions are


@dataclass(frozen=True)
class Network:
    parents: list[tuple[int, ...]]
    states: list[list[int]]  # by position: its words' ids. The last state, (other), is not listed.
    labels: list[list[str]]  # by position: its states as shown, (other) included
    counts: list[np.ndarray]  # by position: axes for its parents, then for itself

    def table(self, position: int) -> np.ndarray:
        """P(word | parents). Parents never seen together back off to the nearer alone, and then to none."""
        counts = self.counts[position].astype(float)
        farthest_first = np.argsort([-abs(parent - position) for parent in self.parents[position]]).tolist()
        for dropped in range(1, len(farthest_first) + 1):
            fewer = self.counts[position].sum(axis=tuple(farthest_first[:dropped]), keepdims=True)
            counts = np.where(counts.sum(axis=-1, keepdims=True) > 0, counts, fewer)
        return counts / counts.sum(axis=-1, keepdims=True)

    @cached_property
    def pgmpy(self) -> Any:
        return self.to_pgmpy()

    def to_pgmpy(self, *, words_as_states: bool = False) -> Any:
        """Variables are X1, X2, … and states s0, s1, …, which every file format can hold."""
        from pgmpy.factors.discrete import TabularCPD
        from pgmpy.models import DiscreteBayesianNetwork

        names = [labels if words_as_states else list(map(state, range(len(labels)))) for labels in self.labels]
        model = DiscreteBayesianNetwork()
        model.add_nodes_from(map(variable, range(len(self.parents))))
        for position, parents in enumerate(self.parents):
            model.add_edges_from((variable(parent), variable(position)) for parent in parents)
            table = self.table(position)
            model.add_cpds(
                TabularCPD(
                    variable(position),
                    table.shape[-1],
                    table.reshape(-1, table.shape[-1]).T,
                    evidence=[variable(parent) for parent in parents] or None,
                    evidence_card=list(table.shape[:-1]) or None,
                    state_names={variable(each): list(names[each]) for each in (position, *parents)},
                )
            )
        return model

    def infer(self, position: int, evidence: Mapping[int, int]) -> np.ndarray | None:
        """The distribution over a position's states, given ids at others. None if those cannot co-occur."""
        from pgmpy.inference import VariableElimination

        given = {variable(each): state(self.states[each].index(word)) for each, word in evidence.items()}
        with np.errstate(invalid="ignore"):
            values = VariableElimination(self.pgmpy).query([variable(position)], given, show_progress=False).values
        return values if np.isfinite(values).all() else None


def variable(position: int) -> str:
    return f"X{position + 1}"


def state(number: int) -> str:
    return f"s{number}"


def build_network(tokens: Tokens, parents: list[tuple[int, ...]], fillers: Sequence[Sequence[int]]) -> Network:
    """`fillers` are each position's words, most wanted first."""
    most = min(MOST_WORDS, int(_LARGEST_FACTOR ** (1 / (_treewidth(parents) + 1))) - 1)
    states = [[word for word in dict.fromkeys(words) if word > BOUNDARY][:most] for words in fillers]
    state_of = np.empty((len(tokens.words), len(states)), np.uint8)
    for position, words in enumerate(states):
        state_of[:, position] = len(words)
        state_of[words, position] = np.arange(len(words))

    # A position with fewer than two parents is its own stand-in, so that every table has three axes.
    families = np.array([(*each, position, position, position)[:3] for position, each in enumerate(parents)])
    side = max(map(len, states)) + 1
    tallies = np.sum(
        parallel_map(
            lambda part: _tally(tokens.ids, part.start, part.stop, state_of, families, side),
            slices(len(tokens.ids), CORES),
        ),
        axis=0,
    )
    counts = []
    for position, each in enumerate(parents):
        table = tallies[position].sum(axis=tuple(range(len(each) + 1, 3)))
        counts.append(table[tuple(slice(len(states[axis]) + 1) for axis in (*each, position))])
    return Network(parents, states, [[*(tokens.shown[word] for word in words), OTHER] for words in states], counts)


def _treewidth(parents: list[tuple[int, ...]]) -> int:
    import networkx

    moral = networkx.empty_graph(len(parents))
    for position, each in enumerate(parents):
        moral.add_edges_from(networkx.complete_graph([position, *each]).edges)
    return networkx.approximation.treewidth_min_fill_in(moral)[0]


@kernel
def _tally(ids: np.ndarray, low: int, high: int, state_of: np.ndarray, families: np.ndarray, side: int) -> np.ndarray:
    """Count the windows of the segments that start from `low` to `high`.

    `state_of` has a row an id and a column a variable. `families` has three variables for each, and the result
    a table over their states, each axis `side` long.
    """
    n = len(families)
    tallies = np.zeros((n, side, side, side), np.int64)
    for start in range(max(low, 1), high):
        if ids[start] == BOUNDARY or ids[start - 1] != BOUNDARY:
            continue
        end = start
        while ids[end] != BOUNDARY:
            end += 1
        for window in range(start - n + 1, end):
            for position in range(n):
                a, b, c = families[position, 0], families[position, 1], families[position, 2]
                tallies[
                    position,
                    state_of[ids[window + a] if start <= window + a < end else BOUNDARY, a],
                    state_of[ids[window + b] if start <= window + b < end else BOUNDARY, b],
                    state_of[ids[window + c] if start <= window + c < end else BOUNDARY, c],
                ] += 1
    return tallies
