"""What fills each position of a cluster, and the cluster as a network over tags."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.counting.windows import commonest
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.grammar.tagsets import CLASS_NAMES
from phraseweave.core.networks.structure import MOST_PARENTS
from phraseweave.core.runtime.arrays import equal_rows, first_of_each

_MOST_OCCURRENCES = 20_000


@dataclass(frozen=True)
class Slot:
    words: list[int]  # commonest among the members first
    classes: list[tuple[str, float]]  # with their share of the members


@dataclass(frozen=True)
class TagNetwork:
    parents: list[tuple[int, ...]]
    sequences: np.ndarray  # a row an occurrence, in text order
    names: list[str]

    def shares(self, position: int) -> list[tuple[str, float]]:
        counts = np.bincount(self.sequences[:, position])
        return [(self.names[tag], counts[tag] / len(self.sequences)) for tag in commonest(counts, 50)]

    def conditionals(self, position: int) -> list[tuple[str, str, int, float]]:
        """The parents' tags, this position's tag, their count and the probability, commonest first."""
        family = self.sequences[:, [*self.parents[position], position]]
        group = equal_rows(family)
        rows, counts = family[first_of_each(group)], np.bincount(group)
        context = equal_rows(rows[:, :-1]) if self.parents[position] else np.zeros(len(rows), int)
        shares = counts / np.bincount(context, counts)[context]
        return [
            (
                ", ".join(self.names[tag] for tag in rows[row, :-1]),
                self.names[rows[row, -1]],
                int(counts[row]),
                shares[row],
            )
            for row in np.lexsort((*rows.T[::-1], -counts))
        ]


def describe_slots(members: Expressions, is_function: np.ndarray) -> list[Slot]:
    tokens, slots = members.tokens, []
    for position, words in enumerate(members.words().T):
        if len(tokens.tags):
            counts = np.bincount(tokens.tags[members.example + position])
            names = {tag: tokens.tag_names[tag] for tag in commonest(counts, 3)}
            classes = [(CLASS_NAMES.get(name, name), counts[tag] / len(words)) for tag, name in names.items()]
        else:
            share = float(is_function[words].mean())
            classes = sorted([("content word", 1 - share), ("function word", share)], key=lambda each: -each[1])
        # By members, and then by occurrences.
        tally = np.bincount(words, 1 + members.frequency / (members.frequency.sum() + 1))
        slots.append(Slot(commonest(tally, 50), [each for each in classes if each[1] >= 0.05]))
    return slots


def sample_occurrences(members: Expressions, seed: int) -> Occurrences:
    """Of expressions of one length, in text order."""
    total = int(members.frequency.sum())
    chosen = np.random.default_rng(seed).choice(total, min(total, _MOST_OCCURRENCES), replace=False)
    _, starts = members.occurrence_sets().hits(chosen)
    return Occurrences.of_spans(members.tokens, np.sort(starts), int(members.length[0]))


def learn_tag_network(found: Occurrences) -> TagNetwork:
    """BIC hill-climbing over the tags in each slot."""
    import pandas as pd
    from pgmpy.causal_discovery import ExpertKnowledge, HillClimbSearch
    from pgmpy.structure_score import BIC

    class RepeatableBIC(BIC):
        """pgmpy breaks ties in hash order. A trifle against distant parents leaves none to break."""

        def local_score(self, variable: int, parents: tuple[int, ...]) -> float:
            trifle = sum(1e-6 * (abs(variable - parent) + variable / 13) for parent in parents)
            return super().local_score(variable, tuple(sorted(parents))) - trifle

    sequences, length = found.tokens.tags[found.positions], found.positions.shape[1]

    # Whole numbers as names: unlike strings, they hash alike in every process.
    data = pd.DataFrame(sequences).astype("category")
    search = HillClimbSearch(
        scoring_method=RepeatableBIC(data),
        max_indegree=MOST_PARENTS,
        expert_knowledge=ExpertKnowledge(temporal_order=[[position] for position in range(length)]),
        return_type="dag",
        show_progress=False,
    )
    graph = search.fit(data).causal_graph_
    parents = [tuple(sorted(map(int, graph.predecessors(position)))) for position in range(length)]
    return TagNetwork(parents, sequences, found.tokens.tag_names)
