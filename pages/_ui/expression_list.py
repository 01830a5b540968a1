"""The list of expressions under its filters."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display.definitions import DEFINITIONS, no_expressions
from phraseweave.core.export.tables import Results
from phraseweave.core.expressions.contest import figure
from phraseweave.core.queries.terms import reading_depth
from phraseweave.core.ranking import ranker_of
from phraseweave.core.workspace.listing import FOLDED, Listing
from phraseweave.core.workspace.review import Review
from phraseweave.pages._ui import address, text, tuning, verdicts
from phraseweave.pages._ui.components import Column, Rows, scrolling_table
from phraseweave.pages._ui.listing_controls import listing_controls
from phraseweave.pages._ui.visit import Visit

_COLUMNS = {
    "expression": Column("Expression", sort="expression"),
    "kind": Column("Kind", "quiet", help=DEFINITIONS["kind"], width="6.2rem", room=430),
    "tag_pattern": Column("Word classes", "quiet", width="10rem", room=860),
    "frequency": Column("Freq.", "number", "frequency", "Frequency", "3.6rem"),
    "documents": Column("Docs", "number", "documents", "Documents", "3.2rem", room=560),
    "split": Column("Split", "number", help=DEFINITIONS["split"], width="3rem"),
    "glue": Column("Glue", "number", "glue", DEFINITIONS["glue"], "3.9rem", room=620),
    "chance": Column("Chance", "number", "score", DEFINITIONS["chance"], "3.9rem"),
    "score": Column("Score", "number", "score", DEFINITIONS["score"], "3.4rem", room=470),
}
_FORMATS: dict[str, Any] = {"frequency": "{:,}".format, "documents": "{:,}".format, "glue": figure}
_FORMATS |= {"score": "{:.1f}".format, "split": "{:.0%}".format, "chance": "{:.0%}".format}


def show_list(visit: Visit, bar: Any, messages: Any) -> str:
    """Returns the phrase to show in detail."""
    review, settings = visit.shown_review(), visit.project.settings
    with bar:
        kind = FOLDED if ranker_of(settings).fragments_last else ""
        listing, mistake = listing_controls(visit, "A word, a phrase or a pattern, such as: _NOUN and *", kind=kind)
    if mistake:
        with messages:
            text.notice(mistake, "problem")
    results, basis = Results(review, listing), verdicts.steady(visit, listing)
    rows, folded = results.rows if basis is review else listing.rows(basis), listing.folded(review)
    words = len(visit.analysis.get(stages.TOKENS).split(listing.search))
    is_phrase = listing.is_phrase and words >= ranker_of(settings).shortest
    first = basis.table(rows[:1])["expression"].to_pylist()
    phrase = address.get("phrase") or (listing.search if is_phrase else "".join(first))
    depth = reading_depth(visit.analysis)
    if len(rows):
        about = (listing, visit.analysis.key(stages.FILTERED))
        show_rows(visit, "expressions", basis, rows, about, listing, selected=phrase, below=88 + 24 * bool(depth))
    else:
        text.notice(_why_empty(visit, listing, folded))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="under-list"):
        text.aside(results.summary())
        if folded:
            unfold = partial(address.put, {"kind": "fragment", "phrase": None})
            st.button(f"{text.count(folded, 'fragment')} folded away", on_click=unfold, type="tertiary")
        with st.popover("All these", disabled=not len(results.rows)):
            verdicts.show_bulk_actions(visit, results)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        tuning.show_last_change(visit)
        tuning.show_counts(visit)
    if depth and not listing.search:
        text.lines([depth], rows=1)
    verdicts.show_conflicts(review)
    return phrase


def show_rows(
    visit: Visit,
    key: str,
    basis: Review,
    rows: Any,
    about: object,
    listing: Listing | None,
    *,
    pick: str = "phrase",
    **options: Any,
) -> None:
    """These rows of `basis`, to decide on. A click puts one in the address under `pick`. With a listing, they
    can be sorted."""
    review, names = visit.shown_review(), [name for name in _COLUMNS if name in basis.figures.column_names]
    names = [name for name in names if name != "score" or "chance" not in names]

    def fetch(part: slice) -> Rows:
        shown = basis.table(rows[part]).to_pylist()
        cells = [
            [None if each[name] in (None, "") else _FORMATS.get(name, str)(each[name]) for name in names]
            + [verdicts.cell(review.ruling_on(each["expression"]))]
            for each in shown
        ]
        return cells, [each["expression"] for each in shown]

    def sort(column: str) -> None:
        is_descending = not listing.descending if listing and column == listing.sort else column != "expression"
        address.put({"order": column, "rising": None if is_descending else 1})

    columns = [_COLUMNS[name] if listing else replace(_COLUMNS[name], sort="") for name in names]
    scrolling_table(
        key,
        [*columns, Column("Review", "verdict", help="The keys A and R accept and reject the selected row.")],
        len(rows),
        about,
        fetch,
        order=(listing.sort, listing.descending) if listing else ("", True),
        keys=True,
        on_select=lambda phrase: address.put({pick: phrase}),
        on_sort=sort,
        on_verdict=partial(verdicts.decide, visit),
        **options,
    )


def _why_empty(visit: Visit, listing: Listing, folded: int) -> str:
    if folded:
        return "All that matches is a fragment. Unfold those below."
    if not len(visit.expressions()):
        return no_expressions(visit.project.settings)
    if listing.search:
        return "No expression under these filters holds that. A search is for whole words: pow* finds part of one."
    return f"No expression meets these filters: {listing.describe()}."
