"""Choosing what the Networks page draws. Each function puts its controls into `bar`, and then draws."""

from typing import Any

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display.definitions import no_expressions
from phraseweave.core.errors import PhraseError
from phraseweave.core.queries import networks
from phraseweave.core.queries.cluster_search import most_cohesive_first
from phraseweave.core.queries.examples import example_pattern, example_word
from phraseweave.core.queries.over_time import usual_periods
from phraseweave.core.queries.why import absence
from phraseweave.pages._ui import address, controls, text
from phraseweave.pages._ui.cluster_names import cluster_names
from phraseweave.pages._ui.network_diagram import show_diagram
from phraseweave.pages._ui.network_web import show_web
from phraseweave.pages._ui.onward import show_links
from phraseweave.pages._ui.visit import Visit

CLICKED = ["fix", "pick", "grow"]  # in the address: what holds only for one picture


def show_phrase_network(visit: Visit, bar: Any) -> None:
    _threshold(visit)
    with bar:
        phrase = _typed("Phrase", "phrase", visit.get(networks.EXAMPLE_PHRASE))
    if not phrase and not len(visit.expressions()):
        text.notice(f"{no_expressions(visit.project.settings)} Or type any phrase.")
        return
    network = visit.run(networks.phrase_network, visit.analysis, phrase)
    if not network.index.count(network.phrase):
        text.notice(f"{absence(visit.analysis, phrase)} The figures rest on those of its words that do meet.")
    with st.sidebar, st.container(horizontal=True, vertical_alignment="center"):
        show_links(visit, phrase, network=False)
    show_diagram(visit, network, bar)


def show_cluster_network(visit: Visit, bar: Any) -> None:
    lengths = {each: str(each) for each in controls.lengths(visit) if each > 1}
    if not lengths:
        raise PhraseError("Only single words are listed, and they have no network.")
    with st.sidebar:
        clears = ["cluster", *CLICKED]
        length = controls.remembered(controls.buttons, "Words in the expression", "length", lengths, clears=clears)
        styles = {"positions": "By position", "web": "Web of words"}
        styles |= {"tags": "By tag"} if len(visit.analysis.get(stages.TOKENS).tags) else {}
        style = controls.remembered(st.radio, "Draw", "draw", styles, clears=CLICKED)
    _threshold(visit)
    names = {number: f"{number}. {name}" for number, name in cluster_names(visit, length).items()}
    usual = most_cohesive_first(visit.get(stages.SUMMARIES, length=length))[0].number
    with bar:
        number = controls.remembered(
            st.selectbox, "Cluster", "cluster", names, default=usual, clears=CLICKED, label_visibility="collapsed"
        )
    if style == "web":
        show_web(visit, visit.run(networks.cluster_web, visit.analysis, length, number, address.get_all("grow")), bar)
    else:
        network = visit.get(networks.CLUSTER_NETWORK, length=length, number=number)
        show_diagram(visit, network.of_tags if style == "tags" else network, bar)


def show_word_web(visit: Visit, bar: Any) -> None:
    _threshold(visit)
    with bar:
        word = _typed("Word", "word", visit.run(example_word, visit.analysis))
    show_web(visit, visit.run(networks.word_web, visit.analysis, word, address.get_all("grow")), bar)


def show_search_network(visit: Visit, bar: Any) -> None:
    with bar:
        typed = _typed("Query", "q", visit.run(example_pattern, visit.analysis))
    known = [name for name, values in visit.get(stages.CORPUS).fields.items() if len(values) > 1]
    usual = [periods.field] if (periods := visit.run(usual_periods, visit.analysis)) else []
    fields = [each for each in address.get_all("by") or usual if each in known]
    if known:
        with st.sidebar:
            controls.controlled(
                st.multiselect,
                "Fields in the network",
                "widget-by",
                fields,
                lambda chosen: address.put({"by": chosen or [""]} | dict.fromkeys(CLICKED)),
                options=known,
                help="Add a field of the documents to see whether it predicts what fills the slots.",
            )
    show_diagram(visit, visit.run(networks.network_of_search, visit.analysis, typed, fields), bar)


def _typed(label: str, name: str, default: str) -> str:
    return controls.typed(label, name, default=default, clears=CLICKED, live=False, label_visibility="collapsed")


def _threshold(visit: Visit) -> None:
    with st.sidebar:
        controls.setting(visit, "threshold")
