"""One self-contained HTML page: methods, leading expressions, figures and networks."""

from typing import Any

import numpy as np
from plotly.io import templates
from plotly.offline import get_plotlyjs

from phraseweave.core import stages
from phraseweave.core.display import charts
from phraseweave.core.display.cluster_charts import cluster_map
from phraseweave.core.display.definitions import DEFINITIONS
from phraseweave.core.export.graph_svg import to_svg
from phraseweave.core.export.methods import methods_paragraph
from phraseweave.core.export.tables import Files, Results
from phraseweave.core.export.templating import render
from phraseweave.core.queries.comparison import Comparison
from phraseweave.core.queries.networks import CLUSTER_NETWORK
from phraseweave.core.workspace.records import ACCEPTED, REJECTED

_LEADING = 100
_NETWORKS = 3  # the largest clusters of each length


def write(results: Results, comparison: tuple[Comparison, str, str] | None = None) -> Files:
    """`comparison` comes with the names of its two sides."""
    analysis = results.analysis
    lengths = analysis.get(stages.LENGTHS)
    sections = [_section(results, length) for length in lengths]
    contrasts = []
    if comparison:
        compared, *names = comparison
        for side, name in enumerate(names):
            chart = charts.contrast_chart(compared, compared.rows(side, grammatical=False)[:15], names)
            contrasts.append((name, compared.sizes[side], _embed(chart, f"side-{side}")))
    leading = _leading(results)
    page = render(
        "report.html",
        title=analysis.source.name,
        plotly=get_plotlyjs(),
        methods=methods_paragraph(analysis),
        settings=analysis.settings.to_toml(),
        filter=results.listing.describe(),
        total=len(results.rows),
        rejected=len(results.rows) - len(leading),
        reviewed=bool(results.review.decisions),
        leading=results.expressions(leading[:_LEADING]).to_pylist(),
        by_length=_embed(
            charts.bars(
                [f"{length} words" if length > 1 else "Single words" for length in lengths],
                {"": list(lengths.values())},
                "Expressions",
            ),
            "lengths",
        ),
        sections=sections,
        contrasts=contrasts,
        glossary=DEFINITIONS,
    )
    yield "report.html", [page]


def _section(results: Results, length: int) -> dict[str, Any]:
    analysis = results.analysis
    summaries, islands = (
        analysis.get(stages.SUMMARIES, length=length),
        analysis.get(stages.ISLANDS, length=length) if length > 1 else [],
    )
    names = {each.number: results.review.name_of(each) for each in summaries}
    group = analysis.get(stages.GROUP, length=length)
    return {
        "length": length,
        "map": _embed(cluster_map(group, islands, names), f"map-{length}") if islands else "",
        "clusters": [(each, names[each.number]) for each in summaries],
        "networks": [
            to_svg(analysis.get(CLUSTER_NETWORK, length=length, number=each.number).diagram({})).decode()
            for each in islands[:_NETWORKS]
        ],
    }


def _leading(results: Results) -> np.ndarray:
    """Accepted rows first, and no rejected ones unless those were asked for."""
    rows, review = results.rows, results.review
    if results.listing.status != REJECTED:
        rows = rows[~np.isin(rows, review.rows(REJECTED))]
    return rows[np.argsort(~np.isin(rows, review.rows(ACCEPTED)), kind="stable")]


def _embed(figure: Any, id: str) -> str:
    config = {"displaylogo": False, "toImageButtonOptions": {"format": "svg"}}
    return figure.update_layout(template=templates["simple_white"]).to_html(
        full_html=False, include_plotlyjs=False, div_id=id, config=config
    )
