"""What a treebank's trees say of a stretch of words."""

from collections.abc import Sequence

from phraseweave.core.grammar.spans import CUT, NOMINAL, OTHER, VERBAL
from training.treebanks import Gold, Word

_UNBREAKABLE = ("flat", "fixed")
_COMPLEMENTS = ("obj", "xcomp", "ccomp")


def head_if_whole(gold: Gold, start: int, length: int) -> Word | None:
    """The tokens are whole if just one of their words has its head outside them, and no name or fixed phrase
    crosses their edge. A last preposition or "to" may stay if its own head hangs on a word inside."""
    words = _words(gold, start, length)
    last = gold.words[start + length - 1]
    if any(
        (child in words) != (child.head in words) and child.relation in _UNBREAKABLE
        for word in words
        for child in (word, *word.dependents)
    ):
        return None
    is_marker = bool(last) and (last[0].upos == "ADP" or last[0].form.lower() == "to")
    stays = is_marker and last[0].head is not None and last[0].head not in words and last[0].head.head in words
    heads = [word for word in words if word.head not in words and not (stays and word in last)]
    return heads[0] if len(heads) == 1 else None


def reading_of(gold: Gold, start: int, length: int) -> int:
    """What the network is to learn. It asks more than wholeness: no word but the head may lack its complement,
    and no name may lose a part."""
    if not (head := head_if_whole(gold, start, length)):
        return CUT
    words = _words(gold, start, length)
    for word in words:
        for child in (each for each in word.dependents if each not in words):
            is_name = child.relation == "compound" and word.upos == child.upos == "PROPN"
            if is_name or (word is not head and child.relation in _COMPLEMENTS):
                return CUT
    if any(child.relation == "fixed" for child in head.dependents):
        return OTHER
    if head.upos in ("VERB", "AUX") or any(each.relation == "cop" and each in words for each in head.dependents):
        return VERBAL
    return NOMINAL if head.upos in ("NOUN", "PROPN", "NUM", "X", "SYM") else OTHER


def _words(gold: Gold, start: int, length: int) -> Sequence[Word]:
    return [word for token in gold.words[start : start + length] for word in token if word.upos != "PUNCT"]
