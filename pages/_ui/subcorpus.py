"""Choosing documents by their fields."""

import math
from collections.abc import Callable

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.corpus.added_fields import add_fields, parse_fields
from phraseweave.core.corpus.corpus import Corpus, is_numeric
from phraseweave.core.corpus.subcorpus import Condition
from phraseweave.core.corpus.word_lists import list_text
from phraseweave.pages._ui import text
from phraseweave.pages._ui.controls import controlled, remembered
from phraseweave.pages._ui.tab import guarded
from phraseweave.pages._ui.uploads import Sent, uploader
from phraseweave.pages._ui.visit import Visit

_MOST_VALUES = 2000  # a field with more is an identifier, not a way to group documents


def choose_subcorpus(
    corpus: Corpus, conditions: tuple[str, ...], key: str, on_change: Callable[[tuple[str, ...]], object]
) -> None:
    """Pick a field, then its values. Conditions on other fields stay."""
    fields = {
        name: values
        for name, values in corpus.fields.items()
        if len(values) > 1 and (len(values) <= _MOST_VALUES or is_numeric(values))
    }
    if fields:
        _choose_values(fields, [Condition.parse(each, corpus.fields) for each in conditions], key, on_change)
    else:
        text.aside("These documents have no fields to choose by. Subfolders and table columns would become fields.")
    if conditions:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.aside(f"Only where {', '.join(conditions)}")
            st.button("Use all documents", key=f"{key}-all", on_click=guarded(on_change), args=((),), type="tertiary")


def _choose_values(
    fields: dict[str, list[str]],
    conditions: list[Condition],
    key: str,
    on_change: Callable[[tuple[str, ...]], object],
) -> None:
    first, second = st.columns([1, 2])
    with first:
        names, in_use = (
            {name: name.replace("_", " ") for name in fields},
            next((each.field for each in conditions), None),
        )
        field = remembered(st.selectbox, "Choose by", f"{key}-field", names, default=in_use)
    values = fields[field]
    own = [each for each in conditions if each.field == field]

    def keep(chosen: list[Condition]) -> None:
        on_change(tuple(map(str, [*(each for each in conditions if each.field != field), *chosen])))

    with second:
        if is_numeric(values) and len(values) > 12:
            whole = (float(values[0]), float(values[-1]))
            bounds = next((each.bounds for each in own if each.bounds), whole)
            span = [bound if math.isfinite(bound) else limit for bound, limit in zip(bounds, whole, strict=True)]
            for end, (column, label) in enumerate(zip(st.columns(2), ("From", "To"), strict=True)):

                def move(value: float, end: int = end) -> None:
                    moved = (value, span[1]) if end == 0 else (span[0], value)
                    keep([] if moved == whole else [Condition.between(field, *moved)])

                with column:
                    controlled(st.number_input, label, f"{key}-{label}", span[end], move, step=1.0, format="%g")
        else:
            controlled(
                st.multiselect,
                "Values",
                f"{key}-values",
                sorted({value for each in own for value in each.admitted(values)}, key=values.index),
                lambda chosen: keep([Condition(field, value) for value in chosen]),
                options=values,
                placeholder="All",
            )


def show_added_fields(visit: Visit) -> None:
    def load(sent: Sent) -> None:
        ((file, data),) = sent
        fields = parse_fields(list_text(data, file))
        add_fields(visit.analysis.get(stages.READ), fields=fields)  # so that a table that does not fit changes nothing
        visit.change({"fields": fields})

    fields = visit.project.settings.fields
    with st.expander("Add fields from a table", expanded=any(key == "fields" for key, _ in visit.tab.complaints)):
        uploader(
            "A CSV file with a row a file: its name, and columns such as year or author",
            "fields",
            load,
            max_upload_size=20,
        )
        if fields:
            text.aside(
                f"The table has {text.count(len(fields) - 1, 'row')}. Its columns: {fields[0].replace(chr(9), ', ')}."
            )
            st.button("Remove these fields", on_click=guarded(visit.change), args=({"fields": []},))
