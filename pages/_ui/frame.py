"""What surrounds every page: the look, the choice of corpus, and errors as sentences."""

from pathlib import Path
from typing import Any

import streamlit as st

from core.errors import InputError
from core.workspace.records import Project
from pages._ui import text
from pages._ui.controls import controlled
from pages._ui.visit import Stopped, Visit, begin_visit, guarded

_HERE = Path(__file__).parent


def show(page: Any) -> None:
    st.set_page_config(f"{page.title} · Phraseweave", str(_HERE / "logo.svg"), "wide", 280)
    st.html(_HERE / "style.css")
    visit = None
    try:
        visit = begin_visit()
        with st.sidebar:
            st.html('<div class="brand">Phraseweave</div>')
            choices = corpus_choices(visit)
            controlled(
                st.selectbox,
                "Corpus",
                "corpus",
                visit.project.id,
                lambda key: visit.open(choose(visit, key)),
                options=choices,
                format_func=choices.get,
            )
        with st.container():
            if complaint := st.session_state.pop("complaint", None):
                text.notice(complaint, "problem")
        page.run()
    except InputError as error:
        text.notice(str(error), "info" if isinstance(error, Stopped) else "problem")
        with st.container(horizontal=True):
            if isinstance(error, Stopped):
                st.button("Carry on", type="primary")
            if visit and visit.project.previous:
                st.button("Undo the last change", on_click=guarded(visit.undo), key="undo-error")
            if page.title != "Corpus":
                st.page_link("pages/corpus.py", label="Go to the Corpus page")


def corpus_choices(visit: Visit) -> dict[str, str]:
    """Names by key: the workspace's projects, and then the corpora on offer that it has not opened."""
    library = visit.workspace.library
    projects = {each.id: each for each in [visit.project, *visit.workspace.projects()]}
    opened = {library.offer_of(each) for each in projects.values()}
    names = {id: projects[id].name for id in sorted(projects, key=lambda id: (projects[id].name, id))}
    names |= {f"offer:{name}": offer.title for name, offer in library.offers.items() if name not in opened}
    distinct: dict[str, str] = {}
    for key, name in names.items():  # a select box tells its options apart by their names
        distinct[key] = f"{name} ({len(distinct) + 1})" if name in distinct.values() else name
    return distinct


def choose(visit: Visit, key: str) -> Project:
    if key.startswith("offer:"):
        return visit.workspace.open_offer(key.removeprefix("offer:"))
    return visit.workspace.project(key) or visit.project
