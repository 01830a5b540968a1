"""A network for other programs: its graph as GraphML, and its model as BIF or JSON."""

import io
import json
from urllib.parse import quote

from phraseweave.core.display.drawing import Drawing
from phraseweave.core.export.xml_text import legal
from phraseweave.core.networks.model import Network, state, variable


def to_graphml(drawing: Drawing) -> bytes:
    import networkx

    graph = networkx.DiGraph()
    for number, node in enumerate(drawing.nodes):
        graph.add_node(number, label=legal(node.label), position=node.position + 1, x=float(node.x), y=float(node.y))
    for edge in drawing.edges:
        graph.add_edge(edge.source, edge.target, kind=edge.kind, label=edge.label, weight=float(edge.weight))
    buffer = io.BytesIO()
    networkx.write_graphml(graph, buffer)
    return buffer.getvalue()


def to_bif(network: Network) -> bytes:
    """BIF cannot hold commas or quotes in a state, so each variable lists its words as properties,
    percent-encoded: `property s0 = caf%C3%A9`."""
    from pgmpy.readwrite import BIFWriter

    writer = BIFWriter(network.pgmpy)
    for position, labels in enumerate(network.labels):
        writer.property_tag[variable(position)] = [
            f"{state(number)} = {quote(label, safe='')}" for number, label in enumerate(labels)
        ]
    return str(writer).encode()


def to_json(network: Network) -> bytes:
    variables = [
        {
            "name": variable(position),
            "states": labels,
            "parents": [variable(parent) for parent in network.parents[position]],
            "probabilities": network.table(position).tolist(),  # an axis for each parent, and then its own
        }
        for position, labels in enumerate(network.labels)
    ]
    return json.dumps({"variables": variables}, ensure_ascii=False).encode()
