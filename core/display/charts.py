"""The plotly figures of the dashboard and the report."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from phraseweave.core.clusters.features import describe_feature
from phraseweave.core.clusters.group import Group
from phraseweave.core.expressions.contest import Contest, figure
from phraseweave.core.networks.patterns import PATTERNS
from phraseweave.core.queries.comparison import Comparison

# Okabe and Ito's colours, which colour-blind readers tell apart, and which show on light and dark.
BLUE, ORANGE, GREY = "#0072B2", "#E69F00", "#8A8F98"
PALETTE = [BLUE, ORANGE, "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#C9B800", GREY]
_SYMBOLS = ["circle", "diamond", "square", "triangle-up", "cross"]  # for when the colours run out
# A browser takes a sixth of a millisecond for each plain point, and WebGL a quarter of a second to start.
MAP_POINTS, MANY_MAP_POINTS = 500, 20_000


def colour_of(cluster: int) -> str:
    return PALETTE[(cluster - 1) % len(PALETTE)]


def _literal(text: str) -> str:
    """plotly reads tags, and hands text between dollar signs to MathJax."""
    return escape(text, quote=False).replace("$", "&#36;")


def _figure(
    traces: list[dict[str, Any]], height: int, x: dict[str, Any], y: dict[str, Any], **layout: Any
) -> go.Figure:
    axes = {"xaxis": {"automargin": True} | x, "yaxis": {"automargin": True} | y}
    common = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "showlegend": False,
        "barcornerradius": 3,
    }
    return go.Figure({"data": traces, "layout": common | axes | layout}, _validate=False)  # checking triples the time


def _title(text: str) -> dict[str, Any]:
    return {"title": {"text": text}}


def bars(
    labels: Sequence[str],
    series: Mapping[str, Sequence[float | None]],
    axis: str,
    *,
    percent: bool = False,
    colours: Sequence[str] | None = None,
) -> go.Figure:
    """Horizontal bars, one for each series beside each label, with their values written out."""
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": _literal(name),
            "x": list(values),
            "y": list(range(len(labels))),
            "text": ["" if value is None else f"{value:.1%}" if percent else figure(value) for value in values],
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "skip",
            "marker": {"color": colours or colour},
        }
        for (name, values), colour in zip(series.items(), PALETTE, strict=False)
    ]
    several = len(series) > 1
    values = [0.0, *(value for each in series.values() for value in each if value is not None)]
    room = 0.15 * (max(values) - min(values)) or 1
    return _figure(
        traces,
        (100 if several else 70) + len(labels) * (36 if several else 26),
        _title(axis)
        | {
            "tickformat": ".0%" if percent else "",
            "range": [min(values) - room * (min(values) < 0), max(values) + room],
        },
        {
            "tickvals": list(range(len(labels))),
            "ticktext": list(map(_literal, labels)),
            "autorange": "reversed",
            "showgrid": False,
            "zeroline": False,
        },
        showlegend=several,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
    )


def curve(
    x: Sequence[float],
    y: Sequence[float],
    titles: tuple[str, str],
    marked: float,
    *,
    log: bool = False,
    height: int = 240,
) -> go.Figure:
    trace = {
        "type": "scatter",
        "x": list(x),
        "y": list(y),
        "mode": "lines" if log else "lines+markers",
        "line": {"color": BLUE},
        "hovertemplate": f"{titles[0]}: %{{x:,}}<br>{titles[1]}: %{{y:{',' if log else '.2f'}}}<extra></extra>",
    }
    scale = {"type": "log", "dtick": 1} if log else {}
    line = {
        "type": "line",
        "x0": marked,
        "x1": marked,
        "yref": "paper",
        "y0": 0,
        "y1": 1,
        "line": {"color": ORANGE, "dash": "dot"},
    }
    return _figure([trace], height, _title(titles[0]) | scale, _title(titles[1]) | scale, shapes=[line])


def contest_chart(contest: Contest) -> go.Figure:
    grams = [*contest.shorter, contest.phrase, *contest.longer]
    colours = [GREY] * len(contest.shorter) + [BLUE] + [ORANGE] * len(contest.longer)
    labels = [f"{gram.text}  ({gram.frequency:,}×)" for gram in grams]
    return bars(labels, {"Glue": [gram.glue for gram in grams]}, "Glue", colours=colours)


def contrast_chart(comparison: Comparison, rows: np.ndarray, names: Sequence[str]) -> go.Figure:
    rates = comparison.counts[rows] * 1e6 / comparison.sizes
    series = dict(zip(names, rates.T.tolist(), strict=True))
    return bars(comparison.union.take(rows).texts.to_pylist(), series, "Per million words")


def profile_chart(group: Group, cluster: int) -> go.Figure:
    profile = group.profile(cluster)
    labels = [describe_feature(name, median) for name, (median, _) in profile.items()]
    ranks = [rank for _, rank in profile.values()]
    return bars(
        labels,
        {"Rank": ranks},
        "Share of expressions with a lower value",
        percent=True,
        colours=[colour_of(cluster)] * len(ranks),
    )


def distribution_chart(counts: np.ndarray, documents: Sequence[str]) -> go.Figure:
    trace = {
        "type": "bar",
        "y": counts.tolist(),
        "hovertext": list(map(_literal, documents)),
        "hovertemplate": "%{y:,} times, from %{hovertext}<extra></extra>",
        "marker": {"color": BLUE},
    }
    x = _title("Where it occurs, from the first document to the last") | {"showticklabels": False}
    return _figure([trace], 110, x, {"nticks": 3, "tickformat": "d"}, bargap=0.1, barcornerradius=0)


def cluster_map(group: Group, threshold: float, chosen: int | None = None, points: int = MAP_POINTS) -> go.Figure:
    """Forward against backward predictability, on square-root axes, as most values are small."""
    forward, backward = group.features.forward.mean(axis=1), group.features.backward.mean(axis=1)
    labels, medoids = group.clusters.labels, group.clusters.medoids
    sample = np.random.default_rng(0).permutation(len(labels))[:points]

    def trace(rows: np.ndarray, **style: Any) -> dict[str, Any]:
        texts = group.members.take(rows).texts.to_pylist()
        hover = [
            f"{_literal(text)}<br>cluster {labels[row]}, forward {forward[row]:.0%}, backward {backward[row]:.0%}"
            for text, row in zip(texts, rows, strict=True)
        ]
        place = {
            "x": np.sqrt(forward[rows]).round(3).tolist(),
            "y": np.sqrt(backward[rows]).round(3).tolist(),
        }
        return (
            {
                "type": "scattergl" if len(sample) > MAP_POINTS else "scatter",
                "mode": "markers",
                "hovertext": hover,
                "hoverinfo": "text",
                "customdata": labels[rows].tolist(),
            }
            | place
            | style
        )

    traces = [
        trace(
            sample[labels[sample] == number],
            marker={
                "color": colour_of(number),
                "symbol": _SYMBOLS[(number - 1) // len(PALETTE) % len(_SYMBOLS)],
                "size": 7 if number == chosen else 5,
                "opacity": 0.85 if number == chosen else 0.6,
            },
        )
        for number in range(1, len(medoids) + 1)
    ]
    rings = {"color": [colour_of(number) for number in labels[medoids]], "width": 3}
    traces.append(
        trace(
            medoids,
            mode="markers+text",
            text=labels[medoids].tolist(),
            textfont={"color": "#1c2430", "size": 11},
            marker={"size": 21, "color": "white", "opacity": 1, "line": rings},
        )
    )
    ticks = np.array([0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1])
    axis = {
        "tickvals": np.sqrt(ticks).tolist(),
        "ticktext": [f"{tick:.0%}" for tick in ticks],
        "range": [-0.09, 1.1],
        "showgrid": False,
        "zeroline": False,
    }
    cut, dashed = threshold**0.5, {"type": "line", "line": {"color": GREY, "dash": "dash", "width": 1}}
    return _figure(
        traces,
        470,
        axis | _title("Forward: how well a word predicts the next"),
        axis | _title("Backward: how well it predicts the one before"),
        shapes=[
            dashed | {"x0": cut, "x1": cut, "y0": -0.09, "y1": 1.1},
            dashed | {"y0": cut, "y1": cut, "x0": -0.09, "x1": 1.1},
        ],
        annotations=[
            {
                "text": f"{pattern.sign} {pattern.title}",
                "xref": "paper",
                "yref": "paper",
                "x": x,
                "y": y,
                "showarrow": False,
            }
            for pattern, (x, y) in zip(PATTERNS, [(1, 1), (1, 0), (0, 1), (0, 0)], strict=True)
        ],
    )
