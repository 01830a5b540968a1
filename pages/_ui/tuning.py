"""The extraction controls, and what the last change to them did."""

import numpy as np
import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display import charts
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.expressions.contest import figure
from phraseweave.core.expressions.table import Expressions, count_lengths
from phraseweave.core.queries.changes import changed_rows, changes
from phraseweave.core.ranking import ranker_of
from phraseweave.core.settings import CORRECTIONS, FRAGMENT, describe_settings, preset_of
from phraseweave.pages._ui import controls, text
from phraseweave.pages._ui.components import Column, chart, page_of, table
from phraseweave.pages._ui.visit import Visit


def extraction_controls(visit: Visit) -> None:
    settings = visit.project.settings
    contest, decides = ("measure", "rule"), ranker_of(settings).by_localmaxs
    with st.sidebar:
        controls.preset(visit)
        with st.container():  # always there, so that the sliders keep their place on the page
            if preset_of(settings) == "paper":
                text.aside("This changes only the clusters.")
        least = "min_per_million" if settings.min_per_million else "min_frequency"
        controls.setting(visit, least, "min_documents", "max_length", *contest * decides, "case")
        more = st.expander("More filters and word lists", key="word-lists", on_change="rerun")
    if more.open:
        visit.expressions()
        with more:
            other = "min_frequency" if settings.min_per_million else "min_per_million"
            controls.setting(visit, other, "min_length", "fold_nested", *contest * (not decides))
            words = visit.analysis.get(stages.LEXICON).function_words
            controls.word_list(visit, "function_words", words, "Empty the box to get that list back.")
            controls.word_list(visit, "glossary", list(settings.glossary), "One on each line.")


def show_counts(visit: Visit) -> None:
    counts = st.popover(
        "Counts", key="counts-open", on_change="rerun", type="tertiary", disabled=not len(visit.expressions())
    )
    if counts.open:
        with counts, st.container(width=340):
            _counts(visit)


def _counts(visit: Visit) -> None:
    analysis = visit.analysis
    views = {"length": "By length", "frequency": "By frequency"}
    if controls.remembered(controls.buttons, "Counts", "counts", views, label_visibility="collapsed") == "length":
        expressions = analysis.get(stages.EXPRESSIONS)
        is_folded = (expressions.kind == FRAGMENT) & ranker_of(analysis.settings).fragments_last
        lengths, folded = analysis.get(stages.LENGTHS), count_lengths(expressions.take(is_folded))
        series = {"Listed": [count - folded.get(length, 0) for length, count in lengths.items()]}
        series |= {"Fragments": [folded.get(length, 0) for length in lengths]} if folded else {}
        chart(charts.bars([text.count(each, "word") for each in lengths], series, "Expressions"), "lengths")
    else:
        steps, counts = analysis.get(stages.FREQUENCY_CURVE)
        titles = ("Minimum frequency", "Expressions left, with fragments")
        chart(
            charts.curve(steps.tolist(), counts.tolist(), titles, analysis.settings.min_frequency, log=True),
            "frequencies",
        )


def show_last_change(visit: Visit) -> None:
    after, previous = visit.analysis, visit.previous_settings()
    changed = after.settings.differences(previous) if previous else {}
    if not previous or (changed and changed.keys() <= set(CORRECTIONS)):
        return
    before = after.change(previous.values())
    # After a restart the earlier expressions would have to be worked out again: only on request.
    known = before.is_ready(stages.EXPRESSIONS)
    counts = "{:,} gained, {:,} lost by ".format(*map(len, changed_rows(before, after))) if known else "Last change: "
    text.lines([f"{counts}{describe_settings(changed)}"], rows=1)
    details = st.popover("What changed?", key="what-changed", on_change="rerun", type="tertiary")
    if details.open:
        with details, st.container(width=760):
            found = visit.run(changes, before, after)
            for column, name, expressions in zip(st.columns(2), ("Gained", "Lost"), found, strict=True):
                with column:
                    text.heading(f"{name}: {len(expressions):,}")
                    _show_expressions(name.lower(), expressions)


def _show_expressions(key: str, found: Expressions) -> None:
    above = st.container()
    shown = found.take(page_of(key, len(found), found.spelled[:1].tobytes(), 10))
    columns = [
        Column("Expression", "wrap"),
        Column("Frequency", "number"),
        Column("Glue", "number", help=DEFINITIONS["glue"]),
    ]
    cells = [
        [each, f"{frequency:,}", None if np.isnan(glue) else figure(glue)]
        for each, frequency, glue in zip(shown.texts.to_pylist(), shown.frequency, shown.glue, strict=True)
    ]
    with above:
        table(key, columns, cells)
