"""Text on the page. Streamlit reads Markdown in most places, so whatever may hold a user's words goes
through here, escaped."""

from collections.abc import Sequence
from html import escape
from typing import Literal

import streamlit as st


def _show(text: str, style: str, attributes: str = "") -> None:
    st.html(f'<div class="{style}" {attributes}>{escape(text)}</div>')


def heading(text: str, note: str = "") -> None:
    small = f" <small>{escape(note)}</small>" if note else ""
    st.html(f'<div class="heading" role="heading" aria-level="2">{escape(text)}{small}</div>')


def body(text: str) -> None:
    _show(text, "body")


def aside(text: str) -> None:
    _show(text, "aside")


def lines(texts: Sequence[str], rows: int) -> None:
    """In a fixed height, which they share. What does not fit shows on hovering."""
    style = f"--rows: {rows // len(texts)}"
    st.html("".join(f'<div class="line" style="{style}" title="{escape(each)}">{escape(each)}</div>' for each in texts))


def facts(entries: Sequence[tuple[str, str]]) -> None:
    """Each has a label."""
    rows = "".join(f"<dt>{escape(label)}</dt><dd>{escape(fact)}</dd>" for label, fact in entries)
    st.html(f'<dl class="facts">{rows}</dl>')


def formula(text: str) -> None:
    _show(text, "formula")


def notice(text: str, kind: Literal["info", "good", "problem"] = "info") -> None:
    _show(text, f"notice {kind}", f'role="{"alert" if kind == "problem" else "status"}"')


def marked(before: str, middle: str, after: str, source: str) -> None:
    """In a box that scrolls, it starts at the middle: see tab.js."""
    passage = f"{escape(before)}<mark>{escape(middle)}</mark>{escape(after)}"
    st.html(f'<div class="body passage">{passage}</div><div class="aside">{escape(source)}</div>')


def segments(words: Sequence[Sequence[str]]) -> None:
    boxes = ("".join(f"<span>{escape(word)}</span>" for word in segment) for segment in words)
    st.html("".join(f'<div class="segment" dir="auto">{box}</div>' for box in boxes))


def title(name: str, subject: str) -> None:
    line = f'<span title="{escape(subject)}">{escape(subject)}</span>'
    st.html(f'<header class="title"><h1>{escape(name)}</h1>{line}</header>')


def query(cql: str, figures: str) -> None:
    hint = escape(f"{cql}\nYour query in CQL, which you may also type. [] is any word, and %c ignores capitals.")
    st.html(f'<div class="aside query" title="{hint}">{escape(figures)} · <code>{escape(cql)}</code></div>')


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
