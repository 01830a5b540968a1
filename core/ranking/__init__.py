"""What to look for, and in what order. One ranker a file; nothing outside asks which is in use."""

from typing import Any

from phraseweave.core.counting.index import Index
from phraseweave.core.ranking import bundles, phrases, terms, verbs
from phraseweave.core.ranking.ranker import Ranker
from phraseweave.core.settings import Ranking, Settings

RANKERS: dict[Ranking, Ranker] = {
    "phrases": phrases.RANKER,
    "terms": terms.RANKER,
    "bundles": bundles.RANKER,
    "verbs": verbs.RANKER,
}


def ranker_of(settings: Settings) -> Ranker:
    return RANKERS[settings.ranking]


def admitting_settings(index: Index, ids: list[int], settings: Settings) -> dict[str, Any] | None:
    """The least change of settings that lets in a phrase which the ranker leaves out, if any does."""
    winning = phrases.winning_settings(index, ids, settings)
    if winning is None or len(index.tokens.origins):
        return None
    return {
        name: value for name, value in ({"ranking": "phrases"} | winning).items() if value != getattr(settings, name)
    }
