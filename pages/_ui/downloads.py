"""A button that makes a file when it is pressed."""

import logging
import secrets
import threading
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import streamlit as st
from streamlit import runtime

from phraseweave.core.errors import InputError
from phraseweave.core.runtime import progress
from phraseweave.pages._ui import server
from phraseweave.pages._ui.tab import current_tab
from phraseweave.pages._ui.visit import current_visit

_ANY_FILE, _FETCHING_SECONDS = "application/octet-stream", 30
# Streamlit warns that `_kept` is called outside any page's run, as it is meant to be.
logging.getLogger("streamlit.runtime.scriptrunner_utils.script_run_context").addFilter(
    lambda record: "missing ScriptRunContext" not in record.msg
)


def download(label: str, name: str, make: Callable[[], bytes], *, large: bool = False, **options: Any) -> None:
    """The file is made when the button is pressed, so `make` must read the decisions then. It sees no
    session state. Large files take turns."""
    visitor, to_show = current_visit().workspace.id, current_tab().complaints

    def work() -> bytes:
        with progress.turn("writing") if large else nullcontext():
            return make()

    def deliver() -> bytes:
        try:
            return _kept(server.JOBS.run(secrets.token_hex(8), work, visitor=visitor), name)
        except (InputError, OSError) as error:  # Streamlit says only that it failed
            to_show.append(("", f"{name} could not be made. {error.strerror if isinstance(error, OSError) else error}"))
            raise

    st.download_button(label, deliver, name, _ANY_FILE, on_click="ignore", **options)


def _kept(content: bytes, name: str) -> bytes:
    """Streamlit deletes a file that no page shows once any two runs have ended, which on a busy server is before the
    browser has fetched it. So the same file is given a place of its own for a while."""
    files, place = runtime.get_instance().media_file_mgr, secrets.token_hex(8)
    files.add(content, _ANY_FILE, place, name, is_for_static_download=True)
    release = threading.Timer(_FETCHING_SECONDS, files.add, (b"", _ANY_FILE, place))
    release.daemon = True
    release.start()
    return content
