"""What one browser tab remembers of its own.

Streamlit stops a superseded run at its next use of the session state. An action that keeps to this plain
object is never cut in half, and the next run waits for it.
"""

import secrets
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any

import streamlit as st

from phraseweave.core.errors import InputError
from phraseweave.pages._ui import text


class PageState(dict[str, Any]):
    """Emptied when the tab leaves its page or project, so a callback may reach a result through it."""


@dataclass
class Tab:
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    acting: threading.RLock = field(default_factory=threading.RLock)
    project: str = ""
    complaints: list[tuple[str, str]] = field(default_factory=list)  # for the next run: a control's key, and the words
    failed_uploads: dict[str, str] = field(default_factory=dict)  # the reason, by name
    uploads: Counter[str] = field(default_factory=Counter)  # how many each box has taken
    handled: dict[str, int] = field(default_factory=dict)  # the number of each component's last event
    listeners: dict[str, Callable[[], None]] = field(default_factory=dict)  # each acts on a component's new events
    page: tuple[str, str] = ("", "")  # its title and project
    addresses: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)  # what each page last showed
    page_state: PageState = field(default_factory=PageState)


def current_tab() -> Tab:
    """The address names its project, so that a reload finds that one and not another tab's."""
    return st.session_state.setdefault("this-tab", Tab(project=st.query_params.get("project", "")))


def catch_up() -> None:
    """Act on every click so far, before the page reads anything. Streamlit drops the callbacks of a superseded run, or
    is still in them when the next run begins."""
    listeners = current_tab().listeners
    for key, listen in list(listeners.items()):
        if key in st.session_state:
            listen()
        else:  # its component has left the page
            listeners.pop(key, None)


def guarded(callback: Callable[..., object], beside: str = "") -> Callable[..., None]:
    """For callbacks, which run before the page: their complaint is shown when it is drawn, `beside` the control with
    that key if there is one."""
    tab = current_tab()

    @wraps(callback)
    def call(*arguments: Any) -> None:
        with tab.acting:
            try:
                callback(*arguments)
            except InputError as error:
                tab.complaints.append((beside, str(error)))

    return call


def show_complaints(key: str | None = None) -> None:
    """Those about this control, or else all that are left."""
    complaints = current_tab().complaints
    for each in [each for each in complaints if key in (None, each[0])]:
        complaints.remove(each)
        text.notice(each[1], "problem")
