"""What the treebanks teach the network of links. `core/grammar/links.py` describes it."""

from collections import Counter
from dataclasses import replace

import numpy as np

from phraseweave.core.grammar.links import LINKS, PARTICLE, REACH, Links, candidate_pairs, from_dependencies
from phraseweave.core.grammar.tagsets import UPOS
from training.treebanks import Gold

_LEAST_SHARE = 0.025  # of the pairs with two classes at some distance that are linked, for such pairs to be read


def gold_links(gold: Gold) -> Links:
    """A token of several words has the link of the first that hangs on a word outside it."""
    position_of = {word: position for position, words in enumerate(gold.words) for word in words}
    outward = [next((word for word in words if word.head not in words), None) for words in gold.words]
    heads = np.array([position_of.get(word.head, 0) if word and word.head else 0 for word in outward])
    return from_dependencies(heads, [word.subtyped if word else "" for word in outward], gold.classes)


def labelled_pairs(gold: Gold, classes: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Rows of a start, a length and the network's output for it."""
    links, rows = gold_links(gold), []
    for distance, first in enumerate(
        candidate_pairs(replace(gold.tokens, classes=classes), slice(0, None), allowed), 1
    ):
        last = first + distance
        leftward = np.where(links.heads[first] == last, links.kinds[first] + LINKS - 1, 0)
        labels = np.where(links.heads[last] == first, links.kinds[last], leftward)
        rows.append(np.c_[first, np.full(len(first), distance + 1), labels])
    return np.vstack(rows)


def allowed_pairs(tagged: list[tuple[Gold, np.ndarray]]) -> np.ndarray:
    """By distance and the two classes, from treebanks with the tagger's classes."""
    seen, linked = np.zeros((2, REACH + 1, len(UPOS), len(UPOS)))
    for gold, classes in tagged:
        first, length, label = labelled_pairs(gold, classes, seen >= 0).T
        place = (length - 1, classes[first], classes[first + length - 1])
        np.add.at(seen, place, 1)
        np.add.at(linked, place, label > 0)
    return linked >= np.maximum(2, _LEAST_SHARE * seen)


def usual_particles(gold: Gold) -> np.ndarray:
    """The words that are a verb's particle in many of their uses."""
    words = np.array(gold.tokens.caseless)[gold.tokens.ids]
    as_particle, at_all = Counter(words[gold_links(gold).kinds == PARTICLE].tolist()), Counter(words.tolist())
    return np.array(sorted(word for word, count in as_particle.items() if count >= max(10, 0.3 * at_all[word])), str)
