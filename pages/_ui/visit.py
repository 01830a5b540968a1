"""One browser tab's place in the app: its workspace, its project, and the work that it waits for."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.corpus.languages import language_name
from phraseweave.core.errors import InputError
from phraseweave.core.expressions.table import Expressions
from phraseweave.core.runtime.progress import Cancelled
from phraseweave.core.runtime.stage import Stage, Switch
from phraseweave.core.settings import OPTIONS
from phraseweave.core.workspace.editor import Editor
from phraseweave.core.workspace.library import new_secret
from phraseweave.core.workspace.links import link_changes
from phraseweave.core.workspace.records import Project
from phraseweave.core.workspace.review import Review
from phraseweave.core.workspace.workspace import Workspace
from phraseweave.pages._ui import address, server, text
from phraseweave.pages._ui.tab import Tab, current_tab, guarded

Result = TypeVar("Result")
_PATIENCE = 0.6  # seconds before a progress bar appears


class Stopped(Exception):
    """The user cancelled the work that the page needs."""


@dataclass(frozen=True)
class Visit(Editor):
    tab: Tab

    def shown_review(self) -> Review:
        """For drawing: worked out again only when the project has changed. Downloads take `review`."""
        about = (self.analysis, self.project.id, self.project.revision)
        if st.session_state.get("review", (None,))[0] != about:
            st.session_state.review = (about, self.review())
        return st.session_state.review[1]

    def open(self, project: Project) -> None:
        self.tab.project = project.id
        self.workspace.store.mark_opened(project.id)

    def get(self, stage: Stage[Result] | Switch[Result], **arguments: Any) -> Result:
        """Off the page's thread, so that touching a control does not lose the work."""
        analysis = self.analysis
        return self._watch(analysis.key(stage, **arguments), lambda: analysis.get(stage, **arguments))

    def expressions(self) -> Expressions:
        is_new = not self.analysis.is_ready(stages.TOKENS)
        expressions = self.get(stages.EXPRESSIONS)
        if is_new:
            self.show_subject()
        return expressions

    def show_subject(self) -> None:
        """The line that says what is being analysed. The words are counted once they are known."""
        settings, facts = self.project.settings, [self.project.label]
        facts += [f"only {', '.join(settings.where)}"] if settings.where else []
        with suppress(InputError, Stopped):  # it is the page's to say, and the list of projects needs no corpus
            if self.analysis.is_ready(stages.TOKENS) or self.analysis.is_ready(stages.EXPRESSIONS):
                tokens = self.analysis.get(stages.TOKENS)
                unit = {"form": "words"}.get(settings.unit, f"{settings.unit}s")
                facts += [f"{tokens.size:,} {unit}", language_name(tokens.language)]
        with st.session_state.header:
            text.title(self.tab.page[0], " · ".join(facts))

    def run(self, query: Callable[..., Result], *arguments: Any) -> Result:
        """`query(*arguments)`, off the page's thread as well. The next run of the page joins it again."""
        job = (query, *(each if isinstance(each, Hashable) else repr(each) for each in arguments))
        return self._watch(job, lambda: query(*arguments))

    def key(self, name: str) -> str:
        """For what a tab remembers about this project alone."""
        return f"{name}-{self.project.id}"

    def _watch(self, key: Hashable, work: Callable[[], Result]) -> Result:
        if st.session_state.pop("stopped", False):
            raise Stopped("Stopped. Change the settings or the corpus, or carry on.")
        tab = self.tab.id
        job = server.JOBS.join(key, work, watcher=tab, visitor=self.workspace.id)

        place = st.empty()  # always there, so that what follows keeps its place on the page
        if not job.wait(tab, _PATIENCE):
            with place.container(horizontal=True, vertical_alignment="bottom"):
                bar = st.progress(0.0)
                st.button("Cancel", f"cancel-{job.id}", on_click=_stop, args=(tab,))
            while not job.wait(tab, 0.15):
                bar.progress(job.fraction, f"{job.stage}…")
            place.empty()
        if isinstance(job.outcome.exception(), Cancelled):  # a moment before this tab came back to it
            st.rerun()
        return job.outcome.result()


def _stop(tab: str) -> None:
    server.JOBS.leave(tab)
    st.session_state.stopped = True


def begin_visit(page: str) -> Visit:
    state = st.session_state
    secret = st.context.cookies.get(server.cookie_name()) or state.setdefault("secret", new_secret())
    workspace = Workspace.of(server.library(), secret)
    tab = current_tab()
    guarded(_follow_link)(workspace, tab)  # which also waits for any action that is under way
    wanted = tab.project
    if not (project := workspace.project(wanted)):
        project = next(iter(workspace.projects()), None) or workspace.open_offer(next(iter(workspace.library.offers)))
        if wanted:
            tab.complaints.append(
                ("", f"That project has been deleted, or belongs to another browser. This is {project.label} instead.")
            )
    tab.project = project.id
    address.arrive(tab, (page, project.id))
    state.visit = Visit(workspace, project, tab)
    return state.visit


def current_visit() -> Visit:
    return st.session_state.visit


def _follow_link(workspace: Workspace, tab: Tab) -> None:
    """A shared link names a corpus on offer, and the settings that are not the defaults."""
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    if not query.keys() & {"corpus", "preset", *OPTIONS}:
        return
    st.query_params.clear()
    if "corpus" in query or not workspace.projects():
        project = workspace.open_offer(query.get("corpus", list(workspace.library.offers))[0])
    else:
        project = workspace.projects()[0]
    visit = Visit(workspace, project, tab)
    visit.open(project)
    if changes := link_changes(query):
        visit.change(changes)
