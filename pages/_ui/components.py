"""The table, the cards and the graph. They put users' words on the page as text, never as markup."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from phraseweave.core.display.web_layout import WebLayout
from phraseweave.core.export.graph_html import vis_data
from phraseweave.core.export.graph_svg import legend_svg, to_svg
from phraseweave.core.networks.diagram import Diagram
from phraseweave.core.runtime.fingerprint import fingerprint
from phraseweave.pages._ui.tab import current_tab, guarded

_HERE = Path(__file__).parent
PAGE_ROWS = 50
_WINDOW, _ABOVE = 110, 30  # rows of a long table that the browser holds, and those of them above its view
Rows = tuple[Sequence[Sequence[Any]], Sequence[Any]]  # their cells, and their ids


@dataclass(frozen=True)
class Column:
    label: str
    kind: str = "text"  # a class in components.css: text, wrap, number, share, left, keyword, right, verdict…
    sort: str = ""
    help: str = ""
    width: str = ""
    room: int = 0  # it is left out of a table that has fewer pixels across


@dataclass(frozen=True, kw_only=True)
class Card:
    id: Any
    colour: str
    title: str
    body: list[str]
    foot: str
    badge: str


@cache
def _component(name: str) -> Any:
    script = "\n".join((_HERE / file).read_text(encoding="utf-8") for file in ("events.js", f"{name}.js"))
    return st.components.v2.component(
        f"phraseweave_{name}", js=script, css=(_HERE / "components.css").read_text(encoding="utf-8")
    )


def _mount(name: str, key: str, data: dict[str, Any], handlers: Mapping[str, Callable[..., object] | None]) -> None:
    """The browser sends its latest events, numbered, so that quick clicks are neither lost nor repeated."""
    tab = current_tab()
    # Guarded now: that uses the session state, where a superseded run would stop with an event half taken.
    actions = {kind: guarded(handler) for kind, handler in handlers.items() if handler}

    def listen() -> None:
        """After a restart the browser still has its old events, which have been acted on."""
        events = st.session_state.get(key, {}).get("events") or []
        with tab.acting:
            for number, sender, kind, *arguments in events:
                if sender == tab.id and number > tab.handled.get(key, 0):
                    tab.handled[key] = number
                    if kind in actions:
                        actions[kind](*arguments)

    tab.listeners[key] = listen
    _component(name)(key=key, data=data | {"tab": tab.id}, on_events_change=listen)


def table(
    key: str,
    columns: Sequence[Column],
    rows: Sequence[Sequence[Any]],
    *,
    ids: Sequence[Any] | None = None,
    selected: Any = None,
    order: tuple[str, bool] = ("", True),
    height: int = 0,
    below: int | None = None,
    keys: bool = False,
    window: dict[str, Any] | None = None,
    on_scroll: Callable[[str, int], object] | None = None,
    on_skip: Callable[[Any], object] | None = None,
    on_select: Callable[[Any], object] | None = None,
    on_sort: Callable[[str], object] | None = None,
    on_verdict: Callable[[Any, str], object] | None = None,
) -> None:
    """Events name a row by its id, so they cannot point at another row when the data changes.

    With `below`, the table fills the window but for so many pixels. With `keys`, A, R and S accept, reject and skip
    the selected row.
    """
    data = {
        "columns": list(map(asdict, columns)),
        "rows": rows,
        "ids": list(range(len(rows)) if ids is None else ids),
        "selected": selected,
        "order": order,
        "height": height,
        "below": below,
        "keys": keys,
        "window": window,
        "selectable": bool(on_select),
    }
    handlers = {"select": on_select, "sort": on_sort, "verdict": on_verdict, "scroll": on_scroll, "skip": on_skip}
    _mount("table", key, data, handlers)


def scrolling_table(
    key: str, columns: Sequence[Column], size: int, about: object, fetch: Callable[[slice], Rows], **options: Any
) -> None:
    """Of any size: the browser gets only the rows around its view. It returns to the top when `about` changes."""
    state, token = current_tab().page_state, fingerprint(repr(about))
    seen, first = state.get(f"{key}-scrolled", ("", 0))
    start = max(0, min(first - _ABOVE, size - _WINDOW)) if seen == token else 0
    rows, ids = fetch(slice(start, start + _WINDOW))
    window = {"size": size, "start": start, "about": token}
    table(
        key,
        columns,
        rows,
        ids=ids,
        window=window,
        on_scroll=lambda *place: state.update({f"{key}-scrolled": place}),
        **options,
    )


def cards(key: str, shown: Sequence[Card], on_select: Callable[[Any], object]) -> None:
    _mount("cards", key, {"cards": list(map(asdict, shown))}, {"select": on_select})


def page_of(key: str, size: int, about: object, rows: int = PAGE_ROWS) -> slice:
    """Page buttons for `size` rows. They return to the first page when `about` changes."""
    pages = -(-size // rows)
    page = (
        st.pagination(
            pages, key=f"{key}-page-{hash((about, pages))}", max_visible_pages=5, width=80 + 38 * min(pages, 5)
        )
        if pages > 1
        else 1
    )
    return slice((page - 1) * rows, page * rows)


def graph(key: str, picture: Diagram | WebLayout, on_click: Callable[[dict[str, Any]], object]) -> None:
    """`on_click` is told what the click asks for: see `graph_svg.action_of`."""
    if isinstance(picture, Diagram):
        data: dict[str, Any] = {"svg": to_svg(picture, captioned=False).decode()}
    else:
        data = {"svg": legend_svg(picture.web, 680).decode(), "web": vis_data(picture)}
    _mount("graph", key, data, {"click": on_click})


def png_button(label: str, name: str, svg: bytes) -> None:
    """The browser draws it, as it has fonts for every script that the user can read."""
    _mount("png", "png", {"label": label, "name": name, "svg": svg.decode()}, {})


def chart(figure: Any, key: str, **options: Any) -> Any:
    picture = {"format": "svg", "filename": key}
    config = {"displaylogo": False, "toImageButtonOptions": picture, "modeBarButtons": [["resetScale2d", "toImage"]]}
    return st.plotly_chart(figure, key=key, config=config, height=figure.layout.height, **options)


def watch_tab(on_failed_uploads: Callable[[dict[str, str]], object]) -> None:
    """Draws nothing: see tab.js."""
    _mount("tab", "tab", {}, {"failed": on_failed_uploads})
