"""A network for vis-network, built with pyvis: as data for the dashboard, or as one HTML file.

pyvis's own page is not used, as it asks a CDN for styles and can turn tooltips into HTML.
"""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from phraseweave.core.display.drawing import COLOURS, FONT_SIZE, Drawing
from phraseweave.core.export.templating import render


def scripts() -> str:
    """The vis-network that pyvis bundles, and our function that draws with it."""
    package = find_spec("pyvis")
    assert package and package.origin
    files = [
        Path(package.origin).parent / "lib/vis-9.1.2/vis-network.min.js",
        Path(__file__).with_name("graph.js"),
    ]
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def vis_data(drawing: Drawing) -> dict[str, Any]:
    from pyvis.network import Network

    net = Network(directed=True)
    for number, node in enumerate(drawing.nodes):
        net.add_node(number, label=node.label, shape="box", x=node.x, y=node.y)
        del net.nodes[-1]["color"]  # the theme's is used
    for number, edge in enumerate(drawing.edges):
        colour = COLOURS[edge.kind]
        heads = {"to": edge.kind != "none", "from": edge.kind == "mutual"}
        net.add_edge(
            edge.source,
            edge.target,
            id=number,
            caption=edge.label,
            captionAt=edge.label_at,
            width=edge.width,
            color={"color": colour, "highlight": colour, "hover": colour},
            dashes=edge.dashes or False,
            arrows={end: {"enabled": shown, "scaleFactor": 0.7} for end, shown in heads.items()},
            smooth={
                "enabled": bool(edge.bend),
                "type": "curvedCW" if edge.bend > 0 else "curvedCCW",
                "roundness": abs(edge.bend),
            },
            **({"title": edge.tooltip} if edge.tooltip else {}),
        )
    return {"nodes": net.nodes, "edges": net.edges, "box": drawing.box(), "fontSize": FONT_SIZE}


def to_html(drawing: Drawing, title: str) -> bytes:
    return render("graph.html", title=title, scripts=scripts(), graph=vis_data(drawing))
