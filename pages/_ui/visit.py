"""One browser tab's place in the app: its workspace, its project, and the work that it waits for."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from concurrent import futures
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any, TypeVar

import streamlit as st

from core.analysis import Analysis
from core.errors import InputError
from core.expressions.expressions import Expressions
from core.jobs import Job
from core.settings import OPTIONS
from core.workspace.library import Workspace, new_secret
from core.workspace.links import link_changes
from core.workspace.records import Project
from core.workspace.review import Review
from core.workspace.store import Store
from pages._ui import server

Result = TypeVar("Result")
_PATIENCE = 0.6  # seconds before a progress bar appears


@dataclass(frozen=True)
class Visit:
    workspace: Workspace
    project: Project

    @property
    def store(self) -> Store:
        return self.workspace.library.store

    @cached_property
    def analysis(self) -> Analysis:
        return self.workspace.analysis(self.project)

    def review(self) -> Review:
        """As stored at this moment, whichever tab last changed it."""
        project = self.store.project(self.project.id) or self.project
        return self.analysis.cached(
            "linking",
            ("review", project.id, project.revision),
            lambda: Review(self.analysis, self.store.decisions(project.id), self.store.cluster_names(project.id)),
        )

    def change(self, values: Mapping[str, Any]) -> None:
        self.store.change_settings(self.project.id, values)

    def undo(self) -> None:
        if self.project.previous:
            self.change(self.project.previous.values())

    def decide(self, phrases: Sequence[str], *, verdict: str | None = None, note: str | None = None) -> None:
        self.store.decide(self.project.id, self.review().spellings(phrases), verdict=verdict, note=note)

    def open(self, project: Project) -> None:
        st.session_state.project = project.id
        self.store.mark_opened(project.id)

    def expressions(self) -> Expressions:
        return _watch(lambda: server.expressions_job(self.analysis, _tab()))

    def wait(self, name: object, work: Callable[[], Result], *, heavy: bool = False) -> Result:
        """Do slow work off the page's thread, so that touching a control does not lose it."""
        key = self.analysis.key("linking", self.project.id, name)
        return _watch(lambda: server.JOBS.join(key, _tab(), work, heavy=heavy))

    def key(self, name: str) -> str:
        """For what a tab remembers about this project alone."""
        return f"{name}-{self.project.id}"


def _tab() -> str:
    return st.session_state.setdefault("tab", secrets.token_hex(8))


class Stopped(InputError):
    """The user cancelled the work that the page needs."""


def _watch(start: Callable[[], Job]) -> Any:
    if st.session_state.pop("stopped", False):
        raise Stopped("Stopped. Change the settings or the corpus, or carry on.")
    job, tab = start(), _tab()

    def stop() -> None:
        job.leave(tab)
        st.session_state.stopped = True

    place = st.empty()  # always there, so that what follows keeps its place on the page
    if not futures.wait([job.outcome], _PATIENCE).done:
        with place.container(horizontal=True, vertical_alignment="bottom"):
            bar = st.progress(0.0)
            st.button("Cancel", on_click=stop, key=f"cancel-{id(job)}")
        while not futures.wait([job.outcome], 0.15).done:
            bar.progress(job.fraction, f"{job.stage}…")
        place.empty()
    return job.outcome.result()


def guarded(callback: Callable[..., object]) -> Callable[..., None]:
    """For callbacks, which run before the page: their complaint is shown when it is drawn."""

    @wraps(callback)
    def call(*arguments: Any) -> None:
        try:
            callback(*arguments)
        except InputError as error:
            st.session_state.complaint = str(error)

    return call


def begin_visit() -> Visit:
    secret = st.context.cookies.get(server.cookie_name()) or st.session_state.setdefault("secret", new_secret())
    workspace = server.library().workspace(secret)
    guarded(_follow_link)(workspace)
    project = workspace.project(st.session_state.get("project", "")) or next(iter(workspace.projects()), None)
    project = project or workspace.open_offer(next(iter(workspace.library.offers)))
    st.session_state.project = project.id
    st.session_state.visit = Visit(workspace, project)
    return st.session_state.visit


def current_visit() -> Visit:
    return st.session_state.visit


def _follow_link(workspace: Workspace) -> None:
    """A shared link names a corpus on offer, and the settings that are not the defaults."""
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    if not query.keys() & {"corpus", "preset", *OPTIONS}:
        return
    st.query_params.clear()
    if "corpus" in query or not workspace.projects():
        project = workspace.open_offer(query.get("corpus", list(workspace.library.offers))[0])
    else:
        project = workspace.projects()[0]
    visit = Visit(workspace, project)
    visit.open(project)
    if changes := link_changes(query):
        visit.change(changes)
