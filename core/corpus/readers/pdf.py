"""PDFs with a text layer, without their running heads and page numbers."""

import re
import threading
from collections import Counter

import pypdfium2

from core.corpus.document import Document, Incoming
from core.errors import InputError

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe
_MARGIN = 3  # lines at the top and at the bottom of a page that may be running heads
_NUMBER = re.compile(r"\d+|^[ivxlc]+$")
_LINE_END_HYPHEN = re.compile("[\x02\ufffe]")  # PDFium's marks for it


def read(file: Incoming) -> list[Document]:
    with _ONE_AT_A_TIME:
        try:
            with pypdfium2.PdfDocument(file.data) as pdf:
                texts = [page.get_textpage().get_text_range() for page in pdf]
        except pypdfium2.PdfiumError as error:
            raise InputError("It is damaged or protected by a password. Save an open copy.") from error
    pages = [
        [line.strip() for line in _LINE_END_HYPHEN.sub("-\n", text).splitlines() if line.strip()] for text in texts
    ]
    if not any(pages):
        raise InputError("It is a scan, with no text in it. Run text recognition (OCR) on it first.")
    if blank := sum(not page for page in pages):
        file.note = f"{blank} of its {len(pages)} pages hold no text. If they are scans, run OCR on them."
    lines = _without_running_heads(pages)
    # A PDF has no paragraphs. A line that stops well short of the margin ends one.
    width = sorted(map(len, lines))[len(lines) * 9 // 10] if lines else 0
    ends = ["\n" if len(line) > 0.7 * width or line.endswith("-") else "\n\n" for line in lines]
    return [Document("".join(map(str.__add__, lines, ends)), line_breaks="wrapped")]


def _without_running_heads(pages: list[list[str]]) -> list[str]:
    def shape(line: str) -> str:
        return _NUMBER.sub("#", line)

    pages_with = Counter(key for page in pages for key in set(map(shape, page[:_MARGIN] + page[-_MARGIN:])))
    # Odd and even pages, and chapters, have heads of their own, so few pages need share one.
    running = {key for key, count in pages_with.items() if count >= (2 if len(pages) <= 5 else 3)} | {"#"}
    lines = []
    for page in pages:
        top, bottom = 0, len(page)
        while top < min(_MARGIN, bottom) and shape(page[top]) in running:
            top += 1
        while bottom > max(top, len(page) - _MARGIN) and shape(page[bottom - 1]) in running:
            bottom -= 1
        lines += page[top:bottom]
    return lines
