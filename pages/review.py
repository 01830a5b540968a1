"""Deciding on expressions, a batch at a time."""

from functools import partial

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display.definitions import NO_EXPRESSIONS
from phraseweave.core.workspace import batches
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, Verdict
from phraseweave.pages._ui import controls, text, verdicts
from phraseweave.pages._ui.components import Column, page_of, table
from phraseweave.pages._ui.phrase import show_phrase
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.visit import current_visit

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
expressions, review, analysis = visit.expressions(), visit.shown_review(), visit.analysis
with st.sidebar, st.container(horizontal=True):
    st.metric("Accepted", f"{len(review.rows(ACCEPTED)):,}")
    st.metric("Rejected", f"{len(review.rows(REJECTED)):,}")

with st.container(horizontal=True, vertical_alignment="center"):
    mode = controls.remembered(controls.buttons, "Review", "review-mode", MODES, label_visibility="collapsed")
    text.aside(HINTS[mode])
above, below = st.container(), st.container(horizontal=True, vertical_alignment="center")
chosen = visit.key("reviewed-phrase")
basis = verdicts.steady(visit, mode)

if mode == "decided":
    with below:
        phrases = batches.decided(basis, page_of("decided", len(basis.rulings), None))
else:
    # A batch stays put while it is being decided, so that no click lands on a row that has moved.
    about = (visit.project.id, analysis.key(stages.FILTERED), mode)
    if state.get("batch", (None,))[0] != about:
        state.batch = (about, batches.next_batch(review, mode))
    phrases = state.batch[1]
    undecided = [each for each in phrases if not review.ruling_on(each).verdict]
    with below:
        st.button("Next batch", type="primary", on_click=lambda: state.pop("batch", None), disabled=not phrases)
        actions: dict[str, Verdict] = {"Accept the rest": ACCEPTED, "Reject the rest": REJECTED}
        for label, verdict in actions.items():
            rest = partial(visit.decide, undecided, verdict=verdict, overwrite=False)
            st.button(label, f"{label}-{hash(tuple(phrases))}", on_click=guarded(rest), disabled=not undecided)

cells = []
for each in batches.entries(review, phrases):
    note = each.ruling.note if each.is_extracted else f"These settings leave it out. {each.ruling.note}"
    cells.append(
        [verdicts.cell(each.ruling), each.phrase, f"{each.frequency:,}", note if mode == "decided" else each.example]
    )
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
            on_verdict=partial(verdicts.decide, visit),
        )
verdicts.show_conflicts(review)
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
