"""Widgets for the settings. The project holds each value; a widget only shows it and reports changes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.corpus.word_lists import LIST_PARSERS, list_text
from phraseweave.core.display.definitions import NO_EXPRESSIONS
from phraseweave.core.settings import KINDS, OPTIONS, PRESETS, preset_of
from phraseweave.core.workspace.listing import FOLDED, STATUSES, Listing, commonest_tag_patterns
from phraseweave.pages._ui import text
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.uploads import Sent, uploader
from phraseweave.pages._ui.visit import Visit

_FREQUENCIES = (1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100, 200, 500, 1000)
_TAG_PATTERNS = 60
buttons = partial(st.segmented_control, required=True)


def controlled(
    widget: Callable[..., Any], label: str, key: str, value: Any, on_change: Callable[[Any], object], **options: Any
) -> None:
    st.session_state[key] = value
    widget(label, key=key, on_change=guarded(lambda: on_change(st.session_state[key])), **options)


def remembered(
    widget: Callable[..., Any], label: str, key: str, options: dict[Any, str], *, default: Any = None, **more: Any
) -> Any:
    """A choice that this tab keeps across pages for as long as it is among the options."""
    value = next(each for each in (st.session_state.get(key), default, *options) if each in options)
    keep = partial(st.session_state.__setitem__, key)
    controlled(widget, label, f"widget-{key}", value, keep, options=list(options), format_func=options.get, **more)
    return value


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
        elif option.bounds:
            widget = partial(
                st.number_input if name == "seed" else st.slider, min_value=option.bounds[0], max_value=option.bounds[1]
            )
        controlled(widget, option.label, name, value, partial(_change_one, visit, name), help=option.help)


def _change_one(visit: Visit, name: str, value: Any) -> None:
    visit.change({name: value})


def preset(visit: Visit) -> None:
    controlled(
        buttons,
        "Look for",
        "preset",
        preset_of(visit.project.settings),
        lambda name: visit.change(PRESETS[name]),
        options=list(PRESETS),
        format_func=str.title,
        help=f"{OPTIONS['ranking'].help} Paper is Phrases, clustered as in Noncheva, Silva and Lopes (2003).",
    )


def lengths(visit: Visit) -> list[int]:
    """Those that have clusters. The page ends here if none has."""
    if not len(visit.expressions()):
        text.notice(NO_EXPRESSIONS)
        st.stop()
    return list(visit.analysis.get(stages.LENGTHS))


def length_choice(visit: Visit) -> int:
    """The length whose clusters are shown. It is kept in the address, so a reload keeps it."""
    offered = lengths(visit)
    asked = st.query_params.get("length", "")
    st.session_state.setdefault("length", int(asked) if asked.isdecimal() else None)
    with st.sidebar:
        length = remembered(
            buttons,
            "Words in the expression",
            "length",
            {each: str(each) for each in offered},
            help="Each length is clustered on its own.",
        )
    if length != min(offered) or asked:
        st.query_params["length"] = length
    return length


def listing_controls(visit: Visit, key: str, hint: str, *, kind: str = "") -> Listing:
    """A filter on the expressions. Each page has its own, so that a look-up narrows no later export.
    `kind` is the choice that it starts with."""
    with st.container(horizontal=True):
        search = st.text_input(
            "Search",
            key=visit.key(f"{key}-search"),
            placeholder=hint,
            type="search",
            live="150ms",
            persist_state="session",
            label_visibility="collapsed",
            on_change=lambda: st.session_state.pop(visit.key("phrase"), None),
        )

        def choice(label: str, name: str, options: dict[Any, str], width: int, default: Any = None) -> Any:
            return remembered(
                st.selectbox,
                label,
                f"{key}-{name}",
                options,
                default=default,
                label_visibility="collapsed",
                width=width,
            )

        sizes = {0: "Any length"} | {each: f"{each} words" for each in visit.analysis.get(stages.LENGTHS)}
        length = choice("Length", "length", sizes, 125)
        kinds = {FOLDED: "No fragments", "": "Every kind"} | {each: each.capitalize() for each in KINDS}
        listing = Listing(length=length or None, kind=choice("Kind", "kind", kinds, 150, kind))
        review = visit.shown_review()
        patterns = commonest_tag_patterns(review, listing.rows(review), _TAG_PATTERNS)
        tags = patterns and choice("Word classes", "tags", {"": "Any classes"} | {each: each for each in patterns}, 170)
        status = choice("Decision", "status", STATUSES, 130)
    sort, descending = st.session_state.get(f"{key}-order", (listing.sort, listing.descending))
    return replace(
        listing, search=search.strip(), tag_pattern=tags or "", status=status, sort=sort, descending=descending
    )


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
