"""The corpus's guesses: what comes next, and what ambiguous typing means."""

import streamlit as st

from phraseweave.core import stages
from phraseweave.core.queries.completion import PREDICTOR, Code, example_phrase
from phraseweave.pages._ui import address, controls, text
from phraseweave.pages._ui.components import Column, table
from phraseweave.pages._ui.visit import Visit

_MODES = {"complete": "Complete my text", "keypad": "Keypad digits", "accents": "Missing accents"}
_LABELS = {
    "keypad": "Digits as on a phone (2 for abc, 3 for def…), with a space or 0 between words",
    "accents": "Words without their accents",
}


def show_text_entry(visit: Visit) -> None:
    mode = controls.remembered(controls.buttons, "Text entry", "entry", _MODES, label_visibility="collapsed")
    example = example_phrase(visit.expressions())
    if mode == "complete":
        _complete(visit, f"{example.rpartition(' ')[0]} ".lstrip())
    else:
        _resolve(visit, mode, example)


def _complete(visit: Visit, example: str) -> None:
    predictor = visit.get(PREDICTOR)
    so_far = controls.typed("Type here, and click a suggestion to take it", "complete", default=example, strip=False)
    offers = {
        "Next word": predictor.next_words(so_far),
        "Rest of an expression": predictor.rests(so_far, visit.expressions()),
    }
    for column, (name, suggestions) in zip(st.columns(2), offers.items(), strict=True):
        with column:
            if suggestions:
                table(
                    name,
                    [Column(name), Column("Probability", "share", width="9rem")],
                    [[each.text, each.probability] for each in suggestions],
                    ids=[each.completed for each in suggestions],
                    on_select=lambda completed: address.put({"complete": completed}),
                )
            else:
                text.aside(f"{name}: the corpus has none that fits. Try fewer letters, or type on.")
    text.aside(
        "A word's probability blends the longest context that the corpus has with the shorter ones. That of a rest is "
        "its share of what follows the longest context alone."
    )


def _resolve(visit: Visit, code: Code, example: str) -> None:
    predictor = visit.get(PREDICTOR)
    words = predictor.read(controls.typed(_LABELS[code], code, default=predictor.disguise(example, code)), code)
    text.heading(visit.analysis.get(stages.TOKENS).join([each.word for each in words]))
    rows = [
        [each.typed, each.word if each.known else "no word of the corpus fits", ", ".join(each.alternatives[:8])]
        for each in words
    ]
    table("readings", [Column("Typed"), Column("Likeliest in this context"), Column("Could also be", "quiet")], rows)
