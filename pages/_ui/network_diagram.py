"""A network by position, and beside it the lines of the figure that was clicked."""

from functools import partial
from typing import Any

import streamlit as st

from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.display.diagram_layout import lay_out
from phraseweave.core.errors import PhraseError
from phraseweave.core.export import graph_html, graph_model
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.export.graph_svg import ANYWHERE
from phraseweave.core.networks.cases import (
    IS,
    IS_NOT,
    OTHER,
    Condition,
    Given,
    conditions_of,
    given_by,
    parse_conditions,
    toggled,
    without,
)
from phraseweave.core.networks.diagram import Diagram
from phraseweave.core.networks.learned import LearnedNetwork
from phraseweave.core.networks.structure import Direction
from phraseweave.core.networks.subject import Subject
from phraseweave.pages._ui import address, controls, text
from phraseweave.pages._ui.components import Column, Rows, graph, scrolling_table, table
from phraseweave.pages._ui.concordance import show_concordance
from phraseweave.pages._ui.downloads import download
from phraseweave.pages._ui.network_downloads import download_pictures
from phraseweave.pages._ui.tab import current_tab
from phraseweave.pages._ui.visit import Visit

_DIRECTIONS = {"": "Both ways", "forward": "Left to right", "backward": "Right to left"}
_WIDEST_BESIDE = 800  # pixels of a picture that leaves room for its lines
_HEIGHT_BELOW = 330


def show_diagram(visit: Visit, subject: Subject, bar: Any) -> None:
    given, direction = _given(subject), _direction(subject)
    diagram = visit.run(subject.diagram, given, direction)
    with bar:
        _fixing(subject, given)
        _downloads("Download", subject, diagram, given, direction)
    is_beside = lay_out(diagram).width <= _WIDEST_BESIDE
    above, (left, right) = st.container(), st.columns([13, 8] if is_beside else [8, 13])
    with left, st.container(key="scrolls-picture" if is_beside else "under-picture"):
        with st.container() if is_beside else above:
            _draw(diagram)
        text.aside(f"{diagram.caption} Click a word to fix or free it, and any figure for its lines.")
        _in_words(diagram)
    with right:
        _evidence(visit, subject, given, direction)


def show_small_diagram(visit: Visit, subject: Subject) -> None:
    """With its lines beneath it, once a figure is clicked."""
    given = _given(subject)
    direction: Direction | None = "forward" if len(subject.names) > 3 else None
    diagram = visit.run(subject.diagram, given, direction)
    _draw(diagram)
    if address.get("pick"):
        _lines(visit, subject, {}, _HEIGHT_BELOW)
    text.aside(diagram.caption)
    _in_words(diagram)
    _downloads("Download the network", subject, diagram, given, direction)


def _given(subject: Subject) -> dict[int, str]:
    with st.container():  # always there, so that the picture keeps its place on the page
        try:
            return subject.checked(_fixed())
        except PhraseError as error:  # the settings have changed
            address.put({"fix": None, "pick": None})
            text.notice(f"Nothing is fixed any more. {error}")
            return {}


def _fixed() -> dict[int, str]:
    return given_by(parse_conditions(address.get_all("fix")))


def _fix(given: Given) -> None:
    address.put({"fix": list(map(str, conditions_of(given))) or None})


def _direction(subject: Subject) -> Direction | None:
    if isinstance(subject, LearnedNetwork):
        return None
    with st.sidebar:
        hint = "The model has no cycles, so it runs one way: from the right only if you choose that."
        usual = "forward" if len(subject.names) > 4 else ""
        return controls.remembered(st.selectbox, "Arrows", "arrows", _DIRECTIONS, default=usual, help=hint) or None


def _draw(diagram: Diagram) -> None:
    def click(action: dict[str, Any]) -> None:
        for each in parse_conditions([action["fix"] or ""]):
            _fix(toggled(_fixed(), each))
        address.put({"pick": action["pick"], "beside": None})

    graph("network", diagram, click)


def _fixing(subject: Subject, given: Given) -> None:
    state = current_tab().page_state
    state["subject"] = subject  # in a callback, it would outlast the page

    def fix(place: int, word: str) -> None:
        wanted = without(given, place) | ({place: word.strip()} if word.strip() else {})
        _fix(state["subject"].checked(wanted) if "subject" in state else wanted)
        address.put({"pick": None})

    with st.popover("Fix a word"):
        for place, name in subject.names.items():
            value, label = given.get(place, ""), f"Position {place + 1}"
            with st.container(horizontal=True, vertical_alignment="center", width=330):
                text.aside(name)
                options = {"placeholder": "any", "label_visibility": "collapsed", "width": 200}
                controls.controlled(st.text_input, label, f"fix-{place}", value, partial(fix, place), **options)
        st.button(
            "Free them all", "free", on_click=address.put, args=({"fix": None, "pick": None},), disabled=not given
        )


