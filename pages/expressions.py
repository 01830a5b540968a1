"""The list of expressions, or a batch of it to review, with the evidence for one of them beside it."""

import streamlit as st

from phraseweave.pages._ui import controls, tuning
from phraseweave.pages._ui.expression_list import show_list
from phraseweave.pages._ui.phrase import show_phrase
from phraseweave.pages._ui.review import show_review
from phraseweave.pages._ui.visit import current_visit

visit = current_visit()
tuning.extraction_controls(visit)
visit.expressions()
with (bar := st.container(horizontal=True, vertical_alignment="center")):
    modes = {"list": "List", "review": "Review"}
    mode = controls.remembered(controls.buttons, "Mode", "mode", modes, label_visibility="collapsed", clears=["phrase"])
messages = st.container()
left, right = st.columns([10, 11])
with left:
    phrase = show_list(visit, bar, messages) if mode == "list" else show_review(visit, bar)
if phrase:
    with right:
        show_phrase(visit, phrase)
