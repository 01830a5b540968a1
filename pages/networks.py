"""The Bayesian network of a phrase, a cluster or a search, or a web of words."""

import streamlit as st

from phraseweave.core.errors import PhraseError
from phraseweave.pages._ui import controls, network_subjects, text
from phraseweave.pages._ui.visit import current_visit

MODES = {
    "phrase": ("A phrase", network_subjects.show_phrase_network),
    "cluster": ("A cluster", network_subjects.show_cluster_network),
    "word": ("A word", network_subjects.show_word_web),
    "search": ("A search", network_subjects.show_search_network),
}
visit = current_visit()
visit.expressions()
with (bar := st.container(horizontal=True, vertical_alignment="center", gap="xsmall")):
    labels = {name: label for name, (label, _) in MODES.items()}
    mode = controls.remembered(
        controls.buttons, "Network of", "mode", labels, clears=network_subjects.CLICKED, label_visibility="collapsed"
    )
try:
    MODES[mode][1](visit, bar)
except PhraseError as error:  # a slip in typing, which only typing mends
    text.notice(str(error))
