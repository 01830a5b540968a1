"""What can be done for a project whose corpus has gone."""

import streamlit as st

from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.export.tables import decisions_table
from phraseweave.core.workspace.editor import Editor
from phraseweave.core.workspace.records import SERVED
from phraseweave.core.workspace.workspace import file_stem
from phraseweave.pages._ui import text
from phraseweave.pages._ui.downloads import download
from phraseweave.pages._ui.tab import guarded


def show_relinking(editor: Editor) -> None:
    workspace, key = editor.workspace, f"place-{editor.project.id}"
    served = [name for name, offer in workspace.library.offers.items() if offer.kind == SERVED]
    if not served and not workspace.is_owner:
        text.aside("When it is served again, from any place, you can point the project at it here.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        place = st.selectbox(
            "Where is its corpus now?",
            served,
            None,
            key=key,
            placeholder="Choose a corpus, or type its path" if workspace.is_owner else "Choose a corpus",
            accept_new_options=workspace.is_owner,
        )
        st.button(
            "Point the project there",
            key=f"{key}-go",
            on_click=guarded(lambda: editor.relink(st.session_state[key] or "")),
            disabled=not place,
        )


def download_decisions(editor: Editor) -> None:
    name = f"{file_stem(editor.project)}-decisions.csv"
    download(
        "Download decisions (CSV)",
        name,
        lambda: to_csv(decisions_table(editor.decisions())),
        key=f"of-{editor.project.id}",
    )
