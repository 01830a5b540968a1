"""Where any phrase leads: to its cluster, its network, its lines, and the collocates of its words."""

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.queries.cluster_search import clusters_of
from phraseweave.core.search.syntax import as_typed
from phraseweave.pages._ui import address
from phraseweave.pages._ui.components import Column, table
from phraseweave.pages._ui.visit import Visit


def show_links(visit: Visit, phrase: str, *, network: bool = True) -> None:
    analysis, state = visit.analysis, visit.tab.page_state
    index, (row,) = analysis.get(stages.INDEX), analysis.get(stages.EXPRESSIONS).rows_of([phrase])
    ids = analysis.get(stages.FINDER).encode(phrase)
    if not index.count(index.encode(phrase)) and index.count(ids):  # a name that the user gave
        phrase = index.tokens.text_of(ids)
    ids = index.encode(phrase)
    if st.button("Cluster", key="to-cluster", type="tertiary", disabled=bool(row < 0)):
        (home,) = visit.run(clusters_of, analysis, [int(row)])
        address.go("clusters", {"length": home.length, "cluster": home.number, "member": phrase})
    if network and st.button(
        "Network", key="to-network", type="tertiary", disabled=len(ids) < 2 or not index.count(ids)
    ):
        address.go("networks", {"mode": "phrase", "phrase": phrase})
    words = {word: as_typed(word, bool(index.tokens.lemmas)) for word in index.tokens.split(phrase)}
    gap = " ... " if len(index.tokens.origins) else " "  # a verb may stand apart from its partners
    queries = {phrase: gap.join(words[word] for word in index.tokens.split(phrase))} | words
    with st.popover("Collocates", type="tertiary"), st.container(width=260):
        rows, keep = [[each] for each in queries], state.__setitem__
        table("words-of", [Column("Of")], rows, ids=list(queries.values()), on_select=lambda query: keep("word", query))
    if query := state.pop("word", None):
        address.go("search", {"q": query, "view": "collocates"})
