"""The corpus's guesses: what fills an open slot, what comes next, and what ambiguous input means."""

from functools import partial

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.errors import PhraseError
from phraseweave.core.queries.completion import PREDICTOR, example_phrase
from phraseweave.core.queries.frames import SHARED_FRAMES, fill_frame
from phraseweave.pages._ui import controls, text
from phraseweave.pages._ui.components import Column, page_of, table
from phraseweave.pages._ui.concordance import show_concordance
from phraseweave.pages._ui.visit import current_visit

visit, state = current_visit(), st.session_state
text.title("Predict", "Ask the whole corpus what fills a gap, what comes next, or what ambiguous typing means.")
modes = {"slots": "Open slots", "complete": "Complete my text", "keypad": "Keypad digits", "accents": "Missing accents"}
mode = controls.remembered(controls.buttons, "Predict", "predict-mode", modes, label_visibility="collapsed")
expressions, analysis = visit.expressions(), visit.analysis
tokens, key = analysis.get(stages.TOKENS), visit.key(f"predict-{mode}")
predictor = analysis.get(PREDICTOR)
write = partial(state.__setitem__, key)


def typed(label: str, example: str) -> str:
    state.setdefault(key, example)
    return st.text_input(label, key=key, live="120ms", persist_state="session", autocomplete="off")


def open_slots() -> None:
    frames = visit.get(SHARED_FRAMES)
    frame = typed("A phrase with * for each open slot, such as: on the * of", frames[0].text if frames else "")
    left, right = st.columns([2, 3])
    with right:
        columns = [
            Column("Frames that expressions share", "wrap"),
            Column("Fillers", "number", width="3rem"),
            Column("For example", "quiet"),
        ]
        rows = [[each.text, each.fillers, ", ".join(each.examples)] for each in frames]
        table("frames", columns, rows, ids=[each.text for each in frames], selected=frame, height=318, on_select=write)
        text.aside(
            "Fillers among the extracted expressions."
            if frames
            else "No two expressions differ in just one inner word."
        )
    try:
        filled = fill_frame(analysis.get(stages.INDEX), frame)
    except PhraseError as error:  # a slip in typing, which only typing mends
        with left:
            text.notice(str(error))
        return
    chosen = state.get("filling", (None, None))
    chosen = chosen[1] if chosen[0] == (analysis.key(stages.TOKENS), frame) else None
    with left:
        above = st.container()
        page = range(len(filled.counts))[page_of("fillers", len(filled.counts), frame)]
        text.aside(
            f"{text.count(len(filled.counts), 'filler')} in {text.count(len(filled.occurrences), 'occurrence')}."
        )
    with above:
        rows = [[filled.text(row), f"{filled.counts[row]:,}", filled.share(row)] for row in page]
        columns = [Column("Filler"), Column("Count", "number", width="3rem"), Column("Probability", "share")]
        table(
            "fillers",
            columns,
            rows,
            ids=page,
            selected=chosen,
            height=318,
            on_select=lambda row: state.update(filling=((analysis.key(stages.TOKENS), frame), row)),
        )
    show_concordance(analysis, filled.occurrences_of(chosen), "frame")


def complete() -> None:
    so_far = typed("Type here, and click a suggestion to take it", f"{example.rpartition(' ')[0]} ".lstrip())
    offers = {"Next word": predictor.next_words(so_far), "Rest of an expression": predictor.rests(so_far, expressions)}
    for column, (name, suggestions) in zip(st.columns(2), offers.items(), strict=True):
        with column:
            if suggestions:
                rows = [[each.text, each.probability] for each in suggestions]
                table(
                    name,
                    [Column(name), Column("Probability", "share", width="9rem")],
                    rows,
                    ids=[each.completed for each in suggestions],
                    on_select=write,
                )
            else:
                text.aside(f"{name}: the corpus has none that fits. Try fewer letters, or type on.")


def resolve() -> None:
    label = (
        "Digits as on a phone (2 for abc, 3 for def…), with a space or 0 between words"
        if mode == "keypad"
        else "Words without their accents"
    )
    words = predictor.read(typed(label, predictor.disguise(example, mode)), mode)
    text.heading(tokens.join([each.word for each in words]))
    rows = [
        [each.typed, each.word if each.known else "no word of the corpus fits", ", ".join(each.alternatives[:8])]
        for each in words
    ]
    table("readings", [Column("Typed"), Column("Likeliest in this context"), Column("Could also be", "quiet")], rows)


example = example_phrase(expressions)
{"slots": open_slots, "complete": complete}.get(mode, resolve)()
