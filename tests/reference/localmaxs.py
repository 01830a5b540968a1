"""LocalMaxs, slowly: every n-gram in a dictionary, and exact fractions wherever there is no logarithm."""

from collections import Counter
from decimal import Decimal, localcontext
from fractions import Fraction


def count_ngrams(segments):
    return Counter(
        tuple(words[start:end]) for words in segments for end in range(len(words) + 1) for start in range(end)
    )


def _log(value):
    with localcontext(prec=40):
        return Fraction((Decimal(value.numerator) / value.denominator).ln())


def glue(gram, counts, total, measure):
    f, cuts = counts[gram], [(counts[gram[:cut]], counts[gram[cut:]]) for cut in range(1, len(gram))]
    x = Fraction(sum(left for left, _ in cuts), len(cuts))
    y = Fraction(sum(right for _, right in cuts), len(cuts))
    p = Fraction(sum(left * right for left, right in cuts), len(cuts))
    if measure == "scp":
        return f * f / p
    if measure == "dice":
        return 2 * f / (x + y)
    if measure == "mi":
        return _log(total * f / p) / _log(Fraction(2))
    if measure == "phi2":
        total = f + (x - f) + (y - f) + max(total - x - y + f, 0)
        denominator = p * (total - x) * (total - y)
        return (total * f - p) * abs(total * f - p) / denominator if denominator else 0
    table = [[max(Fraction(cell), Fraction(0)) for cell in row] for row in [[f, x - f], [y - f, total - x - y + f]]]
    size = sum(map(sum, table))
    g2 = 2 * sum(
        cell * _log(cell * size / (sum(row) * (table[0][column] + table[1][column])))
        for row in table
        for column, cell in enumerate(row)
        if cell
    )
    return g2 * ((total * f > x * y) - (total * f < x * y))


def _above(a, b):
    return a - b > abs(a) / 10**12


def extract(segments, *, measure, rule, max_length, min_frequency):
    """Each expression with its frequency and glue."""
    counts, total = count_ngrams(segments), sum(map(len, segments))
    glues = {gram: glue(gram, counts, total, measure) for gram in counts if 2 <= len(gram) <= max_length + 1}
    kept = {}
    for gram, own in glues.items():
        if len(gram) > max_length or counts[gram] < min_frequency:
            continue
        longer = [value for other, value in glues.items() if gram in (other[1:], other[:-1])]
        up = max(longer, default=0 if measure in ("scp", "dice") else None)
        down = max(glues[gram[1:]], glues[gram[:-1]]) if len(gram) > 2 else None
        if rule == "relaxed" and up is not None and down is not None:
            wins = _above(own, (up + down) / 2)
        else:
            wins = (up is None or _above(own, up)) and (down is None or not _above(down, own))
        if wins:
            kept[" ".join(gram)] = (counts[gram], float(own))
    return kept
