"""A network as a picture, for print and for the page. It uses only what every SVG renderer draws."""

import json
from typing import Any

from phraseweave.core.display import diagram_layout, web_layout
from phraseweave.core.display.legends import Stroke, legend_of, stroke_of
from phraseweave.core.display.lettering import fitted, text_width, wrapped
from phraseweave.core.export.templating import render
from phraseweave.core.networks.diagram import Bar, Diagram, Figure, percent
from phraseweave.core.networks.web import Thread, Web

ANYWHERE = "corpus"  # among the conditions of a figure that counts the whole corpus
_MARGIN, _NARROWEST = 12, 520
_LINE = 19
Point = tuple[float, float]


def to_svg(picture: Diagram | web_layout.WebLayout, *, captioned: bool = True) -> bytes:
    """With its legend and, if `captioned`, its title and caption."""
    if isinstance(picture, Diagram):
        layout = diagram_layout.lay_out(picture)
        frame = _frame(picture, layout.width, layout.top, layout.bottom, captioned)
        return render("diagram.svg", **frame, layout=layout, sizes=diagram_layout, action=_action)
    frame = _frame(picture.web, picture.width, -8, picture.height + 10, captioned)
    threads = [(each, *_ends(picture, each)) for each in picture.web.threads]
    return render("web.svg", **frame, layout=picture, sizes=web_layout, threads=threads)


def legend_svg(web: Web, width: float) -> bytes:
    return render("frame.svg", **_frame(web, width, 0, 0, captioned=False))


def action_of(figure: Figure, fixes: str | None = None) -> dict[str, Any]:
    """What a click asks for: the figure's lines and, with `fixes`, that a value be fixed or freed."""
    return {"pick": [*map(str, figure.conditions), *[ANYWHERE] * figure.anywhere], "fix": fixes, "count": figure.count}


def _action(figure: Figure, bar: Bar | None = None, variable: int = 0) -> str:
    fixes = f"{variable + 1}={bar.label}" if bar and bar.can_be_given else None
    return json.dumps(action_of(figure, fixes))


def _frame(picture: Diagram | Web, width: float, top: float, bottom: float, captioned: bool) -> dict[str, Any]:
    room = max(width, _NARROWEST)
    legend, x, y = list[tuple[Stroke | str, str, float, float]](), 0.0, bottom + 12
    for sample, meaning in legend_of(picture):
        if x + (needed := 34 + text_width(meaning, 12)) > room:
            x, y = 0, y + _LINE
        legend.append((sample, meaning, x, y))
        x += needed + 16
    said = [picture.caption, *([picture.formula] if isinstance(picture, Diagram) else [])] * captioned
    caption = [line for each in said for line in wrapped(each, 13, room)]
    head, foot = top - 28 * captioned, y + _LINE * (len(caption) + 0.4 * captioned)
    return {
        "box": [round(each) for each in (-_MARGIN, head - 4, room + 2 * _MARGIN, foot - head + 4 + _MARGIN)],
        "indent": (room - width) / 2,
        "title": (*fitted(picture.title, 17, room), head + 18) if captioned else None,
        "about": f"{picture.title}. {picture.caption}",
        "legend": legend,
        "caption": [(line, y + 8 + _LINE * number) for number, line in enumerate(caption, 1)],
        **{each.__name__: each for each in (fitted, text_width, percent, stroke_of, _arrowhead)},
    }


def _ends(layout: web_layout.WebLayout, thread: Thread) -> tuple[Point, Point, Point]:
    """Where it leaves its source's box, where it meets its target's, and its middle."""
    start, end = (complex(*layout.places[word]) for word in (thread.source, thread.target))

    def inside(word: str) -> complex:
        across, down = max(abs((end - start).real), 1e-6), max(abs((end - start).imag), 1e-6)
        return (end - start) * min(
            (web_layout.word_width(word) / 2 + 1) / across, (web_layout.WORD_HEIGHT / 2 + 1) / down
        )

    first, last = start + inside(thread.source), end - inside(thread.target)
    middle = (first + last) / 2
    return (first.real, first.imag), (last.real, last.imag), (middle.real, middle.imag)


def _arrowhead(tail: Point, tip: Point, stroke: Stroke) -> tuple[str, Point]:
    """Its corners, and where the line should stop."""
    point, back = complex(*tip), complex(*tail) - complex(*tip)
    back *= (6 + 1.4 * stroke.width) / (abs(back) or 1)
    corners = (point, point + back * (1 + 0.5j), point + back * (1 - 0.5j))
    return " ".join(f"{each.real:.1f},{each.imag:.1f}" for each in corners), ((point + back).real, (point + back).imag)
