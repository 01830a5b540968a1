"""What a click on the graph shows, and questions to the network."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import streamlit as st

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.counting.windows import find_windows
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.display.drawing import Node
from phraseweave.core.networks.questions import Answer, probability_rows
from phraseweave.core.networks.structure import Direction
from phraseweave.core.queries.network_view import NetworkView
from phraseweave.pages._ui import text
from phraseweave.pages._ui.clusters import show_expressions
from phraseweave.pages._ui.components import Column, table
from phraseweave.pages._ui.concordance import show_concordance


def show_node(view: NetworkView, node: Node, direction: Direction | None) -> None:
    position, network = node.position, view.model(direction, None if node.word is None else {node.position: node.word})
    parents = network.parents[position]
    given = " and ".join(f"word {parent + 1}" for parent in parents)
    text.heading(f"Probability of word {position + 1}{f', given {given}' if parents else ''}")
    members = view.members
    if members is not None and node.word is not None:
        members = members.take(members.words()[:, position] == node.word)
    phrases = np.array([view.phrase]) if members is None else members.take(slice(300)).words()
    rows = probability_rows(network, position, phrases)
    left, right = st.columns(2) if members is not None else (st.container(), None)
    with left:
        columns = [
            *(Column(f"Word {each + 1}") for each in (*parents, position)),
            Column("Count", "number", width="8rem"),
            Column("Probability", "share", width="5.5rem"),
        ]
        counts = [f"{row.count:,} of {row.contexts:,}" if row.contexts else "backed off" for row in rows]
        table(
            "probabilities",
            columns,
            [[*row.words, count, row.probability] for row, count in zip(rows, counts, strict=True)],
            height=385,
        )
        backed_off = " Where the parents never occur together, the network backs off to fewer of them."
        text.aside(f"Counted over the whole corpus. {DEFINITIONS['other']}{backed_off if len(parents) > 1 else ''}")
    if right is not None and members is not None:
        with right:
            show_expressions("node-members", members)


def show_lines(analysis: Analysis, words: Mapping[int, int], key: str) -> None:
    """The concordance of these words at these positions."""
    index = analysis.get(stages.INDEX)
    shown = [index.tokens.shown[words[each]] if each in words else "*" for each in range(min(words), max(words) + 1)]
    text.heading(index.tokens.join(shown))
    show_concordance(analysis, find_windows(index, words, sorted(words)), key, height=400)


def evidence_boxes(view: NetworkView, key: str) -> dict[int, str]:
    shown, typed = view.index.tokens.shown, {}
    with st.container(horizontal=True):
        for position, slot in enumerate(view.slots):
            options = list(dict.fromkeys(shown[word] for word in slot.words))
            typed[position] = st.selectbox(
                f"Word {position + 1}",
                options,
                None,
                key=f"{key}-{position}",
                placeholder="any",
                accept_new_options=True,
                width=150,
            )
    return {position: word for position, word in typed.items() if word}


def show_answers(answers: list[Answer], evidence: Mapping[int, int], focus: str) -> None:
    """A click on a filler leaves its words under `focus`."""

    def follow(position: int, word: int) -> None:
        if word > 0:
            st.session_state[focus] = {**evidence, position: word}

    columns = st.columns(2)
    for number, answer in enumerate(answers):
        heads = [
            Column(f"Word {answer.position + 1}"),
            Column(f"Of {answer.contexts:,}", "number", width="4.5rem"),
            Column("Corpus", "share", help="Counted directly."),
            Column("Network", "share", help="Inferred. It differs where a missing arrow makes the network simplify."),
        ]
        rows = [[each.text, f"{each.count:,}", each.corpus, each.model] for each in answer.fillers]
        rows.append(
            ["(other)", f"{round(answer.other_corpus * answer.contexts):,}", answer.other_corpus, answer.other_model]
        )
        with columns[number % 2]:
            ids = [*(each.word for each in answer.fillers), 0]
            table(f"answer-{answer.position}", heads, rows, ids=ids, on_select=partial(follow, answer.position))
    text.aside(f"{DEFINITIONS['other']} A dash marks a word that is counted there. Click a word for its concordance.")
