"""Deciding on expressions, a batch at a time."""

from functools import partial

import streamlit as st

from core.expressions import concordance
from core.glossary import NO_EXPRESSIONS
from core.workspace.listing import Listing
from core.workspace.records import ACCEPTED, REJECTED
from pages._ui import controls, text
from pages._ui.components import Column, page_of, table
from pages._ui.phrase import show_phrase
from pages._ui.visit import current_visit, guarded

BATCH = 10
MODES = {"learned": "Most promising", "random": "Random sample", "decided": "My decisions"}
HINTS = {
    "learned": "Each new batch is re-ranked by what you have accepted and rejected so far.",
    "random": "Decide on every row, batch after batch, to estimate how much of the whole list is good.",
    "decided": "Every decision and note, the latest first, including phrases that the current settings leave out.",
}
visit, state = current_visit(), st.session_state
text.title(
    "Review",
    "Accept or reject expressions. Decisions are saved at once, and stay with the expression however you retune.",
)
with st.sidebar:
    controls.preset(visit)
    controls.setting(visit, "min_frequency")
expressions, review, analysis = visit.expressions(), visit.review(), visit.analysis
with st.sidebar:
    verdicts = [each.verdict for each in review.decisions]
    with st.container(horizontal=True):
        st.metric("Accepted", f"{verdicts.count(ACCEPTED):,}")
        st.metric("Rejected", f"{verdicts.count(REJECTED):,}")

with st.container(horizontal=True, vertical_alignment="center"):
    mode = controls.remembered(controls.buttons, "Review", "review-mode", MODES, label_visibility="collapsed")
    text.aside(HINTS[mode])
above, below = st.container(), st.container(horizontal=True, vertical_alignment="center")
chosen = visit.key("reviewed-phrase")

if mode == "decided":
    with below:
        phrases = [each.phrase for each in review.decisions[::-1][page_of("decided", len(verdicts), None)]]
else:
    # A batch stays put while it is being decided, so that no click lands on a row that has moved.
    about = (visit.project.id, analysis.key("filtering"), mode)
    if state.get("batch", (None,))[0] != about:
        rows = Listing(status="undecided", sort=mode).rows(review)[:BATCH]
        state.batch = (about, expressions.take(rows).texts.to_pylist())
    phrases = state.batch[1]
    undecided = [each for each in phrases if not review.decision_on(each).verdict]
    with below:
        st.button("Next batch", type="primary", on_click=lambda: state.pop("batch"), disabled=not phrases)
        for label, verdict in {"Accept the rest": ACCEPTED, "Reject the rest": REJECTED}.items():
            st.button(
                label, on_click=guarded(partial(visit.decide, undecided, verdict=verdict)), disabled=not undecided
            )

cells = []
for phrase, row in zip(phrases, expressions.rows_of(phrases), strict=True):
    ids, decision = analysis.tokens().encode(phrase), review.decision_on(phrase)
    found = analysis.index().occurrences(ids)
    lines = concordance.lines(analysis.corpus(), analysis.tokens(), found[len(found) // 2 :][:1], len(ids))
    example = "".join(f"…{line.left[-30:]}{line.keyword}{line.right}" for line in lines)
    remark = "Not in the current list. " * bool(row < 0) + decision.note if mode == "decided" else example
    cells.append([decision.verdict, phrase, f"{len(found):,}", remark])
with above:
    if not phrases:
        nothing = (
            "Nothing is decided yet. Start with the most promising." if mode == "decided" else "Everything is decided."
        )
        text.notice(nothing if len(expressions) else NO_EXPRESSIONS)
    else:
        columns = [
            Column("Review", "verdict"),
            Column("Expression", "wrap", width="30%"),
            Column("Frequency", "number"),
            Column("Note" if mode == "decided" else "Example", "quiet"),
        ]
        table(
            "batch-table",
            columns,
            cells,
            ids=phrases,
            selected=state.get(chosen),
            height=420,
            details="phrase",
            on_select=partial(state.__setitem__, chosen),
            on_verdict=lambda each, verdict: visit.decide([each], verdict=verdict),
        )
if mode == "random" and (estimate := review.precision()):
    text.notice(
        f"You accepted {estimate.accepted:,} of {estimate.reviewed:,} drawn at random. Estimated precision of the "
        f"whole "
        f"list: {estimate.accepted / estimate.reviewed:.0%} (95% interval: {estimate.low:.0%} to {estimate.high:.0%}).",
        "good",
    )
if state.get(chosen) in phrases:
    show_phrase(visit, state[chosen])
text.aside("To add a phrase that was missed, look it up on the Expressions page.")
st.page_link("pages/export.py", label="Next: export your list", icon=":material/arrow_forward:")
