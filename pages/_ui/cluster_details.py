"""One cluster: what it holds, its members, and what can be done with it."""

from functools import partial

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.clusters.profile import distinctions
from phraseweave.core.clusters.summaries import ClusterSummary
from phraseweave.core.export import export, xlsx
from phraseweave.core.export.csv_files import cluster_file, to_csv
from phraseweave.core.export.downloads import zipped
from phraseweave.core.export.tables import Results
from phraseweave.core.workspace.records import ACCEPTED, REJECTED
from phraseweave.pages._ui import address, controls, text, verdicts
from phraseweave.pages._ui.cluster_overview import look_at
from phraseweave.pages._ui.downloads import download
from phraseweave.pages._ui.expression_list import show_rows
from phraseweave.pages._ui.visit import Visit

_ORDERS = {"best": "Best first", "random": "Random sample"}


def show_cluster(visit: Visit, summary: ClusterSummary) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        back = partial(look_at, st.session_state.get("overview-length", 0))
        st.button("All clusters", icon=":material/arrow_back:", on_click=back)
        text.heading(f"{summary.number}. {visit.shown_review().name_of(summary)}")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        _keep_or_discard(visit, summary)
        if summary.length > 1 and st.button("Networks", key="cluster-network"):
            address.go("networks", {"mode": "cluster", "length": summary.length, "cluster": summary.number})
        with st.popover("Download"):
            _downloads(visit, summary)
        with st.popover("Rename"):
            _rename(visit, summary)
    with st.container(horizontal=True, vertical_alignment="center"):
        order = controls.remembered(controls.buttons, "Order", "member-order", _ORDERS, label_visibility="collapsed")
        if address.get("member"):
            st.button("About this cluster", on_click=address.put, args=({"member": None},), type="tertiary")
    _members(visit, summary, order)


def show_facts(visit: Visit, summary: ClusterSummary) -> None:
    facts = [("Kind", summary.kind_in_words()), ("Word classes", summary.classes_in_words())]
    if summary.length > 1:
        profile = visit.get(stages.PROFILE, length=summary.length, cluster=summary.number)
        facts += [("Pattern", summary.pattern_in_words()), ("Sets it apart", "\n".join(distinctions(profile)))]
    text.facts([each for each in facts if each[1]])


def _members(visit: Visit, summary: ClusterSummary, order: str) -> None:
    review, member = visit.shown_review(), address.get("member")
    rows = review.members_of(summary, is_random=order == "random")
    about = (visit.analysis.key(stages.FORMED, length=summary.length), summary.number, order)
    show_rows(visit, "members", review, rows, about, None, pick="member", selected=member, below=0)


def _keep_or_discard(visit: Visit, summary: ClusterSummary) -> None:
    with st.popover("Keep or discard"):
        rows = visit.shown_review().members_of(summary)
        about = (visit.analysis.key(stages.GROUP, length=summary.length), summary.number)
        verdicts.show_bulk_decisions(visit, rows, about, {"Keep all": ACCEPTED, "Discard all": REJECTED})


def _downloads(visit: Visit, summary: ClusterSummary) -> None:
    name, cluster = cluster_file(summary.length, summary.number).split("/")[-1], (summary.length, summary.number)
    download(
        "This cluster (Excel)",
        name.replace(".csv", ".xlsx"),
        lambda: xlsx.of_cluster(Results(visit.review()), *cluster),
        large=True,
    )
    download("This cluster (CSV)", name, lambda: to_csv(Results(visit.review()).cluster(*cluster)))
    download("All clusters (zip)", "clusters.zip", lambda: zipped(export(Results(visit.review()), "csv")), large=True)


def _rename(visit: Visit, summary: ClusterSummary) -> None:
    own = visit.shown_review().cluster_names.get((summary.length, summary.number), "")

    def rename(name: str) -> None:
        if name.strip():
            visit.name_cluster(summary.length, summary.number, name.strip())
        else:
            visit.forget_name(own)

    key = visit.key(f"name-{summary.length}-{summary.number}")
    controls.controlled(st.text_input, "Your name for it", key, own, rename, placeholder="Give it a name", width=320)
