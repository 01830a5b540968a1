"""Rates by a field of the documents, for one query or several."""

from typing import Any

import pyarrow as pa
import streamlit as st

from phraseweave.core import stages
from phraseweave.core.corpus.periods import Periods, step_for
from phraseweave.core.display import charts
from phraseweave.core.errors import InputError
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.queries.over_time import ORDERED_FIELDS, PERIODS, USUAL_PERIODS, in_period, rates
from phraseweave.core.queries.search import search
from phraseweave.core.search.matching import Hits
from phraseweave.pages._ui import address, controls, text
from phraseweave.pages._ui.components import Column, Rows, chart, scrolling_table
from phraseweave.pages._ui.concordance import show_concordance
from phraseweave.pages._ui.downloads import download
from phraseweave.pages._ui.visit import Visit

NO_FIELDS = "These documents have no field of {}. On the Corpus page, add fields from a table with a row a file."


def choose_periods(visit: Visit, fields: list[str], usual: int = USUAL_PERIODS) -> tuple[Periods, int]:
    """With their step. At first there are no more than `usual`."""
    options = {"label_visibility": "collapsed", "clears": ["pick"]}
    field = controls.remembered(st.selectbox, "By", "by", {each: f"By {each}" for each in fields}, width=130, **options)
    finest, step = visit.get(PERIODS, field=field, step=1), 1
    if len(finest.places) > 3:
        steps = {step_for(finest, most) for most in (500, 100, 50, USUAL_PERIODS, 12, 6)}
        unit = f" {finest.unit}s" if finest.unit else ""
        names = {each: f"Steps of {each:,}{unit}" if each > 1 else "Every one" for each in sorted(steps)}
        step = controls.remembered(
            st.selectbox, "Step", "step", names, default=step_for(finest, usual), width=140, **options
        )
    return visit.get(PERIODS, field=field, step=step), step


def show_trend(visit: Visit, typed: str, hits: Hits, right: Any) -> None:
    analysis = visit.analysis
    if not (fields := list(dict.fromkeys([*visit.get(ORDERED_FIELDS), *analysis.get(stages.CORPUS).fields]))):
        text.notice(NO_FIELDS.format("any sort"))
        with right:
            show_concordance(analysis, hits.occurrences, "search")
        return
    bar, found = st.container(horizontal=True, vertical_alignment="center", gap="xsmall"), {typed: hits.occurrences}
    others = controls.typed(
        "Compare with",
        "with",
        placeholder="Compare with other queries; divide them by ;",
        label_visibility="collapsed",
        live=False,
    )
    try:
        with bar:
            periods, _ = choose_periods(visit, fields)
        for other in filter(None, map(str.strip, others.split(";"))):
            found[other] = visit.run(search, analysis, other).occurrences
    except InputError as error:
        text.notice(str(error), "problem")
        return
    tables = {query: rates(each, periods) for query, each in found.items()}
    everything = pa.concat_tables(
        each.add_column(0, "query", pa.repeat(query, len(each))) for query, each in tables.items()
    )
    with bar:
        download("CSV", "trend.csv", lambda: to_csv(everything), key="view-download", icon=":material/download:")
    chart(charts.rate_chart(tables, periods), "trend")
    rows = everything.to_pylist()
    picked = address.number("pick") if (address.number("pick") or 0) < len(rows) else None

    def fetch(part: slice) -> Rows:
        cells = [
            [
                each["query"],
                each["value"],
                f"{each['frequency']:,}",
                f"{each['words']:,}",
                f"{each['per_million']:,.1f}",
            ]
            for each in rows[part]
        ]
        return cells, range(len(rows))[part]

    columns = [
        Column("Query", "quiet", room=0 if len(found) > 1 else 600),
        Column(periods.field),
        Column("Freq.", "number", width="3.4rem"),
    ]
    columns += [Column("Words", "number", room=440), Column("Per million", "number")]
    about = (list(found), periods.labels)
    scrolling_table("rates", columns, len(rows), about, fetch, below=0, **controls.picking(picked))
    with right:
        with (bar := st.container(horizontal=True, vertical_alignment="center", gap="xsmall")):
            text.heading("All hits" if picked is None else f"{rows[picked]['query']}, {rows[picked]['value']}")
        shown = (
            hits.occurrences
            if picked is None
            else in_period(found[rows[picked]["query"]], periods, rows[picked]["value"])
        )
        show_concordance(analysis, shown, "search", bar=bar)
