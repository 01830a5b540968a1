"""The map of the clusters, and the curve that suggests how many to form."""

from collections.abc import Callable

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.clusters.clustering import SILHOUETTE_SAMPLE
from phraseweave.core.clusters.group import Group
from phraseweave.core.display import charts
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.queries.silhouettes import silhouette_curve
from phraseweave.pages._ui import text
from phraseweave.pages._ui.components import chart
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.visit import Visit


def show_map(group: Group, threshold: float, chosen: int, choose: Callable[[int], object]) -> None:
    def pick() -> None:
        for point in st.session_state["map"].selection.points[:1]:
            choose(point.get("customdata"))

    size = len(group.members)
    points = min(size, charts.MANY_MAP_POINTS if st.session_state.get("more-points") else charts.MAP_POINTS)
    chart(charts.cluster_map(group, threshold, chosen, points), "map", on_select=pick, selection_mode="points")
    with st.container(horizontal=True, vertical_alignment="center"):
        sampled = f"A random {points:,} of {size:,}. " if points < size else ""
        means = " Each point is the mean of its links." if group.length > 2 else ""
        text.aside(f"{sampled}Rings are medoids, and dashed lines the threshold.{means}")
        st.toggle("More points", key="more-points", disabled=size <= charts.MAP_POINTS)


def show_silhouettes(visit: Visit, length: int, clusters: int) -> None:
    if not (widths := visit.run(silhouette_curve, visit.analysis, length)):
        text.notice(
            "There are too few different expressions to compare numbers of clusters. Try a lower minimum frequency."
        )
        return
    best, now = max(widths, key=widths.__getitem__), visit.get(stages.SILHOUETTE, length=length)
    titles = ("Number of clusters", "Silhouette")
    chart(charts.curve(list(widths), list(widths.values()), titles, clusters, height=340), "silhouette")
    current = "" if now is None else f" Now: {clusters} ({now:.2f})."
    text.body(f"Suggested: {best} clusters (silhouette {widths[best]:.2f}).{current}")
    st.button(
        f"Use {best} clusters", on_click=guarded(visit.change), args=({"clusters": best},), disabled=best == clusters
    )
    is_sampled = visit.analysis.get(stages.LENGTHS)[length] > SILHOUETTE_SAMPLE
    text.aside(
        DEFINITIONS["silhouette"] + (f" It is measured on a random {SILHOUETTE_SAMPLE:,}." if is_sampled else "")
    )
