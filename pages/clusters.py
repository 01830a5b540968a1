"""An overview of all the clusters, a search for any expression's, and one cluster in detail.

What is open stands in the address, so that a reload keeps it.
"""

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.clusters.summaries import fewer_clusters
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.queries.cluster_search import all_clusters
from phraseweave.pages._ui import controls, text
from phraseweave.pages._ui.cluster_details import show_cluster, show_member
from phraseweave.pages._ui.cluster_figures import show_figures
from phraseweave.pages._ui.cluster_overview import in_address, look_at, show_found, show_homeless_names, show_overview
from phraseweave.pages._ui.visit import current_visit

visit = current_visit()
if in_address("cluster") is None:
    text.title("Clusters", DEFINITIONS["cluster"])
lengths = controls.lengths(visit)
analysis, length = visit.analysis, next((each for each in lengths if each == in_address("length")), 0)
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
opened = next((each for each in summaries if length and each.number == in_address("cluster")), None)
if opened:
    left, right = st.columns([6, 5])
    with left:
        show_cluster(visit, opened)
    with right:
        figures = st.container()
    show_member(visit, opened)
elif in_address("cluster") is not None:  # these settings form no such cluster
    look_at(length)
    st.rerun()
else:
    search = st.text_input(
        "Search",
        key=visit.key("cluster-search"),
        placeholder="Find the cluster of any expression",
        type="search",
        live="150ms",
        persist_state="session",
        label_visibility="collapsed",
    ).strip()
    if search:
        show_found(visit, search)
        st.stop()
    if length and (reason := fewer_clusters(analysis.get(stages.GROUP, length=length), analysis.settings.clusters)):
        text.notice(reason)
    cards, figures = st.columns([6, 5]) if length else (st.container(), st.container())
    with cards:
        show_overview(visit, summaries)
    show_homeless_names(visit)

if length:
    with figures:  # last, as the curve is the slowest thing on the page
        show_figures(visit, length, opened)
