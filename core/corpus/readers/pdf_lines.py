"""A PDF page's lines in the order of reading. PDFium gives them as they were drawn, so where each letter stands
decides what is raised, what runs from right to left, and what belongs to another column."""

import ctypes
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
import regex

from phraseweave.core.corpus.readers import note_marks

_RIGHT_TO_LEFT = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
_HAS_RIGHT_TO_LEFT = regex.compile(_RIGHT_TO_LEFT).search
_RIGHT_TO_LEFT_RUN = regex.compile(rf"{_RIGHT_TO_LEFT}(?:[^\p{{Bidi_Class=L}}]*{_RIGHT_TO_LEFT})?")
_LEFT_TO_RIGHT_RUN = regex.compile(
    r"\d*\p{Bidi_Class=L}(?:[\p{Bidi_Class=L}\d .'’&/-]*[\p{Bidi_Class=L}\d])?|\d+(?:[.,:/]\d+)*"
)
_VOWEL_MARK = regex.compile(r"(?V1)[\p{Mn}&&[\u0590-\u06ff]]")  # these do not count, and are drawn out of turn
_MAYBE_RAISED = regex.compile(r"(?<=[^\s\d]|\d{2})(?=[\d*†‡])")
_NOTE_MARK = regex.compile(r"[\d*†‡]+(?:[,–-]\d+)*")
_SPACE, _GUTTER = 0.12, 0.8  # of a letter's height
_FEWEST_WORDS = 3  # across a column of prose


class _Letters(NamedTuple):
    text: str
    boxes: np.ndarray  # a row a character: left, top, right and bottom

    def take(self, places: list[int]) -> "_Letters":
        return _Letters("".join(self.text[each] for each in places), self.boxes[places])

    def part(self, start: int, end: int) -> "_Letters":
        return _Letters(self.text[start:end], self.boxes[start:end])


class _Cell(NamedTuple):
    """A stretch of a line between wide gaps."""

    edge: float  # where it starts
    text: str


def lines_of(page: pypdfium2.PdfPage) -> list[str]:
    rows = [_cells(_in_reading_order(line)) for line in _lines(_letters(page.get_textpage()))]
    lines = []
    for are_columns, group in groupby(_with_columns(rows), lambda row: row[0]):
        block = [cells for _, cells in group]
        if are_columns:  # drawn across the page, and read down it
            edges = [cell.edge for cell in max(block, key=len)]
            cells = sorted((cell for row in block for cell in row), key=lambda cell: _nearest(edges, cell.edge))
            lines += [cell.text for cell in cells]
        else:
            lines += ["\t".join(cell.text for cell in row) for row in block]  # cells of a table
    return [stripped for line in lines if (stripped := note_marks.settled(line).strip())]


def _letters(page: pypdfium2.PdfTextPage) -> _Letters:
    count, text = page.count_chars(), page.get_text_range(errors="replace")
    if len(text) != count:
        text = "".join(chr(min(pdfium.FPDFText_GetUnicode(page, each), 0x10FFFF)) for each in range(count))
    boxes, measure, handle = (pdfium.FS_RECTF * count)(), pdfium.FPDFText_GetLooseCharBox, page.raw
    for place, box in enumerate(boxes):
        measure(handle, place, ctypes.byref(box))
    # PDFium has two marks for a hyphen at the end of a line.
    letters = _Letters(regex.sub("[\x02\ufffe]", "\u2010", text), np.frombuffer(boxes, np.float32).reshape(-1, 4))
    if not _VOWEL_MARK.search(text):
        return letters
    return letters.take([place for place, letter in enumerate(text) if not _VOWEL_MARK.match(letter)])


def _lines(letters: _Letters) -> list[_Letters]:
    """PDFium also starts a line wherever text is raised or lowered."""
    lines: list[_Letters] = []
    for found in regex.finditer(r"[^\r\n\u2010]*(?:[^\r\n\u2010 ]\u2010?|\u2010) *", letters.text):
        line = letters.part(*found.span())
        if lines and _carries_on(lines[-1], line):
            line = _Letters(lines[-1].text + line.text, np.r_[lines.pop().boxes, line.boxes])
        lines.append(line)
    return [line._replace(text=line.text.replace("\u2010", "-")) for line in lines]


def _carries_on(line: _Letters, more: _Letters) -> bool:
    if _HAS_RIGHT_TO_LEFT(line.text + more.text):  # its pieces come in any order, and a lone one may ride high
        (_, top, _, bottom), (_, next_top, _, next_bottom) = (np.median(each.boxes, axis=0) for each in (line, more))
        reach = 2 if len(more.text.strip()) == 1 else 0.7
        return bool(abs(top + bottom - next_top - next_bottom) / 2 < reach * (top - bottom))
    _, top, right, bottom = line.boxes[len(line.text.rstrip()) - 1].tolist()
    left, next_top, _, next_bottom = more.boxes[len(more.text) - len(more.text.lstrip(" "))].tolist()
    is_level = min(top, next_top) - max(bottom, next_bottom) > 0.4 * min(top - bottom, next_top - next_bottom)
    return bool(is_level and abs(left - right) < (top - bottom) / 2)


