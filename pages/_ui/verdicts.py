"""Deciding on the rows of a table: one by one, or all at once."""

import numpy as np
import streamlit as st

from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.export.tables import Results
from phraseweave.core.workspace.records import ACCEPTED, REJECTED, Verdict
from phraseweave.core.workspace.review import Review
from phraseweave.core.workspace.rulings import Ruling
from phraseweave.pages._ui import text
from phraseweave.pages._ui.downloads import download
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.visit import Visit

Actions = dict[str, Verdict | None]  # by the label of its button
_MOST_IN_BULK = 50_000
_NAMED_CONFLICTS = 5


def steady(visit: Visit, about: object) -> Review:
    """The review to take a table's rows from. Rows stay where they are for as long as the only changes are
    this page's decisions on single rows, so that the next click or note lands on the row that was aimed at."""
    state, about = visit.tab.page_state, (about, visit.analysis)
    if (state.get("held for"), state.get("held at")) != (about, visit.project.revision):
        state.update({"held": visit.shown_review(), "held for": about, "held at": visit.project.revision})
    return state["held"]


def decide(visit: Visit, phrase: str, verdict: Verdict | None) -> None:
    visit.decide([phrase], verdict=verdict or "")
    _hold(visit)


def annotate(visit: Visit, phrase: str, seen: str, note: str) -> None:
    visit.annotate(phrase, note, seen)
    _hold(visit)


def _hold(visit: Visit) -> None:
    visit.tab.page_state["held at"] = visit.now().project.revision


def show_bulk_actions(visit: Visit, results: Results) -> None:
    rows, listing = results.rows, results.listing
    text.aside(f"{results.summary()}: {listing.describe()}.")
    download(
        "Download as CSV",
        listing.file_name("csv"),
        lambda: to_csv(Results(visit.review(), listing).expressions()),
        large=True,
    )
    actions: Actions = {"Accept all": ACCEPTED, "Reject all": REJECTED, "Only add the note": None}
    show_bulk_decisions(visit, rows, (listing, visit.analysis), actions)


def show_bulk_decisions(visit: Visit, rows: np.ndarray, about: object, actions: Actions) -> None:
    """`about` says which rows these are."""
    if len(rows) > _MOST_IN_BULK:
        text.aside(f"Up to {_MOST_IN_BULK:,} can be decided together. Raise the minimum frequency, or use a filter.")
        return
    # The keys name the rows, so that a tick or a late click is never passed on to others.
    key, review = hash((about, visit.project.id)), visit.shown_review()
    decided = int(np.isin(rows, review.judged).sum())
    phrases = review.figures["expression"].take(rows)
    st.text_input("Note for all of them", key=f"note-{key}", placeholder="Optional")
    st.checkbox("Also replace earlier decisions and notes", key=f"overwrite-{key}")
    text.aside(f"Undecided: {len(rows) - decided:,}. Decided already: {decided:,}.")

    def decide(verdict: Verdict | None) -> None:
        note, overwrite = st.session_state[f"note-{key}"].strip() or None, st.session_state[f"overwrite-{key}"]
        visit.decide(phrases.to_pylist(), verdict=verdict, note=note, overwrite=overwrite)
        st.session_state[f"overwrite-{key}"] = False

    for label, verdict in actions.items():
        st.button(label, f"{label}-{key}", on_click=guarded(decide), args=(verdict,))


def cell(ruling: Ruling) -> list[str]:
    return [ruling.verdict, ruling.conflict]


def show_conflicts(review: Review) -> None:
    """Below the table, so that its coming and going moves no row."""
    if conflicts := review.conflicts:
        heading = (
            f"Conflicting decisions on {text.count(len(conflicts), 'expression')}, whose spellings these settings "
            "merge. An acceptance stands until you decide again."
        )
        lines = [each.conflict[0].upper() + each.conflict[1:] for each in conflicts[:_NAMED_CONFLICTS]]
        text.notice("\n".join([heading, *lines]), "problem")
