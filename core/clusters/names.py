"""Names for the clusters of one length, as a linguist would write them. No two are the same.

A name is the kind, what fills each position, and for pairs which word predicts which. Clusters that are still
namesakes each add what most sets them apart from the others.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phraseweave.core.clusters.patterns import BACKWARD, FORWARD, MUTUAL
from phraseweave.core.grammar.tagsets import BROAD_CLASSES, CLASS_NAMES
from phraseweave.core.settings import KINDS

Shares = list[tuple[str, float]]  # commonest first
_PLURALS = {kind: kind if "+" in kind else f"{kind}s" for kind in KINDS} | {"grammar": "grammatical forms"}
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
_MOST = 0.7  # of the members, for a name to say that of them all
_NOTABLE = 0.25  # the least difference that a name mentions: in probability, or in powers of ten over two


@dataclass(frozen=True, kw_only=True)
class Portrait:
    kinds: np.ndarray  # the share of each
    classes: list[Shares]  # by position
    words: list[tuple[str, float]]  # by position: the commonest, and its share
    links: tuple[int, ...]  # of most members; empty if they have no pattern in common
    medians: dict[str, float]  # by feature
    medoid: str | None  # fragments have none


def name_clusters(portraits: Sequence[Portrait], threshold: float) -> list[str]:
    names = [_plain_name(each) for each in portraits]
    names = [f"other {name}" if any(each.startswith(f"{name}:") for each in names) else name for name in names]
    for _ in range(2):
        for rivals in _namesakes(names):
            for place in rivals:
                others = [portraits[each] for each in rivals if each != place]
                traits = [each for each in _traits(portraits[place], others, threshold) if each not in names[place]]
                traits = [each for each in traits if "predicts" not in each or "predicts" not in names[place]]
                names[place] = ", ".join([names[place], *traits[:1]])
    for place in [place for rivals in _namesakes(names) for place in rivals]:
        names[place] += f", like “{portraits[place].medoid}”"
    return [name[0].upper() + name[1:] for name in names]


def word_names(classes: Sequence[Shares]) -> list[str]:
    """What to call each position: by its class if it alone has that, or else by its place."""
    prevailing = [names[0] if len(names) == 1 else "" for names in map(_prevailing, classes)]
    return [
        f"the {CLASS_NAMES[name]}"
        if name and prevailing.count(name) == 1 and all(prevailing)
        else f"the {_ORDINALS[position]} word"
        for position, name in enumerate(prevailing)
    ]


def _namesakes(names: Sequence[str]) -> list[list[int]]:
    shared = [name for name, count in Counter(names).items() if count > 1]
    return [[place for place, each in enumerate(names) if each == name] for name in shared]


def _prevailing(shares: Shares) -> list[str]:
    """The one broad class, or the two, that most members have. Empty if it takes more."""
    broad = Counter[str]()
    for name, share in shares:
        broad[BROAD_CLASSES.get(name, name)] += round(1000 * share)
    for size in (1, 2):
        if sum(count for _, count in broad.most_common(size)) >= 1000 * _MOST:
            return [name for name, _ in broad.most_common(size)]
    return []


def _plain_name(portrait: Portrait) -> str:
    if portrait.medoid is None:
        return "fragments"
    kind, other = (KINDS[each] for each in np.argsort(-portrait.kinds, kind="stable")[:2])
    name, shape, classes = _PLURALS[kind], _shape(portrait), [_prevailing(each) for each in portrait.classes]
    if portrait.kinds.max() < _MOST:
        name, shape = f"{name} and {_PLURALS[other]}", ""
    elif kind == "noun phrase" and not any(portrait.classes):  # with no tagger, that is only a guess
        name = "content phrases"
    elif kind == "locution" and classes[0] == ["ADV"] and len(classes) == 2:
        name = "collocations"
    elif "+" in kind and len(classes) > 2 and classes[0] == ["VERB"] and shape:
        name, shape = shape, ""
    elif ("+" in kind and len(classes) == 2) or (
        kind == "name" and all(set(each) <= {"NOUN", "ADJ", "NUM"} for each in classes)
    ):
        shape = ""  # it would say the same again
    if set(portrait.links) == {MUTUAL} and not shape and "+" not in name:
        return f"{name} whose words predict each other"
    return ", ".join(filter(None, [f"{name}: {shape}" if shape else name, _prediction(portrait)]))


def _shape(portrait: Portrait) -> str:
    """As in "noun + of + the + noun". Empty if some position is too mixed."""
    parts = []
    for shares, (word, share) in zip(portrait.classes, portrait.words, strict=True):
        if not (names := _prevailing(shares)) or (len(names) > 1 and "CCONJ" in names):
            return ""
        if shares[0][0] == "PRON" and KINDS[portrait.kinds.argmax()] in ("grammar", "formula"):
            names = ["PRON" if each == "DET" else each for each in names]
        is_marker = share >= _MOST and names[0] in ("ADP", "DET", "PART")
        parts.append(f"“{word}”" if is_marker else "/".join(CLASS_NAMES[each] for each in names))
    if sum("/" in each and set(each.split("/")) != {"adjective", "noun"} for each in parts) > 1:
        return ""
    return " + ".join(parts).replace("” + “", " ").replace(f"+ {CLASS_NAMES['CCONJ']} +", "and")


def _prediction(portrait: Portrait) -> str:
    """A pair's pattern. Longer expressions have too many links to spell out, unless they are all mutual."""
    if set(portrait.links) == {MUTUAL}:
        return "the words predict each other"
    if len(portrait.links) != 1:
        return ""
    if portrait.links[0] not in (FORWARD, BACKWARD):
        return "loosely bound"
    return _predicts(portrait, *((0, 1) if portrait.links[0] == FORWARD else (1, 0)))


def _predicts(portrait: Portrait, source: int, target: int) -> str:
    words = word_names(portrait.classes)
    if KINDS[portrait.kinds.argmax()] == "verb + particle" and len(words) == 2:
        words = ["the verb", "the particle"]
    return f"{words[source]} predicts {words[target].removesuffix(' word' if words[source].endswith(' word') else '')}"


def _traits(portrait: Portrait, others: Sequence[Portrait], threshold: float) -> list[str]:
    """The features in which it lies notably far from the others, in words, the furthest first."""
    found = []
    for feature, value in portrait.medians.items():
        name, *numbers = feature.split("_")
        places, theirs = [int(each) - 1 for each in numbers], np.array([each.medians[feature] for each in others])
        gap = float(np.mean(np.log10(value / theirs) / 2 if name in ("prior", "joint") else value - theirs))
        if name in ("forward", "backward") and value >= threshold:
            link = _predicts(portrait, *(places if name == "forward" else places[::-1]))
            if len(portrait.classes) > 2:
                found.append((2 * gap, link))
            elif link == _prediction(portrait) or portrait.links == (MUTUAL,):
                found.append((2 * gap, "nearly always" if value >= 0.85 else "strongly"))
        elif name == "importance":
            found.append((-2 * gap, "with unusual capitals"))
        elif name == "joint":
            found.append((gap, "frequent"))
        elif name == "prior":
            found.append((gap / 2, f"with a common {_ORDINALS[places[0]]} word"))
    return [trait for gap, trait in sorted(found, reverse=True) if gap >= _NOTABLE]
