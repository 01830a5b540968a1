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
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, Verdict
from phraseweave.pages._ui import controls, text, verdicts
from phraseweave.pages._ui.cluster_overview import look_at
from phraseweave.pages._ui.components import Column, download, page_of, table
from phraseweave.pages._ui.phrase import show_phrase
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.visit import Visit

_ORDERS = {"best": "Best first", "random": "Random sample"}
_ACTIONS: dict[str, Verdict] = {"Keep": ACCEPTED, "Discard": REJECTED}


def show_cluster(visit: Visit, summary: ClusterSummary) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        back = partial(look_at, st.session_state.get("overview-length", 0))
        st.button("All clusters", icon=":material/arrow_back:", on_click=back)
        text.small_title(f"{summary.number}. {visit.shown_review().name_of(summary)}")
    profile = visit.get(stages.PROFILE, length=summary.length, cluster=summary.number)
    facts = [("Kind", summary.kind_in_words()), ("Word classes", summary.classes_in_words())]
    facts += [("Pattern", summary.pattern_in_words()), ("Sets it apart", "\n".join(distinctions(profile)))]
    text.facts([each for each in facts if each[1]])
    with st.container(horizontal=True, vertical_alignment="center"):
        _keep_or_discard(visit, summary)
        if st.button("Network", icon=":material/share:", key="cluster-network"):
            st.session_state.update({"network-of": "cluster", "length": summary.length, "cluster": summary.number})
            st.switch_page("pages/networks.py")
        with st.popover("Download"):
            _downloads(visit, summary)
        with st.popover("Rename"):
            _rename(visit, summary)
    _members(visit, summary)


def show_member(visit: Visit, summary: ClusterSummary) -> None:
    """It stays when a corrected kind has moved it to another cluster."""
    member = st.session_state.get(visit.key("member"), "")
    if len(visit.analysis.get(stages.INDEX).encode(member)) == summary.length:
        show_phrase(visit, member)


def _members(visit: Visit, summary: ClusterSummary) -> None:
    review, key = visit.shown_review(), visit.key("member")
    above, below = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with below:
        order = controls.remembered(controls.buttons, "Order", "member-order", _ORDERS, label_visibility="collapsed")
        rows = review.members_of(summary, is_random=order == "random")
        about = (visit.analysis.key(stages.FORMED, length=summary.length), summary.number, order)
        shown = review.table(rows[page_of("members", len(rows), about)]).to_pylist()
    columns = [Column("Expression", "wrap"), Column("Word classes", "quiet", width="32%")]
    columns += [Column("Frequency", "number"), Column("Review", "verdict")]
    cells = [
        [
            each["expression"],
            each["tag_pattern"] or None,
            f"{each['frequency']:,}",
            verdicts.cell(review.ruling_on(each["expression"])),
        ]
        for each in shown
    ]
    with above:
        table(
            "members",
            columns,
            cells,
            ids=[each["expression"] for each in shown],
            selected=st.session_state.get(key),
            height=340,
            details="phrase",
            on_select=partial(st.session_state.__setitem__, key),
            on_verdict=partial(verdicts.decide, visit),
        )


def _keep_or_discard(visit: Visit, summary: ClusterSummary) -> None:
    """Decisions on single members stand for as long as any member is undecided."""
    review = visit.shown_review()
    rows, decided = review.members_of(summary), review.verdicts_in(summary)
    open_rows = rows[decided == ""]
    chosen = open_rows if len(open_rows) else rows
    scope = f"all {len(rows):,}" if len(chosen) == len(rows) else f"the other {len(chosen):,}"
    # The key names the rows, so that a second click is never passed on to others.
    key = hash((visit.project.id, visit.project.revision, summary.length, summary.number))

    def decide(verdict: Verdict) -> None:
        phrases = review.figures["expression"].take(chosen).to_pylist()
        visit.decide(phrases, verdict=verdict, overwrite=not len(open_rows))

    for label, verdict in _ACTIONS.items():
        is_too_large = len(chosen) > verdicts.MOST_IN_BULK
        st.button(
            f"{label} {scope}",
            f"{label}-{key}",
            on_click=guarded(decide),
            args=(verdict,),
            disabled=is_too_large or bool((decided == verdict).all()),
            help=f"At most {verdicts.MOST_IN_BULK:,} can be decided at once. Raise the minimum frequency."
            if is_too_large
            else None,
        )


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
