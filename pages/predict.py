"""The corpus's guesses: what fills an open slot, what comes next, and what ambiguous input means."""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.networks.completion import CODES, Predictor
from core.networks.frames import fill_frame, shared_frames
from pages._ui import controls, text
from pages._ui.components import Column, page_of, table
from pages._ui.concordance import show_concordance
from pages._ui.visit import current_visit

visit, state = current_visit(), st.session_state
text.title("Predict", "Ask the whole corpus what fills a gap, what comes next, or what ambiguous typing means.")
modes = {"slots": "Open slots", "complete": "Complete my text", "keypad": "Keypad digits", "accents": "Missing accents"}
mode = controls.remembered(controls.buttons, "Predict", "predict-mode", modes, label_visibility="collapsed")
expressions, analysis = visit.expressions(), visit.analysis
tokens, key = analysis.tokens(), visit.key(f"predict-{mode}")
predictor = analysis.cached("counting", "predictor", lambda: Predictor(analysis.index()))
write = partial(state.__setitem__, key)


def typed(label: str, example: str) -> str:
    state.setdefault(key, example)
    return st.text_input(label, key=key, live="120ms", persist_state="session", autocomplete="off")


def open_slots() -> None:
    frames = visit.wait("frames", lambda: analysis.cached("filtering", "frames", lambda: shared_frames(expressions)))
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
        filled = fill_frame(analysis.index(), frame)
    except InputError as error:  # a slip in typing, which only typing mends
        with left:
            text.notice(str(error))
        return
    chosen = state.get("filling", (None, None))
    chosen = chosen[1] if chosen[0] == (analysis.key("units"), frame) else None
    with left:
        above = st.container()
        page = range(len(filled.counts))[page_of("fillers", len(filled.counts), frame)]
        text.aside(f"{text.count(len(filled.counts), 'filler')} in {text.count(len(filled.starts), 'occurrence')}.")
    with above:
        rows = [
            [
                " … ".join(tokens.shown[word] for word in filled.words[row]),
                f"{filled.counts[row]:,}",
                filled.counts[row] / len(filled.starts),
            ]
            for row in page
        ]
        columns = [Column("Filler"), Column("Count", "number", width="3rem"), Column("Probability", "share")]
        table(
            "fillers",
            columns,
            rows,
            ids=page,
            selected=chosen,
            height=318,
            on_select=lambda row: state.update(filling=((analysis.key("units"), frame), row)),
        )
    show_concordance(
        analysis,
        filled.starts if chosen is None else filled.starts[filled.filling_of == chosen],
        filled.length,
        "frame",
    )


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
    codes = typed(label, " ".join(map(CODES[mode], tokens.split(example))))
    words = predictor.resolve(codes.replace("0", " ").split() if mode == "keypad" else tokens.split(codes), mode)
    text.heading(tokens.join([each.word for each in words]))
    rows = [
        [each.typed, each.word if each.known else "no word of the corpus fits", ", ".join(each.alternatives[:8])]
        for each in words
    ]
    table("readings", [Column("Typed"), Column("Likeliest in this context"), Column("Could also be", "quiet")], rows)


example = next(iter(expressions.take((expressions.length >= 3).nonzero()[0][:1]).texts.to_pylist()), "")
{"slots": open_slots, "complete": complete}.get(mode, resolve)()
