"""The names of clusters, and a plain list of expressions."""

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.expressions.contest import figure
from phraseweave.core.expressions.table import Expressions
from phraseweave.pages._ui.components import Column, page_of, table
from phraseweave.pages._ui.visit import Visit


def cluster_names(visit: Visit, length: int) -> dict[int, str]:
    """By number: the user's name for it, or else ours."""
    return {each.number: visit.shown_review().name_of(each) for each in visit.get(stages.SUMMARIES, length=length)}


def show_expressions(key: str, found: Expressions, rows: int = 12) -> None:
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
        table(key, columns, cells)