def _downloads(label: str, subject: Subject, diagram: Diagram, given: Given, direction: Direction | None) -> None:
    if (files := st.popover(label, key="network-files", on_change="rerun")).open:
        with files:
            download_pictures(diagram, lambda: graph_html.diagram_html(subject, given, direction))
            model = partial(subject.model, given, direction)
            download("Model (BIF)", "network.bif", lambda: graph_model.to_bif(model()))
            download("Model (JSON)", "network.json", lambda: graph_model.to_json(model()))


def _evidence(visit: Visit, subject: Subject, given: Given, direction: Direction | None) -> None:
    views = (
        {"lines": "Lines"} | ({"pairs": "Pairs"} if isinstance(subject, LearnedNetwork) else {}) | {"model": "Model"}
    )
    view = controls.remembered(controls.buttons, "Show", "beside", views, label_visibility="collapsed")
    if view == "lines":
        _lines(visit, subject, given)
    elif view == "pairs" and isinstance(subject, LearnedNetwork):
        _pairs(visit, subject)
    else:
        _answers(visit, subject, given, direction)


def _in_words(diagram: Diagram) -> None:
    with st.container(key="in-words"):
        text.body("\n".join(diagram.sentences))
        text.formula(diagram.formula)


def _lines(visit: Visit, subject: Subject, given: Given, height: int = 0) -> None:
    conditions = parse_conditions(address.get_all("pick")) or conditions_of(given) or subject.own_conditions
    found: Occurrences = visit.run(subject.lines, conditions, ANYWHERE in address.get_all("pick"))
    with (bar := st.container(horizontal=True, vertical_alignment="center", gap="xsmall")):
        text.heading(subject.describe(conditions))
    show_concordance(visit.analysis, found, "network", bar=bar, height=height)


def _pick(*conditions: Condition | str) -> None:
    address.put({"pick": list(map(str, conditions)), "beside": None})


def _pairs(visit: Visit, subject: LearnedNetwork) -> None:
    if not len(pairs := visit.run(LearnedNetwork.pairs, subject)):
        text.notice("No two fillers meet clearly more often than chance would have it.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        text.aside(f"{text.count(len(pairs), 'pair')} that attract each other, the surest first")
        download("CSV", "pairs.csv", lambda: to_csv(pairs), icon=":material/download:")

    def fetch(part: slice) -> Rows:
        rows = pairs[part].to_pylist()
        cells = [
            [e["first"], e["second"], f"{e['frequency']:,}", f"{e['expected']:,.1f}", f"{e['g2']:,.0f}"] for e in rows
        ]
        return cells, [[f"{each[f'{side}_position']}={each[side]}" for side in ("first", "second")] for each in rows]

    columns = [
        Column("This"),
        Column("Attracts"),
        Column("Freq.", "number", width="3rem"),
        Column("Chance", "number", help="How often they would meet by chance.", width="3.4rem"),
        Column("G²", "number", help=DEFINITIONS["g2"], width="2.8rem", room=360),
    ]
    about = (subject.title, subject.names, len(pairs))
    scrolling_table("pairs", columns, len(pairs), about, fetch, on_select=lambda id: _pick(*id), below=0)


def _answers(visit: Visit, subject: Subject, given: Given, direction: Direction | None) -> None:
    if not given:
        text.notice("Fix a word to see the model's answers beside the corpus's own figures.")
        return
    rows = visit.run(subject.answers, given, direction).to_pylist()
    columns = [
        Column("Of", "quiet", width="3.6rem"),
        Column("Filler"),
        Column("Count", "number", width="3.2rem"),
        Column("Corpus", "share", help="Counted directly.", width="3.6rem"),
        Column("Model", "share", help="Inferred by the Bayesian network, as its files would.", width="3.6rem"),
    ]
    cells = [[subject.names[e["position"] - 1], e["word"], f"{e['count']:,}", e["corpus"], e["network"]] for e in rows]

    def pick(row: int) -> None:
        place = rows[row]["position"] - 1
        listed = [Condition(place, IS_NOT, each["word"]) for each in rows[:row] if each["position"] == place + 1]
        is_other = rows[row]["word"] == OTHER
        _pick(ANYWHERE, *conditions_of(given), *(listed if is_other else [Condition(place, IS, rows[row]["word"])]))

    table("answers", columns, cells, below=70, on_select=pick)
    scope = "" if isinstance(subject, LearnedNetwork) else "The model is of the whole corpus. "
    text.aside(scope + DEFINITIONS["other"])
