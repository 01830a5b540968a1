"""What a search's hits have to tell. Each view draws a list, and in `right` the lines that its selected row counts."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import streamlit as st

from phraseweave.core.counting.occurrences import Occurrences
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.errors import PhraseError
from phraseweave.core.export.csv_files import to_csv
from phraseweave.core.export.tables import Results
from phraseweave.core.queries.search import collocates_of, counted_as, fillers_of, has_lemmas
from phraseweave.core.queries.sketch import best_of_each, sketch
from phraseweave.core.search.collocates import Window, beside
from phraseweave.core.search.fillers import open_items
from phraseweave.core.search.matching import Hits
from phraseweave.core.search.syntax import as_typed
from phraseweave.core.workspace.listing import Listing
from phraseweave.pages._ui import address, controls, text
from phraseweave.pages._ui.components import Column, Rows, scrolling_table
from phraseweave.pages._ui.concordance import show_concordance
from phraseweave.pages._ui.downloads import download
from phraseweave.pages._ui.expression_list import show_rows
from phraseweave.pages._ui.phrase import show_phrase
from phraseweave.pages._ui.visit import Visit

_FREQUENCY = Column("Freq.", "number", "frequency", "Frequency", "3.8rem")
_LOG_DICE = Column("logDice", "number", "log_dice", DEFINITIONS["log dice"], "4.2rem")
_SIDES = (0, 1, 2, 3, 4, 5, 7, 10)


def show_fillers(visit: Visit, typed: str, hits: Hits, right: Any) -> None:
    items = open_items(hits)
    with st.container(horizontal=True, vertical_alignment="center"):
        slots = {0: "All open slots"} | {item + 1: f"Slot {item + 1}" for item in items}
        if len(items) > 1 and (slot := _choice("Slot", "slot", slots)):
            items = [slot - 1]
        fillers = visit.run(fillers_of, visit.analysis, hits.query, items)
        text.aside(text.count(len(fillers), "filler"))
        _download("fillers.csv", fillers.table)

    def fetch(part: slice) -> Rows:
        rows = fillers.table(part).to_pylist()
        return [[each["filler"], f"{each['frequency']:,}", each["share"]] for each in rows], range(len(fillers))[part]

    columns = [Column("Filler"), Column("Freq.", "number", width="3.8rem"), Column("Share", "share", width="5rem")]
    picked = address.number("pick") if (address.number("pick") or 0) < len(fillers) else None
    scrolling_table("fillers", columns, len(fillers), (typed, items), fetch, below=0, **controls.picking(picked))
    with right:
        found = hits.occurrences if picked is None else hits.occurrences.take(fillers.filler_of == picked)
        _lines(
            visit, found, None, "" if picked is None else fillers.table(slice(picked, picked + 1))["filler"][0].as_py()
        )


def show_collocates(visit: Visit, typed: str, hits: Hits, right: Any) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.popover("Window"):
            before, after = (
                _choice(f"Words to the {side}", side, {n: f"{n} to the {side}" for n in _SIDES}, 4)
                for side in ("left", "right")
            )
            units = {"form": "Word forms"} | ({"lemma": "Lemmas"} if has_lemmas(visit.analysis) else {})
            unit = _choice("Count", "count", units)
        if not before + after:
            text.notice("Choose a window of at least one word.")
            return
        window = Window(before, after)
        found = visit.run(collocates_of, visit.analysis, typed, window, unit)
        text.aside(f"{before} left, {after} right")
        _download("collocates.csv", lambda: found.drop_columns("id"))
    columns = {
        "collocate": Column("Collocate"),
        "frequency": _FREQUENCY,
        "log_dice": _LOG_DICE,
        "mi": Column("MI", "number", "mi", DEFINITIONS["mi"], "2.6rem", room=330),
        "g2": Column("G²", "number", "g2", DEFINITIONS["g2"], "3.8rem", room=380),
    }
    order = address.get("order") if address.get("order") in ("frequency", "mi", "g2") else "log_dice"
    found = found.sort_by([(order, "descending")])
    picked = _list("collocates", found, found["collocate"], columns, (typed, window, unit, order), order)
    with right:
        if not picked:
            _lines(visit, hits.occurrences, None, "")
            return
        near, positions = beside(hits.occurrences, counted_as(visit.analysis, unit), window, picked["id"])
        _lines(visit, near, positions, picked["collocate"], as_typed(picked["collocate"]))


def show_sketch(visit: Visit, typed: str, hits: Hits, right: Any) -> None:
    try:
        found = visit.run(sketch, visit.analysis, typed)
    except PhraseError as error:
        text.notice(str(error))
        return
    everything = found.table()
    with st.container(horizontal=True, vertical_alignment="center"):
        names = {"": "Best of each relation"} | {
            each: each.capitalize() for each in everything["relation"].unique().to_pylist()
        }
        relation = _choice("Relation", "relation", names)
        _download("word-sketch.csv", lambda: everything.drop_columns("id"))
    shown = everything.filter(pc.equal(everything["relation"], relation)) if relation else best_of_each(everything)
    columns = {"relation": Column("Relation", "quiet", width="34%"), "collocate": Column("Collocate")}
    columns |= {
        "frequency": Column("Freq.", "number", width="3.2rem"),
        "log_dice": Column("logDice", "number", help=_LOG_DICE.help, width="3.6rem", room=330),
    }
    ids = pc.binary_join_element_wise(shown["relation"], shown["collocate"], ": ")
    picked = _list("sketch", shown, ids, columns, (typed, relation), "")
    with right:
        if picked:
            label = f"{picked['relation']}: {picked['collocate']}"
            _lines(visit, *found.lines(picked["relation"], picked["id"]), label, f"{{{as_typed(picked['collocate'])}}}")
        else:
            _lines(visit, found.found, None, "" if found.cql == hits.query.cql else f"All forms of {found.lemma}")


def show_expressions(visit: Visit, typed: str, _: Hits, right: Any) -> None:
    review, listing = visit.shown_review(), Listing(typed)
    results = Results(review, listing)
    with st.container(horizontal=True, vertical_alignment="center"):
        text.aside(
            f"{results.summary()} of the list with a match in them" if len(results.rows) else "No expression holds it."
        )
        _download(listing.file_name("csv"), lambda: Results(visit.review(), listing).expressions())
    if len(results.rows):
        phrase = address.get("pick") or review.table(results.rows[:1])["expression"][0].as_py()
        show_rows(visit, "holding", review, results.rows, typed, None, pick="pick", selected=phrase, below=0)
        with right:
            show_phrase(visit, phrase)


def _choice(label: str, name: str, options: dict[Any, str], default: Any = None) -> Any:
    return controls.remembered(
        st.selectbox, label, name, options, default=default, clears=["pick"], label_visibility="collapsed"
    )


def _download(name: str, make: Callable[[], pa.Table]) -> None:
    download("CSV", name, lambda: to_csv(make()), key="view-download", icon=":material/download:", large=True)


def _list(
    key: str, found: pa.Table, ids: Any, columns: Mapping[str, Column], about: object, order: str
) -> dict[str, Any] | None:
    """Returns the row that is picked."""
    formats = {"frequency": ",", "log_dice": ".1f", "mi": ".1f", "g2": ",.0f"}

    def fetch(part: slice) -> Rows:
        return [[format(row[name], formats.get(name, "")) for name in columns] for row in found[part].to_pylist()], ids[
            part
        ].to_pylist()

    row = pc.index(ids, address.get("pick")).as_py()
    picked = address.get("pick") if row >= 0 else None
    sorting = {"order": (order, True), "on_sort": lambda column: address.put({"order": column})}
    scrolling_table(
        key, list(columns.values()), len(found), about, fetch, below=0, **controls.picking(picked), **sorting
    )
    return found[row : row + 1].to_pylist()[0] if row >= 0 else None


def _lines(visit: Visit, found: Occurrences, marked: np.ndarray | None, label: str, onward: str = "") -> None:
    with (bar := st.container(horizontal=True, vertical_alignment="center", gap="xsmall")):
        text.heading(label or "All hits")
        if onward:
            st.button("Go to this word", on_click=address.put, args=({"q": onward, "pick": None},))
    show_concordance(visit.analysis, found, "search", beside=marked, bar=bar)
