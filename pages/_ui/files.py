"""Bringing files in, and the report on each."""

from functools import partial

import numpy as np
import streamlit as st

from core.corpus.corpus import Corpus
from core.corpus.loading import rule_for, with_rule
from core.settings import LINE_BREAKS, OPTIONS
from pages._ui import text
from pages._ui.components import Column, page_of, table
from pages._ui.controls import buttons, controlled, remembered
from pages._ui.visit import Visit, guarded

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
    key = visit.key("upload")  # a new project gets an empty box

    def load(name: str, files: dict[str, bytes]) -> None:
        visit.open(visit.workspace.upload(name, files))

    def load_uploads() -> None:
        files: dict[str, bytes] = {}
        for file in st.session_state[f"{key}-{way}"]:
            files[f"{len(files) + 1}/{file.name}" if file.name in files else file.name] = file.getvalue()
        if first := next(iter(files), None):
            others = f" and {len(files) - 1:,} more" * (len(files) > 1)
            load(first.split("/")[0] if way == "folder" else first + others, files)

    with st.container(border=True):
        ways = {"files": "Files or a zip", "folder": "A folder", "paste": "Pasted text"}
        way = remembered(buttons, "Load", "load-from", ways, label_visibility="collapsed")
        if way == "paste":
            st.text_area("Text", key=f"{key}-text", placeholder="Paste your text here.", label_visibility="collapsed")
            st.button(
                "Load this text",
                type="primary",
                on_click=guarded(
                    lambda: load(
                        "Pasted text", {"Pasted text.txt": st.session_state[f"{key}-text"].encode(errors="replace")}
                    )
                ),
            )
        else:
            st.file_uploader(
                "Text, Word, PDF, HTML, XML and TEI, CSV, Excel, JSON, subtitles, CoNLL-U, vertical or tagged text",
                accept_multiple_files="directory" if way == "folder" else True,
                key=f"{key}-{way}",
                on_change=guarded(load_uploads),
            )


def show_files(visit: Visit, corpus: Corpus, words: np.ndarray | None) -> int:
    """The report, with what needs attention first. Returns the row of the file that is selected."""
    report = corpus.report
    if not report:
        return 0
    text.heading("Files")
    order = sorted(range(len(report)), key=lambda row: (not report[row]["skipped"], not report[row]["note"]))
    asking = next((row for row in order if report[row]["skipped"] and report[row]["columns"]), None)
    selected = st.session_state.get(visit.key("file"), order[0] if asking is None else asking)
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
            "Skipped. " * entry["skipped"] + entry["note"],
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
            on_select=partial(st.session_state.__setitem__, visit.key("file")),
        )
    with st.expander("Change how files are read", expanded=bool(report[selected]["skipped"])):
        _reading_controls(visit, report[selected]["file"], report[selected]["columns"])
    return selected


def _reading_controls(visit: Visit, file: str, columns: list[str]) -> None:
    target = remembered(st.selectbox, "For", "reading-for", {file: file, "": "All files"})
    choices = {
        "encoding": {each: each for each in _ENCODINGS},
        "line_breaks": LINE_BREAKS,
        "text_column": {each: each for each in columns},
    }
    for column, (name, options) in zip(st.columns(3), choices.items(), strict=True):
        rules = visit.project.settings.values()[name]
        value = rule_for(rules, target)
        options = {value: value} | options | {"": "Detect"}
        options.pop("auto", None)
        with column:
            controlled(
                st.selectbox,
                OPTIONS[name].label,
                name,
                value if value in options else "",
                lambda new, name=name, rules=rules: visit.change({name: with_rule(rules, target, new)}),  # type: ignore[misc]
                options=list(options),
                format_func=options.get,
                disabled=len(options) == 1,
            )
