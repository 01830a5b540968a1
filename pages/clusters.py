"""An overview of all the clusters, a search for any expression's, and one cluster in detail."""

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.clusters.summaries import fewer_clusters
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.queries.cluster_search import all_clusters
from phraseweave.pages._ui import address, controls, text
from phraseweave.pages._ui.cluster_details import show_cluster, show_facts
from phraseweave.pages._ui.cluster_figures import show_figures
from phraseweave.pages._ui.cluster_overview import look_at, show_found, show_homeless_names, show_overview
from phraseweave.pages._ui.phrase import show_phrase
from phraseweave.pages._ui.visit import current_visit

visit = current_visit()
lengths = controls.lengths(visit)
analysis, length = visit.analysis, next((each for each in lengths if each == address.number("length")), 0)
with st.sidebar:
    controls.controlled(
        controls.buttons,
        "Words in the expression",
        "widget-length",
        length,
        look_at,
        options=[0, *lengths],
        format_func=lambda each: str(each or "All"),
        help="Each length is clustered on its own.",
    )
    controls.setting(visit, "cluster_by", "clusters", "threshold")
    with st.expander("More"):
        controls.setting(visit, "scaling", "min_frequency", "min_documents", "seed")

summaries = visit.run(all_clusters, analysis, length)
opened = next((each for each in summaries if length and each.number == address.number("cluster")), None)
if opened:
    left, right = st.columns(2)
    with left:
        show_cluster(visit, opened)
    with right:
        if member := address.get("member"):
            show_phrase(visit, member)
            st.stop()
        figures = st.container(key="scrolls-beside")
        with figures:
            show_facts(visit, opened)
            if length == 1:
                text.aside("Single words have no network. Click one for its lines and its collocates.")
elif address.number("cluster") is not None:  # these settings form no such cluster
    look_at(length)
    st.rerun()
else:
    with st.container(key="cluster-overview"):
        text.aside(DEFINITIONS["cluster"])
        hint = "Find the cluster of any expression, by a word, a phrase or a pattern"
        search = controls.typed("Search", "q", placeholder=hint, label_visibility="collapsed")
    if search:
        show_found(visit, search)
        st.stop()
    if length and (reason := fewer_clusters(analysis.get(stages.GROUP, length=length), analysis.settings.clusters)):
        text.notice(reason)
    cards, figures = st.columns([6, 5]) if length > 1 else (st.container(), st.container())
    with cards:
        show_overview(visit, summaries)
    show_homeless_names(visit)

if length > 1:
    with figures:  # last, as the curve is the slowest thing on the page
        show_figures(visit, length, opened)
