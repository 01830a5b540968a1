"""Any word or pattern: its lines, and beside them its fillers, collocates, word sketch, trend or expressions."""

import streamlit as st

from phraseweave.core.errors import InputError
from phraseweave.core.queries.examples import example_queries
from phraseweave.core.queries.frames import SHARED_FRAMES
from phraseweave.core.queries.search import search
from phraseweave.core.search.fillers import open_items
from phraseweave.pages._ui import address, controls, search_views, text
from phraseweave.pages._ui.components import Column, table
from phraseweave.pages._ui.concordance import show_concordance
from phraseweave.pages._ui.text_entry import show_text_entry
from phraseweave.pages._ui.trend_view import show_trend
from phraseweave.pages._ui.visit import current_visit

VIEWS = {
    "fillers": ("Fillers", search_views.show_fillers),
    "collocates": ("Collocates", search_views.show_collocates),
    "sketch": ("Word sketch", search_views.show_sketch),
    "trend": ("Trend", show_trend),
    "expressions": ("Expressions", search_views.show_expressions),
}
visit = current_visit()
with st.sidebar, st.expander("More"):
    controls.setting(visit, "seed")
visit.expressions()
with (bar := st.container(horizontal=True, vertical_alignment="center")):
    modes = {"search": "Search", "entry": "Text entry"}
    mode = controls.remembered(controls.buttons, "Mode", "mode", modes, label_visibility="collapsed")
if mode == "entry":
    show_text_entry(visit)
    st.stop()

examples = visit.run(example_queries, visit.analysis)
with bar:
    example = next(iter(examples))
    typed = controls.typed("Query", "q", default=example, clears=["pick"], label_visibility="collapsed", live=False)
    if (offered := st.popover("Examples", key=f"examples-{typed}", on_change="rerun")).open:
        frames = {
            each.query: f"{each.fillers} expressions, with {', '.join(each.examples)}…"
            for each in visit.get(SHARED_FRAMES)
        }
        with offered, st.container(width=640):
            table(
                "examples",
                [Column("Click one", "wrap"), Column("", "wrap")],
                list((examples | frames).items()),
                ids=list(examples | frames),
                height=380,
                on_select=lambda query: address.put({"q": query, "pick": None}),
            )
try:
    hits = visit.run(search, visit.analysis, typed)
except InputError as error:  # a slip in typing, which only typing mends
    text.notice(str(error), "problem")
    st.stop()

found = hits.occurrences
with st.container(horizontal=True, vertical_alignment="center"):
    views = {"lines": "Lines"} | {
        name: label for name, (label, _) in VIEWS.items() if name != "fillers" or open_items(hits)
    }
    view = controls.remembered(
        controls.buttons, "Show", "view", views, default=list(views)[1], clears=["pick"], label_visibility="collapsed"
    )
    rate = len(found) * 1e6 / found.tokens.size
    text.query(hits.query.cql, f"{text.count(len(found), 'hit')}, {rate:,.1f} per million")
if not len(found):
    text.notice("Nothing matches. A match stays between punctuation marks, unless the query has them too.")
elif view == "lines":
    show_concordance(visit.analysis, found, "search")
else:
    left, right = st.columns([2, 3] if view in ("fillers", "collocates", "sketch") else 2)
    with left:
        VIEWS[view][1](visit, typed, hits, right)
