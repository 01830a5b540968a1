"""The files of any network's picture."""

from collections.abc import Callable

from phraseweave.core.display.web_layout import WebLayout
from phraseweave.core.export.graph_model import to_graphml
from phraseweave.core.export.graph_svg import to_svg
from phraseweave.core.networks.diagram import Diagram
from phraseweave.pages._ui.components import png_button
from phraseweave.pages._ui.downloads import download


def download_pictures(picture: Diagram | WebLayout, make_html: Callable[[], bytes]) -> None:
    svg = to_svg(picture)
    download("Picture (SVG)", "network.svg", lambda: svg)
    png_button("Picture (PNG)", "network.png", svg)
    download("Interactive page (HTML)", "network.html", make_html)
    download("Graph (GraphML)", "network.graphml", lambda: to_graphml(picture))
