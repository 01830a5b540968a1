"""The extraction controls, and what the last change to them did."""

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display import charts
from phraseweave.core.queries.changes import changes
from phraseweave.core.settings import describe_settings
from phraseweave.pages._ui import controls, text
from phraseweave.pages._ui.clusters import show_expressions
from phraseweave.pages._ui.components import chart
from phraseweave.pages._ui.visit import Visit


def extraction_controls(visit: Visit) -> None:
    settings = visit.project.settings
    with st.sidebar:
        controls.preset(visit)
        controls.setting(visit, "min_frequency", "min_documents", "max_length", "measure", "rule", "case")
        more = st.expander("More filters and word lists", key="word-lists", on_change="rerun")
    if more.open:
        visit.expressions()
        with more:
            controls.setting(visit, "min_length", "fold_nested")
            words = visit.analysis.get(stages.LEXICON).function_words
            controls.word_list(visit, "function_words", words, "Empty the box to get that list back.")
            controls.word_list(visit, "glossary", list(settings.glossary), "One on each line.")


def show_counts(visit: Visit) -> None:
    analysis = visit.analysis
    views = {"length": "By length", "frequency": "By frequency"}
    if controls.remembered(controls.buttons, "Counts", "counts", views, label_visibility="collapsed") == "length":
        lengths = analysis.get(stages.LENGTHS)
        chart(
            charts.bars([f"{each} words" for each in lengths], {"": list(lengths.values())}, "Expressions"), "lengths"
        )
    else:
        steps, counts = analysis.get(stages.FREQUENCY_CURVE)
        titles = ("Minimum frequency", "Expressions left")
        chart(
            charts.curve(steps.tolist(), counts.tolist(), titles, analysis.settings.min_frequency, log=True),
            "frequencies",
        )


def show_last_change(visit: Visit) -> None:
    after, previous = visit.analysis, visit.previous_settings()
    if not previous or after.settings.differences(previous).keys() == {"corrected_kinds"}:
        return
    before = after.change(previous.values())
    # After a restart the earlier expressions would have to be worked out again: only on request.
    known = before.is_ready(stages.EXPRESSIONS)
    counts = " — {:,} gained, {:,} lost".format(*map(len, changes(before, after))) if known else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        text.aside(f"Last retune — {describe_settings(after.settings.differences(previous))}{counts}")
        details = st.popover("What changed?", key="what-changed", on_change="rerun")
    if details.open:
        with details, st.container(width=760):
            found = visit.run(changes, before, after)
            for column, name, expressions in zip(st.columns(2), ("Gained", "Lost"), found, strict=True):
                with column:
                    text.heading(f"{name}: {len(expressions):,}")
                    show_expressions(name.lower(), expressions, 10)
