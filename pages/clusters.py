"""The clusters of one length: their map, their names and their members."""

from functools import partial

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display import charts
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.export import export
from phraseweave.core.export.csv_files import cluster_file, to_csv
from phraseweave.core.export.downloads import zipped
from phraseweave.core.export.tables import Results
from phraseweave.core.networks.summaries import fewer_clusters
from phraseweave.pages._ui import controls, text
from phraseweave.pages._ui.cluster_figures import show_map, show_silhouettes
from phraseweave.pages._ui.clusters import cluster_names, show_expressions
from phraseweave.pages._ui.components import Column, chart, download, table
from phraseweave.pages._ui.phrase import show_phrase
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.visit import current_visit

visit, state = current_visit(), st.session_state
text.title("Clusters", DEFINITIONS["cluster"])
length = controls.length_choice(visit)
with st.sidebar:
    controls.setting(visit, "clusters", "scaling", "threshold")
    with st.expander("More"):
        controls.setting(visit, "min_frequency", "seed")
analysis, settings, review = visit.analysis, visit.project.settings, visit.shown_review()
names = cluster_names(visit, length)
group, summaries = analysis.get(stages.GROUP, length=length), analysis.get(stages.SUMMARIES, length=length)
choose = partial(state.__setitem__, "cluster")
number = state["cluster"] if state.get("cluster") in names else 1
if reason := fewer_clusters(group, settings.clusters):
    text.notice(reason)

left, right = st.columns([6, 5])
with right:
    columns = [
        Column("", "swatch"),
        Column("Pattern and typical members", "wrap", help=DEFINITIONS["pattern"]),
        Column("Size", "number", width="3rem"),
    ]
    rows = [[[each.number, charts.colour_of(each.number)], names[each.number], f"{each.size:,}"] for each in summaries]
    table("cluster-list", columns, rows, ids=list(names), selected=number, height=540, on_select=choose)
with left:
    view = controls.remembered(
        controls.buttons,
        "Show",
        "cluster-view",
        {"map": "Map", "curve": "How many clusters?"},
        label_visibility="collapsed",
    )
    figure_place = st.container()

summary = summaries[number - 1]
with st.container(border=True):
    text.heading(f"Cluster {number}. {names[number]}")
    text.aside(
        f"{text.count(summary.size, 'expression')}, of which {summary.agreement:.0%} have the pattern of the medoid, "
        f"“{summary.medoid}”. {DEFINITIONS['medoid']} {DEFINITIONS['pattern'] if length > 2 else ''}"
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("See its network", type="primary", icon=":material/share:"):
            state.update({"network-of": "cluster", "cluster": number})
            st.switch_page("pages/networks.py")
        download(
            "This cluster (CSV)",
            cluster_file(length, number).split("/")[-1],
            lambda: to_csv(Results(visit.review()).cluster(length, number)),
        )
        download(
            "All clusters (zip)", "clusters.zip", lambda: zipped(export(Results(visit.review()), "csv")), large=True
        )
        own = review.cluster_names.get((length, number), "")

        def rename(name: str) -> None:
            if name.strip():
                visit.name_cluster(length, number, name.strip())
            else:
                visit.forget_name(own)

        controls.controlled(
            st.text_input,
            "Your name for it",
            visit.key(f"name-{length}-{number}"),
            own,
            rename,
            placeholder="Give it a name",
            label_visibility="collapsed",
        )
    members, profile = st.columns(2)
    with members:
        found = group.members.take(group.members_of(number))
        show_expressions(
            "members", found, partial(state.__setitem__, visit.key("member")), selected=state.get(visit.key("member"))
        )
    with profile:
        chart(charts.profile_chart(group, number), "profile")
        text.aside(
            f"Each feature's median in this cluster, and how high that is among all of this length. "
            f"{DEFINITIONS['importance']}"
        )
if (member := state.get(visit.key("member"))) and found.rows_of([member])[0] >= 0:
    show_phrase(visit, member)

for each in review.homeless_names:
    with st.container(horizontal=True, vertical_alignment="center"):
        text.aside(f"“{each.name}” names no cluster under these settings. It held: {', '.join(each.members[:4])}.")
        st.button(
            "Forget this name",
            key=f"forget-{each.name}",
            on_click=guarded(visit.forget_name),
            args=(each.name,),
        )

with figure_place:  # last, as the curve is the slowest thing on the page
    if view == "map":
        show_map(group, settings.threshold, number, choose)
    else:
        show_silhouettes(visit, length, len(names))
