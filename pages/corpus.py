"""Loading a corpus, and checking how it was read."""

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.corpus.languages import language_code, language_name, language_names
from phraseweave.core.corpus.samples import catalog
from phraseweave.core.display.definitions import CHARACTERS_AS_UNITS, DEFINITIONS, doubts_about
from phraseweave.core.errors import InputError
from phraseweave.core.grammar import network
from phraseweave.core.grammar.layers import brings_layers
from phraseweave.core.grammar.spacy_tagger import how_to_install, installed_model
from phraseweave.core.workspace.records import SAMPLE
from phraseweave.pages._ui import controls, text
from phraseweave.pages._ui.files import show_files, show_loader
from phraseweave.pages._ui.projects import show_projects
from phraseweave.pages._ui.subcorpus import choose_subcorpus, show_added_fields
from phraseweave.pages._ui.visit import Stopped, current_visit

visit = current_visit()
settings = visit.project.settings
modes = {"corpus": "This corpus", "projects": "Projects"}
if controls.remembered(controls.buttons, "Mode", "mode", modes, label_visibility="collapsed") == "projects":
    show_projects(visit)
    st.stop()
text.aside("Load your own texts here, or choose a sample on the left. Then check that they were read as you meant.")
show_loader(visit)

text.heading(visit.project.label)
if visit.project.kind == SAMPLE:
    sample = catalog()[visit.project.origin]
    text.aside(f"{sample.description} Source: {sample.credit}. Licence: {sample.licence}.")
with st.sidebar:
    controls.setting(visit, "unit", "tokenizer", "duplicates")
analysis = visit.analysis
summary = st.container()
with summary:
    loaded = visit.get(stages.LOADED)
    try:
        chosen = visit.get(stages.CORPUS)
    except InputError:  # it is said below
        chosen = loaded

# The controls come first: if a setting leaves nothing to analyse, it must still be within reach.
with st.sidebar:
    language = settings.language
    languages = {"auto": f"Detected: {language_name(chosen.language)}"} | language_names()
    languages.setdefault(language, language_name(language))
    controls.controlled(
        st.selectbox,
        "Language",
        "language",
        language,
        lambda code: visit.change({"language": code}),
        options=list(languages),
        format_func=languages.get,
        help="It selects abbreviations, elision and function words.",
    )
    code = chosen.language if language == "auto" else language_code(language)
    if loaded.names and brings_layers(loaded):
        text.aside("This corpus brings its own lemmas and tags.")
    else:
        built_in = code in network.languages()
        text.aside(
            "Word classes and lemmas are built in for this language."
            if built_in
            else "This language has no built-in word classes or lemmas."
        )
        if settings.tagger or installed_model(code):
            controls.setting(visit, "tagger")
        elif not built_in:
            with st.expander("Word classes and lemmas"):
                text.aside(how_to_install(code))
if loaded.names:
    show_added_fields(visit)
    with st.expander("Subcorpus", expanded=bool(settings.where)):
        choose_subcorpus(loaded, settings.where, "only", lambda where: visit.change({"where": where}))
preview = st.container()
files = st.container()
try:
    with summary:
        visit.expressions()
except (InputError, Stopped):
    with files:
        show_files(visit, loaded, None)
    raise
corpus, tokens = analysis.get(stages.CORPUS), analysis.get(stages.TOKENS)
with summary:
    with st.container(horizontal=True):
        st.metric("Words" if tokens.mode in ("standard", "whitespace") else "Units", f"{tokens.size:,}")
        st.metric("Different words", f"{len(tokens.words) - 1:,}")
        st.metric("Segments", f"{tokens.segments:,}", help=DEFINITIONS["segment"])
        st.metric("Documents", f"{len(corpus.names):,}")
        if settings.duplicates != "paragraphs":
            st.metric("Repeated", f"{visit.get(stages.REPEATED_SHARE):.1%}", help=DEFINITIONS["repeated"])
        st.metric("Language", language_name(tokens.language))
    if tokens.mode == "unspaced":
        text.notice(CHARACTERS_AS_UNITS)
    if skipped := sum(entry["skipped"] for entry in corpus.report):
        text.notice(f"{text.count(skipped, 'file')} skipped. The table below says why.", "problem")
    if doubts := doubts_about(corpus):
        text.notice(doubts, "problem")
with files:
    row = show_files(visit, corpus, corpus.words_by_file(tokens.document_sizes))
with preview:
    document = int(next(iter((corpus.files == row).nonzero()[0]), 0))
    text.heading("How the text was divided")
    text.aside(f"The start of {corpus.names[document]}. Each box is a segment. {DEFINITIONS['segment']}")
    text.segments(tokens.opening(document))
st.page_link("pages/expressions.py", label="Next: read its expressions", icon=":material/arrow_forward:")
