"""Where a network's nodes and arrows go. The page, the SVG and the HTML file all draw from this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal
from unicodedata import east_asian_width

from phraseweave.core.networks.structure import Arrow

FONT_SIZE = 17
EdgeKind = Literal["forward", "backward", "mutual", "none"]
COLOURS: dict[EdgeKind, str] = {"forward": "#0072B2", "backward": "#D55E00", "mutual": "#009E73", "none": "#8A8F98"}
_GAP = 62
_ROW = 54


@dataclass(frozen=True)
class Node:
    label: str
    position: int
    x: float
    y: float = 0
    word: int | None = None

    @property
    def width(self) -> float:
        return label_width(self.label)

    @property
    def height(self) -> float:
        return 16 + 1.15 * FONT_SIZE * (self.label.count("\n") + 1)


@dataclass(frozen=True)
class Edge:
    source: int  # places among the nodes
    target: int
    kind: EdgeKind
    label: str = ""
    tooltip: str = ""
    weight: float = 0.0  # the probability
    bend: float = 0.0  # to the left of its direction: 0 is straight, 1 a right angle
    tentative: bool = False
    words: tuple[tuple[int, int], ...] = ()  # whose concordance it leads to
    label_at: float = 0.5  # how far along

    @property
    def width(self) -> float:
        return 1 + 3 * self.weight

    @property
    def dashes(self) -> list[int]:
        if self.tentative or self.kind == "none":
            return [2, 6]
        return [10, 7] if self.kind == "backward" else []


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]
    edges: list[Edge]

    def point(self, edge: Edge, share: float) -> tuple[float, float]:
        """A point along an edge: the quadratic curve that vis-network draws for its bend."""
        start, end = (complex(self.nodes[each].x, self.nodes[each].y) for each in (edge.source, edge.target))
        control = start + (end - start) * (1 + abs(edge.bend)) / 2 * 1j**-edge.bend
        found = (1 - share) ** 2 * start + 2 * share * (1 - share) * control + share**2 * end
        return found.real, found.imag

    def box(self) -> list[int]:
        """Left, top, width and height of everything drawn."""
        spots = [(node.x, node.y, node.width / 2 + 10, node.height / 2 + 10) for node in self.nodes]
        spots += [(*self.point(edge, share), 55.0, 32.0) for edge in self.edges for share in (0.4, 0.5, 0.6)]
        left, top = min(x - dx for x, _, dx, _ in spots), min(y - dy for _, y, _, dy in spots)
        right, bottom = max(x + dx for x, _, dx, _ in spots), max(y + dy for _, y, _, dy in spots)
        return [round(each) for each in (left, top, right - left, bottom - top)]


def label_width(label: str) -> float:
    lines = label.split("\n")
    return round(
        24 + FONT_SIZE * max(sum(1 if east_asian_width(each) == "W" else 0.56 for each in line) for line in lines)
    )


def draw_positions(labels: Sequence[str], arrows: Sequence[Arrow], *, support: bool = False) -> Drawing:
    """Positions on a line, forward arrows arching above it and backward ones below."""
    xs = _columns([label_width(label) for label in labels])
    nodes = [Node(label, position, xs[position]) for position, label in enumerate(labels)]
    edges = _edges(arrows, range(len(labels)), arched=True, support=support)
    if len({arrow.direction for arrow in arrows}) == 1:  # then both sides are free: a second parent takes the other
        edges = [
            replace(edge, bend=-edge.bend) if any(other.target == edge.target for other in edges[:number]) else edge
            for number, edge in enumerate(edges)
        ]
    return _place_labels(Drawing(nodes, edges))


def draw_parents(labels: Sequence[str], parents: Sequence[Sequence[int]]) -> Drawing:
    """A structure without figures."""
    edges = [
        Edge(parent, position, "forward", weight=0.4, bend=_arch(position - parent))
        for position, each in enumerate(parents)
        for parent in each
    ]
    return Drawing(draw_positions(labels, []).nodes, edges)


def draw_words(phrases: Sequence[Sequence[int]], arrows: Sequence[Sequence[Arrow]], shown: Sequence[str]) -> Drawing:
    """A column of words for each position, joined as in these phrases, each with its arrows between neighbours."""
    columns = [list(dict.fromkeys(words)) for words in zip(*phrases, strict=True)]
    xs = _columns([max(label_width(shown[word]) for word in column) for column in columns], 800)
    nodes = [
        Node(shown[word], position, xs[position], _ROW * (row - (len(column) - 1) / 2), word)
        for position, column in enumerate(columns)
        for row, word in enumerate(column)
    ]
    place = {(node.position, node.word): number for number, node in enumerate(nodes)}
    edges: dict[frozenset[int], Edge] = {}
    for phrase, own in zip(phrases, arrows, strict=True):
        places = [place[each] for each in enumerate(phrase)]
        unlinked = [Edge(places[a[0]], places[b[0]], "none", words=(a, b)) for a, b in pairwise(enumerate(phrase))]
        for edge in [*_edges(own, places, arched=False, support=False), *unlinked]:
            # With many columns there is no room for figures. The tooltips have them.
            edges.setdefault(
                frozenset((edge.source, edge.target)), replace(edge, label=edge.label if len(xs) < 5 else "")
            )
    return _place_labels(Drawing(nodes, list(edges.values())))


def _place_labels(drawing: Drawing) -> Drawing:
    """Slide each label along its arrow to where it hides the least."""
    curves = [[drawing.point(edge, step / 30) for step in range(31)] for edge in drawing.edges]
    taken = [(node.x, node.y, node.width / 2, node.height / 2) for node in drawing.nodes]
    edges = []
    for number, edge in enumerate(drawing.edges):
        width, height = 0.33 * label_width(edge.label), 9.0 * (edge.label.count("\n") + 1)
        others = [point for curve in curves[:number] + curves[number + 1 :] for point in curve]
        hidden = {}
        for step in (10, 9, 11, 8, 12, 7, 13, 6, 14, 5, 15):
            x, y = drawing.point(edge, step / 20)
            boxes = sum(abs(x - a) < width + wide and abs(y - b) < height + high for a, b, wide, high in taken)
            hidden[step / 20] = 20 * boxes + sum(abs(x - a) < width and abs(y - b) < height for a, b in others)
        edges.append(replace(edge, label_at=min(hidden, key=hidden.__getitem__)))
        taken.append((*drawing.point(edge, edges[-1].label_at), width, height))
    return Drawing(drawing.nodes, edges)


def _columns(widths: Sequence[float], room: float = 400) -> list[float]:
    xs, gap = [0.0], max(_GAP, room / len(widths))
    for before, after in pairwise(widths):
        xs.append(xs[-1] + (before + after) / 2 + gap)
    return xs


def _arch(span: int) -> float:
    return 0.42 + 0.33 / abs(span)


def _edges(arrows: Sequence[Arrow], places: Sequence[int], *, arched: bool, support: bool) -> list[Edge]:
    by_ends = {(arrow.source, arrow.target): arrow for arrow in arrows}
    edges = []
    for arrow in arrows:
        span = arrow.target - arrow.source
        reverse = by_ends.get((arrow.target, arrow.source)) if abs(span) == 1 else None
        if reverse and span < 0:
            continue
        both = [arrow, reverse] if reverse else [arrow]
        signs = ["→ ", "← "] if reverse else [""]
        label = [f"{sign}{each.probability:.0%}" for sign, each in zip(signs, both, strict=True)]
        if arched and not reverse:
            label.append(f"in {arrow.support:.0%}" if support else f"{arrow.together:,}/{arrow.contexts:,}")
        tooltip = [
            f"Word {each.source + 1} predicts word {each.target + 1}: {each.together:,} of {each.contexts:,} times"
            + (f" in a typical member; {each.support:.0%} of members have this arrow" if support else "")
            for each in both
        ]
        edges.append(
            Edge(
                places[arrow.source],
                places[arrow.target],
                "mutual" if reverse else arrow.direction,
                ("\n" if arched else " ").join(label),
                "\n".join(tooltip),
                min(each.probability for each in both),
                _arch(span) if arched and not reverse else 0.0,
                any(each.tentative for each in both),
                arrow.words,
            )
        )
    return edges
