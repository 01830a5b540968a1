"""A web of words, and beside it the lines of the word or link that was clicked."""

from typing import Any

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display.web_layout import lay_out_web
from phraseweave.core.export.graph_html import web_html
from phraseweave.core.networks.cases import parse_conditions
from phraseweave.core.networks.web import Web
from phraseweave.core.queries.networks import web_lines
from phraseweave.pages._ui import address, text
from phraseweave.pages._ui.components import graph
from phraseweave.pages._ui.concordance import show_concordance
from phraseweave.pages._ui.network_downloads import download_pictures
from phraseweave.pages._ui.visit import Visit

_MOST_GROWN = 8


def show_web(visit: Visit, web: Web, bar: Any) -> None:
    state = visit.tab.page_state
    if state.get("web") is None or state["web"].web != web:  # a click on a link moves nothing
        state["web"] = lay_out_web(web)
    layout = state["web"]

    def click(action: dict[str, Any]) -> None:
        grown, word = address.get_all("grow"), action["fix"]
        if word:
            address.put(
                {"grow": [each for each in grown if each != word] if word in grown else [*grown, word][-_MOST_GROWN:]}
            )
        address.put({"pick": action["pick"]})

    with bar:
        st.button(
            "Start again", on_click=address.put, args=({"grow": None, "pick": None},), disabled=not address.get("grow")
        )
        if (files := st.popover("Download", key="network-files", on_change="rerun")).open:
            with files:
                download_pictures(layout, lambda: web_html(layout))
    left, right = st.columns([15, 8])
    with left:
        graph("network", layout, click)
        text.aside(f"{web.title}. Click a word to grow the web from it, or a link for its lines.")
    with right:
        text.aside(web.caption)
        first = web.threads[0].figure if web.threads else next(iter(web.words.values()))
        conditions = parse_conditions(address.get_all("pick")) or first.conditions
        with (row := st.container(horizontal=True, vertical_alignment="center", gap="xsmall")):
            text.heading(visit.analysis.get(stages.TOKENS).join([each.value for each in conditions]))
        show_concordance(visit.analysis, web_lines(visit.analysis, conditions), "network", bar=row)
