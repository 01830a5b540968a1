"""Bringing files in, and the report on each."""

from functools import partial

import numpy as np
import streamlit as st

from phraseweave.core.corpus.corpus import Corpus
from phraseweave.core.corpus.readers import READ_AS
from phraseweave.core.corpus.rules import Rules
from phraseweave.core.settings import HEADERS, LINE_BREAKS, OPTIONS
from phraseweave.core.workspace import uploads
from phraseweave.core.workspace.records import UPLOAD
from phraseweave.pages._ui import text
from phraseweave.pages._ui.components import Column, page_of, table
from phraseweave.pages._ui.controls import buttons, controlled, remembered
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.uploads import show_failures, uploader
from phraseweave.pages._ui.visit import Visit

_ENCODINGS = [
    "utf-8",
    "utf-16",
    *(f"windows-{number}" for number in range(1250, 1259)),
    "iso-8859-2",
    "iso-8859-15",
    "mac-roman",
    "koi8-r",
    "gb18030",
    "big5",
    "shift_jis",
    "euc-kr",
]
_BREAKS = {"wrapped": "spaces", "lines": "segment ends"}


def show_loader(visit: Visit) -> None:
    show_failures()
    with st.container(border=True, key="loader"):
        with st.container(horizontal=True, vertical_alignment="center"):
            ways = {"files": "Files or a zip", "folder": "A folder", "paste": "Pasted text"}
            way = remembered(buttons, "Load", "load-from", ways, label_visibility="collapsed")
            target, replace = "new", False
            if visit.project.kind == UPLOAD:
                targets = {"new": "As a new project", "add": "Into this project"}
                target = remembered(buttons, "Where", "load-into", targets, label_visibility="collapsed")
            if target == "add":
                replace = st.toggle("Replace files of the same name", help="Otherwise both are kept.")

        def load(upload: uploads.Upload) -> None:
            if target == "add":
                visit.add_files(upload.files, folder=upload.folder, replace=replace)
            else:
                visit.open(visit.workspace.upload(upload.name, upload.files))

        def paste() -> None:
            load(uploads.of_text(st.session_state["pasted"]))
            st.session_state["pasted"] = ""

        if way == "paste":
            st.text_area("Text", key="pasted", placeholder="Paste your text here.", label_visibility="collapsed")
            st.button("Load this text", type="primary", on_click=guarded(paste))
        else:
            uploader(
                "Text, Word, PDF, e-books, web pages, TEI, tables, subtitles, mail, CHAT, TMX, XLIFF or tagged text",
                f"corpus-{way}",
                lambda sent: load(uploads.of_folder(sent) if way == "folder" else uploads.of_files(sent)),
                accept_multiple_files="directory" if way == "folder" else True,
            )


def show_files(visit: Visit, corpus: Corpus, words: np.ndarray | None) -> int:
    """The report, with what needs attention first. Returns the row of the file that is selected."""
    report = corpus.report
    if not report:
        return 0
    text.heading("Files")
    names = [entry["file"] for entry in report]
    order = sorted(
        range(len(report)), key=lambda row: [not report[row][each] for each in ("skipped", "doubtful", "note")]
    )
    asking = next((row for row in order if report[row]["skipped"] and report[row]["columns"]), None)
    chosen = visit.key(f"file-{visit.analysis.source.fingerprint}")  # a row's number holds only for these files
    selected = st.session_state.get(chosen, order[0] if asking is None else asking)
    above = st.container()
    page = order[page_of("files", len(order), visit.project.id)]
    columns = [
        Column("File", "wrap"),
        Column("Format", width="6rem"),
        Column("Encoding", width="6.5rem"),
        Column("Line breaks are", width="7rem"),
        Column("Words", "number", width="4.5rem"),
        Column("Notes", "wrap"),
    ]
    rows = [
        [
            entry["file"],
            entry["format"],
            entry["encoding"],
            " or ".join(_BREAKS[each] for each in entry["line_breaks"].split(", ") if each),
            "" if words is None or entry["skipped"] else f"{words[row]:,}",
            f"Skipped. {entry['note']}" if entry["skipped"] else entry["note"],
        ]
        for row, entry in ((row, report[row]) for row in page)
    ]
    with above:
        table(
            "files",
            columns,
            rows,
            ids=page,
            selected=selected,
            height=300,
            on_select=partial(st.session_state.__setitem__, chosen),
        )
    with st.expander("Change how files are read", expanded=report[selected]["skipped"] or report[selected]["doubtful"]):
        rules = Rules.of(visit.project.settings, set(names), visit.analysis.source.name)
        _reading_controls(visit, rules, names[selected], report[selected]["columns"])
    if visit.project.kind == UPLOAD:
        _removal_controls(visit, names)
    return selected


def _removal_controls(visit: Visit, names: list[str]) -> None:
    section, key = st.expander("Remove files", key="remove-files", on_change="rerun"), f"remove-{visit.project.origin}"
    if section.open:  # the names may be very many
        with section, st.container(horizontal=True, vertical_alignment="bottom"):
            chosen = st.multiselect(
                "Files to remove", names, key=key, help="Decisions stay, and Undo brings files back."
            )
            st.button(
                "Remove from this project",
                key=f"{key}-go",
                on_click=guarded(lambda: visit.remove_files(st.session_state[key])),
                disabled=not chosen,
            )


def _reading_controls(visit: Visit, rules: Rules, file: str, columns: list[str]) -> None:
    target = remembered(st.selectbox, "For", "reading-for", {file: file, "": "All files"})
    choices = {
        "read_as": READ_AS,
        "encoding": {each: each for each in _ENCODINGS},
        "line_breaks": LINE_BREAKS,
        "text_column": {each: each for each in columns},
        "header": HEADERS if columns else {},
    }
    for column, (name, options) in zip(st.columns(len(choices)), choices.items(), strict=True):
        value = rules.value(name, target)
        options = {value: value} | options | {"": "Detect"}
        options.pop("auto", None)
        with column:
            controlled(
                st.selectbox,
                OPTIONS[name].label,
                name,
                value if value in options else "",
                lambda new, name=name: visit.change(rules.changed(name, target, new)),  # type: ignore[misc]
                options=list(options),
                format_func=options.get,
                disabled=len(options) == 1,
            )
