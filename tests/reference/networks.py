"""Windows and parents, by listing every window."""

from fractions import Fraction
from itertools import combinations


def windows(segments, n):
    padded = [[None] * (n - 1) + list(words) + [None] * (n - 1) for words in segments]
    return [tuple(words[start : start + n]) for words in padded for start in range(len(words) - n + 1)]


def conditional(segments, phrase, position, given):
    matching = [each for each in windows(segments, len(phrase)) if all(each[at] == phrase[at] for at in given)]
    return Fraction(sum(each[position] == phrase[position] for each in matching), len(matching) or 1)


def parents(segments, phrase, position, nearest_first, threshold):
    def chance(given):
        return conditional(segments, phrase, position, given)

    single = max(combinations(nearest_first, 1), key=chance, default=None)
    pair = max(combinations(nearest_first, 2), key=chance, default=single)
    if not single or max(chance(single), chance(pair)) < threshold:
        return ()
    if chance(single) >= threshold and chance(single) >= Fraction(4, 5) * chance(pair):
        return single
    return tuple(sorted(pair))
