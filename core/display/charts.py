"""The plotly figures of the dashboard and the report."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import cycle
from typing import Any

import numpy as np
import plotly.graph_objects as go
import pyarrow as pa

from phraseweave.core.corpus.periods import Periods, place_label
from phraseweave.core.expressions.contest import Contest, figure
from phraseweave.core.queries.comparison import Comparison

# Okabe and Ito's colours, which colour-blind readers tell apart, and which show on light and dark.
BLUE, ORANGE, GREY = "#0072B2", "#E69F00", "#8A8F98"
_LINES = [(colour, dash) for dash in ("solid", "dash") for colour in (BLUE, ORANGE, "#009E73", "#CC79A7", GREY)]
_MOST_BARS = 60  # the values with the most words


def literal(text: str) -> str:
    """plotly reads tags, and hands text between dollar signs to MathJax."""
    return escape(text, quote=False).replace("$", "&#36;")


def make_figure(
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


def axis_title(text: str) -> dict[str, Any]:
    return {"title": {"text": text}}


def bars(
    labels: Sequence[str],
    series: Mapping[str, Sequence[float]],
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
            "name": literal(name),
            "x": list(values),
            "y": list(range(len(labels))),
            "text": [f"{value:.1%}" if percent else figure(value) for value in values],
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "skip",
            "marker": {"color": colours or colour},
        }
        for (name, values), colour in zip(series.items(), (BLUE, ORANGE), strict=False)
    ]
    several = len(series) > 1
    values = [0.0, *(value for each in series.values() for value in each)]
    room = 0.25 * (max(values) - min(values)) or 1
    return make_figure(
        traces,
        (100 if several else 70) + len(labels) * (36 if several else 26),
        axis_title(axis)
        | {
            "tickformat": ".0%" if percent else "",
            "range": [min(values) - room * (min(values) < 0), max(values) + room],
        },
        {
            "tickvals": list(range(len(labels))),
            "ticktext": list(map(literal, labels)),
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
    return make_figure([trace], height, axis_title(titles[0]) | scale, axis_title(titles[1]) | scale, shapes=[line])


def contest_chart(contest: Contest) -> go.Figure:
    grams = [*contest.shorter, contest.phrase, *contest.longer]
    colours = [GREY] * len(contest.shorter) + [BLUE] + [ORANGE] * len(contest.longer)
    labels = [f"{gram.text}  ({gram.frequency:,}×)" for gram in grams]
    return bars(labels, {"Glue": [gram.glue for gram in grams]}, "Glue", colours=colours)


def contrast_chart(comparison: Comparison, rows: np.ndarray, names: Sequence[str]) -> go.Figure:
    rates = comparison.counts[rows] * 1e6 / comparison.sizes
    series = dict(zip(names, rates.T.tolist(), strict=True))
    return bars(comparison.union.take(rows).texts.to_pylist(), series, "Per million words")


def rate_chart(series: Mapping[str, pa.Table], periods: Periods, height: int = 230) -> go.Figure:
    """Lines where the periods have an order, and otherwise bars. Each table is a query's rates."""
    place_of, is_line = dict(zip(periods.labels, periods.places.tolist(), strict=False)), len(periods.places) > 0
    traces = []
    for (name, table), (colour, dash) in zip(series.items(), cycle(_LINES)):
        table = table if is_line else table.take(np.sort(np.argsort(-table["words"].to_numpy())[:_MOST_BARS]))
        labels = table["value"].to_pylist()
        look = {"type": "scatter", "mode": "lines+markers" if len(labels) <= 60 else "lines", "line": {"dash": dash}}
        traces.append(
            (look if is_line else {"type": "bar"})
            | {
                "name": literal(name),
                "x": [place_of[each] if is_line else literal(each) for each in labels],
                "y": table["per_million"].to_pylist(),
                "hovertext": [
                    f"{literal(each)}: {count:,} times"
                    for each, count in zip(labels, table["frequency"].to_pylist(), strict=True)
                ],
                "hovertemplate": "%{hovertext}, %{y:,.1f} per million<extra></extra>",
                "marker": {"color": colour, "size": 5} if is_line else {"color": colour},
            }
        )
    x: dict[str, Any] = {"tickformat": "d"} if is_line else {"type": "category"}
    if periods.unit == "month":
        ticks = periods.places[:: 1 + len(periods.places) // 7].tolist()
        x = {"tickvals": ticks, "ticktext": [place_label(each, "month") for each in ticks]}
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom"}
    y = axis_title("Per million") | {"rangemode": "tozero"}
    return make_figure(traces, height, x, y, showlegend=len(series) > 1, legend=legend)


def distribution_chart(counts: np.ndarray, documents: Sequence[str]) -> go.Figure:
    trace = {
        "type": "bar",
        "y": counts.tolist(),
        "hovertext": list(map(literal, documents)),
        "hovertemplate": "%{y:,} times, from %{hovertext}<extra></extra>",
        "marker": {"color": BLUE},
    }
    x = axis_title("Where it occurs, from the first document to the last") | {"showticklabels": False}
    return make_figure([trace], 110, x, {"nticks": 3, "tickformat": "d"}, bargap=0.1, barcornerradius=0)
