"""A network as a picture for print."""

from phraseweave.core.display.drawing import COLOURS, FONT_SIZE, Drawing, Edge
from phraseweave.core.export.templating import render


def to_svg(drawing: Drawing) -> bytes:
    curves = [(edge, _visible_points(drawing, edge)) for edge in drawing.edges]
    return render("graph.svg", drawing=drawing, box=drawing.box(), curves=curves, colours=COLOURS, font_size=FONT_SIZE)


def _visible_points(drawing: Drawing, edge: Edge) -> str:
    """The curve outside its two nodes, so that the arrowhead stops at the border."""
    ends = [drawing.nodes[edge.source], drawing.nodes[edge.target]]
    return " ".join(
        f"{x:.1f},{y:.1f}"
        for x, y in (drawing.point(edge, step / 120) for step in range(121))
        if all(abs(x - node.x) > node.width / 2 + 4 or abs(y - node.y) > node.height / 2 + 4 for node in ends)
    )
