"""What a tab is looking at stands in its address, so that a reload and Back find it again.

A name here must be no setting's, or the address would be taken for a shared link.
"""

from collections.abc import Iterable, Mapping

import streamlit as st

from phraseweave.pages._ui.tab import Tab, current_tab

Value = str | int | Iterable[str] | None


def get(name: str, default: str = "") -> str:
    return st.query_params.get(name, default)


def get_all(name: str) -> tuple[str, ...]:
    return tuple(st.query_params.get_all(name))


def number(name: str) -> int | None:
    return int(get(name)) if get(name).isdecimal() and len(get(name)) < 10 else None


def put(values: Mapping[str, Value]) -> None:
    """None takes a name out."""
    for name, value in values.items():
        if value is None:
            st.query_params.pop(name, None)
        else:
            st.query_params[name] = _written(value)
    tab = current_tab()
    tab.addresses[tab.page] = _own()


def go(page: str, values: Mapping[str, Value]) -> None:
    given = {name: _written(value) for name, value in values.items() if value is not None}
    st.switch_page(f"pages/{page}.py", query_params={"project": current_tab().project} | given)


def arrive(tab: Tab, page: tuple[str, str]) -> None:
    """A page that is opened with a bare address shows what it last did in that project."""
    if tab.page != page:
        left, tab.page = tab.page, page
        tab.page_state.clear()
        if left[0] == page[0]:  # all but the mode was the other project's
            put(dict.fromkeys(_own()) | tab.addresses.get(page, {}) | {"mode": get("mode") or None})
        else:
            put({} if _own() else tab.addresses.get(page, {}))
    if get("project") != page[1]:
        st.query_params["project"] = page[1]


def _own() -> dict[str, Value]:
    return {name: get_all(name) for name in st.query_params if name != "project"}


def _written(value: Value) -> str | list[str]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else str(value)
