"""Two subcorpora or corpora side by side."""

from functools import partial

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis
from phraseweave.core.display import charts
from phraseweave.core.display.definitions import DEFINITIONS, NO_EXPRESSIONS
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.expressions.table import count_lengths
from phraseweave.core.queries.comparison import are_same, as_side, cluster_shares, compare, side_name
from phraseweave.core.workspace.workspace import OFFER
from phraseweave.pages._ui import controls, text
from phraseweave.pages._ui.components import Column, chart, download, page_of, table
from phraseweave.pages._ui.concordance import show_concordance
from phraseweave.pages._ui.subcorpus import choose_subcorpus
from phraseweave.pages._ui.visit import current_visit

visit, state = current_visit(), st.session_state
text.title(
    "Compare",
    "See which expressions set two parts of a corpus, or two corpora, apart. The expressions of both sides are "
    "counted again on each.",
)
with st.sidebar:
    controls.preset(visit)
    controls.setting(visit, "min_frequency", "case")
    grammatical = st.toggle("With function words at the ends", help="Phrases such as “of the” otherwise lead the list.")


def choose_side(side: str) -> Analysis:
    key, choices = visit.key(f"side-{side}"), visit.workspace.choices(visit.project)
    choices = {visit.project.id: choices[visit.project.id]} | choices
    project = visit.workspace.project(controls.remembered(st.selectbox, f"Side {side}", key, choices)) or visit.project
    if state.get(key, "").startswith(OFFER):  # it has just become a project
        state[key] = project.id
    key = f"{key}-{project.id}-where"
    analysis = as_side(visit.workspace.analysis(project), visit.project.settings, state.get(key, ()))
    loaded = visit.run(Analysis.get, analysis, stages.LOADED)
    choose_subcorpus(loaded, analysis.settings.where, key, partial(state.__setitem__, key))
    return analysis


sides = []
for column, side in zip(st.columns(2, border=True), "AB", strict=True):
    with column:
        sides.append(choose_side(side))
a, b = sides
if are_same(a, b):
    text.notice("The two sides are the same. Choose different documents for each, or another corpus for side B.")
    st.stop()
found = visit.run(compare, a, b)
names = [f"A: {side_name(a)}", f"B: {side_name(b)}"]
state[visit.key("comparison")] = (a, b, *names)  # for the report
if not len(found.union):
    text.notice(NO_EXPRESSIONS)
    st.stop()

with st.container(horizontal=True, vertical_alignment="center"):
    views = {0: "Typical of A", 1: "Typical of B", "all": "All", "clusters": "By cluster"}
    view = controls.remembered(controls.buttons, "Show", "compare-view", views, label_visibility="collapsed")
    text.aside(f"A has {found.sizes[0]:,} words and B {found.sizes[1]:,}.")
    rows = found.rows(view if view in (0, 1) else None, grammatical=grammatical)
    with st.popover("Download", icon=":material/download:"):
        which = {0: "typical-of-a", 1: "typical-of-b"}.get(view, "all")
        name = f"comparison_{which}.csv" if grammatical else f"comparison_{which}_content-words.csv"
        download(f"{len(rows):,} rows (CSV)", name, lambda: to_csv(found.table(rows)))
        for side, each in zip("AB", sides, strict=True):
            download(f"Settings of side {side}", f"settings-{side.lower()}.toml", each.settings.to_toml().encode)

if view == "clusters":
    lengths = {each: f"{each} words" for each in count_lengths(found.union)}
    length = controls.remembered(controls.buttons, "Length", "compare-length", lengths, label_visibility="collapsed")
    shares = visit.run(cluster_shares, a, b, length)
    columns = [
        Column("Cluster", "wrap"),
        Column("Share of A", "share", width="8rem"),
        Column("Share of B", "share", width="8rem"),
    ]
    table(
        "shares", columns, [[f"{summary.name} ({', '.join(summary.examples[:2])})", *each] for summary, *each in shares]
    )
    text.aside(
        f"Clusters are formed once, on both sides together. Shares are of each side's occurrences. "
        f"{DEFINITIONS['cluster']}"
    )
    st.stop()

above = st.container()
page = rows[page_of("comparison", len(rows), (view, a, b))]
records = found.table(page).to_pylist()
phrases = [each["expression"] for each in records]
columns = [
    Column("Expression", "wrap"),
    *(Column(f"{what} {side}", "number", width="6.6rem") for what in ("Count in", "Per million") for side in "AB"),
    Column("Log ratio", "number", help=DEFINITIONS["log ratio"]),
    Column("G²", "number", help=DEFINITIONS["g2"], width="3.5rem"),
]
formats = {
    "expression": "",
    "frequency_a": ",",
    "frequency_b": ",",
    "per_million_a": ",.1f",
    "per_million_b": ",.1f",
    "log_ratio": "+.1f",
    "g2": ",.0f",
}
with above:
    cells = [[format(each[name], style) for name, style in formats.items()] for each in records]
    table(
        "comparison",
        columns,
        cells,
        ids=phrases,
        selected=state.get("compared"),
        height=350,
        on_select=partial(state.__setitem__, "compared"),
    )
text.aside(f"{DEFINITIONS['log ratio']} {DEFINITIONS['g2']} Click a row for its lines.")
if (phrase := state.get("compared", "")) in phrases:
    for name, each in zip(names, sides, strict=True):
        index = each.get(stages.INDEX)
        if len(occurrences := index.occurrences(index.encode(phrase))):
            text.heading(name)
            show_concordance(each, occurrences, f"side-{name[0]}")
else:
    chart(charts.contrast_chart(found, rows[:12], names), "contrast")
