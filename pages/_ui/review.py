"""Deciding on expressions, a batch at a time."""

from functools import partial
from typing import Any

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display.definitions import no_expressions
from phraseweave.core.workspace import batches
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, Verdict
from phraseweave.pages._ui import address, controls, text, verdicts
from phraseweave.pages._ui.components import Column, Rows, scrolling_table, table
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.visit import Visit

_ORDERS = {"learned": "Most promising", "random": "Random sample", "decided": "My decisions"}
_HINTS = {
    "learned": "Each new batch is re-ranked by what you have decided so far.",
    "random": "Decide on every row, batch after batch, to estimate how much of the whole list is good.",
    "decided": "Every decision and note, the latest first, including phrases that these settings leave out.",
}
_ACTIONS: dict[str, Verdict] = {"Accept the rest": ACCEPTED, "Reject the rest": REJECTED}


def show_review(visit: Visit, bar: Any) -> str:
    """Returns the phrase to show in detail."""
    review = visit.shown_review()
    with bar:
        order = controls.remembered(
            controls.buttons, "Review", "batch", _ORDERS, label_visibility="collapsed", clears=["phrase"]
        )
        text.aside(f"{len(review.rows(ACCEPTED)):,} accepted, {len(review.rows(REJECTED)):,} rejected.")
    phrase = _decided(visit) if order == "decided" else _batch(visit, order)
    text.aside(_HINTS[order])
    verdicts.show_conflicts(review)
    if order == "random" and (estimate := review.precision()):
        text.notice(
            f"You accepted {estimate.accepted:,} of {estimate.reviewed:,} drawn at random. Estimated precision of the "
            f"whole list: {estimate.accepted / estimate.reviewed:.0%} (95% interval: {estimate.low:.0%} to "
            f"{estimate.high:.0%}).",
            "good",
        )
    return phrase


def _batch(visit: Visit, order: Any) -> str:
    """It stays put while it is being decided, so that no click lands on a row that has moved."""
    review, state = visit.shown_review(), st.session_state
    skipped = state.setdefault(visit.key("skipped"), set())
    about = (visit.project.id, visit.analysis.key(stages.FILTERED), order)
    if state.get("batch", (None,))[0] != about:
        state.batch = (about, batches.next_batch(review, order, skipped))
    phrases = state.batch[1]
    chosen = address.get("phrase") if address.get("phrase") in phrases else "".join(phrases[:1])
    undecided = [each for each in phrases if not review.ruling_on(each).verdict and each not in skipped]

    def start_again() -> None:
        state.pop("batch", None)

    def bring_back() -> None:
        skipped.clear()
        start_again()

    def skip(phrase: str) -> None:
        skipped.add(phrase)
        address.put(
            {"phrase": phrases[min(phrases.index(phrase) + 1, len(phrases) - 1)] if phrase in phrases else None}
        )

    if phrases:
        columns = [
            Column("Review", "verdict"),
            Column("Expression, in an example", "wrap"),
            Column("Freq.", "number", width="3.4rem"),
        ]
        cells = [
            [verdicts.cell(each.ruling), _in_example(each, each.phrase in skipped), f"{each.frequency:,}"]
            for each in batches.entries(review, phrases)
        ]
        table("batch-table", columns, cells, ids=phrases, selected=chosen, below=135, on_skip=skip, **_handlers(visit))
    else:
        done = "Everything is decided or skipped." if skipped else "Everything is decided."
        text.notice(done if len(visit.expressions()) else no_expressions(visit.project.settings))
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Next batch", type="primary", on_click=start_again, disabled=not phrases)
        st.button("Skip", f"skip-{chosen}", on_click=skip, args=(chosen,), disabled=not phrases)
        for label, verdict in _ACTIONS.items():
            rest = partial(visit.decide, undecided, verdict=verdict, overwrite=False)
            st.button(label, f"{label}-{hash(tuple(phrases))}", on_click=guarded(rest), disabled=not undecided)
        if skipped:
            st.button(f"Bring back {len(skipped):,} skipped", on_click=bring_back, type="tertiary")
    text.aside("Keys: A accepts the selected row, R rejects it, and S skips it.")
    return chosen


def _in_example(entry: batches.Entry, is_skipped: bool) -> list[tuple[str, int]]:
    if not (line := entry.example):
        return [(entry.phrase, 4)]
    named = [] if line.keyword == entry.phrase else [(entry.phrase, 4), (": ", 0)]
    left, right = (
        (line.left[-28:].partition(" ")[2] if len(line.left) > 28 else line.left),
        line.right[:32].rpartition(" ")[0],
    )
    return [*[("Skipped. ", 0)] * is_skipped, *named, (f"…{left}", 0), (line.keyword, 4), (f"{right}…", 0)]


def _decided(visit: Visit) -> str:
    review, basis = visit.shown_review(), verdicts.steady(visit, "decided")
    if not basis.rulings:
        text.notice("Nothing is decided yet. Start with the most promising.")
        return ""

    def fetch(part: slice) -> Rows:
        entries = batches.entries(review, batches.decided(basis, part))
        notes = [
            each.ruling.note if each.is_extracted else f"These settings leave it out. {each.ruling.note}"
            for each in entries
        ]
        cells = [
            [verdicts.cell(each.ruling), each.phrase, f"{each.frequency:,}", note]
            for each, note in zip(entries, notes, strict=True)
        ]
        return cells, [each.phrase for each in entries]

    columns = [
        Column("Review", "verdict"),
        Column("Expression"),
        Column("Freq.", "number", width="3.4rem"),
        Column("Note", "quiet"),
    ]
    chosen = address.get("phrase") or batches.decided(basis, slice(1))[0]
    scrolling_table(
        "batch-table", columns, len(basis.rulings), "decided", fetch, selected=chosen, below=50, **_handlers(visit)
    )
    return chosen


def _handlers(visit: Visit) -> dict[str, Any]:
    return {
        "keys": True,
        "on_select": lambda phrase: address.put({"phrase": phrase}),
        "on_verdict": partial(verdicts.decide, visit),
    }
