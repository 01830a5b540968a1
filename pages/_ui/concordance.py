"""Concordance lines, wherever they are shown."""

from functools import partial

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.counting import concordance
from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.export.csv_files import to_csv
from phraseweave.pages._ui import text
from phraseweave.pages._ui.components import Column, download, page_of, table
from phraseweave.pages._ui.controls import buttons, remembered

_LINES = 15


def show_concordance(analysis: Analysis, occurrences: Occurrences, key: str) -> None:
    corpus, tokens = analysis.get(stages.CORPUS), analysis.get(stages.TOKENS)
    with st.container(horizontal=True, vertical_alignment="center"):
        order = remembered(buttons, "Sort the lines", f"{key}-order", concordance.ORDERS, label_visibility="collapsed")
        near = st.text_input(
            "Only lines with",
            key=f"{key}-near",
            placeholder="Only lines with a word nearby…",
            type="search",
            live=True,
            label_visibility="collapsed",
        )
        found = concordance.arrange(occurrences, order=order, near=near)
        label = f"Download {text.count(len(found), 'line')}{' (filtered)' if near else ''}"
        download(
            label,
            "concordance.csv",
            lambda: to_csv(concordance.table(corpus, found)),
            large=True,
            key=f"{key}-download",
        )
    if not len(found):
        text.notice("No line has that word within eight words. Clear the filter to see them all.")
        return
    above, below = st.container(), st.container(horizontal=True, vertical_alignment="center")
    with below:
        page = page_of(key, len(found), (found.positions[0].tobytes(), order, near), _LINES)
        text.aside("Click a line to widen it to its paragraph.")
    lines = concordance.lines(corpus, found.take(page))
    ids, widened = [line.position for line in lines], st.session_state.get(f"{key}-widened")
    width = min(
        40,
        3
        + max(
            len(line.keyword.encode("gb18030")) if tokens.mode == "unspaced" else len(line.keyword) for line in lines
        ),
    )
    columns = [
        Column("Before", "left"),
        Column("", "keyword", width=f"{width}ch"),
        Column("After", "right"),
        Column("Document", "quiet", width="9.5rem"),
    ]
    with above:
        rows = [[line.left, line.keyword, line.right, line.document] for line in lines]
        table(
            f"{key}-lines",
            columns,
            rows,
            ids=ids,
            selected=widened,
            on_select=partial(st.session_state.__setitem__, f"{key}-widened"),
        )
        if widened in ids:
            (line,) = concordance.paragraphs(corpus, found.take(page).take([ids.index(widened)]))
            with st.container(border=True):
                text.marked(line.left, line.keyword, line.right)
                text.aside(line.document)
