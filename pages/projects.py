"""Saved projects: open, rename, delete, and move between machines."""

from datetime import datetime
from functools import partial

import streamlit as st

from core.workspace.project_file import SUFFIX
from pages._ui import text
from pages._ui.components import Column, download, page_of, table
from pages._ui.controls import controlled
from pages._ui.visit import current_visit, guarded

visit, state = current_visit(), st.session_state
workspace = visit.workspace
text.title("Projects", "A project is a corpus with your settings and decisions. It saves itself as you work.")
text.aside(
    "You are the owner of this Phraseweave, so you can also recover the projects of other browsers."
    if workspace.is_owner
    else "Only this browser and the owner of this Phraseweave can see your projects. If you started it yourself, "
    "the link in the terminal opens everything on this machine."
)
projects = {each.id: each for each in [*workspace.projects(), *workspace.others_projects()]}
project = projects.get(state.get("listed-project", ""), visit.project)
above = st.container()
page = list(projects.values())[page_of("projects", len(projects), None)]
columns = [
    Column("Project"),
    Column("Corpus", width="8rem"),
    Column("Last opened", width="9rem"),
    Column("Made in", width="8rem"),
]
rows = [
    [
        each.name + " (open)" * (each.id == visit.project.id),
        each.kind + f", {each.size / 1e6:,.1f} MB" * bool(each.size),
        f"{datetime.fromtimestamp(each.opened):%d %b %Y, %H:%M}",
        "your workspace" if each.workspace == workspace.id else f"browser {each.workspace[:4]}",
    ]
    for each in page
]
with above:
    table(
        "projects",
        columns,
        rows,
        ids=[each.id for each in page],
        selected=project.id,
        height=360,
        on_select=partial(state.__setitem__, "listed-project"),
    )

with st.container(horizontal=True, vertical_alignment="bottom"):
    controlled(
        st.text_input,
        "Name",
        "project-name",
        project.name,
        lambda name: visit.store.rename(project.id, name.strip() or project.name),
    )
    st.button(
        "Open", type="primary", on_click=guarded(visit.open), args=(project,), disabled=project.id == visit.project.id
    )
    download("Download project file", f"project{SUFFIX}", partial(workspace.export_project, project))
    with st.popover("Delete", key=f"delete-{project.id}"):
        text.body(f"Delete “{project.name}” with its settings and decisions? This cannot be undone.")
        st.button("Delete for good", on_click=guarded(workspace.delete), args=(project,))


def load() -> None:
    if file := state[visit.key("project-file")]:
        visit.open(workspace.import_project(file.getvalue(), file.name))
        state.pop("listed-project", None)


st.file_uploader("Open a project file from another machine", key=visit.key("project-file"), on_change=guarded(load))
