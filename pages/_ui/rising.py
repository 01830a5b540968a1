"""The expressions that rise or fall along a field."""

from typing import Any

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.display import charts
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.errors import InputError
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.queries.over_time import ORDERED_FIELDS, SIGNIFICANT, rates, trend_table
from phraseweave.pages._ui import address, controls, text
from phraseweave.pages._ui.components import Column, Rows, chart, scrolling_table
from phraseweave.pages._ui.concordance import show_concordance
from phraseweave.pages._ui.downloads import download
from phraseweave.pages._ui.onward import show_links
from phraseweave.pages._ui.trend_view import NO_FIELDS, choose_periods
from phraseweave.pages._ui.visit import Visit

_COLUMNS = [
    Column("Expression"),
    Column("Kind", "quiet", width="6.2rem", room=560),
    Column("Freq.", "number", width="3.6rem"),
    Column("Slope", "number", help=f"{DEFINITIONS['slope']} It is given for one step.", width="3.6rem"),
    Column("Tau", "number", help=DEFINITIONS["tau"], width="3rem"),
    Column("q", "number", help=DEFINITIONS["q"], width="4rem", room=430),
]


def show_rising(visit: Visit, bar: Any) -> None:
    analysis = visit.analysis
    if not (fields := visit.get(ORDERED_FIELDS)):
        text.notice(NO_FIELDS.format("years, dates or numbers"))
        return
    try:
        with bar:
            ways = {1: "Rising", -1: "Falling"}
            way = controls.remembered(
                controls.buttons, "Show", "way", ways, label_visibility="collapsed", clears=["pick"]
            )
            periods, step = choose_periods(visit, fields, 50)  # more periods make a surer test
        found = visit.run(trend_table, analysis, periods.field, step, way)
    except InputError as error:
        text.notice(str(error))
        return
    with bar:
        text.aside(f"{len(found):,} with q under {SIGNIFICANT}, the surest first")
        download("CSV", f"{ways[way].lower()}.csv", lambda: to_csv(found), icon=":material/download:")
    if not len(found):
        text.notice("No expression does so surely enough. Shorter steps, or a higher minimum frequency, may show some.")
        return

    def fetch(part: slice) -> Rows:
        rows = found[part].to_pylist()
        cells = [
            [
                each["expression"],
                each["kind"],
                f"{each['frequency']:,}",
                f"{each['slope'] * step:+.1%}" if each["slope"] else None,
                f"{each['tau']:+.2f}",
                f"{each['q']:.1g}",
            ]
            for each in rows
        ]
        return cells, [each["expression"] for each in rows]

    phrase, finder = address.get("pick") or found["expression"][0].as_py(), analysis.get(stages.FINDER)
    left, right = st.columns([9, 11])
    with left:
        about = (analysis.key(stages.FILTERED), periods.field, step, way)
        scrolling_table(
            "trends",
            _COLUMNS,
            len(found),
            about,
            fetch,
            selected=phrase,
            below=0,
            on_select=lambda each: address.put({"pick": each}),
        )
    with right:
        occurrences = finder.occurrences(finder.encode(phrase))
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            text.heading(phrase)
            show_links(visit, phrase)
        chart(charts.rate_chart({phrase: rates(occurrences, periods)}, periods, height=150), "trend")
        show_concordance(analysis, occurrences, "trend")
