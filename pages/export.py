"""Taking the work away: tables, a termbase, a report, the settings and a link."""

from functools import partial
from urllib.parse import urljoin

import streamlit as st

from phraseweave.core.corpus.samples import PREFIX
from phraseweave.core.corpus.word_lists import list_text
from phraseweave.core.export import FormatName, export, report, write
from phraseweave.core.export.downloads import first_file, zipped
from phraseweave.core.export.methods import methods_paragraph
from phraseweave.core.export.tables import Results
from phraseweave.core.export.tbx import NO_TERMS
from phraseweave.core.queries.comparison import compare
from phraseweave.core.settings import parse_toml
from phraseweave.core.workspace.links import link_query
from phraseweave.core.workspace.records import ACCEPTED, SAMPLE
from phraseweave.pages._ui import text, verdicts
from phraseweave.pages._ui.downloads import download
from phraseweave.pages._ui.listing_controls import listing_controls
from phraseweave.pages._ui.uploads import Sent, uploader
from phraseweave.pages._ui.visit import current_visit

visit, state = current_visit(), st.session_state
visit.expressions()
analysis, settings = visit.analysis, visit.project.settings
with st.container(horizontal=True):
    listing, mistake = listing_controls(visit, "Only expressions that hold a word or a pattern…")
if mistake:
    text.notice(mistake, "problem")
    st.stop()
results = Results(visit.shown_review(), listing)
text.body(
    f"{results.summary()} ({listing.describe()}). Files are made from just these, and their names say so. "
    "For a glossary, choose Accepted under More filters."
)
verdicts.show_conflicts(results.review)
compared = state.get(visit.key("comparison"))
compared = compared if compared and all(side.source.exists() for side in compared[:2]) else None


def make(format: FormatName) -> bytes:
    """With the decisions as they are when the button is pressed: this tab may have stood open for long."""
    current = Results(visit.review(), listing)
    if format == "csv":
        return zipped(export(current, format))
    if format == "html":
        return first_file(
            report.write(current, (compare(*compared[:2]), compared[2], compared[3]) if compared else None)
        )
    return first_file(write(current, format))


terms, absent = len(results.attested_terms), len(results.terms) - len(results.attested_terms)
which = "that you accepted" if len(results.review.rows(ACCEPTED)) else "that you have not rejected"
termbase = f"The {text.count(terms, 'term')} {which}, with a context and its source." if terms else NO_TERMS
if absent:
    termbase += f" It leaves out {absent:,} with no occurrence in this corpus."
offers: list[tuple[str, FormatName, str, str]] = [
    ("Excel workbook", "xlsx", "xlsx", "All expressions, and a sheet for each cluster."),
    ("CSV tables", "csv", "zip", "All expressions, and a table with features for each cluster."),
    ("Termbase (TBX)", "tbx", "tbx", termbase),
    (
        "Report (HTML)",
        "html",
        "html",
        f"Figures, networks and methods{', with your last comparison' if compared else ''}.",
    ),
]
for column, (label, format, suffix, about) in zip(st.columns(len(offers), border=True), offers, strict=True):
    with column:
        empty = format == "tbx" and not terms
        name = listing.file_name(suffix)
        download(label, name, partial(make, format), large=True, type="primary", width="stretch", disabled=empty)
        text.aside(about)

text.heading("Methods paragraph")
st.code(methods_paragraph(analysis), language=None, wrap_lines=True)

left, right = st.columns(2, border=True)
with left:
    text.heading("Settings")
    corpus = PREFIX + visit.project.origin if visit.project.kind == SAMPLE else "CORPUS"
    text.aside(f"To repeat this run: phraseweave analyze {corpus} --settings settings.toml --out results")
    download("Download the settings", "settings.toml", settings.to_toml().encode)

    def load(sent: Sent) -> None:
        ((file, data),) = sent
        visit.change(parse_toml(list_text(data, file), file))

    uploader("Or use a settings file here", "settings-file", load, max_upload_size=5)
with right:
    text.heading("Link to share")
    offer = visit.workspace.library.offer_of(visit.project)
    st.code(f"{urljoin(st.context.url or '', '.')}?{link_query(settings, offer)}", language=None, wrap_lines=True)
    text.aside(
        (
            "It opens this corpus with these settings."
            if offer
            else "It carries the settings alone: your upload stays private."
        )
        + " It gives no access to your projects, decisions or glossary. For others to use it, it must name this "
        "machine rather than localhost."
    )
