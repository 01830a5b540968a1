"""Two subcorpora or corpora side by side."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.analysis import Analysis
from core.comparison import cluster_shares, compare
from core.export import charts
from core.export.csv_files import to_csv
from core.glossary import GLOSSARY, NO_EXPRESSIONS
from core.workspace.workspace import OFFER
from pages._ui import controls, text
from pages._ui.components import Column, chart, download, page_of, table
from pages._ui.concordance import show_concordance
from pages._ui.visit import current_visit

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
    """Both sides are analysed with this project's settings, though each is read in its own way."""
    key, choices = visit.key(f"side-{side}"), visit.workspace.choices(visit.project)
    choices = {visit.project.id: choices[visit.project.id]} | choices
    project = visit.workspace.project(controls.remembered(st.selectbox, f"Side {side}", key, choices)) or visit.project
    if state.get(key, "").startswith(OFFER):  # it has just become a project
        state[key] = project.id
    own = project.settings
    analysis = replace(
        visit.workspace.analysis(project),
        settings=replace(visit.project.settings, reading=own.reading, tagging=own.tagging),
    )
    key = f"{key}-{project.id}-where"
    where = state.get(key, ())
    controls.subcorpus(
        visit.wait(("files", analysis.key("reading")), analysis.loaded), where, key, partial(state.__setitem__, key)
    )
    return analysis.change({"where": where})


sides = []
for column, side in zip(st.columns(2, border=True), "AB", strict=True):
    with column:
        sides.append(choose_side(side))
a, b = sides
if a.key("subcorpus") == b.key("subcorpus"):
    text.notice("The two sides are the same. Choose different documents for each, or another corpus for side B.")
    st.stop()
found = visit.wait(("compare", a.key("filtering"), b.key("filtering")), lambda: compare(a, b))
names = [
    f"{side}: {', '.join(each.settings.subcorpus.where) or each.source.name}"
    for side, each in zip("AB", sides, strict=True)
]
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
        download(
            f"{len(rows):,} rows (CSV)",
            f"comparison_{views[view] if view in (0, 1) else 'All'}{'_content-words' * (not grammatical)}.csv".replace(
                " ", "-"
            ).lower(),
            lambda: to_csv(found.table(rows)),
        )
        for side, each in zip("AB", sides, strict=True):
            download(f"Settings of side {side}", f"settings-{side.lower()}.toml", each.settings.to_toml().encode)

if view == "clusters":
    lengths = {each: f"{each} words" for each in sorted(set(found.union.length.tolist()))}
    length = controls.remembered(controls.buttons, "Length", "compare-length", lengths, label_visibility="collapsed")
    shares = visit.wait(("shares", a.key("linking"), b.key("linking"), length), lambda: cluster_shares(a, b, length))
    columns = [
        Column("Cluster", "wrap"),
        Column("Share of A", "share", width="8rem"),
        Column("Share of B", "share", width="8rem"),
    ]
    table("shares", columns, [[summary.name, *each] for summary, *each in shares])
    text.aside(
        f"Clusters are formed once, on both sides together. Shares are of each side's occurrences. "
        f"{GLOSSARY['cluster']}"
    )
    st.stop()

above = st.container()
page = rows[page_of("comparison", len(rows), (view, a.key("filtering"), b.key("filtering")))]
records = found.table(page).to_pylist()
phrases = [each["expression"] for each in records]
columns = [
    Column("Expression", "wrap"),
    *(Column(f"{what} {side}", "number", width="6.6rem") for what in ("Count in", "Per million") for side in "AB"),
    Column("Log ratio", "number", help=GLOSSARY["log ratio"]),
    Column("G²", "number", help=GLOSSARY["g2"], width="3.5rem"),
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
text.aside(f"{GLOSSARY['log ratio']} {GLOSSARY['g2']} Click a row for its lines.")
if (phrase := state.get("compared", "")) in phrases:
    for name, each in zip(names, sides, strict=True):
        ids = each.index().encode(phrase)
        if len(positions := each.index().occurrences(ids)):
            text.heading(name)
            show_concordance(each, positions, len(ids), f"side-{name[0]}")
else:
    chart(charts.contrast_chart(found, rows[:12], names), "contrast")
