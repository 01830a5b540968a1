"""A term's forms, and the controls that merge, split and rename its family."""

from functools import partial

import streamlit as st

from phraseweave.core.expressions.families import Families
from phraseweave.core.queries.terms import forms
from phraseweave.pages._ui import address, controls, text
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.visit import Visit

_SHOWN = 30


def show_family(visit: Visit, families: Families, phrase: str) -> None:
    found, key = forms(families, families.encode(phrase)), visit.key(f"family-{phrase}")
    for form in found[:_SHOWN]:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.body(f"{form.frequency:,} × {', '.join(form.spellings)}")
            if len(found) > 1:
                split = guarded(partial(visit.split_form, form.spellings[0]))
                st.button("Split off", f"{key}-{form.spellings[0]}", on_click=split, type="tertiary")

    def rename(name: str) -> None:
        visit.rename_term(found[0].spellings[0], name)
        address.put({"phrase": found[0].spellings[0]})

    def merge(other: str) -> None:
        if other.strip():
            visit.merge_terms(found[0].spellings[0], other)

    with st.container(horizontal=True):
        controls.controlled(
            st.text_input, "Its name", f"{key}-name", phrase, rename, help="Empty the box to get ours back."
        )
        controls.controlled(st.text_input, "Merge with", f"{key}-merge", "", merge, placeholder="Another term")
