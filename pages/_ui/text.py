"""Text on the page. Streamlit reads Markdown in most places, so whatever may hold a user's words goes
through here, escaped."""

from collections.abc import Sequence
from html import escape
from typing import Literal

import streamlit as st


def _show(text: str, style: str, attributes: str = "") -> None:
    st.html(f'<div class="{style}" {attributes}>{escape(text)}</div>')


def heading(text: str) -> None:
    _show(text, "heading", 'role="heading" aria-level="2"')


def small_title(text: str) -> None:
    st.html(f'<h1 class="heading">{escape(text)}</h1>')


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


def marked(before: str, middle: str, after: str) -> None:
    st.html(f'<div class="body">{escape(before)}<mark>{escape(middle)}</mark>{escape(after)}</div>')


def segments(words: Sequence[Sequence[str]]) -> None:
    boxes = ("".join(f"<span>{escape(word)}</span>" for word in segment) for segment in words)
    st.html("".join(f'<div class="segment" dir="auto">{box}</div>' for box in boxes))


def title(name: str, purpose: str) -> None:
    st.html(f'<h1>{escape(name)}</h1><div class="aside">{escape(purpose)}</div>')


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
