"""Boxes that take files. Streamlit keeps a file in memory until the tab closes, and tells Python of no failure."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from phraseweave.pages._ui import text
from phraseweave.pages._ui.tab import current_tab, guarded, show_complaints

Sent = list[tuple[str, bytes]]  # each file's name and contents
_NAMED_FAILURES = 10


def uploader(label: str, key: str, on_upload: Callable[[Sent], object], **options: Any) -> None:
    """The box is emptied once its files are handed over."""
    tab = current_tab()
    taken = tab.uploads[key]
    files = st.file_uploader(label, key=f"{key}-{taken}", **options)
    context = get_script_run_ctx()

    def take(files: list[UploadedFile]) -> None:
        if tab.uploads[key] != taken:  # an earlier run was at it already
            return
        tab.uploads[key] += 1
        for file in files:
            tab.failed_uploads.pop(file.name, None)
            if context:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        on_upload([(file.name, file.getvalue()) for file in files])

    if files:  # here and not in a callback, which a quick second run would lose
        guarded(take, key)(files if isinstance(files, list) else [files])
        st.rerun()
    show_complaints(key)


def show_failures() -> None:
    """They stay until they are dismissed, or uploaded after all."""
    with st.container(horizontal=True, vertical_alignment="center"):
        if failures := current_tab().failed_uploads:
            lines = [f"{name}: {reason}" for name, reason in failures.items()][:_NAMED_FAILURES]
            more = [f"And {len(failures) - len(lines):,} more."] if len(failures) > len(lines) else []
            heading = f"{text.count(len(failures), 'file')} could not be uploaded, so the corpus is without:"
            text.notice("\n".join([heading, *lines, *more]), "problem")
            st.button("Dismiss", on_click=failures.clear)
