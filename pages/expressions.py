"""The list of expressions, the controls that shape it, and one phrase in detail."""

from functools import partial

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display.definitions import DEFINITIONS, NO_EXPRESSIONS
from phraseweave.core.export.tables import Results
from phraseweave.core.expressions.contest import figure
from phraseweave.core.queries.why import folded_under
from phraseweave.core.ranking import ranker_of
from phraseweave.core.workspace.listing import FOLDED
from phraseweave.pages._ui import text, tuning, verdicts
from phraseweave.pages._ui.components import Column, page_of, table
from phraseweave.pages._ui.controls import listing_controls
from phraseweave.pages._ui.phrase import show_phrase
from phraseweave.pages._ui.visit import current_visit

visit, state = current_visit(), st.session_state
text.title(
    "Expressions",
    "Phraseweave finds the phrases that hold together in a corpus, groups them by how they behave, and shows "
    "which of their words predict which. Click an expression to see it in use, or look up any phrase.",
)
tuning.extraction_controls(visit)
expressions, review = visit.expressions(), visit.shown_review()
last_change = st.container()

listing = listing_controls(visit, "list", "Search the list, or look up any phrase", kind=FOLDED)
search, order = listing.search, (listing.sort, listing.descending)
results = Results(review, listing)
basis = verdicts.steady(visit, listing)
rows = results.rows if basis is review else listing.rows(basis)

left, right = st.columns([3, 1])
with left:
    above, below = st.container(), st.container(horizontal=True, vertical_alignment="center")
    verdicts.show_conflicts(review)
with below:
    page = rows[page_of("list", len(rows), (listing, visit.analysis.key(stages.FILTERED)))]
    text.aside(results.summary())
    with st.popover("All these", disabled=not len(results.rows)):
        verdicts.show_bulk_actions(visit, results)
    if folded := listing.folded(review):
        unfold = partial(state.__setitem__, "list-kind", "fragment")
        st.button(
            f"{text.count(folded, 'fragment')} folded away",
            on_click=unfold,
            type="tertiary",
            icon=":material/unfold_more:",
        )

shown = basis.table(page).to_pylist()
texts = [each["expression"] for each in shown]
typed = search if "*" not in search and len(visit.analysis.get(stages.TOKENS).split(search)) > 1 else ""
phrase = state.get(visit.key("phrase")) or typed or next(iter(texts), search)
columns = [
    Column("Expression", "wrap", "expression"),
    Column("Kind", "quiet", help=DEFINITIONS["kind"], width="6.3rem"),
    Column("Word classes", "quiet", width="6.5rem"),
    Column("Frequency", "number", "frequency", width="4.7rem"),
    Column("Documents", "number", "documents", width="5.1rem"),
    Column("Glue", "number", "glue", DEFINITIONS["glue"], "3.9rem"),
    Column("Score", "number", "score", DEFINITIONS["score"], "3.1rem"),
    Column("Local max.", "number", help=DEFINITIONS["local maximum"], width="4.3rem"),
    Column("Review", "verdict"),
]
cells = [
    [
        each["expression"],
        each["kind"],
        each["tag_pattern"] or None,
        f"{each['frequency']:,}",
        f"{each['documents']:,}",
        None if each["glue"] is None else figure(each["glue"]),
        None if each["score"] is None else f"{each['score']:.1f}",
        {True: "yes", False: "no"}.get(each["local_maximum"]),
        verdicts.cell(review.ruling_on(each["expression"])),
    ]
    for each in shown
]
if ranker_of(visit.project.settings).only_local_maxima:
    columns, cells = [*columns[:-2], columns[-1]], [[*row[:-2], row[-1]] for row in cells]
with above:
    if not len(expressions) and not len(rows):
        text.notice(NO_EXPRESSIONS)
    elif not len(rows) and folded:
        text.notice("All that matches is a fragment. Unfold those below.")
    elif not len(rows):
        text.notice("Nothing in the list matches. Try fewer letters, any length or the whole list.")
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
            on_verdict=partial(verdicts.decide, visit),
        )
if phrase:
    show_phrase(visit, phrase)
    if visit.project.settings.fold_nested and (nested := folded_under(visit.analysis, phrase)):
        text.aside(f"Folded under it: {'; '.join(nested)}")
if len(expressions):
    with right:
        tuning.show_counts(visit)
with last_change:
    tuning.show_last_change(visit)
st.page_link("pages/clusters.py", label="Next: see how they cluster", icon=":material/arrow_forward:")
