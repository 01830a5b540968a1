"""What the clusters of a length are called."""

from phraseweave.core import stages
from phraseweave.pages._ui.visit import Visit


def cluster_names(visit: Visit, length: int) -> dict[int, str]:
    """By number: the user's name for it, or else ours."""
    return {each.number: visit.shown_review().name_of(each) for each in visit.get(stages.SUMMARIES, length=length)}
