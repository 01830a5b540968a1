"""The figures beside the clusters of one length."""

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.clusters.clustering import SILHOUETTE_SAMPLE
from phraseweave.core.clusters.summaries import ClusterSummary
from phraseweave.core.display import charts, cluster_charts
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.queries.how_many import WORTHWHILE, suggest, try_numbers
from phraseweave.core.queries.networks import CLUSTER_NETWORK
from phraseweave.pages._ui import address, controls, text
from phraseweave.pages._ui.cluster_names import cluster_names
from phraseweave.pages._ui.cluster_overview import look_at
from phraseweave.pages._ui.components import chart
from phraseweave.pages._ui.network_diagram import show_small_diagram
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.visit import Visit


def show_figures(visit: Visit, length: int, opened: ClusterSummary | None) -> None:
    own = {"network": "Network", "map": "Map", "prediction": "Prediction", "features": "Features"}
    views = (own if opened else {"map": "Map"}) | {"curve": "How many clusters?"}
    view = controls.remembered(controls.buttons, "Show", "cluster-view", views, label_visibility="collapsed")
    if view == "curve":
        _how_many(visit, length)
    elif view == "map" or not opened:
        _map(visit, length, opened.number if opened else None)
    elif view == "network":
        show_small_diagram(visit, visit.get(CLUSTER_NETWORK, length=length, number=opened.number))
    elif view == "prediction":
        _prediction(visit, opened)
    else:
        profile = visit.get(stages.PROFILE, length=length, cluster=opened.number)
        chart(cluster_charts.profile_chart(profile, cluster_charts.colour_of(opened.kind)), "profile")
        text.aside(
            "Each feature's median in this cluster, and how high that is among those of this length. "
            + DEFINITIONS["importance"]
        )


def _map(visit: Visit, length: int, chosen: int | None) -> None:
    if not (islands := visit.get(stages.ISLANDS, length=length)):
        return
    key = f"map-{length}-{chosen}"  # a new chart has no selection, which a second click would only undo

    def pick() -> None:
        for point in st.session_state[key].selection.points[:1]:
            look_at(length, point["customdata"])
            address.put({"cluster-view": "map"})  # it stays under the pointer

    group, names = visit.analysis.get(stages.GROUP, length=length), cluster_names(visit, length)
    chart(cluster_charts.cluster_map(group, islands, names, chosen), key, on_select=pick, selection_mode="points")
    text.aside(f"{DEFINITIONS['map']} {DEFINITIONS['medoid']}")


def _prediction(visit: Visit, summary: ClusterSummary) -> None:
    group, colour = visit.analysis.get(stages.GROUP, length=summary.length), cluster_charts.colour_of(summary.kind)
    chart(cluster_charts.prediction_chart(group, summary.number, visit.project.settings.threshold, colour), "links")
    sampled = f"A random {cluster_charts.PLOTTED} members. " if summary.size > cluster_charts.PLOTTED else ""
    means = " Each point is the mean of its links." if summary.length > 2 else ""
    text.aside(f"{sampled}Dashed lines are the threshold.{means}")


def _how_many(visit: Visit, length: int) -> None:
    if len(trials := visit.run(try_numbers, visit.analysis, length)) < 3:
        text.notice(
            "There are too few different expressions to compare numbers of clusters. Try a lower minimum frequency."
        )
        return
    best, now = suggest(trials).clusters, visit.project.settings.clusters
    for title, key, values in (
        ("Distance to medoid", "distances", {each.clusters: each.distance for each in trials}),
        (
            "Silhouette",
            "silhouette",
            {each.clusters: each.silhouette for each in trials if each.silhouette is not None},
        ),
    ):
        chart(charts.curve(list(values), list(values.values()), ("Number of clusters", title), now, height=190), key)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            f"Use {best} clusters", on_click=guarded(visit.change), args=({"clusters": best},), disabled=best == now
        )
        text.aside(f"Suggested: {best}. Each further one would gain under {WORTHWHILE:.0%} of the first distance.")
    is_sampled = len(visit.analysis.get(stages.POINTS, length=length).point_of) > SILHOUETTE_SAMPLE
    text.aside(
        DEFINITIONS["silhouette"] + (f" It is measured on a random {SILHOUETTE_SAMPLE:,}." if is_sampled else "")
    )
