"""PDFs with a text layer, without their running heads and page numbers."""

import re
import threading
from collections import Counter

import pypdfium2
import regex

from phraseweave.core.corpus.document import Document, Incoming
from phraseweave.core.corpus.readers.pdf_lines import lines_of
from phraseweave.core.errors import InputError
from phraseweave.core.runtime.progress import interruptible

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe
_MARGIN = 3  # lines at the top and at the bottom of a page that may be running heads
_NARROWEST = 35  # characters in a column
_NUMBER = re.compile(r"\d{1,5}")
_FOLIO = re.compile(r"[-– ]*(?:\d{1,4}|[ivxl]+)[-– ]*")
_ILLEGIBLE = regex.compile(r"[\p{Cc}\p{Co}\p{Cn}\p{Cs}\ufffd]")
_SYMBOL = regex.compile(r"[!#$%&*+<=>@\\^`{|}~¡-¬®-¿]")  # a table of statistics may have as many
_ACCENTED = regex.compile("[À-ÿ]")


def read(file: Incoming) -> list[Document]:
    with _ONE_AT_A_TIME:
        try:
            with pypdfium2.PdfDocument(file.data) as pdf:
                pages = [lines_of(page) for page in interruptible(pdf, every=1)]
        except pypdfium2.PdfiumError as error:
            raise InputError("It is damaged or protected by a password. Save an open copy.") from error
    if not any(pages):
        raise InputError("It is a scan, with no text in it. Run text recognition (OCR) on it first.")
    if blank := sum(not page for page in pages):
        file.notes.append(f"{blank} of its {len(pages)} pages hold no text. If they are scans, run OCR on them.")
    if 2 * sum(map(_is_gibberish, pages)) > len(pages) - blank:
        raise InputError(
            "Its text layer is gibberish. Run text recognition (OCR) on it, or load the original document."
        )
    if garbled := sum(
        _is_gibberish(page) or 5 * len(_SYMBOL.findall("".join(page))) > len("".join(page)) > 20 for page in pages
    ):
        file.doubt(f"{garbled} of its {len(pages)} pages look like gibberish. If so, run text recognition (OCR) on it.")
    lines, removed = _without_running_heads(pages)
    if removed:
        file.notes.append(f"Left out {len(removed):,} running heads and page numbers, such as “{removed[0][:60]}”.")
    text = "".join(line + ("\n" if _runs_on(lines, at) else "\n\n") for at, line in enumerate(lines))
    return [Document(text, line_breaks="wrapped")]


def _is_gibberish(page: list[str]) -> bool:
    """Without a table from its shapes to letters, a font gives control codes or a soup of accents."""
    text = "".join(page)
    letters, odd = sum(map(str.isalnum, text)), len(_ILLEGIBLE.findall(text))
    return len(text) > 20 and (odd > 0.12 * len(text) or len(_ACCENTED.findall(text)) > 0.6 * letters > 0)


def _runs_on(lines: list[str], at: int) -> bool:
    """A PDF has no paragraphs. One ends where a line stops well short of its column's width."""
    widths = sorted(map(len, lines[max(0, at - 4) : at + 5]))
    width = max(widths[len(widths) * 2 // 3], _NARROWEST * lines[at].isascii())
    return len(lines[at]) > 0.7 * width or lines[at].endswith("-") or "".join(lines[at + 1 : at + 2])[:1].islower()


def _without_running_heads(pages: list[list[str]]) -> tuple[list[str], list[str]]:
    """The lines kept, and those removed."""

    def shapes(line: str, page: int) -> set[object]:
        """A running head is the same on every page, but for a number that keeps step with the pages."""
        return {line} | {(_NUMBER.sub("#", line), int(number) - page) for number in _NUMBER.findall(line)}

    margins = [page[:_MARGIN] + page[-_MARGIN:] for page in pages]
    pages_with = Counter(
        shape
        for number, lines in enumerate(margins)
        for shape in set().union(*(shapes(line, number) for line in lines))
    )
    # Odd and even pages, and chapters, have heads of their own, so few pages need share one.
    enough = 2 if len(pages) <= 5 else 3
    kept, removed = [], []
    for number, page in enumerate(pages):
        running = [
            bool(_FOLIO.fullmatch(line)) or any(pages_with[shape] >= enough for shape in shapes(line, number))
            for line in page
        ]
        top = [*running[:_MARGIN], False].index(False)
        bottom = len(page) - [*running[::-1][:_MARGIN], False].index(False)
        if top >= bottom:  # a page is never all heads
            top, bottom = 0, len(page)
        kept += page[top:bottom]
        removed += page[:top] + page[bottom:]
    return kept, removed
