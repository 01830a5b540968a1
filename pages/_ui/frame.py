"""What surrounds every page: the look, the choice of corpus, the history, and errors as sentences."""

from pathlib import Path
from typing import Any

import streamlit as st

from phraseweave.core.errors import InputError, MissingCorpusError, RuleError
from phraseweave.pages._ui import recovery, text
from phraseweave.pages._ui.components import watch_tab
from phraseweave.pages._ui.controls import controlled
from phraseweave.pages._ui.tab import catch_up, guarded, show_complaints
from phraseweave.pages._ui.visit import Stopped, Visit, begin_visit

_HERE = Path(__file__).parent


def show(page: Any) -> None:
    st.set_page_config(f"{page.title} · Phraseweave", str(_HERE / "logo.svg"), "wide", 280)
    st.html(_HERE / "style.css")
    visit = None
    try:
        catch_up()
        visit = begin_visit(page.title)
        watch_tab(visit.tab.failed_uploads.update)
        with st.sidebar:
            st.html('<div class="brand">Phraseweave</div>')
            _choose_corpus(visit)
            _show_history(visit)
        st.session_state.header = st.empty()
        visit.show_subject()
        with (floating := st.container(key="floating")):
            show_complaints("")
        page.run()
        with floating:
            show_complaints()
    except (InputError, Stopped) as error:
        text.notice(str(error), "info" if isinstance(error, Stopped) else "problem")
        if visit:
            _offer_remedy(visit, error, page.title)


def _choose_corpus(visit: Visit) -> None:
    choices = visit.workspace.choices(visit.project)
    controlled(
        st.selectbox,
        "Corpus",
        "corpus",
        visit.project.id,
        lambda id: visit.open(visit.workspace.project(id) or visit.project),
        options=choices,
        format_func=choices.get,
    )


def _show_history(visit: Visit) -> None:
    """Always there and always as high, so that no control below it moves under the pointer."""
    undo, redo = visit.next_steps()
    with st.container(key="history", gap="xsmall"):
        with st.container(horizontal=True):
            for label, step, act in (("Undo", undo, visit.undo), ("Redo", redo, visit.redo)):
                st.button(
                    label,
                    key=f"{label}-{step.id if step else ''}",
                    on_click=guarded(act),
                    args=(step,),
                    disabled=not step,
                    icon=f":material/{label.lower()}:",
                    width="stretch",
                )
        said = [f"Undo: {undo.description}" if undo else "Nothing to undo."]
        text.lines([*said, f"Redo: {redo.description}"] if redo else said, rows=2)


def _offer_remedy(visit: Visit, error: InputError | Stopped, page: str) -> None:
    """Only one that addresses this error."""
    if isinstance(error, Stopped):
        st.button("Carry on", type="primary")
    elif isinstance(error, MissingCorpusError):
        if not visit.workspace.has_corpus(visit.project):
            recovery.show_relinking(visit)
            recovery.download_decisions(visit)
    elif isinstance(error, RuleError):
        rules = visit.project.settings.values()[error.setting]
        if error.rule in rules or not error.rule:  # a table of fields goes whole
            others = {error.setting: [each for each in rules if error.rule and each != error.rule]}
            st.button(
                "Drop that rule" if error.rule else "Remove the added fields",
                key=f"drop-{error.rule}",
                on_click=guarded(visit.change),
                args=(others,),
            )
    elif page != "Corpus":
        st.page_link("pages/corpus.py", label="Go to the Corpus page")
