"""A web for vis-network, built with pyvis, and any network as one interactive HTML file.

pyvis's own page is not used, as it asks a CDN for styles and can turn tooltips into HTML.
"""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from phraseweave.core.display.legends import stroke_of
from phraseweave.core.display.web_layout import LABEL_SIZE, WORD_SIZE, WebLayout, label_of
from phraseweave.core.export.graph_svg import action_of, legend_svg, to_svg
from phraseweave.core.export.templating import render
from phraseweave.core.networks.cases import IS, Condition, Given, toggled
from phraseweave.core.networks.structure import Direction
from phraseweave.core.networks.subject import Subject


def scripts() -> str:
    """The vis-network that pyvis bundles, and our function that draws with it."""
    package = find_spec("pyvis")
    assert package and package.origin
    files = [
        Path(package.origin).parent / "lib/vis-9.1.2/vis-network.min.js",
        Path(__file__).with_name("graph.js"),
    ]
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def vis_data(layout: WebLayout) -> dict[str, Any]:
    from pyvis.network import Network

    net, web = Network(directed=True), layout.web
    numbers = {word: number for number, word in enumerate(web.words)}
    for word, figure in web.words.items():
        (x, y), title = layout.places[word], f"{word}: {figure.count:,} lines"
        own = {"grown": word in web.grown, "action": action_of(figure, word)}
        net.add_node(numbers[word], label=word, shape="box", x=x, y=y, title=title, **own)
    for number, thread in enumerate(web.threads):
        stroke, figure = stroke_of(thread), thread.figure
        net.add_edge(
            numbers[thread.source],
            numbers[thread.target],
            id=number,
            caption=label_of(thread),
            title=f"{thread.phrase}: {figure.count:,} of the {figure.total:,} occurrences of “{thread.source}”",
            width=stroke.width,
            color=dict.fromkeys(("color", "highlight", "hover"), stroke.colour),
            dashes=stroke.dashes != "none",
            arrows={
                end: {"enabled": end == "to" or thread.kind == "mutual", "scaleFactor": 0.4} for end in ("to", "from")
            },
            action=action_of(figure),
        )
    sizes = {"size": [layout.width, layout.height], "wordSize": WORD_SIZE, "labelSize": LABEL_SIZE}
    return {"nodes": net.nodes, "edges": net.edges} | sizes


def web_html(layout: WebLayout) -> bytes:
    legend = legend_svg(layout.web, 900).decode()
    return render("graph.html", picture=layout.web, web=vis_data(layout), legend=legend, scripts=scripts())


def diagram_html(subject: Subject, given: Given, direction: Direction | None) -> bytes:
    """With the picture that a click on each word leads to."""
    diagram = subject.diagram(given, direction)
    clicks = [Condition(box.variable, IS, bar.label) for box in diagram.boxes for bar in box.bars if bar.can_be_given]
    diagrams = {"": diagram} | {str(each): subject.diagram(toggled(given, each), direction) for each in clicks}
    pictures = {click: to_svg(each).decode() for click, each in diagrams.items()}
    return render("graph.html", picture=diagram, web=None, pictures=pictures)
