"""Networks in words."""

from collections.abc import Mapping, Sequence

from phraseweave.core.corpus.tokens import Tokens
from phraseweave.core.networks.diagram import percent
from phraseweave.core.networks.model import Parents
from phraseweave.core.networks.structure import FEW_CONTEXTS, Family

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def symbol(place: int) -> str:
    return f"x{place + 1}".translate(_SUBSCRIPTS)


def factorisation(parents: Parents, names: Mapping[int, str] | None = None) -> str:
    """The joint probability as a product. It is an approximation wherever an arrow is missing."""

    def listed(places: Sequence[int]) -> str:
        return ", ".join(names[place] if names else symbol(place) for place in places)

    order = list(parents)[:: -1 if next(iter(parents.values())) else 1]  # the first factor has no condition
    factors = [f"p({listed([place])}{' | ' if parents[place] else ''}{listed(parents[place])})" for place in order]
    is_exact = sum(map(len, parents.values())) == len(order) * (len(order) - 1) // 2
    return f"p({listed(list(parents))}) {'=' if is_exact else '≈'} {' '.join(factors)}"


def prediction(family: Family, words: Sequence[str]) -> str:
    """A sentence for a word that has parents."""
    names = [
        f"“{word}” (word {place})" if words.count(word) > 1 else f"“{word}”" for place, word in enumerate(words, 1)
    ]
    verb = "together predict" if len(family.parents) > 1 else "predicts"
    figures = f"{family.together:,} of {family.contexts:,} times, {percent(family.probability)}"
    caution = " That rests on few cases." if family.contexts < FEW_CONTEXTS else ""
    return (
        f"{' and '.join(names[each] for each in family.parents)} {verb} {names[family.position]} ({figures}).{caution}"
    )


def capitalised(sentence: str) -> str:
    return sentence[:1].upper() + sentence[1:]


def scope_note(tokens: Tokens) -> str:
    """For a caption."""
    note = " Bars and lines are of verbs with their partners, while an arrow's share is of all its word's occurrences."
    return note if len(tokens.origins) else ""
