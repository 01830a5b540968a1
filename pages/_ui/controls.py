"""Widgets for the settings. The project holds each value; a widget only shows it and reports changes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.corpus.word_lists import LIST_PARSERS, list_text
from phraseweave.core.display.definitions import no_expressions
from phraseweave.core.settings import OPTIONS, PRESETS, Preset, preset_of, preset_values
from phraseweave.pages._ui import address, text
from phraseweave.pages._ui.tab import guarded, show_complaints
from phraseweave.pages._ui.uploads import Sent, uploader
from phraseweave.pages._ui.visit import Visit

_FREQUENCIES = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200, 500, 1000)
_RATES = (0.0, 1.0, 2.0, 5.0, 10.0, 20.0, 40.0, 100.0, 200.0)
buttons = partial(st.segmented_control, required=True)


def controlled(
    widget: Callable[..., Any], label: str, key: str, value: Any, on_change: Callable[[Any], object], **options: Any
) -> None:
    st.session_state[key] = value
    widget(label, key=key, on_change=guarded(lambda: on_change(st.session_state[key]), key), **options)
    show_complaints(key)


def remembered(
    widget: Callable[..., Any],
    label: str,
    name: str,
    options: dict[Any, str],
    *,
    default: Any = None,
    clears: Sequence[str] = (),
    **more: Any,
) -> Any:
    """A choice that stands in the address under `name`. A new one takes the names in `clears` out of it."""
    written = {str(each) or "any": each for each in options}
    value = written.get(address.get(name), default if default in options else next(iter(options)))

    def keep(chosen: Any) -> None:
        address.put({name: str(chosen) or "any"} | dict.fromkeys(clears))

    controlled(widget, label, f"widget-{name}", value, keep, options=list(options), format_func=options.get, **more)
    return value


def typed(
    label: str, name: str, *, default: str = "", clears: Sequence[str] = (), strip: bool = True, **options: Any
) -> str:
    """Text that stands in the address under `name`."""
    key, value = f"typed-{name}", address.get(name, default)
    if st.session_state.get(key) != value:  # otherwise it is left alone, as more may have been typed since
        st.session_state[key] = value

    def keep() -> None:
        text = st.session_state[key]
        address.put({name: text if text or default else None} | dict.fromkeys(clears))

    options = {"type": "search", "live": "150ms", "autocomplete": "off"} | options
    st.text_input(label, key=key, on_change=keep, **options)
    return value.strip() if strip else value


def picking(picked: object) -> dict[str, Any]:
    """A table's options, for a row that stands in the address. A second click on it lets go of it."""
    return {"selected": picked, "on_select": lambda id: address.put({"pick": None if id == picked else id})}


def setting(visit: Visit, *names: str) -> None:
    for name in names:
        option, value = OPTIONS[name], visit.project.settings.values()[name]
        widget: Callable[..., Any] = st.toggle
        if option.choices:
            widget = partial(
                buttons if len(option.choices) == 2 else st.selectbox,
                options=list(option.choices),
                format_func=option.choices.get,
            )
        elif name in ("min_frequency", "min_documents"):
            widget = partial(st.select_slider, options=sorted({*_FREQUENCIES, value}))
        elif name == "min_per_million":
            widget = partial(st.select_slider, options=sorted({*_RATES, value}), format_func="{:g}".format)
        elif option.bounds:
            widget = partial(
                st.number_input if name == "seed" else st.slider, min_value=option.bounds[0], max_value=option.bounds[1]
            )
        controlled(widget, option.label, name, value, partial(_change_one, visit, name), help=option.help)


def _change_one(visit: Visit, name: str, value: Any) -> None:
    visit.change({name: value})


def preset(visit: Visit) -> None:
    def look_for(name: Preset) -> None:
        visit.change(preset_values(name, visit.project.settings))
        address.put({"kind": None})  # another list has other kinds

    controlled(
        partial(st.pills, required=True),
        "Look for",
        "preset",
        preset_of(visit.project.settings),
        look_for,
        options=list(PRESETS),
        format_func=str.title,
        help=f"{OPTIONS['ranking'].help} Paper is Phrases, clustered as in Noncheva, Silva and Lopes (2003).",
    )


def lengths(visit: Visit) -> list[int]:
    """Those that have clusters. The page ends here if none has."""
    if not len(visit.expressions()):
        text.notice(no_expressions(visit.project.settings))
        st.stop()
    return list(visit.analysis.get(stages.LENGTHS))


def word_list(visit: Visit, name: str, words: list[str], hint: str) -> None:
    """A list of words that can be edited in place or loaded from a file."""
    option, parse = OPTIONS[name], LIST_PARSERS[name]

    def load(sent: Sent) -> None:
        ((file, data),) = sent
        visit.change({name: parse(list_text(data, file))})

    shown = ("\n" if name == "glossary" else " ").join(words)
    controlled(
        st.text_area,
        option.label,
        name,
        shown,
        lambda typed: visit.change({name: parse(typed)}),
        help=f"{option.help} {hint}",
    )
    uploader(f"{option.label} from a file", f"upload-{name}", load, max_upload_size=5)
