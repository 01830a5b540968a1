"""Two subcorpora or corpora side by side, and what rises and falls over time."""

import streamlit as st

from phraseweave.pages._ui import controls
from phraseweave.pages._ui.rising import show_rising
from phraseweave.pages._ui.two_sides import show_two_sides
from phraseweave.pages._ui.visit import current_visit

visit = current_visit()
with st.sidebar:
    controls.preset(visit)
    controls.setting(visit, "min_frequency", "case")
visit.expressions()
with (bar := st.container(horizontal=True, vertical_alignment="center")):
    modes = {"sides": "Two sides", "time": "Over time"}
    mode = controls.remembered(controls.buttons, "Mode", "mode", modes, label_visibility="collapsed", clears=["pick"])
(show_two_sides if mode == "sides" else show_rising)(visit, bar)
