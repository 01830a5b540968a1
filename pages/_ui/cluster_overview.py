"""Choosing a cluster: from cards for them all, or by one of its expressions."""

import numpy as np
import streamlit as st

from phraseweave.core import stages
from phraseweave.core.clusters.summaries import BEST, ClusterSummary
from phraseweave.core.display.cluster_charts import colour_of
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.errors import QueryError
from phraseweave.core.expressions.contest import figure
from phraseweave.core.queries.cluster_search import clusters_of, most_cohesive_first
from phraseweave.core.ranking import ranker_of
from phraseweave.core.workspace.listing import Listing
from phraseweave.core.workspace.records import ACCEPTED, REJECTED
from phraseweave.pages._ui import address, text
from phraseweave.pages._ui.components import Card, Column, cards, page_of, table
from phraseweave.pages._ui.phrase import show_phrase
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.visit import Visit

_FOUND_ROWS = 15
_CARDS = 120


def look_at(length: int, cluster: int | None = None, member: str | None = None) -> None:
    """At one cluster, or at the overview of a length. Length 0 is all of them."""
    if cluster is not None and address.number("cluster") is None:
        st.session_state["overview-length"] = address.number("length") or 0
    address.put({"cluster": cluster, "length": length or None, "member": member, "fix": None, "pick": None})


def show_overview(visit: Visit, summaries: list[ClusterSummary]) -> None:
    review = visit.shown_review()

    def card(summary: ClusterSummary) -> Card:
        verdicts = review.verdicts_in(summary)
        foot = f"{text.count(summary.length, 'word')}, no. {summary.number} · {text.count(summary.size, 'member')}"
        return Card(
            id=[summary.length, summary.number],
            colour=colour_of(summary.kind),
            title=review.name_of(summary),
            body=summary.examples[: max(3, 12 // summary.length)],
            foot=f"{foot} · glue {figure(summary.glue)}" if summary.length > 1 else foot,
            badge="kept" if verdicts == {ACCEPTED} else "discarded" if verdicts == {REJECTED} else "",
        )

    above = st.container()
    shown = most_cohesive_first(summaries)[page_of("overview", len(summaries), None, _CARDS)]
    with above:
        cards("overview", list(map(card, shown)), lambda cluster: look_at(*cluster))
    order = f"The most cohesive come first, by the median glue of their best {BEST} members; smaller ones follow."
    text.aside(f"{order} {DEFINITIONS['glue']}")


def show_found(visit: Visit, search: str) -> None:
    """The phrase itself comes first."""
    review, analysis = visit.shown_review(), visit.analysis
    try:
        rows = Listing(search).rows(review)
    except QueryError as error:
        text.notice(str(error), "problem")
        return
    rows = rows[rows < review.extracted]
    rows = rows[np.argsort(rows != review.row_of(search), kind="stable")]
    above = st.container()
    page = rows[page_of("found", len(rows), search, _FOUND_ROWS)].tolist()
    shown = review.table(page).to_pylist()
    homes = dict(zip((each["expression"] for each in shown), visit.run(clusters_of, analysis, page), strict=True))

    def open_home(phrase: str) -> None:
        if home := homes.get(phrase):
            look_at(home.length, home.number, phrase)

    cells = [
        [each["expression"], each["kind"], f"{each['frequency']:,}", f"{home.number}. {review.name_of(home)}"]
        for each, home in zip(shown, homes.values(), strict=True)
    ]
    columns = [Column("Expression", "wrap", width="30%"), Column("Kind", width="8rem"), Column("Frequency", "number")]
    with above:
        if page:
            table("found", [*columns, Column("Its cluster", "wrap")], cells, ids=list(homes), on_select=open_home)
        else:
            text.notice("No expression in the list holds that, so it is in no cluster.")
    words = len(analysis.get(stages.TOKENS).split(search))
    if not page and Listing(search).is_phrase and words >= ranker_of(analysis.settings).shortest:
        show_phrase(visit, search)


def show_homeless_names(visit: Visit) -> None:
    for each in visit.shown_review().homeless_names:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.aside(f"“{each.name}” names no cluster under these settings. It held: {', '.join(each.members[:4])}.")
            st.button(
                "Forget this name", key=f"forget-{each.name}", on_click=guarded(visit.forget_name), args=(each.name,)
            )