def _in_reading_order(line: _Letters) -> _Letters:
    if line.text.isascii() or not _HAS_RIGHT_TO_LEFT(line.text):
        return line
    line = _left_to_right(line)
    if 2 * len(regex.findall(_RIGHT_TO_LEFT, line.text)) > sum(map(str.isalpha, line.text)):
        return line.take(_turned(line.text, _LEFT_TO_RIGHT_RUN)[::-1])
    return line.take(_turned(line.text, _RIGHT_TO_LEFT_RUN))


def _left_to_right(line: _Letters) -> _Letters:
    """As it is seen. A space that PDFium has added may stand too far left, or where there is no gap."""
    middles, is_space = line.boxes[:, 0] + line.boxes[:, 2], np.array([each == " " for each in line.text])
    # The two letters of a ligature may share their box. In lam-alef, the alef is on the left.
    order = np.lexsort(([each == "ل" for each in line.text], middles))
    letters = order[~is_space[order]]
    gaps = np.r_[0, line.boxes[letters[1:], 0] - line.boxes[letters[:-1], 2], 0]  # before each letter
    places = np.searchsorted(middles[letters], middles[is_space])
    near = (places[:, None] + [0, 1, 2]).clip(0, len(letters))
    is_wide = gaps[near] >= 0.75 * gaps[near].max(axis=1, keepdims=True)
    is_drawn = line.boxes[is_space, 2] > line.boxes[is_space, 0]
    places = np.where(is_drawn, places, near[np.arange(len(near)), is_wide.argmax(axis=1)])
    is_real = is_drawn | (gaps[places] > _SPACE * np.ptp(line.boxes[:, 1::2], axis=1).max())
    return line.take(np.insert(letters, places[is_real], np.flatnonzero(is_space)[is_real]).tolist())


def _turned(text: str, runs: regex.Pattern[str]) -> list[int]:
    """Its places, with each of these runs reversed."""
    order = list(range(len(text)))
    for run in runs.finditer(text):
        order[run.start() : run.end()] = order[run.start() : run.end()][::-1]
    return order


def _cells(line: _Letters) -> list[_Cell]:
    shown = np.flatnonzero(np.frombuffer(line.text.encode("utf-32-le", "surrogatepass"), np.uint32) != ord(" "))
    left, top, right, bottom = line.boxes[shown].T
    gaps = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
    starts = [0, *(np.flatnonzero(gaps > _GUTTER * (top - bottom).max()) + 1).tolist()]
    edges = left if left[0] <= left[-1] else right
    spans = pairwise([*shown[starts].tolist(), len(line.text)])
    return [_Cell(float(edges[at]), _marked(line.part(*span))) for at, span in zip(starts, spans, strict=True)]


def _marked(cell: _Letters) -> str:
    """With what is raised between the signs of `note_marks`."""
    text, done = "", 0
    for place in (each.start() for each in _MAYBE_RAISED.finditer(cell.text)):
        (_, top, _, bottom), (*_, own_bottom) = cell.boxes[place - 1 : place + 1].tolist()
        if place >= done and own_bottom - bottom > 0.25 * (top - bottom) > 0:
            mark = _NOTE_MARK.match(cell.text, place)
            text += f"{cell.text[done:place]}{note_marks.RAISED}{mark[0]}{note_marks.LEVEL}"
            done = mark.end()
    return (text + cell.text[done:]).strip()


def _with_columns(rows: list[list[_Cell]]) -> list[tuple[bool, list[_Cell]]]:
    """Whether each row is part of columns: one of its gaps ends where its neighbour's does, with prose on both sides.
    Its other gaps are only wide spaces."""

    def aligned(row: list[_Cell], at: int) -> list[_Cell]:
        near = [cell.edge for other in rows[max(0, at - 1) : at + 2] if other is not row for cell in other[1:]]
        cells = row[:1]
        for cell in row[1:]:
            if any(abs(cell.edge - edge) < 1.5 for edge in near):
                cells.append(cell)
            else:
                cells[-1] = cells[-1]._replace(text=f"{cells[-1].text} {cell.text}")
        return cells

    def has_prose(row: list[_Cell]) -> bool:
        return sum(len(cell.text.split()) >= _FEWEST_WORDS for cell in row) > 1

    found = []
    for is_split, group in groupby((aligned(row, at) for at, row in enumerate(rows)), lambda row: len(row) > 1):
        block = list(group)
        are_columns = is_split and 2 * sum(map(has_prose, block)) > len(block)
        found += [(are_columns, row) for row in block]
    return found


def _nearest(edges: list[float], edge: float) -> int:
    return min(range(len(edges)), key=lambda place: abs(edges[place] - edge))
