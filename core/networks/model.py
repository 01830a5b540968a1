"""A Bayesian network: its tables, its pgmpy model, and its answers beside the corpus's own."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any

import numpy as np
import pyarrow as pa

from phraseweave.core.counting.windows import commonest
from phraseweave.core.networks.cases import OTHER, Cases, Given

MOST_STATES = 50  # besides (other)
_ANSWERS = pa.schema(
    {"position": pa.int64(), "word": pa.string(), "count": pa.int64(), "corpus": pa.float64(), "network": pa.float64()}
)
Parents = dict[int, tuple[int, ...]]


@dataclass(frozen=True)
class Network:
    """All by variable."""

    names: dict[int, str]
    parents: Parents
    states: dict[int, list[int]]  # the codes of its values. The last state, (other), is not listed.
    labels: dict[int, list[str]]  # its states as shown, (other) included
    counts: dict[int, np.ndarray]  # axes for its parents, then for itself

    def table(self, place: int) -> np.ndarray:
        """P(value | parents). Parents never seen together back off to the nearer ones, and at last to none."""
        counts = self.counts[place].astype(float)
        farthest_first = np.argsort([-abs(parent - place) for parent in self.parents[place]]).tolist()
        for dropped in range(1, len(farthest_first) + 1):
            fewer = self.counts[place].sum(axis=tuple(farthest_first[:dropped]), keepdims=True)
            counts = np.where(counts.sum(axis=-1, keepdims=True) > 0, counts, fewer)
        return counts / counts.sum(axis=-1, keepdims=True)

    @cached_property
    def pgmpy(self) -> Any:
        return self.to_pgmpy()

    def to_pgmpy(self, *, words_as_states: bool = False) -> Any:
        """Variables are X1, X2, … and states s0, s1, …, which every file format can hold."""
        from pgmpy.factors.discrete import TabularCPD
        from pgmpy.models import DiscreteBayesianNetwork

        names = {
            place: labels if words_as_states else list(map(state, range(len(labels))))
            for place, labels in self.labels.items()
        }
        model = DiscreteBayesianNetwork()
        model.add_nodes_from(map(variable, self.parents))
        for place, parents in self.parents.items():
            model.add_edges_from((variable(parent), variable(place)) for parent in parents)
            table = self.table(place)
            model.add_cpds(
                TabularCPD(
                    variable(place),
                    table.shape[-1],
                    table.reshape(-1, table.shape[-1]).T,
                    evidence=[variable(parent) for parent in parents] or None,
                    evidence_card=list(table.shape[:-1]) or None,
                    state_names={variable(each): list(names[each]) for each in (place, *parents)},
                )
            )
        return model

    def infer(self, place: int, given: Given) -> np.ndarray:
        """The distribution over a variable's states. What is given is among the states, and occurs together."""
        from pgmpy.inference import VariableElimination

        evidence = {variable(each): state(self.labels[each].index(value)) for each, value in given.items()}
        return VariableElimination(self.pgmpy).query([variable(place)], evidence, show_progress=False).values

    def answers(self, cases: Cases, given: Given) -> pa.Table:
        """For each free variable, its commonest values among the cases that have the given ones, and then (other),
        which makes each column sum to 1."""
        rows = []
        for place in sorted(self.parents.keys() - given.keys()):
            own, inferred = (
                cases.variables[place],
                dict(zip(self.states[place], self.infer(place, given), strict=False)),
            )
            counts = own.counts()
            codes = list(takewhile(inferred.__contains__, commonest(counts, MOST_STATES)))
            codes += [code for code in self.states[place][:1] if counts[code] and code not in codes]  # a phrase's own
            found = [(own.labels[code], counts[code], inferred[code]) for code in codes]
            found.append((OTHER, len(cases) - counts[codes].sum(), max(0.0, 1 - sum(map(inferred.__getitem__, codes)))))
            rows += [(place + 1, word, count, count / len(cases), share) for word, count, share in found]
        return pa.Table.from_pylist([dict(zip(_ANSWERS.names, row, strict=True)) for row in rows], _ANSWERS)


def variable(place: int) -> str:
    return f"X{place + 1}"


def state(number: int) -> str:
    return f"s{number}"


def state_labels(values: list[str]) -> list[str]:
    return [*values, "(any other)" if OTHER in values else OTHER]


def state_numbers(states: list[int], codes: int) -> np.ndarray:
    """By code, of which there are so many."""
    numbers = np.full(codes, len(states), np.uint8)
    numbers[states] = np.arange(len(states))
    return numbers


def fit_network(cases: Cases, parents: Parents, states: Mapping[int, list[int]]) -> Network:
    own = cases.variables
    columns = {place: state_numbers(states[place], len(each.labels))[each.codes] for place, each in own.items()}
    counts = {}
    for place in parents:
        axes = (*parents[place], place)
        shape = [len(states[axis]) + 1 for axis in axes]
        cells = np.ravel_multi_index([columns[axis] for axis in axes], shape)
        counts[place] = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)
    labels = {place: state_labels([own[place].labels[code] for code in states[place]]) for place in parents}
    return Network({place: own[place].name for place in parents}, parents, dict(states), labels, counts)
