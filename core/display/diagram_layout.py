"""Where a diagram's boxes and arrows go: the boxes in a row, and the arrows in lanes above and below, as in a
dependency tree. The boxes never move, whatever is fixed, so a second click meets what the first did."""

from dataclasses import dataclass
from itertools import accumulate

from phraseweave.core.display.lettering import text_width
from phraseweave.core.networks.diagram import CLASS_BARS, WORD_BARS, Arrow, Bar, Box, Diagram

BOX_WIDTH, HEAD, ROW = 158, 30, 20
_GAP, _LANE, _FIRST_LANE = 18, 37, 32
_KEPT_LANES = 3
_STEMS = (38, 29, 21, 13, 5)  # by lane: how far from the middle of a box its arrows stand


@dataclass(frozen=True)
class PlacedBox:
    box: Box
    x: float
    width: float
    rows: list[tuple[Bar, int]]  # each with its top

    @property
    def middle(self) -> float:
        return self.x + self.width / 2


@dataclass(frozen=True)
class PlacedArrow:
    arrow: Arrow
    stems: list[float]  # where it leaves its sources, the farthest first
    tip: float
    edge: float  # of the boxes
    lane: float
    label_x: float


@dataclass(frozen=True)
class Layout:
    """The boxes' top is at 0."""

    boxes: list[PlacedBox]
    arrows: list[PlacedArrow]
    box_height: float
    top: float
    bottom: float

    @property
    def width(self) -> float:
        return self.boxes[-1].x + self.boxes[-1].width


def lay_out(diagram: Diagram) -> Layout:
    widths = [BOX_WIDTH if box.bars else max(40, text_width(box.title, 16) + 8) for box in diagram.boxes]
    lefts = accumulate((width + _GAP for width in widths), initial=0.0)
    boxes = [PlacedBox(box, x, width, _rows(box)) for box, x, width in zip(diagram.boxes, lefts, widths, strict=False)]
    has_classes = any(bar.kind == "class" for box in diagram.boxes for bar in box.bars)
    height = HEAD + ROW * WORD_BARS + (ROW * CLASS_BARS + 8) * has_classes + 6
    arrows = _arrows(diagram, boxes, height)
    has_above = any(each.lane < 0 for each in arrows) or not arrows
    kept = min(_KEPT_LANES, sum(bool(box.bars) for box in diagram.boxes) - 1) if has_above else 0
    top = min([-_FIRST_LANE - _LANE * (kept - 1), *(each.lane for each in arrows)]) - 20 if kept else -4
    return Layout(boxes, arrows, height, top, max([height - 14, *(each.lane for each in arrows)]) + 20)


def _rows(box: Box) -> list[tuple[Bar, int]]:
    values, classes = ([bar for bar in box.bars if (bar.kind == "class") == wanted] for wanted in (False, True))
    return [(bar, HEAD + ROW * row) for row, bar in enumerate(values)] + [
        (bar, HEAD + ROW * (WORD_BARS + row) + 8) for row, bar in enumerate(classes)
    ]


def _arrows(diagram: Diagram, boxes: list[PlacedBox], height: float) -> list[PlacedArrow]:
    """Shorter ones take the lanes nearest to the boxes. A label stands in the last gap before its target."""
    column = {each.box.variable: number for number, each in enumerate(boxes)}

    def gaps(arrow: Arrow) -> range:
        ends = [column[each] for each in (*arrow.sources, arrow.target)]
        return range(min(ends), max(ends))

    placed, taken = [], set[tuple[int, int, int]]()
    for arrow in sorted(diagram.arrows, key=lambda arrow: len(gaps(arrow))):
        way = 1 if column[arrow.target] > column[arrow.sources[0]] else -1
        lane = next(n for n in range(len(taken) + 1) if not any((way, n, gap) in taken for gap in gaps(arrow)))
        taken |= {(way, lane, gap) for gap in gaps(arrow)}
        offset, target = way * _STEMS[min(lane, len(_STEMS) - 1)], boxes[column[arrow.target]]
        stems = sorted((boxes[column[each]].middle + offset for each in arrow.sources), reverse=way < 0)
        edge, label_x = 0 if way > 0 else height, target.middle - way * (BOX_WIDTH + _GAP) / 2
        y = edge - way * (_FIRST_LANE + _LANE * lane)
        placed.append(PlacedArrow(arrow, stems, target.middle - offset, edge, y, label_x))
    return placed
