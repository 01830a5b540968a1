"""Networks in words."""

from collections.abc import Sequence

from phraseweave.core.networks.structure import Arrow

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def factorisation(parents: Sequence[Sequence[int]]) -> str:
    """The joint probability as a product. It is an approximation wherever an arrow is missing."""

    def symbols(positions: Sequence[int]) -> str:
        return ", ".join(f"x{position + 1}".translate(_SUBSCRIPTS) for position in positions)

    n = len(parents)
    backward = any(parent > position for position, each in enumerate(parents) for parent in each)
    factors = [
        f"p({symbols([position])}{' | ' if parents[position] else ''}{symbols(parents[position])})"
        for position in sorted(range(n), reverse=backward)
    ]
    exact = sum(map(len, parents)) == n * (n - 1) // 2
    return f"p({symbols(range(n))}) {'=' if exact else '≈'} {' '.join(factors)}"


def sentences(arrows: Sequence[Arrow], names: Sequence[str], *, of_cluster: bool = False) -> list[str]:
    """Which words predict which, a sentence for each word that has parents."""
    families: dict[tuple[bool, int], list[Arrow]] = {}
    for arrow in arrows:
        families.setdefault((arrow.source > arrow.target, arrow.target), []).append(arrow)
    found = []
    for (_, target), family in sorted(families.items()):
        arrow = min(family, key=lambda each: each.support)
        verb = "together predict" if len(family) > 1 else "predicts"
        figures = f"{arrow.together:,} of {arrow.contexts:,} times, {arrow.probability:.0%}"
        if of_cluster:
            verb = "each help to predict" if len(family) > 1 else verb
            figures = f"typically {arrow.probability:.0%}, in {arrow.support:.0%} of members"
        sentence = f"{' and '.join(names[each.source] for each in family)} {verb} {names[target]} ({figures})."
        caution = " That rests on few cases." if arrow.tentative else ""
        found.append(sentence[0].upper() + sentence[1:] + caution)
    return found or ["No word predicts another at this threshold."]
