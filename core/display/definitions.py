"""Each technical word, explained once. Pages and reports use these sentences and no others."""

from phraseweave.core.settings import OPTIONS

DEFINITIONS = {
    "glue": OPTIONS["measure"].help.partition(". ")[0] + ".",
    "segment": "A segment is a stretch of words between punctuation marks. No expression crosses its ends.",
    "cluster": "A cluster is a class of statistical behaviour, not a topic: its members are alike in how common "
    "their words are and in how well the words predict each other.",
    "medoid": "The medoid is a cluster's most central member: a real expression that stands for the rest.",
    "silhouette": "Silhouette says how well clusters are separated, from −1 to 1. Above 0.5 they are distinct; "
    "below 0.25 they shade into each other.",
    "importance": "Importance is how usual this capitalisation is for the words: 1 if they are always written so.",
    "dispersion": "Dispersion (Gries's DP) is 0 if an expression is spread evenly over the documents, and near 1 "
    "if it is bunched in a few.",
    "score": "The score orders the list. It is a sum of points, which Why? shows one by one.",
    "pattern": "The pattern says, for each pair of neighbouring words (○), which predicts the other: "
    "→ the first, ← the second, ↔ both, · neither.",
    "local maximum": "A local maximum holds together better than the shorter and longer phrases around it.",
    "log ratio": "Log ratio is the size of a difference: each step of 1 doubles how much more frequent the "
    "expression is in A than in B. Below 0 it is more frequent in B.",
    "g2": "G² (log-likelihood) is how sure a difference is. Above 15, chance is an unlikely cause.",
    "other": "(other) stands for every word that the network does not list, and for the edge of a segment.",
}
NO_EXPRESSIONS = (
    "No expression meets these settings. Try a lower minimum frequency, the relaxed rule, ignoring "
    "capitals, or a larger corpus."
)
CHARACTERS_AS_UNITS = "This script puts no spaces between words, so its characters are counted as the units."
