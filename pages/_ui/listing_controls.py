"""The filters above a list of expressions. Each page has its own, so that a look-up narrows no later export."""

from dataclasses import replace
from typing import Any, get_args

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.errors import InputError
from phraseweave.core.settings import KINDS
from phraseweave.core.workspace.listing import FOLDED, STATUSES, Listing, Sort, commonest_tag_patterns
from phraseweave.pages._ui import address, controls, text
from phraseweave.pages._ui.visit import Visit

_TAG_PATTERNS = 60


def listing_controls(visit: Visit, hint: str, *, kind: str = "") -> tuple[Listing, str]:
    """`kind` is the choice that it starts with. A search with a mistake is not applied, and the mistake is returned."""

    def choice(label: str, name: str, options: dict[Any, str], default: Any = None, **more: Any) -> Any:
        return controls.remembered(st.selectbox, label, name, options, default=default, clears=["phrase"], **more)

    review, mistake = visit.shown_review(), ""
    search = controls.typed("Search", "q", clears=["phrase"], placeholder=hint, label_visibility="collapsed")
    try:
        if search:
            review.holding(search)
    except InputError as error:
        search, mistake = "", str(error)
    kinds = {FOLDED: "No fragments", "": "Every kind"} | {each: each.capitalize() for each in KINDS}
    chosen = choice("Kind", "kind", kinds, kind, label_visibility="collapsed", width=145)
    in_use = sum(bool(address.get(name)) for name in ("words", "tags", "status"))
    with st.popover(f"More filters ({in_use})" if in_use else "More filters", key="more-filters"):
        sizes = {0: "Any length"} | {each: text.count(each, "word") for each in visit.analysis.get(stages.LENGTHS)}
        listing = Listing(length=choice("Length", "words", sizes) or None, kind=chosen)
        patterns = commonest_tag_patterns(review, listing.keeps(review), _TAG_PATTERNS)
        tags = patterns and choice("Word classes", "tags", {"": "Any classes"} | {each: each for each in patterns})
        status = choice("Decision", "status", STATUSES)
    sort = next((each for each in get_args(Sort) if each == address.get("order")), listing.sort)
    order: dict[str, Any] = {"sort": sort, "descending": not address.get("rising")}
    return replace(listing, search=search, tag_pattern=tags or "", status=status, **order), mistake
