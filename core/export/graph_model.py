"""A network for other programs: its graph as GraphML, and its model as BIF or JSON."""

import io
import json
from typing import Any
from urllib.parse import quote

from phraseweave.core.display.web_layout import WebLayout
from phraseweave.core.export.xml_text import legal
from phraseweave.core.networks.diagram import Arrow, Diagram
from phraseweave.core.networks.model import Network, state, variable
from phraseweave.core.networks.web import Thread


def to_graphml(picture: Diagram | WebLayout) -> bytes:
    """Joint parents meet in a node of their own, and only the edge that leaves it has their figures."""
    import networkx

    graph = networkx.DiGraph()
    if isinstance(picture, WebLayout):
        numbers = {word: number for number, word in enumerate(picture.places)}
        for word, (x, y) in picture.places.items():
            graph.add_node(numbers[word], label=legal(word), frequency=picture.web.words[word].count, x=x, y=y)
        for thread in picture.web.threads:
            graph.add_edge(numbers[thread.source], numbers[thread.target], **_figures(thread, thread.phrase))
    else:
        for box in picture.boxes:
            graph.add_node(variable(box.variable), label=legal(box.title), kind=box.kind, position=box.variable + 1)
        for arrow in picture.arrows:
            sources, target = list(map(variable, arrow.sources)), variable(arrow.target)
            if len(sources) > 1:
                graph.add_node(joint := "+".join([*sources, target]), label="together", kind="joint")
                graph.add_edges_from(((source, joint) for source in sources), kind="joint")
            graph.add_edge(joint if len(sources) > 1 else sources[0], target, **_figures(arrow, arrow.label))
    buffer = io.BytesIO()
    networkx.write_graphml(graph, buffer)
    return buffer.getvalue()


def _figures(link: Arrow | Thread, label: str) -> dict[str, Any]:
    counts = {"weight": link.figure.share, "count": link.figure.count, "contexts": link.figure.total}
    return {"label": legal(label), "kind": link.kind, "strong": link.is_strong} | counts


def to_bif(network: Network) -> bytes:
    """BIF cannot hold commas or quotes in a state, so each variable lists its words as properties,
    percent-encoded: `property s0 = caf%C3%A9`."""
    from pgmpy.readwrite import BIFWriter

    writer = BIFWriter(network.pgmpy)
    for position, labels in network.labels.items():
        writer.property_tag[variable(position)] = [
            f"{state(number)} = {quote(label, safe='')}" for number, label in enumerate(labels)
        ] + [f"meaning = {quote(network.names[position], safe='')}"]
    return str(writer).encode()


def to_json(network: Network) -> bytes:
    variables = [
        {
            "name": variable(position),
            "meaning": network.names[position],
            "states": labels,
            "parents": [variable(parent) for parent in network.parents[position]],
            "probabilities": network.table(position).tolist(),  # an axis for each parent, and then its own
        }
        for position, labels in network.labels.items()
    ]
    return json.dumps({"variables": variables}, ensure_ascii=False).encode()
