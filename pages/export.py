"""Taking the work away: tables, a termbase, a report, the settings and a link."""

from urllib.parse import urljoin

import streamlit as st

from core.comparison import compare
from core.corpus.word_lists import list_text
from core.export import export, report
from core.export.csv_files import to_zip
from core.export.methods import methods_paragraph
from core.export.tables import Results
from core.settings import parse_toml
from core.workspace.links import link_query
from pages._ui import text
from pages._ui.components import download
from pages._ui.controls import listing_controls
from pages._ui.visit import current_visit, guarded

visit, state = current_visit(), st.session_state
text.title("Export", "Every file holds all the rows under the filter below, and its name says which filter that was.")
visit.expressions()
analysis, settings = visit.analysis, visit.project.settings
listing = listing_controls(visit, "export", "Only expressions that contain…")
results = Results(visit.review(), listing)
added = len(results.added)
text.body(
    f"{text.count(len(results.rows), 'expression')} ({listing.describe()})"
    + f", and {added:,} that you added." * bool(added)
)
compared = state.get(visit.key("comparison"))


def make_report() -> bytes:
    comparison = (compare(*compared[:2]), compared[2], compared[3]) if compared else None
    return next(report.write(results, comparison))[1]


offers = [
    (
        "Excel workbook",
        "xlsx",
        lambda: next(export(results, "xlsx"))[1],
        "All expressions, and a sheet for each cluster.",
    ),
    (
        "CSV tables",
        "zip",
        lambda: to_zip(export(results, "csv")),
        "All expressions, and a table with features for each cluster.",
    ),
    (
        "Termbase (TBX)",
        "tbx",
        lambda: next(export(results, "tbx"))[1],
        "With a context and its source. Only accepted terms, if you reviewed any.",
    ),
    (
        "Report (HTML)",
        "html",
        make_report,
        "Figures, networks and methods" + (", with your last comparison." if compared else "."),
    ),
]
for column, (label, suffix, make, about) in zip(st.columns(4, border=True), offers, strict=True):
    with column:
        download(label, listing.file_name(suffix), make, type="primary", width="stretch")
        text.aside(about)

text.heading("Methods paragraph")
st.code(methods_paragraph(analysis), language=None, wrap_lines=True)

left, right = st.columns(2, border=True)
with left:
    text.heading("Settings")
    text.aside("To repeat this run: phraseweave analyze CORPUS --settings settings.toml --out results")
    download("Download the settings", "settings.toml", settings.to_toml().encode)

    def load() -> None:
        if file := state["settings-file"]:
            visit.change(parse_toml(list_text(file.getvalue(), file.name), file.name))

    st.file_uploader("Or use a settings file here", key="settings-file", on_change=guarded(load), max_upload_size=5)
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
