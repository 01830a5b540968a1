"""The clusters of one length: their map, their names and their members."""

from functools import partial

import streamlit as st

from core.clusters.clustering import SILHOUETTE_SAMPLE
from core.export import charts, export
from core.export.csv_files import cluster_file, to_csv
from core.export.downloads import zipped
from core.export.tables import Results
from core.glossary import GLOSSARY
from core.networks.summaries import fewer_clusters
from pages._ui import controls, text
from pages._ui.clusters import cluster_names, show_expressions
from pages._ui.components import Column, chart, download, table
from pages._ui.phrase import show_phrase
from pages._ui.tab import guarded
from pages._ui.visit import current_visit

visit, state = current_visit(), st.session_state
text.title("Clusters", GLOSSARY["cluster"])
length = controls.length_choice(visit)
with st.sidebar:
    controls.setting(visit, "clusters", "scaling", "threshold")
    with st.expander("More"):
        controls.setting(visit, "min_frequency", "seed")
analysis, settings, review = visit.analysis, visit.project.settings, visit.shown_review()
names = cluster_names(visit, length)
group, summaries = analysis.group(length), analysis.summaries(length)
choose = partial(state.__setitem__, "cluster")
number = state["cluster"] if state.get("cluster") in names else 1
if reason := fewer_clusters(group, settings.clustering.clusters):
    text.notice(reason)

left, right = st.columns([6, 5])
with right:
    columns = [
        Column("", "swatch"),
        Column("Pattern and typical members", "wrap", help=GLOSSARY["pattern"]),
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
        f"“{summary.medoid}”. {GLOSSARY['medoid']} {GLOSSARY['pattern'] * (length > 2)}"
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
            f"{GLOSSARY['importance']}"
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

        def pick() -> None:
            for point in state["map"].selection.points[:1]:
                choose(point.get("customdata"))

        points = min(len(group.members), charts.MANY_MAP_POINTS if state.get("more-points") else charts.MAP_POINTS)
        figure = charts.cluster_map(group, settings.linking.threshold, number, points)
        chart(figure, "map", on_select=pick, selection_mode="points")
        with st.container(horizontal=True, vertical_alignment="center"):
            sampled = f"A random {points:,} of {len(group.members):,}. " * (points < len(group.members))
            means = " Each point is the mean of its links." * (length > 2)
            text.aside(f"{sampled}Rings are medoids, and dashed lines the threshold.{means}")
            st.toggle("More points", key="more-points", disabled=len(group.members) <= charts.MAP_POINTS)
    elif widths := visit.wait(("curve", length), lambda: analysis.silhouette_curve(length)):
        best, now = max(widths, key=widths.__getitem__), analysis.silhouette(length)
        chart(
            charts.curve(
                list(widths), list(widths.values()), ("Number of clusters", "Silhouette"), len(names), height=340
            ),
            "silhouette",
        )
        text.body(
            f"Suggested: {best} clusters (silhouette {widths[best]:.2f})."
            + ("" if now is None else f" Now: {len(names)} ({now:.2f}).")
        )
        st.button(
            f"Use {best} clusters",
            on_click=guarded(visit.change),
            args=({"clusters": best},),
            disabled=best == len(names),
        )
        text.aside(
            GLOSSARY["silhouette"]
            + f" It is measured on a random {SILHOUETTE_SAMPLE:,}." * (len(group.members) > SILHOUETTE_SAMPLE)
        )
    else:
        text.notice(
            "There are too few different expressions to compare numbers of clusters. Try a lower minimum frequency."
        )
