"""Saved projects: open, rename, delete, share decisions, and move between machines."""

from datetime import datetime
from functools import partial

import streamlit as st

from phraseweave.core.workspace.editor import Editor
from phraseweave.core.workspace.project_file import SUFFIX
from phraseweave.core.workspace.records import Project
from phraseweave.core.workspace.workspace import file_stem
from phraseweave.pages._ui import recovery, text
from phraseweave.pages._ui.components import Column, page_of, table
from phraseweave.pages._ui.controls import controlled
from phraseweave.pages._ui.downloads import download
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.uploads import uploader
from phraseweave.pages._ui.visit import Visit

_COLUMNS = [
    Column("Project"),
    Column("Corpus", width="8rem"),
    Column("Last opened", width="9rem", room=520),
    Column("Made in", width="8rem", room=640),
]


def show_projects(visit: Visit) -> None:
    workspace, state = visit.workspace, visit.tab.page_state
    text.aside(
        "A project is a corpus with your settings and decisions. It saves itself as you work. "
        + (
            "You are the owner of this Phraseweave, so you can also recover the projects of other browsers."
            if workspace.is_owner
            else "Only this browser and the owner of this Phraseweave can see your projects. If you started it "
            "yourself, the link in the terminal opens everything on this machine."
        )
    )
    projects = {each.id: each for each in [*workspace.projects(), *workspace.others_projects()]}
    project, above = projects.get(state.get("listed", ""), visit.project), st.container()
    page = list(projects.values())[page_of("projects", len(projects), None)]
    rows = [
        [
            f"{each.label} (open)" if each.id == visit.project.id else each.label,
            f"{each.kind}, {each.size / 1e6:,.1f} MB" if each.size else each.kind,
            f"{datetime.fromtimestamp(each.opened):%d %b %Y, %H:%M}",
            "your workspace" if each.workspace == workspace.id else f"browser {each.workspace[:4]}",
        ]
        for each in page
    ]
    with above:
        table(
            "projects",
            _COLUMNS,
            rows,
            ids=[each.id for each in page],
            selected=project.id,
            height=300,
            on_select=lambda id: state.update(listed=id, deleting=None),
        )
    with st.container(border=True):
        _actions(visit, project)
        _copying(visit, project, projects)
    uploader(
        "Open a project file from another machine",
        "project-file",
        lambda sent: visit.open(workspace.import_project(sent[0][1], sent[0][0])),
    )


def _actions(visit: Visit, project: Project) -> None:
    """Every key names its project, so that a late click cannot reach another that is drawn in its place."""
    workspace, state, is_open = visit.workspace, visit.tab.page_state, project.id == visit.project.id
    editor, has_corpus = Editor(workspace, project), workspace.has_corpus(project)

    def delete() -> None:
        if is_open:
            visit.tab.project = ""
        workspace.delete(project)

    text.heading(workspace.label(project))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        controlled(
            st.text_input,
            "Name",
            f"name-{project.id}",
            project.name,
            lambda name: workspace.store.rename(project, name.strip() or project.name),
        )
        st.button(
            "Open",
            f"open-{project.id}",
            type="primary",
            on_click=guarded(visit.open),
            args=(project,),
            disabled=is_open,
        )
        download(
            "Download project file" if has_corpus else "Download project file, without its corpus",
            file_stem(project) + SUFFIX,
            partial(workspace.export_project, project),
            large=True,
            key=f"file-{project.id}",
        )
        recovery.download_decisions(editor)
        st.button("Delete", f"delete-{project.id}", on_click=state.__setitem__, args=("deleting", project.id))
    if state.get("deleting") == project.id:
        with st.container(horizontal=True, vertical_alignment="center"):
            decisions = text.count(len(editor.decisions()), "decision")
            text.notice(f"Delete “{workspace.label(project)}” with its {decisions}? This cannot be undone.", "problem")
            st.button("Keep it", on_click=state.pop, args=("deleting", None))
            st.button("Delete for good", f"confirm-{project.id}", on_click=guarded(delete))
    if not has_corpus:
        text.notice("Its corpus is not where it was. Its decisions are safe.")
        recovery.show_relinking(editor)


def _copying(visit: Visit, project: Project, projects: dict[str, Project]) -> None:
    workspace, state = visit.workspace, visit.tab.page_state

    def copy_decisions() -> None:
        if other := projects.get(st.session_state[f"copy-from-{project.id}"]):
            state["copied"] = text.count(Editor(workspace, project).copy_decisions(other), "decision")

    if others := {id: workspace.label(each) for id, each in projects.items() if id != project.id}:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            other = st.selectbox(
                "Copy decisions into it from",
                sorted(others, key=others.__getitem__),
                None,
                others.__getitem__,
                f"copy-from-{project.id}",
                help="Verdicts and notes that this project already has stay as they are.",
                placeholder="Choose another project",
            )
            st.button("Copy decisions", f"copy-{project.id}", on_click=guarded(copy_decisions), disabled=not other)
    if copied := state.pop("copied", None):
        text.notice(f"Copied {copied}. Those that it already had stay as they were.", "good")
