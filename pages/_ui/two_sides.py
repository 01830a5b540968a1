"""Which expressions set two parts of a corpus, or two corpora, apart."""

from typing import Any

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.display import charts
from phraseweave.core.display.definitions import DEFINITIONS, no_expressions
from phraseweave.core.errors import InputError
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.expressions.table import count_lengths
from phraseweave.core.queries.comparison import Comparison, are_same, as_side, cluster_shares, compare, side_name
from phraseweave.core.queries.examples import SPLIT
from phraseweave.core.workspace.workspace import OFFER
from phraseweave.pages._ui import address, controls, text
from phraseweave.pages._ui.components import Column, Rows, chart, scrolling_table, table
from phraseweave.pages._ui.concordance import show_concordance
from phraseweave.pages._ui.downloads import download
from phraseweave.pages._ui.onward import show_links
from phraseweave.pages._ui.subcorpus import choose_subcorpus
from phraseweave.pages._ui.visit import Visit

_VIEWS = {0: "Typical of A", 1: "Typical of B", "all": "All", "clusters": "By cluster"}
_COLUMNS = {
    "expression": (Column("Expression"), ""),
    "kind": (Column("Kind", "quiet", width="6.2rem", room=780), ""),
    **{f"frequency_{s.lower()}": (Column(f"In {s}", "number", help="Frequency", width="3rem"), ",") for s in "AB"},
    **{
        f"documents_{s.lower()}": (Column(f"Docs {s}", "number", help="Documents", width="3rem", room=440), ",")
        for s in "AB"
    },
    **{
        f"per_million_{s.lower()}": (
            Column(f"Per M {s}", "number", help="Per million words", width="3.7rem", room=660),
            ",.1f",
        )
        for s in "AB"
    },
    "log_ratio": (Column("Ratio", "number", help=DEFINITIONS["log ratio"], width="2.6rem", room=500), "+.1f"),
    "g2": (Column("G²", "number", help=DEFINITIONS["g2"], width="2.8rem"), ",.0f"),
}


def show_two_sides(visit: Visit, bar: Any) -> None:
    with st.sidebar:
        choices = {False: "Whole phrases", True: "Everything"}
        hint = "Fragments, and phrases with a function word at an end, would otherwise lead the list."
        grammatical = controls.remembered(controls.buttons, "List", "everything", choices, help=hint)
    with bar:
        a, b = sides = [_choose_side(visit, side) for side in range(2)]
    if are_same(a, b):
        text.notice("The two sides are the same. Choose different documents for each, or another corpus for side B.")
        return
    try:
        found = visit.run(compare, a, b)
    except InputError as error:  # the sides' own controls mend it
        text.notice(str(error), "problem")
        return
    names = [f"A: {side_name(a)}", f"B: {side_name(b)}"]
    st.session_state[visit.key("comparison")] = (a, b, *names)  # for the report
    with bar:
        text.aside("\n".join(f"{name} ({size:,} words)" for name, size in zip(names, found.sizes, strict=True)))
    if not len(found.union):
        text.notice(no_expressions(a.settings))
        return
    left, right = st.columns(2)
    with left:
        view = controls.remembered(
            controls.buttons, "Show", "view", _VIEWS, label_visibility="collapsed", clears=["pick"]
        )
        rows = found.rows(view if view in (0, 1) else None, grammatical=grammatical)
        phrase = (
            _shares(visit, found, sides)
            if view == "clusters"
            else _list(found, rows, (view, grammatical, a.key(stages.FILTERED), b.key(stages.FILTERED)))
        )
    with bar, st.popover("Download", icon=":material/download:"):
        which = {0: "typical-of-a", 1: "typical-of-b"}.get(view, "all")
        name = f"comparison_{which}.csv" if grammatical else f"comparison_{which}_content-words.csv"
        download(f"{len(rows):,} rows (CSV)", name, lambda: to_csv(found.table(rows)))
        for side, each in zip("AB", sides, strict=True):
            download(f"Settings of side {side}", f"settings-{side.lower()}.toml", each.settings.to_toml().encode)
    with right:
        if phrase:
            _evidence(visit, sides, phrase, int(view == 1))
        elif len(rows):
            chart(charts.contrast_chart(found, rows[:12], names), "contrast")


def _choose_side(visit: Visit, side: int) -> Analysis:
    """Until the user chooses, the two halves of this corpus, or else this corpus and the next."""
    label, key, choices = f"Side {'AB'[side]}", "ab"[side], visit.workspace.choices(visit.project)
    choices, split = {visit.project.id: choices[visit.project.id]} | choices, visit.get(SPLIT)
    with st.popover(label), st.container(width=460):
        usual = list(choices)[min(side * (not split[1]), len(choices) - 1)]
        chosen = controls.remembered(st.selectbox, label, key, choices, default=usual, clears=[f"{key}-where", "pick"])
        project = visit.workspace.project(chosen) or visit.project
        if chosen.startswith(OFFER):  # it has just become a project
            address.put({key: project.id})
        usual_where = split[side] if project.id == visit.project.id else ()
        where = tuple(filter(None, address.get_all(f"{key}-where") or usual_where))
        analysis = as_side(visit.workspace.analysis(project), visit.project.settings, where)
        loaded = visit.run(Analysis.get, analysis, stages.LOADED)
        choose_subcorpus(
            loaded, where, f"{key}-where", lambda new: address.put({f"{key}-where": new or [""], "pick": None})
        )
    return analysis


def _list(found: Comparison, rows: Any, about: object) -> str:
    """Returns the selected expression."""

    def fetch(part: slice) -> Rows:
        records = found.table(rows[part]).to_pylist()
        cells = [[format(each[name], style) for name, (_, style) in _COLUMNS.items()] for each in records]
        return cells, [each["expression"] for each in records]

    phrase = address.get("pick") or "".join(fetch(slice(1))[1])
    columns = [column for column, _ in _COLUMNS.values()]
    scrolling_table(
        "comparison",
        columns,
        len(rows),
        about,
        fetch,
        selected=phrase,
        below=0,
        on_select=lambda each: address.put({"pick": each}),
    )
    return phrase


def _shares(visit: Visit, found: Comparison, sides: list[Analysis]) -> str:
    lengths = {each: text.count(each, "word") for each in count_lengths(found.union)}
    length = controls.remembered(st.selectbox, "Length", "length", lengths, label_visibility="collapsed")
    columns = [Column("Cluster", "wrap"), *(Column(f"Share of {side}", "share", width="5.5rem") for side in "AB")]
    shares = visit.run(cluster_shares, *sides, length)
    rows = [[f"{summary.name} ({', '.join(summary.examples[:2])})", *each] for summary, *each in shares]
    table("shares", columns, rows, below=50)
    text.aside("Clusters are formed once, on both sides together. Shares are of each side's occurrences.")
    return ""


def _evidence(visit: Visit, sides: list[Analysis], phrase: str, usual: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        text.heading(phrase)
        show_links(visit, phrase)
    with (bar := st.container(horizontal=True, vertical_alignment="center")):
        side = controls.remembered(
            controls.buttons,
            "Lines",
            f"lines{usual}",
            {0: "In A", 1: "In B"},
            default=usual,
            label_visibility="collapsed",
        )
    finder = sides[side].get(stages.FINDER)
    show_concordance(sides[side], finder.occurrences(finder.encode(phrase)), "side", bar=bar)
