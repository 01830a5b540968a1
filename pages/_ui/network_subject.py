"""Choosing what the Networks page draws, and describing what fills a cluster's positions."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.clusters.patterns import INDEPENDENT
from phraseweave.core.display.drawing import draw_parents
from phraseweave.core.errors import PhraseError
from phraseweave.core.export.graph_svg import to_svg
from phraseweave.core.networks.summaries import factorisation
from phraseweave.core.queries.network_view import CLUSTER_VIEW, TAG_NETWORK, NetworkView, phrase_view
from phraseweave.core.queries.why import absence
from phraseweave.pages._ui import controls, text
from phraseweave.pages._ui.clusters import cluster_names
from phraseweave.pages._ui.components import Column, download, graph, table
from phraseweave.pages._ui.onward import show_links
from phraseweave.pages._ui.visit import Visit

_LISTED_MEMBERS = 200


@dataclass(frozen=True)
class Subject:
    view: NetworkView
    title: str
    key: str  # clicks and evidence are remembered under it, so they outlast a move of the threshold
    cluster: tuple[int, int] | None = None  # its length and number


def choose_subject(visit: Visit) -> Subject:
    analysis = visit.analysis
    with st.sidebar:
        kind = controls.remembered(
            controls.buttons, "Network of", "network-of", {"cluster": "A cluster", "phrase": "Any phrase"}
        )
    if kind == "phrase":
        examples = visit.expressions().take(slice(1)).texts.to_pylist()
        with st.container(horizontal=True, vertical_alignment="center"):
            phrase = controls.typed(
                "Phrase", "phrase", default="".join(examples), live=False, label_visibility="collapsed"
            )
            show_links(visit, phrase, network=False)
    else:
        lengths = {each: str(each) for each in controls.lengths(visit)}
        with st.sidebar:
            length = controls.remembered(
                controls.buttons, "Words in the expression", "length", lengths, clears=["cluster"]
            )
        names = {number: f"{number}. {name}" for number, name in cluster_names(visit, length).items()}
        left, right = st.columns([2, 1])
        with left:
            # Until one is chosen: the largest of those with the most arrows to show.
            linked = min(
                analysis.get(stages.SUMMARIES, length=length),
                key=lambda each: each.links.count(INDEPENDENT) if each.links else length,
            )
            number = controls.remembered(st.selectbox, "Cluster", "cluster", names, default=linked.number)
        view = visit.get(CLUSTER_VIEW, length=length, number=number)
        members = view.members.take(slice(_LISTED_MEMBERS)).texts.to_pylist() if view.members else []
        with right:
            phrase = controls.remembered(
                st.selectbox, "Member", "network-member", {"": "The whole cluster"} | {each: each for each in members}
            )
        if not phrase:
            return Subject(
                view, names[number], f"{analysis.key(stages.GROUP, length=length).digest}-{number}", (length, number)
            )
    try:
        view = visit.run(phrase_view, analysis, phrase)
    except PhraseError as error:  # a slip in typing, which only typing mends
        text.notice(str(error))
        st.stop()
    if not analysis.get(stages.INDEX).count(view.phrase):
        text.notice(f"{absence(analysis, phrase)} The arrows rest on those of its words that do occur together.")
    return Subject(view, phrase, f"{analysis.key(stages.TOKENS).digest}-{hash(tuple(view.phrase))}")


def show_slots(view: NetworkView) -> None:
    shown = view.index.tokens.shown
    rows = [
        [
            position,
            ", ".join(f"{name} {share:.0%}" for name, share in slot.classes),
            ", ".join(shown[word] for word in slot.words[:7]),
        ]
        for position, slot in enumerate(view.slots, 1)
    ]
    table(
        "slots",
        [Column("Word", width="2.6rem"), Column("Share of the members", "wrap"), Column("Typically", "wrap")],
        rows,
    )
    if view.members:
        text.aside(f"For example: {'; '.join(view.members.take(slice(6)).texts.to_pylist())}.")


def show_tag_network(visit: Visit, subject: Subject, downloads: Any) -> None:
    assert subject.cluster
    network = visit.get(TAG_NETWORK, length=subject.cluster[0], number=subject.cluster[1])
    labels = [
        "\n".join([f"Word {position + 1}", *(f"{tag} {share:.0%}" for tag, share in network.shares(position)[:3])])
        for position in range(len(network.parents))
    ]
    drawing, clicked = draw_parents(labels, network.parents), f"tag-node-{subject.key}"
    graph(
        "tag-network",
        drawing,
        lambda kind, place: st.session_state.update(
            {clicked: place if kind == "node" else drawing.edges[place].target}
        ),
    )
    with downloads:
        download("Picture (SVG)", "tag-network.svg", lambda: to_svg(drawing))
    position = st.session_state.get(clicked, len(labels) - 1)
    left, right = st.columns(2)
    with left:
        text.formula(factorisation(network.parents))
        text.aside(
            f"Here an arrow means that one tag depends on another. The arrows were found by hill-climbing on BIC, "
            f"over {len(network.sequences):,} occurrences of the members."
        )
        given = ", ".join(str(parent + 1) for parent in network.parents[position])
        columns = [
            Column(f"Tag of word {given}" if given else ""),
            Column(f"Tag of word {position + 1}"),
            Column("Count", "number"),
            Column("Probability", "share"),
        ]
        table(
            "tag-table",
            columns,
            [
                [parents, tag, f"{count:,}", share]
                for parents, tag, count, share in network.conditionals(position)[:200]
            ],
            height=330,
        )
    with right:
        show_slots(subject.view)
