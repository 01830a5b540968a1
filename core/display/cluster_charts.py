"""The figures of clusters: their map, and one cluster's predictions and features."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from phraseweave.core.clusters.features import describe_feature
from phraseweave.core.clusters.group import Group
from phraseweave.core.clusters.islands import Island
from phraseweave.core.clusters.patterns import PATTERNS
from phraseweave.core.clusters.profile import Standing
from phraseweave.core.display.charts import BLUE, GREY, ORANGE, axis_title, bars, literal, make_figure
from phraseweave.core.settings import KINDS, Kind

# A colour means a kind, everywhere. Those that some readers confuse differ in shape as well.
_LOOKS: dict[Kind, tuple[str, str]] = {
    "name": (ORANGE, "diamond"),
    "noun phrase": (BLUE, "circle"),
    "verb + particle": ("#009E73", "triangle-up"),
    "verb + noun": ("#D1342F", "square"),
    "locution": ("#E377C2", "triangle-down"),
    "binomial": ("#4CC9E8", "cross"),
    "formula": ("#8C5A2B", "star"),
    "grammar": ("#8A5CD6", "x"),
    "single word": ("#B5A300", "hexagon"),
    "fragment": (GREY, "circle-open"),
}
PLOTTED = 500  # a browser takes a sixth of a millisecond for each point


def colour_of(kind: Kind) -> str:
    return _LOOKS[kind][0]


def cluster_map(
    group: Group, islands: Sequence[Island], names: Mapping[int, str], chosen: int | None = None
) -> go.Figure:
    """Every point carries the number of its cluster."""
    rows = np.concatenate([each.members for each in islands])
    places, numbers = np.vstack([each.places for each in islands]).round(2), group.clusters.labels[rows]
    texts, kinds = np.array(group.members.take(rows).texts.to_pylist(), object), group.members.kind[rows]

    def points(at: np.ndarray, hover: Sequence[str], numbers: Sequence[int], **style: Any) -> dict[str, Any]:
        where = {"x": at[:, 0].tolist(), "y": at[:, 1].tolist(), "customdata": numbers}
        steady = {"unselected": {"marker": {"opacity": 1}}, "hoverinfo": "text", "hovertext": list(map(literal, hover))}
        return {"type": "scatter", "mode": "markers"} | where | steady | style

    traces = []
    for code in np.unique(kinds):
        own, (colour, symbol) = kinds == code, _LOOKS[KINDS[code]]
        marker = {"color": colour, "symbol": symbol, "size": 6}
        traces.append(points(places[own], texts[own].tolist(), numbers[own].tolist(), name=KINDS[code], marker=marker))
    labels = [each.number for each in islands]
    ring = {"color": "#1c2430", "width": 1.5}
    traces.append(
        points(
            np.array([each.centre for each in islands]),
            [f"{number}. {names[number]}" for number in labels],
            labels,
            mode="markers+text",
            text=labels,
            showlegend=False,
            textfont={"color": ["white" if each == chosen else "#1c2430" for each in labels], "size": 11},
            marker={
                "size": 22 if len(labels) <= 40 else 16,
                "color": ["#1c2430" if each == chosen else "white" for each in labels],
                "opacity": 1,
                "line": ring,
            },
        )
    )
    shores = [
        {"type": "circle", "layer": "below", "fillcolor": "rgba(138, 143, 152, 0.12)"}
        | {"line": {"color": GREY, "width": 2.5 if each.number == chosen else 0}}
        | dict(zip(("x0", "y0", "x1", "y1"), [*(each.centre - each.radius), *(each.centre + each.radius)], strict=True))
        for each in islands
    ]
    hidden = {"visible": False}
    legend = {"orientation": "h", "y": 0, "yanchor": "top", "itemsizing": "constant", "itemclick": False}
    return make_figure(
        traces,
        410,
        hidden,
        hidden | {"scaleanchor": "x"},
        shapes=shores,
        showlegend=True,
        legend=legend,
        dragmode=False,
    )


def prediction_chart(group: Group, cluster: int, threshold: float, colour: str) -> go.Figure:
    """Forward against backward predictability, on square-root axes, as most values are small."""
    rows = np.random.default_rng(0).permutation(group.members_of(cluster))[:PLOTTED]
    forward, backward = group.features.forward[rows].mean(axis=1), group.features.backward[rows].mean(axis=1)
    texts = group.members.take(rows).texts.to_pylist()
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": np.sqrt(forward).round(3).tolist(),
        "y": np.sqrt(backward).round(3).tolist(),
        "hoverinfo": "text",
        "hovertext": [
            f"{literal(text)}<br>forward {ahead:.0%}, backward {behind:.0%}"
            for text, ahead, behind in zip(texts, forward, backward, strict=True)
        ],
        "marker": {"color": colour, "size": 6, "opacity": 0.7},
    }
    ticks = np.array([0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1])
    axis = {"tickvals": np.sqrt(ticks).tolist(), "ticktext": [f"{tick:.0%}" for tick in ticks], "range": [-0.09, 1.1]}
    axis |= {"showgrid": False, "zeroline": False}
    cut, dashed = threshold**0.5, {"type": "line", "line": {"color": GREY, "dash": "dash", "width": 1}}
    return make_figure(
        [trace],
        450,
        axis | axis_title("Forward: how well a word predicts the next"),
        axis | axis_title("Backward: how well it predicts the one before"),
        shapes=[
            dashed | {"x0": cut, "x1": cut, "y0": -0.09, "y1": 1.1},
            dashed | {"y0": cut, "y1": cut, "x0": -0.09, "x1": 1.1},
        ],
        annotations=[
            {"text": pattern.title, "xref": "paper", "yref": "paper", "x": x, "y": y, "showarrow": False}
            for pattern, (x, y) in zip(PATTERNS, [(1, 1), (1, 0), (0, 1), (0, 0)], strict=True)
        ],
    )


def profile_chart(standings: Sequence[Standing], colour: str) -> go.Figure:
    return bars(
        [describe_feature(each.feature, each.median) for each in standings],
        {"Rank": [each.rank for each in standings]},
        "Share of expressions with a lower value",
        percent=True,
        colours=[colour] * len(standings),
    )
