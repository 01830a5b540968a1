"""How well clusters are separated, for each number of them."""

from phraseweave.core import stages
from phraseweave.core.analysis import Analysis

_KS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40)


def silhouette_curve(analysis: Analysis, length: int) -> dict[int, float]:
    points = len(analysis.get(stages.POINTS, length=length).weights)
    widths = {k: analysis.change({"clusters": k}).get(stages.SILHOUETTE, length=length) for k in _KS if k <= points}
    return {k: width for k, width in widths.items() if width is not None}
