"""Choosing a cluster and listing its members, for the pages that do so."""

from collections.abc import Callable

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.expressions.contest import figure
from phraseweave.core.expressions.table import Expressions
from phraseweave.pages._ui.components import Column, page_of, table
from phraseweave.pages._ui.visit import Visit


def cluster_names(visit: Visit, length: int) -> dict[int, str]:
    """By number: the user's name for it, or else its pattern and typical members."""
    summaries = visit.get(stages.SUMMARIES, length=length)
    own = visit.shown_review().cluster_names
    return {each.number: own.get((length, each.number), each.name) for each in summaries}


def show_expressions(
    key: str,
    found: Expressions,
    on_select: Callable[[str], object] | None = None,
    *,
    rows: int = 12,
    selected: str | None = None,
) -> None:
    above = st.container()
    shown = found.take(page_of(key, len(found), found.spelled[:1].tobytes(), rows))
    texts = shown.texts.to_pylist()
    columns = [
        Column("Expression", "wrap"),
        Column("Frequency", "number"),
        Column("Glue", "number", help=DEFINITIONS["glue"]),
    ]
    with above:
        cells = [
            [each, f"{frequency:,}", figure(glue)]
            for each, frequency, glue in zip(texts, shown.frequency, shown.glue, strict=True)
        ]
        table(key, columns, cells, ids=texts, selected=selected, on_select=on_select)
