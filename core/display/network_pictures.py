"""The drawings of a network's view."""

from collections.abc import Mapping

from phraseweave.core.display.drawing import Drawing, draw_positions, draw_words
from phraseweave.core.networks.structure import neighbour_arrows
from phraseweave.core.queries.network_view import NetworkView

_DRAWN_MEMBERS = 8


def by_position(view: NetworkView, evidence: Mapping[int, str] | None = None) -> Drawing:
    """`evidence` replaces what stands under each position's number."""
    shown, many = view.index.tokens.shown, view.members is not None
    usual = {
        position: ",\n".join(shown[word] for word in slot.words[: 3 if many else 1])
        for position, slot in enumerate(view.slots)
    }
    labels = [f"Word {position + 1}\n{text}" for position, text in sorted((usual | dict(evidence or {})).items())]
    return draw_positions(labels, view.arrows, support=many)


def by_word(view: NetworkView) -> Drawing:
    phrases = [view.phrase] if view.members is None else view.members.take(slice(_DRAWN_MEMBERS)).words().tolist()
    arrows = [neighbour_arrows(view.index, phrase, view.threshold) for phrase in phrases]
    return draw_words(phrases, arrows, view.index.tokens.shown)


def for_print(view: NetworkView) -> Drawing:
    return by_position(view.one_way("forward") if view.is_long else view)
