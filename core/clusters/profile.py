"""How one cluster's features differ from those of the other expressions of its length."""

from dataclasses import dataclass

import numpy as np

from phraseweave.core.clusters.group import FRAGMENTS, Group

_UNUSUAL = 0.2  # how far from the middle rank a feature must lie to set a cluster apart


@dataclass(frozen=True)
class Standing:
    feature: str
    median: float  # in the cluster
    overall: float  # the median of all
    rank: float  # the share of all that lie below the cluster's median, with ties halved


def profile(group: Group, cluster: int) -> list[Standing]:
    """Fragments that are set aside count only when they are the cluster in question."""
    labels = group.clusters.labels
    inside, compared = labels == cluster, (labels != FRAGMENTS) | (cluster == FRAGMENTS)
    standings = []
    for feature, column in group.features.columns().items():
        median, values = float(np.median(column[inside])), column[compared]
        rank = float((values < median).mean() + (values == median).mean() / 2)
        standings.append(Standing(feature, median, float(np.median(values)), rank))
    return standings


def distinctions(standings: list[Standing]) -> list[str]:
    """Sentences on the three features that most set it apart, the most unusual first."""
    unusual = [each for each in standings if abs(each.rank - 0.5) >= _UNUSUAL and _differs(each)]
    said = [_sentence(each) for each in sorted(unusual, key=lambda each: -abs(each.rank - 0.5))[:3]]
    return said or ["Its features are much like those of other expressions of this length."]


def _differs(standing: Standing) -> bool:
    """By enough to matter. Most expressions are equally rare, and most links next to nothing."""
    low, high = sorted([standing.median, standing.overall])
    return high >= 1.5 * low if standing.feature.startswith(("prior", "joint")) else high - low >= 0.03


def _sentence(standing: Standing) -> str:
    name, *words = standing.feature.split("_")
    is_high = standing.rank > 0.5
    common, well = ("commoner", "better") if is_high else ("rarer", "less well")
    claims = {
        "importance": f"Its words are {'more' if is_high else 'less'} often written with these capitals",
        "joint": f"The expressions are {common}",
        "prior": f"Word {{0}} is {common}",
        "forward": f"Word {{0}} predicts word {{1}} {well}",
        "backward": f"Word {{1}} predicts word {{0}} {well}",
        "surrounded": f"Its neighbours predict word {{0}} {well}",
    }
    own, usual = (
        f"{value * 1e6:,.1f}" if name in ("prior", "joint") else f"{value:.1%}"
        for value in (standing.median, standing.overall)
    )
    unit = " per million" if name in ("prior", "joint") else ""
    return f"{claims[name].format(*words)} than usual: {own}{unit}, against {usual}."
