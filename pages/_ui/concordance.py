"""Concordance lines, wherever they are shown."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.counting import concordance
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.errors import QueryError
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.queries.search import arranged
from phraseweave.core.runtime.fingerprint import fingerprint
from phraseweave.core.search.arranging import DOCUMENT, MATCH, NEAR, SORT_KEYS, Arrangement, context_positions
from phraseweave.pages._ui import controls, text
from phraseweave.pages._ui.components import Column, Rows, scrolling_table
from phraseweave.pages._ui.downloads import download
from phraseweave.pages._ui.tab import current_tab

_SORTS = {"": "–", MATCH: "Match", DOCUMENT: "Document"} | {
    key: f"{key[1]} {'left' if key[0] == 'L' else 'right'}" for key in SORT_KEYS if key[0] in "LR"
}
_SAMPLES = {0: "All lines"} | {size: f"{size:,} random lines" for size in (20, 50, 100, 200, 500, 1000)}
_PARAGRAPH_HEIGHT = 150


def show_concordance(
    analysis: Analysis,
    found: Occurrences,
    key: str,
    *,
    beside: np.ndarray | None = None,
    bar: Any = None,
    height: int = 0,
) -> None:
    """`beside` has, for each hit, the position of a word to mark. The controls join `bar`, if that is a container.
    Without a `height`, the lines fill the window."""
    corpus, forms, state = analysis.get(stages.CORPUS), analysis.get(stages.FORMS), current_tab().page_state
    mistake = ""
    with bar or st.container(horizontal=True, vertical_alignment="center"):
        with st.popover("Sort and filter"):
            arrangement = _arrangement(key, analysis.settings.seed)
            sampled = found.positions[:: 1 + len(found) // 1000].tolist()
            about = fingerprint(analysis.key(stages.INDEX).digest, sampled, len(found), repr(arrangement))
            try:
                if state.get(f"{key}-lines", ("",))[0] != about:
                    state[f"{key}-lines"] = (about, arranged(analysis, found, arrangement))
                rows = state[f"{key}-lines"][1]
            except QueryError as error:
                rows, mistake = np.arange(len(found)), f"The lines are not filtered. {error}"
        count = text.count(len(rows), "line") if len(rows) == len(found) else f"{len(rows):,} of {len(found):,} lines"
        make = partial(concordance.table, corpus, found.take(rows))
        download(
            count,
            "concordance.csv",
            lambda: to_csv(make()),
            large=True,
            key=f"{key}-download",
            icon=":material/download:",
        )
    with st.container():  # always there, so that the lines keep their place on the page
        if mistake:
            text.notice(mistake, "problem")
        elif arrangement.near:
            text.aside(f"Only lines with{'out' * arrangement.without} “{arrangement.near}” within {NEAR} words.")
    if not len(rows):
        text.notice(
            "No line is left. Clear the filter under “Sort and filter”." if len(found) else "There are no lines."
        )
        return

    def fetch(part: slice) -> Rows:
        shown, marks = found.take(rows[part]), np.zeros((4, len(rows[part])), int)
        for place, sort in enumerate(arrangement.sort):
            marks[place] = context_positions(shown, forms, sort) if sort[0] in "LR" else 0
        marks[3] = 0 if beside is None else beside[rows[part]]
        cells, spans = [], np.dstack([forms.starts[marks.T], forms.ends[marks.T]]).tolist()
        for line, own in zip(concordance.lines(corpus, shown), spans, strict=True):
            left, right = concordance.marked(corpus, line, own)
            cells.append([left, line.keyword, right, line.document])
        return cells, rows[part].tolist()

    starts, ends = found.take(rows[:: 1 + len(rows) // 200]).byte_spans()
    widened = state.get(f"{key}-widened", ("", None))
    widened = widened[1] if widened[0] == about else None
    columns = [
        Column("Before", "left"),
        Column("", "keyword", width=f"min({min(42, 1.1 * np.percentile(ends - starts, 95) + 2):.0f}ch, 54cqw)"),
        Column("After", "right"),
        Column("Document", "quiet", width="9rem", room=680),
    ]
    scrolling_table(
        f"{key}-lines",
        columns,
        len(rows),
        about,
        fetch,
        selected=widened,
        height=height,
        below=None if height else 0 if widened is None else _PARAGRAPH_HEIGHT + 10,
        on_select=lambda row: state.update({f"{key}-widened": (about, None if row == widened else row)}),
    )
    if widened is not None:
        (line,) = concordance.paragraphs(corpus, found.take([widened]))
        with st.container(border=True, height=_PARAGRAPH_HEIGHT):
            text.marked(line.left, line.keyword, line.right, line.document)


def _arrangement(key: str, seed: int) -> Arrangement:
    with st.container(horizontal=True):
        labels = ("Sort by", "Then by", "And then by")
        sorts = [
            controls.remembered(st.selectbox, label, f"{key}-sort{n}", _SORTS, width=115)
            for n, label in enumerate(labels, 1)
        ]
    near = controls.typed(f"Within {NEAR} words", f"{key}-near", placeholder="A word, or any query")
    without = controls.remembered(
        controls.buttons, "Keep the lines", f"{key}-without", {False: "With it", True: "Without it"}
    )
    sample = controls.remembered(
        st.selectbox, "Sample", f"{key}-sample", _SAMPLES, help="The same seed gives the same lines."
    )
    text.aside("Click a line to widen it to its paragraph.")
    return Arrangement(tuple(filter(None, sorts)), near, without, sample, seed)
