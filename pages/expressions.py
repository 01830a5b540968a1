"""The list of expressions, the controls that shape it, and one phrase in detail."""

from functools import partial

import streamlit as st

from core.export.csv_files import to_csv
from core.export.tables import Results
from core.expressions.explanation import figure
from core.glossary import GLOSSARY, NO_EXPRESSIONS
from core.workspace.records import ACCEPTED, REJECTED
from pages._ui import text, tuning
from pages._ui.components import Column, download, page_of, table
from pages._ui.controls import listing_controls
from pages._ui.phrase import show_phrase
from pages._ui.visit import current_visit, guarded

MOST_IN_BULK = 10_000
visit, state = current_visit(), st.session_state
text.title(
    "Expressions",
    "Phraseweave finds the phrases that hold together in a corpus, groups them by how they behave, and shows "
    "which of their words predict which. Click an expression to see it in use, or look up any phrase.",
)
tuning.extraction_controls(visit)
expressions, review = visit.expressions(), visit.review()
last_change = st.container()

listing = listing_controls(visit, "list", "Search the list, or look up any phrase")
search, order = listing.search, (listing.sort, listing.descending)
rows = listing.rows(review)

left, right = st.columns([5, 2])
with left:
    above, below = st.container(), st.container(horizontal=True, vertical_alignment="center")
with below:
    page = rows[page_of("list", len(rows), (listing, visit.analysis.key("filtering")))]
    text.aside(text.count(len(rows), "expression"))
    with st.popover("All these", disabled=not len(rows)):
        text.aside(f"{text.count(len(rows), 'expression')}: {listing.describe()}.")
        download("Download as CSV", listing.file_name("csv"), lambda: to_csv(Results(review, listing).expressions()))
        note = st.text_input("Note for all of them", placeholder="Optional") or None
        for label, verdict in {"Accept all": ACCEPTED, "Reject all": REJECTED, "Only add the note": None}.items():
            decide = partial(visit.decide, verdict=verdict, note=note)
            st.button(
                label,
                disabled=len(rows) > MOST_IN_BULK,
                on_click=guarded(lambda decide=decide: decide(expressions.take(rows).texts.to_pylist())),
            )
        if len(rows) > MOST_IN_BULK:
            text.aside(f"Narrow the list to {MOST_IN_BULK:,} or fewer to decide on them together.")

shown = expressions.take(page)
texts, terms = shown.texts.to_pylist(), visit.project.settings.selection.ranking == "terms"
typed = search if "*" not in search and len(visit.analysis.tokens().split(search)) > 1 else ""
phrase = state.get(visit.key("phrase")) or typed or next(iter(texts), search)
columns = [
    Column("Expression", "wrap", "expression"),
    Column("Frequency", "number", "frequency", width="4.7rem"),
    Column("Documents", "number", "documents", width="5.1rem"),
    Column("Glue", "number", "glue", GLOSSARY["glue"], "3.9rem"),
    Column("Score", "number", "score", GLOSSARY["score"], "3.1rem"),
    *[Column("Local max.", "number", help=GLOSSARY["local maximum"], width="4.3rem")] * terms,
    Column("Review", "verdict"),
]
cells = [
    [each, f"{shown.frequency[at]:,}", f"{shown.documents[at]:,}", figure(shown.glue[at]), f"{shown.score[at]:.1f}"]
    + ["yes" if shown.local_maximum[at] else "no"] * terms
    + [review.verdict_of(row)]
    for at, (each, row) in enumerate(zip(texts, page, strict=True))
]
with above:
    if not len(expressions):
        text.notice(NO_EXPRESSIONS)
    elif not len(rows):
        text.notice("Nothing in the list matches. Try fewer letters, any length or any decision.")
    else:
        table(
            "expressions",
            columns,
            cells,
            ids=texts,
            selected=phrase,
            order=order,
            height=318,
            details="phrase",
            on_select=partial(state.__setitem__, visit.key("phrase")),
            on_sort=lambda column: state.update(
                {"list-order": (column, not order[1] if column == order[0] else column != "expression")}
            ),
            on_verdict=lambda each, verdict: visit.decide([each], verdict=verdict),
        )
if phrase:
    show_phrase(visit, phrase)
    if visit.project.settings.filtering.fold_nested and (nested := visit.analysis.folded_under(phrase)):
        text.aside(f"Folded under it: {'; '.join(nested)}")
if len(expressions):
    with right:
        tuning.show_counts(visit)
with last_change:
    tuning.show_last_change(visit)
st.page_link("pages/clusters.py", label="Next: see how they cluster", icon=":material/arrow_forward:")
